/* Numbered files that appear all together or not at all. Nothing is kept about each, so there may be millions. */
#pragma once

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

/* How many places for a number, such as %d or %04d, the base name has. A series needs exactly one. */
int series_count_places(const char *pattern);

/* A zeroed series, given its pattern, is empty. */
struct series {
    const char *pattern;
    uint64_t tag;
    int64_t count;
};

bool series_path(const char *pattern, int64_t number, char path[PATH_MAX], struct lifegen_error *error);

/* Whether `file`, or what it links to, has one of the series' names. */
bool series_would_replace(const char *pattern, const char *file);

/* Writes the next file, from number 0, under a hidden name. */
bool series_add(struct series *series, const void *bytes, size_t size, struct lifegen_error *error);

/* After a failure the old files are back. */
bool series_commit(struct series *series, struct lifegen_error *error);

/* Discards whatever was not committed. */
void series_free(struct series *series);
