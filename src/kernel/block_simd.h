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
