/* Random cells, equal to numpy's `seed(seed); choice([0, 1], size=(height, width), p=[1 - density, density])`. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"
#include "base/machine.h"

struct soup_recipe {
    uint32_t seed;
    double density; /* the share of cells not in state 0 */
    int states;     /* those cells draw evenly from 1 to states - 1; 2 for a plain soup */
};

struct soup;

struct soup *soup_open(const struct soup_recipe *recipe, enum cpu_level cpu, struct lifegen_error *error);

/* The next cells in row order, a byte each. */
void soup_draw(struct soup *soup, uint8_t *states, size_t count);

void soup_free(struct soup *soup);
