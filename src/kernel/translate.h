/* Replaces bytes by their entries in a table. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/variant.h"

struct translate_ops {
    /* Every byte is under `entry_count`, and the table is read in whole groups of 16. It may work in place. */
    void (*translate)(const uint8_t *table, int entry_count, const uint8_t *from, uint8_t *to, size_t count);
};

DECLARE_VARIANTS(struct translate_ops, translate_ops);
