/* What a sweep is asked to do. Its jobs are the product of its axes, numbered from 0, the last axis changing fastest.
 */
#pragma once

#include "job/settings.h"
#include "sweep/value_list.h"

enum { MAX_AXES = 16 };

struct axis {
    enum option_id option;
    const char *name;
    struct value_list values;
    int64_t stride; /* jobs from one value to the next */
};

/* It is immutable once open. The settings outlive it. */
struct sweep {
    const struct settings *settings;
    struct settings common; /* what every job starts from */
    const char *folder;
    struct axis axes[MAX_AXES];
    size_t axis_count;
    int64_t job_count;
    struct shard shard; /* has the jobs whose number, modulo the count, is the index */
    bool writes_reports;
};

/* Where the work has got to, for the host's keep_going to read, and at the end what was done. */
struct sweep_status {
    const char *stage;
    double fraction;
    int64_t ran, reused, failed; /* each of the shard's jobs is one of these */
};

/* Reads the options, but looks at no job. Close it even if this fails. */
bool sweep_open(struct sweep *sweep, const struct settings *settings, struct lifegen_error *error);
void sweep_close(struct sweep *sweep);

int64_t sweep_shard_size(const struct sweep *sweep);

/* Sets the status and polls the host. */
bool sweep_poll(const struct host *host, struct sweep_status *status, const char *stage, int64_t done, int64_t total,
                struct lifegen_error *error);

static inline int64_t axis_index(const struct axis *axis, int64_t job)
{
    return job / axis->stride % axis->values.count;
}
