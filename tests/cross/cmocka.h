/* The little of cmocka that the kernel's tests use, since a cross compiler comes without the library.
 * The first failure ends the program. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct CMUnitTest {
    const char *name;
    void (*run)(void **state);
};

#define cmocka_unit_test(test) ((struct CMUnitTest){#test, test})
#define cmocka_run_group_tests(tests, setup, teardown) run_each(tests, sizeof(tests) / sizeof((tests)[0]))

#define print_error(...) fprintf(stderr, __VA_ARGS__)
#define _fail(file, line) (print_error("\n%s:%d: failed\n", file, line), abort()) /* NOLINT: cmocka's own name */
#define fail_msg(...) (print_error(__VA_ARGS__), _fail(__FILE__, __LINE__))
#define assert_true(condition) ((condition) ? (void)0 : fail_msg("%s", #condition))
#define assert_int_equal(a, b) assert_true((uintmax_t)(a) == (uintmax_t)(b))
#define assert_ptr_not_equal(a, b) assert_true((a) != (b))
#define assert_memory_equal(a, b, size) assert_true(memcmp(a, b, size) == 0)

static inline int run_each(const struct CMUnitTest *tests, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        tests[i].run(NULL);
        printf("ok %s\n", tests[i].name);
    }
    return 0;
}
