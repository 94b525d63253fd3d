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

struct band_kernel {
    band_stepper *step[CIRCUIT_KIND_COUNT];
    /* For Generations, after `step`. */
    void (*age)(int states, const struct planes *shape, struct band_block block);
    /* Gives each band the nearest rows of the bands above and below. Beyond the board lies
     * its other end if it wraps, and otherwise nothing. */
    void (*join)(const struct planes *planes, bool wraps);
};

DECLARE_VARIANTS(struct band_kernel, band_kernel);
