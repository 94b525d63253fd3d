/* A search finds some generation that is in a cycle. The first such generation is then found by replaying, from the
 * earliest that the populations allow. */
#include "analysis/fate.h"

#include "analysis/search.h"

/* The budget for watching grows with the cap. */
enum { WEIGHT_PER_GENERATION = 4000, LEAST_BUDGET_GENERATIONS = 100000 };

static struct universe *clone_at(struct universe *universe, int64_t generation, struct lifegen_error *error)
{
    struct universe *clone = universe_clone(universe, error);
    if (clone && universe_step(clone, generation - clone->generation, error))
        return clone;
    universe_free(clone);
    return NULL;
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

static struct universe *nearer(struct universe *base, const struct snapshot *snapshot, int64_t generation)
{
    struct universe *other = snapshot->universe;
    return other && other->generation > base->generation && other->generation <= generation ? other : base;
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

    struct universe *base = nearer(nearer(search->start, &search->old, low), &search->recent, low), *owned = NULL;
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
    if (!search_advance(search, 0, error))
        return false;
    search->first_weight = search->weight;
    for (;;) {
        if (!search_watch(search, search->last_generation, error) ||
            !search_wait_for_gun(search, search->last_generation, error) || !search_leap(search, error))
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
    if (!search_take_snapshot(search, &search->recent, error))
        return false;
    if (generation == search->last_generation && !search_past_cap(search, error))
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
    search_drop_snapshots(&search);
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
