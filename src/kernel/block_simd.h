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

/* A word for each square of a grid, in rows of eight. Rows are read one word past their end. */
struct word_grid {
    uint32_t at[8 * 8 + 1];
};

/* At which byte of the entries to look for each four squares that meet, `across` on a side. */
ALWAYS_INLINE void find_entries(const struct tree_cache *cache, const struct word_grid *words, int across,
                                struct word_grid *offsets)
{
    typedef uint32_t row __attribute__((vector_size(VECTOR_BYTES < 32 ? VECTOR_BYTES : 32)));
    uint32_t mask = cache->count - 1;
    for (int x = 0; x < across; x += sizeof(row) / 4) {
        row north = {0}, west, east;
#pragma GCC unroll 8
        for (int y = 0; y <= across; y++) {
            memcpy(&west, &words->at[8 * y + x], sizeof west);
            memcpy(&east, &words->at[8 * y + x + 1], sizeof east);
            row south = west * 0x9E3779B1 + east * 0x85EBCA77;
            row offset =
                ((north * 0xC2B2AE3D + south) >> (32 - MOST_CACHE_BITS) & mask) * (uint32_t)sizeof *cache->entries;
            if (y)
                memcpy(&offsets->at[8 * (y - 1) + x], &offset, sizeof offset);
            north = south;
        }
    }
}

/* Two rows of up to 16 cells, and the 2x2 squares that they make. */
typedef uint16_t cell_pairs __attribute__((vector_size(16)));
typedef uint16_t cell_pair_row __attribute__((vector_size(32)));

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
    tree_cache_note_miss(format->tree_cache);
}

/* Replaces a grid of squares with the later ones between them, which are `across` on a side. */
ALWAYS_INLINE void advance_tree_squares(const struct block_format *format, struct word_grid *squares, int across)
{
    struct word_grid offsets;
    char *entries = (char *)format->tree_cache->entries;
    find_entries(format->tree_cache, squares, across, &offsets);
    for (int y = 0; y < across; y++)
#pragma GCC unroll 7
        for (int x = 0; x < across; x++) {
            struct tree_cache_entry *entry = (struct tree_cache_entry *)(entries + offsets.at[8 * y + x]);
            uint64_t north, south, known[2];
            memcpy(&north, &squares->at[8 * y + x], sizeof north);
            memcpy(&south, &squares->at[8 * y + x + 8], sizeof south);
            memcpy(known, entry->squares, sizeof known);
            if (__builtin_expect(known[0] != north || known[1] != south, 0))
                fill_tree_entry(format, north, south, entry);
            squares->at[8 * y + x] = entry->centre;
        }
}

ALWAYS_INLINE void squares_from_cells(struct word_grid *squares, const uint8_t *corner, ptrdiff_t stride, int across)
{
    for (int y = 0; y < across; y++) {
        cell_pairs upper, lower;
        memcpy(&upper, corner + 2 * y * stride, sizeof upper);
        memcpy(&lower, corner + (2 * y + 1) * stride, sizeof lower);
        cell_pair_row row = __builtin_shufflevector(upper, lower, 0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15);
        memcpy(&squares->at[8 * y], &row, sizeof row);
    }
}

ALWAYS_INLINE void block_from_squares(uint8_t *block, const struct word_grid *squares)
{
#pragma GCC unroll 4
    for (int y = 0; y < BYTE_SIDE / 2; y++) {
        cell_pairs row;
        memcpy(&row, &squares->at[8 * y], sizeof row);
        row = __builtin_shufflevector(row, row, 0, 2, 4, 6, 1, 3, 5, 7);
        memcpy(block + y * sizeof row, &row, sizeof row);
    }
}

/* Without a cache. Puts in `centre` the later state of the block at `cells`, which has as many cells on every side as
 * generations, and the byte kernel's slack after them. They are used as scratch. */
ALWAYS_INLINE void advance_byte_cells(const struct block_format *format, uint8_t *cells, ptrdiff_t stride,
                                      int generations, uint8_t *centre)
{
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
