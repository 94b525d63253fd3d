/* The run is watched a generation at a time. An exact repeat, moved or not, shows against one of two snapshots: a
 * recent one for short periods, and one from half as long ago as the run for any period (Brent's method). In an open
 * universe, a population that has turned regular also prompts an attempt to prove an escape. Either way, the first
 * generation of the cycle is then found by replaying, from the earliest that the populations allow. */
#include "analysis/fate.h"

#include "analysis/trace.h"
#include "base/memory.h"

enum {
    RECENT_GENERATIONS = 32, /* the least between two recent snapshots */
    AGREEMENT = 16,          /* generations for which populations must fit a period before it is tried */
    LEAP_GENERATIONS = 256,
    MAX_LONG_TRIES = 3,
    GUN_SPANS = 20, /* in which even slow ships get clear of their gun */
    OUTGROWN_WEIGHT = 1 << 17,
    AREA_PER_WEIGHT = 16,
    WEIGHT_PER_GENERATION = 4000, /* of the cap, in the budget */
    LEAST_BUDGET_GENERATIONS = 100000,
};

struct snapshot {
    struct universe *universe;
    cell_count population;
    struct rect bounds; /* in an unbounded universe, once it has been needed */
};

struct search {
    struct universe *start;
    int64_t first_comparable, last_generation;
    int64_t phases; /* a B0 rule alternates between two, so equal cells repeat only an even time apart */
    bool bounded;
    cell_count weight, first_weight; /* what a generation costs to run, reckoned alike for every engine */
    cell_count budget;               /* the weight left to watch before leaping */

    struct snapshot now, recent, old;
    int64_t next_recent, next_old;
    struct trace trace;
    int attempts;
    int64_t gun_span; /* the least over which some part has only gained cells, or 0 */

    struct fate *fate; /* has a period once a cycle is found */
    struct escape *escape;
    int64_t in_cycle; /* a generation that is known to be in it */
};

static struct universe *clone_at(struct universe *universe, int64_t generation, struct lifegen_error *error)
{
    struct universe *clone = universe_clone(universe, error);
    if (clone && universe_step(clone, generation - clone->generation, error))
        return clone;
    universe_free(clone);
    return NULL;
}

static bool take_snapshot(struct search *search, struct snapshot *snapshot, struct lifegen_error *error)
{
    universe_free(snapshot->universe);
    *snapshot = search->now;
    snapshot->universe = universe_clone(search->now.universe, error);
    return snapshot->universe != NULL;
}

static bool measure_bounds(struct snapshot *snapshot, struct lifegen_error *error)
{
    return !rect_is_empty(snapshot->bounds) || universe_bounds(snapshot->universe, &snapshot->bounds, error);
}

static bool compare(struct search *search, struct snapshot *then, struct snapshot *now, struct lifegen_error *error)
{
    if (then->population != now->population || !then->universe || search->fate->period)
        return true;
    int64_t period = now->universe->generation - then->universe->generation, dx = 0, dy = 0;
    if (period % search->phases)
        return true;
    if (!search->bounded) {
        if (!measure_bounds(then, error) || !measure_bounds(now, error))
            return false;
        dx = search->start->grid.width ? 0 : now->bounds.left - then->bounds.left;
        dy = search->start->grid.height ? 0 : now->bounds.top - then->bounds.top;
        if (!rect_equal(rect_moved(then->bounds, dx, dy), now->bounds))
            return true;
    }
    bool equal = false;
    if (!universe_equal(then->universe, now->universe, RECT_EVERYWHERE, dx, dy, &equal, error))
        return false;
    if (equal) {
        *search->fate = (struct fate){.kind = FATE_SETTLES, .period = period, .dx = dx, .dy = dy};
        search->in_cycle = then->universe->generation;
    }
    return true;
}

/* Periods hide from the population: a glider's is constant, and a symmetric oscillator's repeats two or four times a
 * period. So attempts take turns with a few multiples. */
static int64_t span_to_try(struct search *search, int64_t period, int64_t held)
{
    static const int64_t multiples[] = {1, 4, 12, 1, 4, 60, 1, 4, 840};
    int64_t span = period * multiples[search->attempts++ % COUNT_OF(multiples)];
    if (span > held)
        span = period;
    return span * 4 / greatest_common_divisor(span, 4);
}

static bool try_span(struct search *search, int64_t span, struct lifegen_error *error)
{
    struct escape *escape = search->escape;
    if (search->now.population > CELL_SET_MAX_CELLS || search->now.universe->generation > COORDINATE_LIMIT - 2 * span)
        return true;
    if (!escape_prove(escape, search->now.universe, span, error))
        return false;
    if (!escape->proved) {
        if (escape->has_gun && (!search->gun_span || span < search->gun_span))
            search->gun_span = span;
        escape_free(escape);
        return true;
    }
    search->fate->kind = escape->has_gun ? FATE_GUN : FATE_SETTLES;
    search->in_cycle = escape->generation;
    return escape_period(escape, search->start, &search->fate->period, error);
}

