/* The command that a media file carries: it makes that one file again, and names no folder. */
#pragma once

#include "job/job.h"

bool stored_command_for(const struct job *job, const struct job_output *output, struct provenance *provenance,
                        struct lifegen_error *error);
