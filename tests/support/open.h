/* For tests of the open universes. */
#pragma once

#include "support/check.h"
#include "support/plain.h"

#define GLIDER_CELLS "bo$2bo$3o!" /* flies down and to the right */
#define GUN_CELLS "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!"

/* From ENGINE_AUTO to ENGINE_HASHLIFE. */
static inline int next_open_engine(int engine)
{
    return engine == ENGINE_AUTO ? ENGINE_TILES : engine + 1;
}

/* All of these must succeed. */
struct universe *open_universe(enum engine engine, const struct rule *rule, const struct host *host);
void add_rle_at(struct universe *universe, const char *rle, int64_t left, int64_t top);
struct universe *clone_of(struct universe *universe);
struct census census_of(struct universe *universe);
void step_by(struct universe *universe, int64_t generations);
bool are_identical(struct universe *a, struct universe *b);

/* Bounded, with any topology. */
struct grid random_grid(int width, int max_height, uint64_t *seed);

void assert_same_census(struct census actual, struct census expected);
