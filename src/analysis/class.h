/* Wolfram's four classes, by heuristics that docs/sweeps.md describes. */
#pragma once

#include "analysis/fate.h"

enum wolfram_class { CLASS_UNIFORM, CLASS_PERIODIC, CLASS_CHAOTIC, CLASS_COMPLEX };

/* From how a run ended. `entropy` is the last generation's. */
enum wolfram_class class_of_run(const struct fate *fate, int64_t first_generation, cell_count population,
                                double entropy);

/* An elementary rule shows its class in time rather than in one row, and any small ring repeats in the end. So this
 * looks at a fixed early stretch of the run, and steps the universe to do so. */
bool class_of_elementary(struct universe *start, enum wolfram_class *class, struct lifegen_error *error);

const char *class_name(enum wolfram_class class);
