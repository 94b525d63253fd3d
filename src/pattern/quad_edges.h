/* Finding the bounds of a tree of squares, by following only the nodes nearest to each edge. The edges are numbered
 * left, top, right, bottom. */
#pragma once

#include "base/number.h"
#include "base/rect.h"

/* Two children side by side, of which at most one is empty. */
struct quad_half {
    uint32_t at[2];
    bool is_far; /* the two along the edge are both empty */
};

/* The children are in row order, with 0 for an empty one. */
static inline struct quad_half quad_half_nearest(const uint32_t children[4], int edge)
{
    int across = 1 << edge % 2, along = 3 - across, first = edge / 2 * across;
    bool is_far = !(children[first] | children[first + along]);
    first ^= is_far * across;
    return (struct quad_half){{children[first], children[first + along]}, is_far};
}

/* From the empty lines along each edge of a square of side 2^level. False if a cell is past COORDINATE_LIMIT. */
static inline bool bounds_within_square(int64_t centre_x, int64_t centre_y, int level, const uint64_t margins[4],
                                        struct rect *bounds)
{
    wide_int half = (wide_int)1 << (level - 1);
    wide_int left = centre_x - half + margins[0], right = centre_x + half - margins[2];
    wide_int top = centre_y - half + margins[1], bottom = centre_y + half - margins[3];
    *bounds = (struct rect){(int64_t)left, (int64_t)top, (int64_t)right, (int64_t)bottom};
    return left >= -COORDINATE_LIMIT && top >= -COORDINATE_LIMIT && right <= COORDINATE_LIMIT &&
           bottom <= COORDINATE_LIMIT;
}