static bool try_escape(struct search *search, int64_t least_agreement, struct lifegen_error *error)
{
    if (search->bounded || search->fate->period)
        return true;
    int64_t held = 0, period = trace_suggest_period(&search->trace, least_agreement, &held);
    return !period || try_span(search, span_to_try(search, period, held), error);
}

static bool advance(struct search *search, int64_t generations, struct lifegen_error *error)
{
    struct snapshot *now = &search->now;
    now->bounds = (struct rect){0};
    if (!universe_step(now->universe, generations, error) ||
        !universe_population(now->universe, &now->population, error) ||
        !trace_add(&search->trace, now->universe->generation, now->population, error))
        return false;
    if (!now->population && rule_keeps_space_empty(search->start->rule)) {
        *search->fate = (struct fate){.kind = FATE_DIES, .period = search->phases};
        search->in_cycle = now->universe->generation;
    }
    search->weight = now->population;
    if (search->bounded || search->start->rule->range == 1)
        return true;
    /* A long-range rule runs on the space between its cells too. */
    if (!measure_bounds(now, error))
        return false;
    search->weight += (cell_count)rect_width(now->bounds) * rect_height(now->bounds) / AREA_PER_WEIGHT;
    return true;
}

static bool renew_snapshots(struct search *search, struct lifegen_error *error)
{
    int64_t generation = search->now.universe->generation;
    if (generation < search->next_recent || search->fate->period)
        return true;
    int64_t watched = generation - max_int64(search->first_comparable, search->trace.first_generation);
    search->next_recent = generation + max_int64(RECENT_GENERATIONS, watched / 8);
    if (!host_poll(search->start->host, generation, error) || !try_escape(search, AGREEMENT, error))
        return false;
    if (generation < search->next_old)
        return take_snapshot(search, &search->recent, error);
    search->next_old = generation + max_int64(RECENT_GENERATIONS, generation - search->first_comparable);
    return take_snapshot(search, &search->old, error);
}

/* Until a cycle, the generation `until`, or the end of the budget. */
static bool watch(struct search *search, int64_t until, struct lifegen_error *error)
{
    while (!search->fate->period && search->now.universe->generation < until) {
        if (!search->bounded) {
            if (search->budget < search->weight)
                return true;
            search->budget -= search->weight;
        }
        if (!renew_snapshots(search, error))
            return false;
        if (!search->fate->period &&
            !(advance(search, 1, error) && compare(search, &search->recent, &search->now, error) &&
              compare(search, &search->old, &search->now, error)))
            return false;
    }
    return true;
}

static bool has_outgrown(const struct search *search)
{
    return search->weight / 2 > search->first_weight + OUTGROWN_WEIGHT / 2;
}

static void drop_snapshots(struct search *search)
{
    universe_free(search->recent.universe);
    universe_free(search->old.universe);
    search->recent = search->old = (struct snapshot){0};
    search->next_recent = search->next_old = 0;
}

static bool try_period(struct search *search, int64_t period, struct lifegen_error *error)
{
    struct snapshot later = {.universe =
                                 clone_at(search->now.universe, search->now.universe->generation + period, error)};
    bool ok = later.universe && universe_population(later.universe, &later.population, error) &&
              compare(search, &search->now, &later, error);
    universe_free(later.universe);
    return ok;
}

/* Baby steps and giant steps: whatever the period, some generation of a burst lies exactly that far from a milestone.
 * Two populations in a row must fit before cells are compared. */
static bool try_long_periods(struct search *search, const struct trace *milestones, struct lifegen_error *error)
{
    const uint64_t *burst_end = search->trace.populations + search->trace.count - 1;
    int tries = 0;
    for (size_t back = 1; back + 1 < milestones->count; back++) {
        const uint64_t *milestone = milestones->populations + milestones->count - 1 - back;
        for (int early = LEAP_GENERATIONS - 1; early >= 0; early--) {
            int64_t period = (int64_t)back * LEAP_GENERATIONS - early;
            if (search->fate->period || tries == MAX_LONG_TRIES)
                return true;
            if (burst_end[-early] != milestone[0] || burst_end[-early - LEAP_GENERATIONS] != milestone[-1])
                continue;
            tries++;
            if (!try_period(search, period, error))
                return false;
        }
    }
    return true;
}

/* A pattern too large to watch throughout runs in leaps, with a milestone after each. It is watched for a burst of two
 * leaps each time its age has grown fourfold, and just before the cap. */
