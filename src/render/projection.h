/* Which cells lie under which pixels in one frame. */
#pragma once

#include "render/layout.h"

/* Cells are taken in square blocks of about a pixel or more; at level 0 a block is a cell. */
struct projection {
    struct rect area; /* the board's pixels that lie inside the grid; it may be empty */
    int level;        /* a block's side is 2^level cells */
    double block_px;
    struct rect blocks;    /* those that the area touches */
    double skip_x, skip_y; /* the share of the first block that lies outside the area */
    double fade;           /* how far a zoom has blended this level into the next, from 0 to 1 */
};

struct projection projection_for(const struct layout *layout, const struct camera *camera, const struct grid *grid,
                                 int64_t frame);

/* The blocks of a level that some cells touch, and the reverse. */
struct rect blocks_of_cells(struct rect cells, int level);
struct rect cells_of_blocks(struct rect blocks, int level);
