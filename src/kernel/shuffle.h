/* Moving bytes about a vector by indexes known only at run time, for which C's vectors have no operator. */
#pragma once

#include "kernel/vector.h"

#ifdef __AVX2__
#include <immintrin.h>
#define HAS_BYTE_PICKS
#define HAS_SHUFFLES /* the rest too */
#elif defined(__aarch64__)
#include <arm_neon.h>
#define HAS_BYTE_PICKS
#endif

#ifdef HAS_BYTE_PICKS
enum { SHUFFLE_BYTES = 16, SHUFFLE_ZERO = 0x80, SHUFFLE_GROUPS = KERNEL_VECTOR_BYTES / SHUFFLE_BYTES };

/* Each group of SHUFFLE_BYTES from its own offset. */
ALWAYS_INLINE vector load_groups(const uint8_t *bytes, const uint32_t *offsets)
{
#if KERNEL_VECTOR_BYTES == 16
    return vector_load(bytes + offsets[0]);
#else
#define LOAD_TWO(at) _mm256_loadu2_m128i((const void *)(bytes + offsets[(at) + 1]), (const void *)(bytes + offsets[at]))
#if KERNEL_VECTOR_BYTES == 64
    return (vector)_mm512_inserti64x4(_mm512_castsi256_si512(LOAD_TWO(0)), LOAD_TWO(2), 1);
#else
    return (vector)LOAD_TWO(0);
#endif
#endif
}

/* Each byte takes one from its own group, by its index's low four bits, or is 0 if the index has SHUFFLE_ZERO. */
ALWAYS_INLINE vector pick_bytes(vector bytes, vector indexes)
{
#if KERNEL_VECTOR_BYTES == 64
    return (vector)_mm512_shuffle_epi8((__m512i)bytes, (__m512i)indexes);
#elif defined(__AVX2__)
    return (vector)_mm256_shuffle_epi8((__m256i)bytes, (__m256i)indexes);
#else
    return (vector)vqtbl1q_u8((uint8x16_t)bytes, (uint8x16_t)((vector8)indexes & (SHUFFLE_ZERO | (SHUFFLE_BYTES - 1))));
#endif
}
#endif

#ifdef HAS_SHUFFLES
/* The same, to fill in the bytes that an earlier pick left 0. */
ALWAYS_INLINE vector pick_more_bytes(vector picked, vector bytes, vector indexes)
{
#if KERNEL_VECTOR_BYTES == 64
    __mmask64 wanted = _mm512_cmpgt_epi8_mask((__m512i)indexes, _mm512_set1_epi8(-1));
    return (vector)_mm512_mask_shuffle_epi8((__m512i)picked, wanted, (__m512i)bytes, (__m512i)indexes);
#else
    return picked | pick_bytes(bytes, indexes);
#endif
}

/* Each 32-bit lane takes any of those in two vectors. */
ALWAYS_INLINE vector pick_quads(vector first, vector second, vector indexes)
{
#if KERNEL_VECTOR_BYTES == 64
    return (vector)_mm512_permutex2var_epi32((__m512i)first, (__m512i)indexes, (__m512i)second);
#else
    return (vector)_mm256_blendv_ps(_mm256_permutevar8x32_ps((__m256)first, (__m256i)indexes),
                                    _mm256_permutevar8x32_ps((__m256)second, (__m256i)indexes),
                                    (__m256)((vector32)indexes << 28));
#endif
}
#endif
