/* The start of a run: its rule, its grid, and the patterns and soup that go on it. It is immutable once open. */
#pragma once

#include "job/settings.h"

struct start {
    struct rule *rule;
    struct grid grid;
    int64_t generation;
    const char *name; /* of the pattern, or "soup" */

    /* In the grid's coordinates: PATTERN if there is one, then each --place. */
    struct pattern *patterns;
    size_t pattern_count;
    bool has_main_pattern;

    bool has_soup;
    struct soup_recipe soup;
    struct rect soup_area;
};

/* Checks the settings, reads the files, and lays everything out, but fills no universe. Close it even if this fails. */
bool start_open(struct start *start, const struct settings *settings, struct lifegen_error *error);
void start_close(struct start *start);

struct universe *start_universe(const struct start *start, enum engine engine, const struct host *host,
                                struct lifegen_error *error);
