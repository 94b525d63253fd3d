/* Code compiled once an instruction set.
 *
 * A file named *_simd.c defines one const table of functions, `const struct soup_ops VARIANT_NAME(soup_ops)`. Its
 * header says DECLARE_VARIANTS(struct soup_ops, soup_ops), and callers take PICK_VARIANT(soup_ops, cpu). */
#pragma once

#include "base/machine.h"

#if defined(__AVX512BW__)
#define VECTOR_BYTES 64
#elif defined(__AVX2__)
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif

#define VARIANT_PASTE(name, variant) name##_##variant
#define VARIANT_EXPAND(name, variant) VARIANT_PASTE(name, variant)
#define VARIANT_NAME(name) VARIANT_EXPAND(name, VARIANT)

#ifdef __x86_64__
#define DECLARE_VARIANTS(type, name) extern const type name##_portable, name##_avx2, name##_avx512
#define PICK_VARIANT(name, cpu) \
    ((cpu) == CPU_AVX512 ? &name##_avx512 : (cpu) == CPU_AVX2 ? &name##_avx2 : &name##_portable)
#else
#define DECLARE_VARIANTS(type, name) extern const type name##_portable
#define PICK_VARIANT(name, cpu) ((void)(cpu), &name##_portable)
#endif
