/* Where two blocks differ. `planes` is 0 for a byte a cell. Only *_simd.c files include this. */
#pragma once

#include "kernel/block_simd.h"

enum { VECTOR_ROWS = 2 * VECTOR_WORDS };

ALWAYS_INLINE size_t block_bytes(int planes)
{
    return planes ? planes * PLANE_BYTES : BYTE_SIDE * BYTE_SIDE;
}

/* One vector of rows, with a bit for each cell in which two blocks of planes differ. */
ALWAYS_INLINE vector differing_rows(int planes, const uint8_t *a, const uint8_t *b, int part)
{
    vector rows = {0};
    for (size_t at = part * sizeof(vector); at < block_bytes(planes); at += PLANE_BYTES)
        rows |= vector_load(a + at) ^ vector_load(b + at);
    return rows;
}

/* For blocks of bytes: bit 8x + y says whether they differ in that cell. */
ALWAYS_INLINE uint64_t differing_cells(const uint8_t *a, const uint8_t *b)
{
    static const uint64_t row_bits[BYTE_SIDE] = {EACH_BYTE,      EACH_BYTE << 1, EACH_BYTE << 2, EACH_BYTE << 3,
                                                 EACH_BYTE << 4, EACH_BYTE << 5, EACH_BYTE << 6, EACH_BYTE << 7};
    vector cells = {0};
#pragma GCC unroll 4
    for (int y = 0; y < BYTE_SIDE; y += VECTOR_WORDS)
        cells |=
            (vector)((vector8)vector_load(a + 8 * y) != (vector8)vector_load(b + 8 * y)) & vector_load(&row_bits[y]);
    return vector_any(cells);
}

ALWAYS_INLINE struct extent extent_of_cells(uint64_t cells)
{
    uint64_t rows = cells | cells >> 32;
    rows |= rows >> 16;
    return (struct extent){gather_bits(nonzero_bytes(cells)), (uint8_t)(rows | rows >> 8)};
}

ALWAYS_INLINE struct extent extent_of_rows(const vector cells[BLOCK_VECTORS])
{
    static const uint32_t row_bits[16] = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    vector columns = {0}, rows = {0};
#pragma GCC unroll 8
    for (int part = 0; part < BLOCK_VECTORS; part++) {
        columns |= cells[part];
        rows |= (vector)((vector32)cells[part] != 0) & vector_load(row_bits) << part * VECTOR_ROWS;
    }
    uint64_t both = vector_any(((columns | columns >> 32) & LOW_HALF) | ((rows | rows << 32) & ~LOW_HALF));
    return (struct extent){both, both >> 32};
}

/* Of the cells in which two blocks differ. */
ALWAYS_INLINE struct extent extent_between(int planes, const uint8_t *a, const uint8_t *b)
{
    if (!planes)
        return extent_of_cells(differing_cells(a, b));
    vector cells[BLOCK_VECTORS];
#pragma GCC unroll 8
    for (int part = 0; part < BLOCK_VECTORS; part++)
        cells[part] = differing_rows(planes, a, b, part);
    return extent_of_rows(cells);
}
