/* One line of a journal: what was run, and what came of it. docs/sweeps.md gives the format. */
#pragma once

#include "base/buffer.h"

#define JOURNAL_HEADER "lifegen journal 1\n"

enum field {
    /* These three identify a job. */
    FIELD_COMMAND,
    FIELD_INPUTS,
    FIELD_NAMES,
    /* These are columns of results.csv. */
    FIELD_STATUS,
    FIELD_KIND,
    FIELD_PERIOD,
    FIELD_SETTLED_AT,
    FIELD_FINAL_POPULATION,
    FIELD_PEAK_POPULATION,
    FIELD_ENTROPY,
    FIELD_CLASS,

    FIELD_REASON,
    FIELD_FRAMES,
    FIELD_FINGERPRINT,
    FIELD_THUMBNAIL,
    FIELD_COUNT,
};

struct field_spec {
    const char *name;
    const char *characters; /* all that it can hold, none of which needs escaping anywhere; NULL for any text */
};

extern const struct field_spec field_specs[FIELD_COUNT];

/* Printable texts, borrowed. What is unknown is empty. */
struct record {
    const char *fields[FIELD_COUNT];
};

struct record record_empty(void);

bool record_is_ok(const struct record *record);
bool record_is_same_job(const struct record *a, const struct record *b);
uint32_t record_job_hash(const struct record *record);

/* With its checksum and its newline. */
void record_append_line(struct buffer *buffer, const struct record *record);

/* Splits a line, newline included, in place. False for one that is cut short or damaged. */
bool record_parse(char *line, size_t size, struct record *record);
