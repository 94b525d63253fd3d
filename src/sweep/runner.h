#pragma once

#include "sweep/reports.h"

/* Runs those of the shard's jobs that the journal does not have, then writes the reports. Failed jobs are counted in
 * the status, and the first few are told to the host. Notices come from any thread, but never beside another call.
 * Call sweep_check first. */
bool sweep_run(const struct sweep *sweep, const struct host *host, struct sweep_status *status,
               uint64_t report_bytes[REPORT_COUNT], struct lifegen_error *error);
