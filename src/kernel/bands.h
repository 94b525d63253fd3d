/* The circuits' driver for boards folded into bands, as planes.h describes. */
#pragma once

#include "kernel/circuit.h"
#include "kernel/planes.h"

/* Some rows and columns of every band, from the start of a vector. The halo round them must be filled; bytes past the
 * width get rubbish. */
struct band_block {
    const uint8_t *cells;
    uint8_t *next;
    int rows, width;
};

typedef void band_stepper(const struct circuit *circuit, const struct planes *shape, struct band_block block);

/* A row of one or two vectors finds its neighbours by shuffles, and needs no halo at its sides. That costs more
 * instructions, but on so small a board most of the time would go in waiting for the halo to reach the cache. */
struct narrow_rows {
    struct narrow_column {
        uint32_t quads[WIDEST_VECTOR_BYTES / 4];  /* the "imports": parts of the row that a byte shuffle cannot reach */
        uint8_t from_own[2][WIDEST_VECTOR_BYTES]; /* for the west and the east */
        uint8_t from_import[2][WIDEST_VECTOR_BYTES]; /* likewise */
    } columns[2];
    bool wraps;
};

/* Steps the whole board, joins and all. Generations alternate between `next` and the cells of `from`. */
typedef void narrow_stepper(const struct circuit *circuit, const struct narrow_rows *narrow, const struct planes *from,
                            uint8_t *next, int generations);

struct band_kernel {
    band_stepper *step[CIRCUIT_KIND_COUNT];
    /* False if the board is too large to gain. It is NULL for an instruction set without shuffles. */
    bool (*prepare_narrow)(struct narrow_rows *narrow, const struct planes *shape, bool wraps);
    narrow_stepper *step_narrow[CIRCUIT_KIND_COUNT];
    /* For Generations, after `step`. */
    void (*age)(int states, const struct planes *shape, struct band_block block);
    /* Gives each band the nearest rows of the bands above and below. Beyond the board lies
     * its other end if it wraps, and otherwise nothing. */
    void (*join)(const struct planes *planes, bool wraps);
};

DECLARE_VARIANTS(struct band_kernel, band_kernel);
