/* From the shades of blocks to those of pixels: first down, then across. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/variant.h"

/* A pixel covers parts of up to TAP_COUNT blocks each way, whose weights add up to TAP_TOTAL. */
enum { TAP_COUNT = 3, TAP_TOTAL = 256, SPAN_PX = 8, SPANS_A_SET = 4, SET_PX = SPANS_A_SET * SPAN_PX };

/* The taps of neighbouring pixels. A span of them covers no more than 16 blocks. */
struct tap_set {
    uint16_t weights[TAP_COUNT][SET_PX];
    uint16_t offsets[SET_PX]; /* of each pixel's first block, from that of its span */
    uint32_t firsts[SPANS_A_SET];
};

/* Both may read and write up to 64 bytes past the end of a row. */
struct resample_ops {
    void (*mix_down)(const uint8_t *const rows[TAP_COUNT], const uint16_t weights[TAP_COUNT], uint8_t *mixed,
                     size_t count);
    void (*mix_across)(const uint8_t *mixed, const struct tap_set *taps, uint8_t *pixels, size_t count);
};

DECLARE_VARIANTS(struct resample_ops, resample_ops);
