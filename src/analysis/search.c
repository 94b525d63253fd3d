/* The run is watched a generation at a time. An exact repeat, moved or not, shows against one of two snapshots: a
 * recent one for short periods, and one from half as long ago as the run for any period (Brent's method). In an open
 * universe, a population that has turned regular also prompts an attempt to prove an escape. */
#include "analysis/search.h"

#include "base/memory.h"

enum {
    RECENT_GENERATIONS = 32, /* the least between two recent snapshots */
    AGREEMENT = 16,          /* generations for which populations must fit a period before it is tried */
    GUN_SPANS = 20,          /* in which even slow ships get clear of their gun */
    OUTGROWN_WEIGHT = 1 << 17,
    AREA_PER_WEIGHT = 16,
};

bool search_take_snapshot(struct search *search, struct snapshot *snapshot, struct lifegen_error *error)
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

bool search_compare(struct search *search, struct snapshot *then, struct snapshot *now, struct lifegen_error *error)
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
static int64_t span_to_try(const struct search *search, int64_t period, int64_t held)
{
    static const int64_t multiples[] = {1, 4, 12, 1, 4, 60, 1, 4, 840};
    int64_t span = period * multiples[search->attempts % COUNT_OF(multiples)];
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
        search->gun_span = escape->has_gun ? span : search->gun_span;
        search->attempts += !escape->has_gun;
        search->next_attempt = escape->generation + (escape->has_gun ? GUN_SPANS / 4 : 1) * span;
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

bool search_advance(struct search *search, int64_t generations, struct lifegen_error *error)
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
    if (!host_poll(search->start->host, generation, error) ||
        (generation >= search->next_attempt && !try_escape(search, AGREEMENT, error)))
        return false;
    if (search->gun_span && search->next_attempt > generation)
        search->next_recent = min_int64(search->next_recent, search->next_attempt);
    if (search->fate->period)
        return true;
    if (generation < search->next_old)
        return search_take_snapshot(search, &search->recent, error);
    search->next_old = generation + max_int64(RECENT_GENERATIONS, generation - search->first_comparable);
    return search_take_snapshot(search, &search->old, error);
}

bool search_watch(struct search *search, int64_t until, struct lifegen_error *error)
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
            !(search_advance(search, 1, error) && search_compare(search, &search->recent, &search->now, error) &&
              search_compare(search, &search->old, &search->now, error)))
            return false;
    }
    return true;
}

bool search_has_outgrown(const struct search *search)
{
    return search->weight / 2 > search->first_weight + OUTGROWN_WEIGHT / 2;
}

void search_drop_snapshots(struct search *search)
{
    universe_free(search->recent.universe);
    universe_free(search->old.universe);
    search->recent = search->old = (struct snapshot){0};
    search->next_recent = search->next_old = 0;
}

/* A young gun cannot be proved until its stream is clear of it, so it may run on past the budget or the cap. */
bool search_wait_for_gun(struct search *search, int64_t last_generation, struct lifegen_error *error)
{
    const struct universe *now = search->now.universe;
    int64_t span = search->gun_span;
    if (now->generation - search->start->generation >= GUN_SPANS * span)
        return true;
    for (int64_t waited = 1; waited <= GUN_SPANS * span && now->generation < last_generation; waited++) {
        if (search->fate->period || search_has_outgrown(search))
            return true;
        if (!search_advance(search, 1, error) || !host_poll(now->host, now->generation, error))
            return false;
        if (waited % (2 * span) == 0 && !search->fate->period && !try_span(search, span, error))
            return false;
    }
    return true;
}

/* A cycle that closed just before the cap has met no snapshot yet. So run on from the one at the cap, for as long as
 * the populations leave some period possible. */
bool search_past_cap(struct search *search, struct lifegen_error *error)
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
            return search_wait_for_gun(search, COORDINATE_LIMIT, error);
        if (!search_advance(search, 1, error) || !search_compare(search, &search->recent, &search->now, error))
            return false;
        if (past % RECENT_GENERATIONS == 0 && !host_poll(search->start->host, search->last_generation, error))
            return false;
        if (past == AGREEMENT && !try_escape(search, AGREEMENT / 2, error))
            return false;
    }
    return true;
}
