/* The one error convention: a function that can fail takes an error last, fills it, and returns false or NULL. */
#pragma once

#include <stdbool.h>

#include "lifegen/lifegen.h"

/* Control characters and broken UTF-8 in the result become '?', so users' text is safe to quote. */
struct lifegen_error *error_set(struct lifegen_error *error, enum lifegen_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Puts context, such as "glider.rle, line 2: ", before the message. */
struct lifegen_error *error_prefix(struct lifegen_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Inline, so that compilers and analysers see that `return fail_input(...)` returns false. */
static inline bool error_as_false(const struct lifegen_error *error)
{
    (void)error;
    return false;
}

#define fail_input(error, ...) error_as_false(error_set(error, LIFEGEN_BAD_INPUT, __VA_ARGS__))
#define fail_run(error, ...) error_as_false(error_set(error, LIFEGEN_FAILED, __VA_ARGS__))
#define fail_memory(error) fail_run(error, "out of memory")
#define fail_within(error, ...) error_as_false(error_prefix(error, __VA_ARGS__))
