/* Counting bits, for which C's vectors have no operator. */
#pragma once

#include "base/number.h"
#include "kernel/shuffle.h"

/* The sum of each word's bytes, which must be under 256. */
ALWAYS_INLINE vector vector_add_bytes(vector bytes)
{
#if KERNEL_VECTOR_BYTES == 64
    return (vector)_mm512_sad_epu8((__m512i)bytes, (__m512i){0});
#elif defined(__AVX2__)
    return (vector)_mm256_sad_epu8((__m256i)bytes, (__m256i){0});
#elif defined(__aarch64__)
    return (vector)vpaddlq_u32(vpaddlq_u16(vpaddlq_u8((uint8x16_t)bytes)));
#else
    bytes += bytes >> 8;
    bytes += bytes >> 16;
    return (bytes + (bytes >> 32)) & 0xFF;
#endif
}

/* The number of bits set in each word. */
ALWAYS_INLINE vector vector_count_bits(vector bits)
{
    const uint64_t nibbles = 0x0F * EACH_BYTE;
#if defined(__AVX2__)
    const uint64_t low = 0x0302020102010100, high = low + EACH_BYTE;
#if KERNEL_VECTOR_BYTES == 64
    const vector table = {low, high, low, high, low, high, low, high};
#else
    const vector table = {low, high, low, high};
#endif
    return vector_add_bytes(pick_bytes(table, bits & nibbles) + pick_bytes(table, bits >> 4 & nibbles));
#elif defined(__aarch64__)
    (void)nibbles;
    return vector_add_bytes((vector)vcntq_u8((uint8x16_t)bits));
#else
    bits -= bits >> 1 & 0x55 * EACH_BYTE;
    bits = (bits & 0x33 * EACH_BYTE) + (bits >> 2 & 0x33 * EACH_BYTE);
    return vector_add_bytes((bits + (bits >> 4)) & nibbles);
#endif
}

/* A bit for each byte that is not 0. */
ALWAYS_INLINE uint64_t nonzero_lanes(vector bytes)
{
#if KERNEL_VECTOR_BYTES == 64
    return _mm512_test_epi8_mask((__m512i)bytes, (__m512i)bytes);
#elif defined(__AVX2__)
    return (uint32_t)~_mm256_movemask_epi8((__m256i)((vector8)bytes == 0));
#else
    vector bits = (vector)((vector8)bytes != 0) & 0x8040201008040201;
    return bits[0] * EACH_BYTE >> 56 | bits[1] * EACH_BYTE >> 56 << 8;
#endif
}

ALWAYS_INLINE uint64_t vector_total(vector words)
{
#if KERNEL_VECTOR_BYTES == 64
    return (uint64_t)_mm512_reduce_add_epi64((__m512i)words);
#else
    uint64_t total = 0;
#pragma GCC unroll 8
    for (int i = 0; i < VECTOR_WORDS; i++)
        total += words[i];
    return total;
#endif
}
