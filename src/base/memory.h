/* Allocation with checked sizes. Everything returned here is released with free(). */
#pragma once

#include <stddef.h>

#include "base/error.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum { CACHE_LINE_BYTES = 64, HUGE_PAGE_BYTES = 2 << 20 };

/* Zeroed. A count or size of 0 is valid. */
void *allocate(size_t count, size_t size, struct lifegen_error *error);

/* Not zeroed, so pages that are never written cost nothing. */
void *allocate_unset(size_t count, size_t size, struct lifegen_error *error);

/* Zeroed, and aligned to a cache line, which suits every vector type. It is written at once, so a table that
 * is read first does not take two faults for each page. */
void *allocate_aligned(size_t count, size_t size, struct lifegen_error *error);

/* For memory that is about to be filled: large pages save both faults and address translations. */
void ask_for_large_pages(void *memory, size_t size);

char *copy_text(const char *text, struct lifegen_error *error);

/* Grows the array that `array_address` points to, geometrically, to hold `count` items. New items are not zeroed. */
bool reserve(void *array_address, size_t *capacity, size_t count, size_t size, struct lifegen_error *error);
