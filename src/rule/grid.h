/* The shape of a universe: its size and how its edges join. */
#pragma once

#include <stdint.h>

#include "base/buffer.h"
#include "base/rect.h"

enum { GRID_MAX_SIDE = 2000000000 };

enum edge { EDGE_OPEN, EDGE_DEAD, EDGE_TORUS, EDGE_KLEIN, EDGE_CROSS, EDGE_SPHERE };

/* A zeroed grid is the open universe. */
struct grid {
    enum edge edge;
    int64_t width, height; /* 0 is unbounded: one such side makes a tube (torus) or a strip (dead) */
    int64_t shift_x;       /* ":Tw+s,h": the cell above (x, top) is (x - s, bottom) */
    int64_t shift_y;       /* ":Tw,h+s": the cell left of (left, y) is (right, y - s) */
    bool mirrors_x;        /* Klein bottle: ":Kw*,h" mirrors x across top and bottom; otherwise y across the sides */
    /* A Klein bottle's shift is 0 or 1: with ":Kw*+1,h" the cell above (x, top) is ((2w - 2 - x) % w, bottom). */
};

static inline bool grid_is_bounded(const struct grid *grid)
{
    return grid->width && grid->height;
}

/* A plane, or a torus with no shift. */
static inline bool grid_joins_plainly(const struct grid *grid)
{
    return grid->edge == EDGE_DEAD || (grid->edge == EDGE_TORUS && !grid->shift_x && !grid->shift_y);
}

/* Where cells may be. A bounded side counts from 0; Golly's coordinates are less by width / 2 and height / 2. */
static inline struct rect grid_area(const struct grid *grid)
{
    return (struct rect){grid->width ? 0 : -COORDINATE_LIMIT, grid->height ? 0 : -COORDINATE_LIMIT,
                         grid->width ? grid->width : COORDINATE_LIMIT, grid->height ? grid->height : COORDINATE_LIMIT};
}

/* The cell that a point outside a bounded grid with joined edges stands for. */
struct point grid_source_of(const struct grid *grid, struct point at);

/* Reads Golly's suffix, without its colon: "T80,60". */
bool grid_parse(const char *suffix, struct grid *grid, struct lifegen_error *error);

/* Refuses what has no meaning, such as a sphere that is not square. */
bool grid_check(const struct grid *grid, struct lifegen_error *error);

/* With its colon; nothing for the open universe. */
void grid_append_suffix(struct buffer *buffer, const struct grid *grid);
