/* Rectangles of cells or pixels. x grows rightwards and y downwards; right and bottom are just outside. */
#pragma once

#include <stdbool.h>

#include "base/number.h"

/* Coordinates stay within plus or minus this, and generations at or under it. Past it is an error. */
#define COORDINATE_LIMIT (INT64_C(3) << 61)

struct point {
    int64_t x, y;
};

struct rect {
    int64_t left, top, right, bottom;
};

#define RECT_EVERYWHERE ((struct rect){-COORDINATE_LIMIT, -COORDINATE_LIMIT, COORDINATE_LIMIT, COORDINATE_LIMIT})

static inline bool rect_is_empty(struct rect rect)
{
    return rect.left >= rect.right || rect.top >= rect.bottom;
}

/* Unsigned, since a side can pass 2^63. */
static inline uint64_t rect_width(struct rect rect)
{
    return (uint64_t)rect.right - (uint64_t)rect.left;
}

static inline uint64_t rect_height(struct rect rect)
{
    return (uint64_t)rect.bottom - (uint64_t)rect.top;
}

static inline double rect_cell_count(struct rect rect)
{
    return (double)rect_width(rect) * (double)rect_height(rect);
}

static inline bool rect_equal(struct rect a, struct rect b)
{
    return a.left == b.left && a.top == b.top && a.right == b.right && a.bottom == b.bottom;
}

static inline struct rect rect_moved(struct rect rect, int64_t dx, int64_t dy)
{
    return (struct rect){rect.left + dx, rect.top + dy, rect.right + dx, rect.bottom + dy};
}

static inline struct rect rect_padded(struct rect rect, int64_t pad)
{
    return (struct rect){rect.left - pad, rect.top - pad, rect.right + pad, rect.bottom + pad};
}

static inline struct rect rect_union(struct rect a, struct rect b)
{
    if (rect_is_empty(a) || rect_is_empty(b))
        return rect_is_empty(a) ? b : a;
    return (struct rect){min_int64(a.left, b.left), min_int64(a.top, b.top), max_int64(a.right, b.right),
                         max_int64(a.bottom, b.bottom)};
}

/* All zero where they do not meet. */
static inline struct rect rect_intersection(struct rect a, struct rect b)
{
    struct rect both = {max_int64(a.left, b.left), max_int64(a.top, b.top), min_int64(a.right, b.right),
                        min_int64(a.bottom, b.bottom)};
    return rect_is_empty(both) ? (struct rect){0} : both;
}

static inline bool rect_contains(struct rect outer, struct rect inner)
{
    return rect_is_empty(inner) || rect_equal(rect_intersection(outer, inner), inner);
}
