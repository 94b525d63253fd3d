#pragma once

/* For code that is specialised by constant arguments. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))
