/* cmocka, with the headers that it needs first, and assertions for the project's error convention. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "base/error.h"

#define TEST(name) static void name(__attribute__((unused)) void **test_state)

/* The abort is never reached; it tells analysers that a failure does not return. */
static inline void check_succeeded(bool succeeded, const struct lifegen_error *error, const char *file, int line)
{
    if (succeeded)
        return;
    print_error("unexpected error: %s\n", error->message);
    _fail(file, line);
    abort();
}

static inline void check_refused(bool succeeded, const struct lifegen_error *error, const char *cause, const char *file,
                                 int line)
{
    if (!succeeded && strstr(error->message, cause))
        return;
    print_error("expected an error with \"%s\", got: %s\n", cause, succeeded ? "success" : error->message);
    _fail(file, line);
}

/* Both expect a `struct lifegen_error error` in scope. */
#define assert_succeeds(call) check_succeeded(call, &error, __FILE__, __LINE__)
#define assert_refused(call, cause) check_refused(call, &error, cause, __FILE__, __LINE__)
