/* What sets one job apart from the rest: its value on each axis, and its files' names. */
#pragma once

#include "base/span.h"
#include "sweep/sweep.h"

/* Zero it, and set the sweep; it can then be moved from job to job. */
struct variation {
    const struct sweep *sweep;
    const char *values[MAX_AXES];
    size_t file_count;
    const char *paths[MAX_TEXTS];
    const char *names[MAX_TEXTS]; /* the ends of the paths, under the sweep's folder */

    struct value_room rooms[MAX_AXES];
    struct buffer storage;
};

bool variation_select(struct variation *variation, int64_t job, struct lifegen_error *error);
void variation_free(struct variation *variation);

/* The job's settings, which borrow from the variation. */
bool variation_apply(const struct variation *variation, struct settings *settings, struct lifegen_error *error);

/* The value as names and labels show it: a pattern has no folder or extension. */
struct span variation_short_value(const struct variation *variation, size_t axis);

/* Such as "seed=3 rule=life". */
void variation_append_label(struct buffer *buffer, const struct variation *variation);

/* Puts the label before the message. Returns false. */
bool variation_blame(const struct variation *variation, struct lifegen_error *error);
