/* Runs one job of a sweep, or finds that it has been run, and describes it for the journal. */
#pragma once

#include "sweep/journal.h"
#include "sweep/trial.h"

/* The jobs that the gallery shows, and so those that get a thumbnail. */
enum { GALLERY_MAX_JOBS = 50000 };

/* Start it zeroed; it can be used for job after job. */
struct outcome {
    struct buffer fields[FIELD_COUNT];
    struct journal_entry earlier;
    bool is_reused;     /* then `earlier` has the job's place in the journal */
    struct buffer line; /* otherwise this is to be appended to it */
    bool has_failed;
    struct lifegen_error failure;
};

/* A job that fails is an outcome like any other. This fails only if the whole sweep must stop. */
bool outcome_get(struct outcome *outcome, struct trial *trial, int64_t job, const struct journal *journal,
                 const struct host *host, struct lifegen_error *error);

void outcome_free(struct outcome *outcome);
