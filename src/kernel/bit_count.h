/* Counting bits, for which C's vectors have no operator. */
#pragma once

#if defined(__AVX2__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#include "kernel/vector.h"

/* The number of bits set in each word. */
ALWAYS_INLINE vector vector_count_bits(vector bits)
{
    const uint64_t each_byte = 0x0101010101010101, nibbles = 0x0F * each_byte;
#if defined(__AVX2__)
#if KERNEL_VECTOR_BYTES == 64
#define LOOK_UP(indexes) (vector) _mm512_shuffle_epi8(_mm512_broadcast_i32x4(table), (__m512i)(indexes))
#define ADD_BYTES(bytes) (vector) _mm512_sad_epu8((__m512i)(bytes), (__m512i){0})
#else
#define LOOK_UP(indexes) (vector) _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(table), (__m256i)(indexes))
#define ADD_BYTES(bytes) (vector) _mm256_sad_epu8((__m256i)(bytes), (__m256i){0})
#endif
    const __m128i table = _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
    return ADD_BYTES(LOOK_UP(bits & nibbles) + LOOK_UP(bits >> 4 & nibbles));
#elif defined(__aarch64__)
    (void)nibbles;
    return (vector)vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(vcntq_u8((uint8x16_t)bits))));
#else
    bits -= bits >> 1 & 0x55 * each_byte;
    bits = (bits & 0x33 * each_byte) + (bits >> 2 & 0x33 * each_byte);
    bits = (bits + (bits >> 4)) & nibbles;
    bits += bits >> 8;
    bits += bits >> 16;
    return (bits + (bits >> 32)) & 0xFF;
#endif
}

ALWAYS_INLINE uint64_t vector_total(vector words)
{
    uint64_t total = 0;
#pragma GCC unroll 8
    for (int i = 0; i < VECTOR_WORDS; i++)
        total += words[i];
    return total;
}
