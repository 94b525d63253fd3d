/* Shows one job's progress and notices, and stops it on an interrupt. */
#pragma once

#include "cli/progress.h"
#include "job/job.h"

struct watch {
    struct host host;
    struct progress progress;
    struct start start;
    struct job job;
};

/* Opens the start and the job under a host that reports here. End it even if this fails. */
bool watch_begin(struct watch *watch, const struct settings *settings, unsigned needs, struct lifegen_error *error);
void watch_end(struct watch *watch);
