/* Plays a run in the terminal on standard output. */
#pragma once

#include "job/job.h"

/* Takes a job that is planned, with pixels. Without `has_length` it plays past the timeline until the user quits (a
 * loop goes round). It returns, with the terminal restored, once the host's keep_going says to stop. */
bool player_run(struct job *job, bool has_length, struct lifegen_error *error);
