/* A board's cells in memory, and the loops that look at them.
 *
 * A rule on bits folds its board into eight horizontal bands, one for each bit of a byte: cell (x, y) is bit y / rows
 * of byte x in row y % rows. All eight neighbours of a cell are then the same bit of the bytes around it, so stepping
 * takes no shifts, and a row of any width wastes less than a vector. A rule on bytes has one band, and a state in each
 * byte.
 *
 * Bytes beside and around the board, and the bits of rows that the last bands lack, hold the halo or rubbish. */
#pragma once

#include <stddef.h>

#include "base/rect.h"
#include "base/variant.h"

enum { BANDS = 8, WIDEST_VECTOR_BYTES = 64 };

struct planes {
    uint8_t *cells;         /* the top-left cell: its state, or its live bit */
    ptrdiff_t stride;       /* whole vectors */
    ptrdiff_t plane_stride; /* from the live plane to each age plane in turn */
    int width, height;
    int rows;
    int last_band, last_row; /* where the board's bottom row is */
    bool is_banded;
    int age_planes;
};

static inline uint8_t *planes_row(const struct planes *planes, int row)
{
    return planes->cells + row * planes->stride;
}

static inline size_t whole_vectors(size_t bytes)
{
    return (bytes + WIDEST_VECTOR_BYTES - 1) / WIDEST_VECTOR_BYTES * WIDEST_VECTOR_BYTES;
}

struct survey {
    uint64_t population, births;
    struct rect bounds;
};

/* Windows lie inside the board. */
struct plane_kernel {
    void (*read)(const struct planes *planes, struct rect window, uint8_t *states, size_t stride);
    /* Cells of state 0 leave what is there. */
    void (*add)(const struct planes *planes, struct rect window, const uint8_t *states, size_t stride);
    uint64_t (*population)(const struct planes *planes);
    /* `columns` is scratch for whole_vectors(width) bytes. Births are counted against `seen`, unless that is NULL: it
     * has that many bytes for each row, and is brought up to date. */
    struct survey (*survey)(const struct planes *planes, uint8_t *columns, uint8_t *seen);
    /* On bytes. It looks inwards from each side, so it is quick where the cells nearly fill the window. */
    struct rect (*bounds_within)(const struct planes *planes, struct rect window);
    /* For two boards of one shape. */
    bool (*identical)(const struct planes *a, const struct planes *b);
    /* The population of each column of a window up to 255 high. It writes whole vectors. */
    void (*count_columns)(const struct planes *planes, struct rect window, uint8_t *counts);
};

DECLARE_VARIANTS(struct plane_kernel, plane_kernel);
