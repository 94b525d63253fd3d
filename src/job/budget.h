/* --max-size: gives up quality, then pixels, but never frames. */
#pragma once

#include "job/take.h"

/* Runs a take of one output on copies of its universe until the file fits, and says what was given up. */
bool budget_run(struct take *take, uint64_t budget_bytes, struct lifegen_error *error);
