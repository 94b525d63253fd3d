/* How disordered a generation looks. */
#pragma once

#include "universe/universe.h"

/* The Shannon entropy of the overlapping 2x2 blocks, as a share of the most that the rule's states allow: 0 for one
 * flat state, 1 for noise. It covers the board, or the fitted view of an open universe, up to 1024 cells a side. */
bool entropy_find(struct universe *universe, double *entropy, struct lifegen_error *error);
