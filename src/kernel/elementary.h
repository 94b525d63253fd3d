/* Wolfram's rules, taken literally, on a row with a byte a cell. */
#pragma once

#include "base/variant.h"

struct elementary_kernel {
    /* Reads a cell beyond each end, and writes whole vectors. */
    void (*step)(int number, const uint8_t *cells, uint8_t *next, int width);
};

DECLARE_VARIANTS(struct elementary_kernel, elementary_kernel);
