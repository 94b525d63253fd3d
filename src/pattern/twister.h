/* MT19937, a batch at a time. A cell takes two outputs, which make a 53-bit draw. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/variant.h"

enum { TWISTER_WORDS = 624, TWISTER_BATCH_CELLS = 2048, TWISTER_DRAW_BITS = 53 };

/* A window on the generator's sequence: its state before the batch, then the batch, untempered. */
struct twister {
    uint32_t words[TWISTER_WORDS + 2 * TWISTER_BATCH_CELLS];
};

struct twister_ops {
    void (*advance)(struct twister *twister);
    /* Whether each cell's first output is above the threshold. Returns false if one is too close to tell. */
    bool (*compare)(const struct twister *twister, uint32_t threshold, uint8_t *above);
    /* State 0 for a whole draw under `least`; the other states share the rest evenly. */
    void (*share_out)(const struct twister *twister, double least, int state_count, uint8_t *states);
};

DECLARE_VARIANTS(struct twister_ops, twister_ops);