static bool leap(struct search *search, struct lifegen_error *error)
{
    if (search->fate->period || has_outgrown(search))
        return true;
    const struct universe *now = search->now.universe;
    struct trace milestones = {0};
    search->budget = ~(cell_count)0;
    int64_t leaps = (search->last_generation - now->generation) / LEAP_GENERATIONS;
    bool ok = watch(search, search->last_generation - leaps * LEAP_GENERATIONS, error);
    int64_t burst_end = 4 + 3 * (now->generation - search->start->generation) / LEAP_GENERATIONS;
    for (int64_t done = 1; ok && done <= leaps && !search->fate->period && !has_outgrown(search); done++) {
        burst_end = burst_end > leaps / 2 ? leaps : burst_end;
        if (done < burst_end - 1) {
            drop_snapshots(search);
            ok = advance(search, LEAP_GENERATIONS, error) && host_poll(now->host, now->generation, error);
        } else {
            ok = watch(search, now->generation + LEAP_GENERATIONS, error);
        }
        ok = ok && trace_add(&milestones, done, search->now.population, error);
        if (ok && done == burst_end && !search->fate->period) {
            ok = try_long_periods(search, &milestones, error);
            burst_end *= 4;
        }
    }
    trace_free(&milestones);
    return ok;
}

/* A young gun cannot be proved until its stream is clear of it, so it may run on past the budget or the cap. */
static bool wait_for_gun(struct search *search, int64_t last_generation, struct lifegen_error *error)
{
    const struct universe *now = search->now.universe;
    int64_t span = search->gun_span;
    if (now->generation - search->start->generation >= GUN_SPANS * span)
        return true;
    for (int64_t waited = 1; waited <= GUN_SPANS * span && now->generation < last_generation; waited++) {
        if (search->fate->period || has_outgrown(search))
            return true;
        if (!advance(search, 1, error) || !host_poll(now->host, now->generation, error))
            return false;
        if (waited % (2 * span) == 0 && !search->fate->period && !try_span(search, span, error))
            return false;
    }
    return true;
}

/* A cycle that closed just before the cap has met no snapshot yet. So run on from the one at the cap, for as long as
 * the populations leave some period possible. */
static bool look_past_cap(struct search *search, struct lifegen_error *error)
{
    int64_t longest = min_int64((int64_t)search->trace.count - 1, search->last_generation - search->first_comparable);
    longest = min_int64(longest, COORDINATE_LIMIT - search->last_generation);
    if (!try_escape(search, 1, error))
        return false;
    for (int64_t past = 0, period = 1; !search->fate->period; past++) {
        int64_t known = min_int64(past + 1, AGREEMENT);
        while (period <= longest && (period <= past || trace_agreement(&search->trace, period, false, known) < known))
            period++;
        if (period > longest)
            return wait_for_gun(search, COORDINATE_LIMIT, error);
        if (!advance(search, 1, error) || !compare(search, &search->recent, &search->now, error))
            return false;
        if (past % RECENT_GENERATIONS == 0 && !host_poll(search->start->host, search->last_generation, error))
            return false;
        if (past == AGREEMENT && !try_escape(search, AGREEMENT / 2, error))
            return false;
    }
    return true;
}

static bool is_in_cycle(const struct search *search, struct universe *universe, bool *in_cycle,
                        struct lifegen_error *error)
{
    if (search->escape->proved)
        return escape_explains(search->escape, universe, in_cycle, error);
    const struct fate *fate = search->fate;
    struct universe *later = clone_at(universe, universe->generation + fate->period, error);
    bool ok = later && universe_equal(universe, later, RECT_EVERYWHERE, fate->dx, fate->dy, in_cycle, error);
    universe_free(later);
    return ok;
}

/* The populations nearly always point at the very generation, so that is tried before bisecting. */
static bool find_cycle_start(struct search *search, struct lifegen_error *error)
{
    struct fate *fate = search->fate;
    const struct escape *escape = search->escape;
    int64_t low = trace_earliest_cycle(&search->trace, escape->proved ? escape->span : fate->period, escape->has_gun);
    int64_t high = search->in_cycle;
    low = min_int64(max_int64(low, search->first_comparable), high);
    fate->final_population = search->now.population;

    struct universe *base = search->old.universe, *owned = NULL;
    if (!base || base->generation > low)
        base = search->start;
    bool ok = true, measured = fate->kind == FATE_DIES;
    for (int64_t guess = low; ok && (low < high || !measured); guess = low + (high - low) / 2) {
        struct universe *probe = clone_at(base, guess, error);
        bool in_cycle = guess == high;
        ok = probe && (in_cycle || is_in_cycle(search, probe, &in_cycle, error));
        if (ok && in_cycle) {
            high = guess;
            measured = true;
            ok = universe_population(probe, &fate->final_population, error);
            universe_free(probe);
        } else {
            low = guess + 1;
            universe_free(owned);
            base = owned = probe;
        }
    }
    universe_free(owned);
    fate->settled_at = high;
    return ok;
}

