/* What the vector code for blocks shares. Only *_simd.c files include this. */
#pragma once

#include "kernel/block.h"

/* A block is too small to gain from more. */
#define KERNEL_VECTOR_BYTES (VECTOR_BYTES < 32 ? VECTOR_BYTES : 32)
#include "kernel/gates.h"

#define LOW_HALF UINT64_C(0xFFFFFFFF)

enum { BLOCK_VECTORS = PLANE_BYTES / KERNEL_VECTOR_BYTES, BYTE_SIDE = 1 << BYTE_BLOCK_LEVEL };

ALWAYS_INLINE void copy_byte_rows(void *to, size_t to_stride, const void *from, size_t from_stride, int rows)
{
#pragma GCC unroll 8
    for (int y = 0; y < rows; y++)
        memcpy((uint8_t *)to + y * to_stride, (const uint8_t *)from + y * from_stride, BYTE_SIDE);
}

/* Like the byte kernel's step, for even sides. */
ALWAYS_INLINE void step_byte_square(const struct block_format *format, const uint8_t *cells, ptrdiff_t stride,
                                    uint8_t *next, ptrdiff_t next_stride, int side)
{
    struct byte_cache *cache = format->cache;
    if (!cache)
        format->byte_kernel->step(format->rule, &(struct byte_block){cells, stride, next, next_stride, side, side});
    for (int y = 0; cache && y < side; y += 2)
        for (int x = 0; x < side; x += 2) {
            const uint8_t *corner = &cells[y * stride + x];
            uint32_t rows[4];
#pragma GCC unroll 4
            for (int i = 0; i < 4; i++)
                memcpy(&rows[i], corner + (i - 1) * stride - 1, sizeof rows[i]);
            uint64_t hash = rows[0] * UINT64_C(0x9E3779B97F4A7C15) + rows[1] * UINT64_C(0xC2B2AE3D27D4EB4F) +
                            rows[2] * UINT64_C(0xD6E8FEB86659FD93) + rows[3] * UINT64_C(0xA0761D6478BD642F);
            struct byte_cache_entry *entry = &cache->entries[hash >> (64 - BYTE_CACHE_BITS)];
            const uint32_t *known = entry->rows;
            if ((known[0] ^ rows[0]) | (known[1] ^ rows[1]) | (known[2] ^ rows[2]) | (known[3] ^ rows[3])) {
                *entry = (struct byte_cache_entry){.rows = {rows[0], rows[1], rows[2], rows[3]}};
                format->byte_kernel->step(format->rule, &(struct byte_block){corner, stride, entry->centre[0], 2, 2, 2});
            }
            memcpy(&next[y * next_stride + x], entry->centre[0], 2);
            memcpy(&next[(y + 1) * next_stride + x], entry->centre[1], 2);
        }
}
