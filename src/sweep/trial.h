/* One job of a sweep, opened exactly as its own command would open it. */
#pragma once

#include "job/job.h"
#include "sweep/variation.h"

struct trial {
    struct variation variation;
    struct settings settings;
    struct start start;
    struct job job;
};

struct trial *trial_create(const struct sweep *sweep, struct lifegen_error *error);
void trial_free(struct trial *trial);

/* Takes the job that the variation has selected, after closing the one before. Runs nothing and creates nothing. */
bool trial_open(struct trial *trial, const struct host *host, struct lifegen_error *error);

/* The command with base names for its outputs, which is the same wherever the sweep's folder is. */
void trial_append_portable_command(struct buffer *buffer, struct trial *trial);
