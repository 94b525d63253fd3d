/* A pattern too large to watch throughout runs in leaps, with a milestone after each. It is watched for a burst of two
 * leaps each time its age has grown fourfold, and just before the cap. */
#include "analysis/search.h"

enum { LEAP_GENERATIONS = 256, MAX_LONG_TRIES = 64 };

/* `later` is cloned on first use, and only ever runs forwards. */
static bool try_period(struct search *search, struct universe **later, int64_t period, struct lifegen_error *error)
{
    if (!*later)
        *later = universe_clone(search->now.universe, error);
    struct snapshot snapshot = {.universe = *later};
    return *later && universe_step(*later, search->now.universe->generation + period - (*later)->generation, error) &&
           universe_population(*later, &snapshot.population, error) &&
           search_compare(search, &search->now, &snapshot, error);
}

/* Baby steps and giant steps: whatever the period, some generation of a burst lies exactly that far from a milestone.
 * Two populations in a row must fit before cells are compared. */
static bool try_long_periods(struct search *search, const struct trace *milestones, struct lifegen_error *error)
{
    const uint64_t *burst_end = search->trace.populations + search->trace.count - 1;
    int64_t longest = ((int64_t)milestones->count - 2) * LEAP_GENERATIONS;
    struct universe *later = NULL;
    bool ok = true;
    for (int64_t period = 1, tries = 0; ok && period <= longest && tries < MAX_LONG_TRIES && !search->fate->period;
         period++) {
        int64_t leaps = ceiling_divide(period, LEAP_GENERATIONS);
        const uint64_t *milestone = milestones->populations + milestones->count - 1 - leaps;
        const uint64_t *watched = burst_end - (leaps * LEAP_GENERATIONS - period);
        if (watched[0] == milestone[0] && watched[-LEAP_GENERATIONS] == milestone[-1]) {
            ok = try_period(search, &later, period, error);
            tries++;
        }
    }
    universe_free(later);
    return ok;
}

bool search_leap(struct search *search, struct lifegen_error *error)
{
    const struct universe *now = search->now.universe;
    if (search->fate->period || now->generation == search->last_generation || search_has_outgrown(search))
        return true;
    struct trace milestones = {0};
    search->budget = ~(cell_count)0;
    int64_t leaps = (search->last_generation - now->generation) / LEAP_GENERATIONS;
    bool ok = search_watch(search, search->last_generation - leaps * LEAP_GENERATIONS, error);
    for (int64_t back = ((int64_t)search->trace.count - 1) / LEAP_GENERATIONS; ok && back >= 0; back--)
        ok = trace_add(&milestones, -back, search->trace.populations[search->trace.count - 1 - back * LEAP_GENERATIONS],
                       error);
    int64_t burst_end = 4 + 3 * (now->generation - search->start->generation) / LEAP_GENERATIONS;
    for (int64_t done = 1; ok && done <= leaps && !search->fate->period && !search_has_outgrown(search); done++) {
        burst_end = burst_end > leaps / 2 ? leaps : burst_end;
        if (done < burst_end - 1) {
            search_drop_snapshots(search);
            ok = search_advance(search, LEAP_GENERATIONS, error) && host_poll(now->host, now->generation, error);
        } else {
            ok = search_watch(search, now->generation + LEAP_GENERATIONS, error);
        }
        ok = ok && trace_add(&milestones, done, search->now.population, error);
        if (ok && done == burst_end && done > 1 && !search->fate->period) {
            ok = try_long_periods(search, &milestones, error);
            /* Beyond the reach of an escape proof, a burst can only save leaps, and costs hundreds of them. */
            burst_end *= search->now.population > CELL_SET_MAX_CELLS ? 256 : 4;
        }
    }
    trace_free(&milestones);
    return ok;
}
