/* Live cells one by one, for the analysis of patterns that are small enough to take apart. */
#pragma once

#include "universe/universe.h"

enum { CELL_SET_MAX_CELLS = 1 << 21 };

struct cell {
    int64_t x, y;
    uint32_t part; /* for the owner to group cells by */
    uint8_t state;
};

/* A zeroed set is empty. */
struct cell_set {
    struct cell *cells;
    size_t count, capacity;
};

bool cell_set_add(struct cell_set *set, struct cell cell, struct lifegen_error *error);

/* Adds every live cell, moved by (dx, dy), as part 0. */
bool cell_set_add_universe(struct cell_set *set, struct universe *universe, int64_t dx, int64_t dy,
                           struct lifegen_error *error);

/* By part, then row, then column. */
bool cell_set_sort(struct cell_set *set, struct lifegen_error *error);

/* These two need sorted sets, and match part, place and state. */
const struct cell *cell_set_find(const struct cell_set *set, struct cell cell);
bool cell_set_includes(const struct cell_set *whole, const struct cell_set *some);

/* A new universe that holds just these cells, under the rule of `relative`. */
struct universe *cell_set_to_universe(const struct cell_set *set, const struct universe *relative,
                                      const struct grid *grid, int64_t generation, struct lifegen_error *error);

/* Leaves it zeroed. */
void cell_set_free(struct cell_set *set);

static inline struct rect cell_rect(struct cell cell)
{
    return (struct rect){cell.x, cell.y, cell.x + 1, cell.y + 1};
}
