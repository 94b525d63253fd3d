/* Every job's record, once a sweep has run, for the reports to read in job order. */
#pragma once

#include "sweep/journal.h"
#include "sweep/variation.h"

struct results {
    const struct sweep *sweep;
    const struct host *host;
    struct sweep_status *status;
    struct journal journal;
    struct table places; /* in the journal, by the job's number */
};

struct result {
    int64_t job;
    const struct variation *variation;
    const struct record *record;
};

struct result_visitor {
    const char *stage;
    bool (*visit)(void *context, const struct result *result, struct lifegen_error *error);
    void *context;
};

/* Visits the first `count` jobs. */
bool results_visit(const struct results *results, int64_t count, struct result_visitor visitor,
                   struct lifegen_error *error);
