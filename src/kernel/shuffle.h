/* Moving bytes about a vector by indexes known only at run time, for which C's vectors have no operator. */
#pragma once

#include "kernel/vector.h"

#ifdef __AVX2__
#include <immintrin.h>

#define HAS_SHUFFLES

enum { SHUFFLE_BYTES = 16, SHUFFLE_ZERO = 0x80 };

/* Each byte takes one from its own group of SHUFFLE_BYTES, or is 0 for SHUFFLE_ZERO. */
ALWAYS_INLINE vector pick_bytes(vector bytes, vector indexes)
{
#if KERNEL_VECTOR_BYTES == 64
    return (vector)_mm512_shuffle_epi8((__m512i)bytes, (__m512i)indexes);
#else
    return (vector)_mm256_shuffle_epi8((__m256i)bytes, (__m256i)indexes);
#endif
}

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
