#pragma once

#include "sweep/sweep.h"

/* Refuses a sweep in which any job has bad settings or inputs, or a file would be written twice or over an input.
 * It covers the jobs of every shard, and creates nothing. */
bool sweep_check(const struct sweep *sweep, const struct host *host, struct sweep_status *status,
                 struct lifegen_error *error);
