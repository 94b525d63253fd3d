/* Rules that keep a byte a cell and look at the cells close by: trees and cyclic rules. */
#pragma once

#include <stddef.h>

#include "base/variant.h"
#include "rule/rule.h"

/* Cells are read a vector at a time, so this many bytes after the last that matters must be readable. */
enum { BYTE_KERNEL_SLACK = 64 };

struct byte_block {
    const uint8_t *cells; /* the top-left cell; there are rule->range more on every side */
    ptrdiff_t stride;
    uint8_t *next; /* exactly width x height cells are written */
    ptrdiff_t next_stride;
    int width, height;
};

struct byte_kernel {
    void (*step)(const struct rule *rule, const struct byte_block *block);
    /* Quicker where little changes. `next` must hold the generation before `cells`, with a cell more at each side. */
    void (*step_over_previous)(const struct rule *rule, const struct byte_block *block);
};

DECLARE_VARIANTS(struct byte_kernel, byte_kernel);
