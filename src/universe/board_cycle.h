/* Long steps that skip whole cycles once the cells repeat, for engines whose cost follows the area. */
#pragma once

#include "universe/universe.h"

enum {
    CYCLE_CHECK_GENERATIONS = 60, /* a multiple of the commonest periods, and even for the phases of B0 */
    CYCLE_LEAST_CHECKS = 8,       /* a step with room for no more than this is simply run */
};

/* Runs every generation. It must carry on from whatever `generation` the universe has been given, and poll
 * the host however short the steps. */
typedef bool cycle_runner(struct universe *universe, int64_t generations, struct lifegen_error *error);

/* Compares the cells every `interval` generations, which must be even. */
bool cycle_step_long(struct universe *universe, int64_t generations, cycle_runner *run, int64_t interval,
                     struct lifegen_error *error);

static inline bool cycle_step(struct universe *universe, int64_t generations, cycle_runner *run, int64_t interval,
                              struct lifegen_error *error)
{
    return generations <= CYCLE_LEAST_CHECKS * interval ? run(universe, generations, error)
                                                        : cycle_step_long(universe, generations, run, interval, error);
}
