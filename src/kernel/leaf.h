/* What HashLife's drivers share. Only *_simd.c files include this. */
#pragma once

#include "kernel/block_simd.h"

/* Lanes for a shuffle. */
#define EIGHT_FROM(start) \
    start, (start) + 1, (start) + 2, (start) + 3, (start) + 4, (start) + 5, (start) + 6, (start) + 7

/* Where each row lies within a lane. */
ALWAYS_INLINE struct trio row_trio(vector row)
{
    return trio_of(row << 1, row, row >> 1);
}

/* One copy, since these circuits are large. */
static __attribute__((noinline)) vector map_row(const struct circuit *circuit, vector above, vector row, vector below)
{
    if (circuit->kind == CIRCUIT_ISOTROPIC)
        return circuit_next(CIRCUIT_ISOTROPIC, circuit, row_trio(above), row_trio(row), row_trio(below));
    return circuit_next(CIRCUIT_MAP, circuit, row_trio(above), row_trio(row), row_trio(below));
}

/* Like leaf_kernel's `advance`, for a format with a map cache. */
int VARIANT_NAME(advance_map)(const struct block_format *format, const struct leaf_windows *windows, int parity,
                              int generations, struct block *centres);
