/* An empty working folder for each test that makes files. */
#pragma once

#include <stddef.h>

int scratch_enter(void **test_state);
int scratch_leave(void **test_state);

#define scratch_test(name) cmocka_unit_test_setup_teardown(name, scratch_enter, scratch_leave)

/* Hidden ones too. */
int scratch_count_files(void);

void scratch_write(const char *path, const char *text);
void scratch_assert_holds(const char *path, const char *text);
