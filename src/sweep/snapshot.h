/* Paints a job's last frame, in its own colours and view but bare and small, and appends it as a thumbnail. */
#pragma once

#include "job/job.h"

/* Whether the picture depends on the whole run, as a trail does. If so, take it when the job is planned; if not, when
 * the job has ended. */
bool snapshot_needs_run(const struct job *job);

bool snapshot_append(struct buffer *buffer, const struct job *job, struct lifegen_error *error);