/* A cycle that does not close within the cap is forgotten. */
static bool conclude(struct search *search, struct fate *result, struct lifegen_error *error)
{
    struct fate *fate = search->fate;
    if (!find_cycle_start(search, error))
        return false;
    if (fate->kind == FATE_DIES)
        fate->period = 1;
    if (fate->settled_at + (fate->kind == FATE_DIES ? 0 : fate->period) > search->last_generation) {
        escape_free(search->escape);
        *fate = (struct fate){0};
        return true;
    }
    if (fate->kind == FATE_SETTLES && fate->settled_at == search->start->generation && !search->escape->proved)
        fate->kind = fate->dx || fate->dy ? FATE_SPACESHIP : fate->period == 1 ? FATE_STILL : FATE_OSCILLATOR;
    fate->followed_to = fate->settled_at + fate->period;
    fate->peak_population = trace_peak(&search->trace, fate->followed_to);
    *result = *fate;
    return true;
}

static bool run_search(struct search *search, struct fate *result, struct lifegen_error *error)
{
    if (!advance(search, 0, error))
        return false;
    search->first_weight = search->weight;
    for (;;) {
        if (!watch(search, search->last_generation, error) || !wait_for_gun(search, search->last_generation, error) ||
            !leap(search, error))
            return false;
        if (!search->fate->period)
            break;
        if (!conclude(search, result, error))
            return false;
        if (search->fate->period)
            return true;
    }
    int64_t generation = search->now.universe->generation;
    *result = (struct fate){.followed_to = generation,
                            .final_population = search->now.population,
                            .peak_population = trace_peak(&search->trace, generation)};
    if (!take_snapshot(search, &search->recent, error))
        return false;
    if (generation == search->last_generation && !look_past_cap(search, error))
        return false;
    return !search->fate->period || conclude(search, result, error);
}

/* Until an elementary rule's board is full, the cells alone do not tell which row comes next. */
static int64_t first_comparable(const struct universe *start)
{
    bool fills_rows = start->rule->family == RULE_ELEMENTARY && grid_is_bounded(&start->grid);
    return max_int64(start->generation, fills_rows ? start->grid.height - 1 : 0);
}

static bool find(struct universe *start, int64_t cap, struct fate *fate, struct escape *escape,
                 struct universe **reached, struct lifegen_error *error)
{
    *escape = (struct escape){0};
    struct search search = {
        .start = start,
        .first_comparable = first_comparable(start),
        .last_generation = start->generation + min_int64(cap, COORDINATE_LIMIT - start->generation),
        .phases = max_int(start->rule->phase_count, 1),
        .bounded = grid_is_bounded(&start->grid),
        .budget = (cell_count)max_int64(cap, LEAST_BUDGET_GENERATIONS) * WEIGHT_PER_GENERATION,
        .now.universe = universe_clone(start, error),
        .next_recent = first_comparable(start),
        .fate = &(struct fate){0},
        .escape = escape,
    };
    bool ok = search.now.universe && run_search(&search, fate, error);
    if (ok && reached) {
        struct snapshot *ending = fate->kind == FATE_UNSETTLED ? &search.recent : &search.now;
        *reached = ending->universe;
        ending->universe = NULL;
    }
    universe_free(search.now.universe);
    drop_snapshots(&search);
    trace_free(&search.trace);
    return ok;
}

bool fate_explain(struct universe *start, int64_t cap, struct fate *fate, struct escape *escape,
                  struct lifegen_error *error)
{
    return find(start, cap, fate, escape, NULL, error);
}

bool fate_find_ending(struct universe *start, int64_t cap, struct fate *fate, struct universe **reached,
                      struct lifegen_error *error)
{
    struct escape escape;
    bool ok = find(start, cap, fate, &escape, reached, error);
    escape_free(&escape);
    return ok;
}

bool fate_find(struct universe *start, int64_t cap, struct fate *fate, struct lifegen_error *error)
{
    return fate_find_ending(start, cap, fate, NULL, error);
}

const char *fate_kind_name(enum fate_kind kind)
{
    static const char *const names[] = {
        [FATE_UNSETTLED] = "unsettled", [FATE_STILL] = "still", [FATE_OSCILLATOR] = "oscillator",
        [FATE_SPACESHIP] = "spaceship", [FATE_GUN] = "gun",     [FATE_DIES] = "dies",
        [FATE_SETTLES] = "settles",
    };
    return names[kind];
}
