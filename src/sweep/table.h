/* A hash table of numbers in a temporary file, so that memory does not grow with the jobs. A key may have many values.
 * Threads may look things up at once, but only one may add. */
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "base/error.h"

struct table {
    FILE *file; /* NULL while it is empty */
    uint64_t slot_count;
};

struct table_search {
    uint64_t key;
    uint64_t slots_passed;
    bool is_found;
    uint64_t value;
};

/* More entries than expected only make it slower. */
struct table table_for(uint64_t expected_count);

bool table_add(struct table *table, uint64_t key, uint64_t value, struct lifegen_error *error);

/* Finds the key's next value. Start from a search that has only its key set. */
bool table_find(const struct table *table, struct table_search *search, struct lifegen_error *error);

uint64_t table_key_of(const char *text);

void table_free(struct table *table);
