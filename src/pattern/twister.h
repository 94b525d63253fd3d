/* MT19937, a batch at a time. A cell takes two outputs, which make a 53-bit draw. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/variant.h"

enum { TWISTER_WORDS = 624, TWISTER_BATCH_CELLS = 2048 };

/* A window on the generator's sequence: its state before the batch, then the batch, untempered. */
struct twister {
    uint32_t words[TWISTER_WORDS + 2 * TWISTER_BATCH_CELLS];
};

struct twister_ops {
    void (*advance)(struct twister *twister);
    /* Whether each cell's first output is above the threshold. Returns false if one is too close to tell. */
    bool (*compare)(const struct twister *twister, uint32_t threshold, uint8_t *above);
};

DECLARE_VARIANTS(struct twister_ops, twister_ops);

enum { TWISTER_UNUSED_BITS = 5 }; /* at the bottom of a cell's first output */

static inline uint32_t twister_temper(uint32_t word)
{
    word ^= word >> 11;
    word ^= word << 7 & 0x9d2c5680;
    word ^= word << 15 & 0xefc60000;
    return word ^ word >> 18;
}
