/* A progress bar with an estimate, on standard error, once work on a terminal has taken half a second. */
#pragma once

#include <stdbool.h>

struct progress {
    bool is_enabled, is_drawn;
    const char *stage;
    double fraction;
    double stage_seconds; /* when the stage began */
    double due_seconds;   /* when to draw next */
};

struct progress progress_begin(bool quiet);

/* Cheap enough to call for every frame. The estimate starts again when `stage` changes. */
void progress_update(struct progress *progress, const char *stage, double fraction);

/* Call before printing anything else. */
void progress_erase(struct progress *progress);
