/* A table of answers already found, so that a walk over a tree meets each distinct node once. Zeroed, it is empty. */
#pragma once

#include <stddef.h>

#include "base/error.h"
#include "base/number.h"

/* Never all zero. */
struct memo_key {
    uint32_t words[4];
};

struct memo {
    struct memo_entry {
        struct memo_key key;
        cell_count value;
    } * entries;
    size_t count, capacity;
};

/* NULL if it is unknown. */
const cell_count *memo_find(const struct memo *memo, struct memo_key key);

bool memo_add(struct memo *memo, struct memo_key key, cell_count value, struct lifegen_error *error);

/* Leaves it empty. */
void memo_free(struct memo *memo);
