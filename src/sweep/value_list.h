/* The values of one --vary. A range is held as its ends, however many values it has. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

enum { MAX_JOBS = 100000000, MAX_RANGE_PREFIX = 128 };

/* One value as it was typed, or a range: `text` and then a number, in units of 10^-decimals. */
struct value_run {
    char *text;
    int64_t first_index;
    bool is_range;
    int64_t first, step;
    int decimals;
    int least_digits; /* before the point, as in 001..100 */
};

/* Zeroed, it is empty. */
struct value_list {
    struct value_run *runs;
    size_t run_count, run_capacity;
    int64_t count;
    const char *file; /* the FILE of @FILE, borrowed */
};

struct value_room {
    char text[MAX_RANGE_PREFIX + 64];
};

/* Reads a comma list of values and ranges, or @FILE. Free the values even if this fails. */
bool value_list_parse(struct value_list *values, const char *text, bool globs, struct lifegen_error *error);

/* The result lasts as long as both the values and the room. */
const char *value_list_at(const struct value_list *values, int64_t index, struct value_room *room);

void value_list_free(struct value_list *values);
