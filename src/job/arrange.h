/* Chooses the grid of a start, and puts its patterns and soup on it. */
#pragma once

#include "job/start.h"

/* `start` has its rule and its patterns. The two grids are the suffixes of --rule and of PATTERN's own rule. */
bool arrange_start(struct start *start, const struct settings *settings, struct grid typed_grid, struct grid file_grid,
                   struct lifegen_error *error);
