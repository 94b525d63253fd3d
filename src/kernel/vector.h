/* The widest vector of the instruction set being compiled for, which outside *_simd.c files is the baseline. */
#pragma once

#include <stdint.h>
#include <string.h>

#ifdef __AVX512VL__
#include <immintrin.h>
enum { HAS_WIDE_GATES = 1 };
#else
enum { HAS_WIDE_GATES = 0 };
#endif

#include "base/inline.h"
#include "base/variant.h"

/* A driver whose blocks are small may define a narrower width first. */
#ifndef KERNEL_VECTOR_BYTES
#define KERNEL_VECTOR_BYTES VECTOR_BYTES
#endif

typedef uint64_t vector __attribute__((vector_size(KERNEL_VECTOR_BYTES)));
typedef uint32_t vector32 __attribute__((vector_size(KERNEL_VECTOR_BYTES)));
typedef uint16_t vector16 __attribute__((vector_size(KERNEL_VECTOR_BYTES)));
typedef uint8_t vector8 __attribute__((vector_size(KERNEL_VECTOR_BYTES)));

enum { VECTOR_WORDS = KERNEL_VECTOR_BYTES / 8 };

/* A bitwise macro of three vectors. AVX-512 has one instruction for any such, given its truth table, but compilers
 * seldom find it where gates share their inputs. It overwrites `a`, so put first an input that is not needed again. */
#ifndef __AVX512VL__
#define GATE(logic, a, b, c) logic(a, b, c)
#elif KERNEL_VECTOR_BYTES == 64
#define GATE(logic, a, b, c) \
    ((vector)_mm512_ternarylogic_epi64((__m512i)(a), (__m512i)(b), (__m512i)(c), logic(0xF0, 0xCC, 0xAA) & 0xFF))
#else
#define GATE(logic, a, b, c) \
    ((vector)_mm256_ternarylogic_epi64((__m256i)(a), (__m256i)(b), (__m256i)(c), logic(0xF0, 0xCC, 0xAA) & 0xFF))
#endif

/* Neither needs an aligned address. */
ALWAYS_INLINE vector vector_load(const void *address)
{
    vector value;
    memcpy(&value, address, sizeof value);
    return value;
}

/* For a vector that straddles two cache lines, which GCC would load again for each use. */
ALWAYS_INLINE vector vector_load_once(const void *address)
{
    vector value = vector_load(address);
#ifdef __AVX2__
    __asm__("" : "+v"(value));
#endif
    return value;
}

ALWAYS_INLINE void vector_store(void *address, vector value)
{
    memcpy(address, &value, sizeof value);
}

ALWAYS_INLINE void vector_store_part(void *address, vector value, size_t bytes)
{
#if KERNEL_VECTOR_BYTES == 64
    _mm512_mask_storeu_epi8(address, bytes < sizeof value ? (UINT64_C(1) << bytes) - 1 : UINT64_MAX, (__m512i)value);
#else
    memcpy(address, &value, bytes);
#endif
}

ALWAYS_INLINE uint64_t vector_any(vector value)
{
#if KERNEL_VECTOR_BYTES == 64
    return (uint64_t)_mm512_reduce_or_epi64((__m512i)value);
#else
    uint64_t any = 0;
#pragma GCC unroll 8
    for (int i = 0; i < VECTOR_WORDS; i++)
        any |= value[i];
    return any;
#endif
}

/* 1 where the bytes are equal. AVX-512 compares only into masks, which is slower than this. */
ALWAYS_INLINE vector8 vector_ones_where_equal(vector8 a, vector8 b)
{
#if KERNEL_VECTOR_BYTES == 64
    return (vector8)_mm512_subs_epu8(_mm512_set1_epi8(1), (__m512i)(a ^ b));
#else
    return -(vector8)(a == b);
#endif
}
