/* Brent's method: the cells are compared exactly with a snapshot, which is renewed each time the step's age doubles. */
#include "universe/board_cycle.h"

/* Runs as near to the generation `until` as whole intervals go, unless the cells come round again to what they are now.
 */
static bool find_cycle(struct universe *universe, int64_t until, cycle_runner *run, int64_t interval, int64_t *cycle,
                       struct lifegen_error *error)
{
    struct universe *snapshot = universe_clone(universe, error);
    bool ok = snapshot, repeats = false;
    while (ok && !repeats && until - universe->generation >= interval)
        ok = run(universe, interval, error) &&
             universe_equal(universe, snapshot, RECT_EVERYWHERE, 0, 0, &repeats, error);
    *cycle = ok && repeats ? universe->generation - snapshot->generation : 0;
    universe_free(snapshot);
    return ok;
}

bool cycle_step_long(struct universe *universe, int64_t generations, cycle_runner *run, int64_t interval,
                     struct lifegen_error *error)
{
    const int64_t start = universe->generation, end = start + generations;
    int64_t cycle = 0;
    if (!run(universe, CYCLE_LEAST_CHECKS / 2 * interval, error))
        return false;
    while (!cycle && end - universe->generation > CYCLE_LEAST_CHECKS / 2 * interval) {
        int64_t span = min_int64(universe->generation - start, end - universe->generation);
        if (!find_cycle(universe, universe->generation + span, run, interval, &cycle, error))
            return false;
    }
    int64_t left = cycle ? (end - universe->generation) % cycle : end - universe->generation;
    universe->generation = end - left;
    return run(universe, left, error);
}
