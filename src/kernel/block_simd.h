/* What the vector code for blocks shares. Only *_simd.c files include this. */
#pragma once

#include "kernel/block.h"

#include "kernel/gates.h"

#define LOW_HALF UINT64_C(0xFFFFFFFF)

enum { BLOCK_VECTORS = PLANE_BYTES / KERNEL_VECTOR_BYTES, BYTE_SIDE = 1 << BYTE_BLOCK_LEVEL };

ALWAYS_INLINE void copy_byte_rows(void *to, size_t to_stride, const void *from, size_t from_stride, int rows)
{
#pragma GCC unroll 8
    for (int y = 0; y < rows; y++)
        memcpy((uint8_t *)to + y * to_stride, (const uint8_t *)from + y * from_stride, BYTE_SIDE);
}

#define HASH_FACTORS \
    { \
        UINT64_C(0x9E3779B97F4A7C15), UINT64_C(0xC2B2AE3D27D4EB4F), UINT64_C(0xD6E8FEB86659FD93), \
            UINT64_C(0xA0761D6478BD642F) \
    }

/* Two rows of up to 16 cells, and the 2x2 squares that they make. */
typedef uint16_t cell_pairs __attribute__((vector_size(16)));

static __attribute__((noinline, unused)) void fill_tree_entry(const struct block_format *format, uint64_t north,
                                                              uint64_t south, struct tree_cache_entry *entry)
{
    memcpy(&entry->squares[0], &north, sizeof north);
    memcpy(&entry->squares[2], &south, sizeof south);
    uint8_t cells[4 * 4 + BYTE_KERNEL_SLACK];
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++)
        memcpy(&cells[2 * i], (uint8_t *)&entry->squares[i / 4 * 2 + i % 2] + (i & 2), 2);
    format->byte_kernel->step(format->rule, &(struct byte_block){&cells[5], 4, (uint8_t *)&entry->centre, 2, 2, 2});
}

/* From two squares side by side, and the two below. */
ALWAYS_INLINE uint32_t tree_centre(const struct block_format *format, struct tree_cache_entry *cache,
                                   const uint32_t *above, const uint32_t *below)
{
    const uint64_t factors[] = HASH_FACTORS;
    uint64_t north, south, known[2];
    memcpy(&north, above, sizeof north);
    memcpy(&south, below, sizeof south);
    struct tree_cache_entry *entry = &cache[(north * factors[0] + south * factors[1]) >> (64 - TREE_CACHE_BITS)];
    memcpy(known, entry->squares, sizeof known);
    if (__builtin_expect((known[0] ^ north) | (known[1] ^ south), 0) != 0)
        fill_tree_entry(format, north, south, entry);
    return entry->centre;
}

ALWAYS_INLINE void advance_tree_cells(const struct block_format *format, const uint8_t *corner, ptrdiff_t stride,
                                      int generations, uint8_t *centre)
{
    uint32_t squares[BYTE_SIDE][BYTE_SIDE];
    int across = BYTE_SIDE / 2 + generations;
    for (int y = 0; y < across; y++) {
        cell_pairs upper, lower;
        memcpy(&upper, corner + 2 * y * stride, sizeof upper);
        memcpy(&lower, corner + (2 * y + 1) * stride, sizeof lower);
        cell_pairs west = __builtin_shufflevector(upper, lower, 0, 8, 1, 9, 2, 10, 3, 11);
        cell_pairs east = __builtin_shufflevector(upper, lower, 4, 12, 5, 13, 6, 14, 7, 15);
        memcpy(&squares[y][0], &west, sizeof west);
        memcpy(&squares[y][4], &east, sizeof east);
    }
    struct tree_cache_entry *cache = format->tree_cache;
    while (--across >= BYTE_SIDE / 2)
        for (int y = 0; y < across; y++)
#pragma GCC unroll 7
            for (int x = 0; x < BYTE_SIDE - 1; x++)
                if (x < across)
                    squares[y][x] = tree_centre(format, cache, &squares[y][x], &squares[y + 1][x]);
#pragma GCC unroll 4
    for (int y = 0; y < BYTE_SIDE / 2; y++) {
        cell_pairs row;
        memcpy(&row, squares[y], sizeof row);
        row = __builtin_shufflevector(row, row, 0, 2, 4, 6, 1, 3, 5, 7);
        memcpy(centre + y * sizeof row, &row, sizeof row);
    }
}

/* Puts in `centre` the later state of the block at `cells`, which has as many cells on every side as generations, and
 * the byte kernel's slack after them. They are used as scratch. */
ALWAYS_INLINE void advance_byte_cells(const struct block_format *format, uint8_t *cells, ptrdiff_t stride,
                                      int generations, uint8_t *centre)
{
    if (format->tree_cache) {
        advance_tree_cells(format, cells - generations * (stride + 1), stride, generations, centre);
        return;
    }
    uint8_t next[2 * BYTE_SIDE][2 * BYTE_SIDE];
    for (int left = generations; left-- > 0;) {
        uint8_t *corner = cells - left * (stride + 1);
        int side = BYTE_SIDE + 2 * left;
        format->byte_kernel->step(format->rule,
                                  &(struct byte_block){corner, stride, next[0], sizeof *next, side, side});
        for (int y = 0; y < side; y++)
            memcpy(corner + y * stride, next[y], side);
    }
    copy_byte_rows(centre, BYTE_SIDE, cells, stride, BYTE_SIDE);
}
