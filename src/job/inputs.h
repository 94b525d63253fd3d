/* The files that a run reads. */
#pragma once

#include "job/start.h"

/* Appends "NAME crc32:HASH" for each pattern, rule and font file, with ", " between. It changes when they do.
 * `is_left_out` marks those of the start's patterns to skip, or is NULL. */
bool inputs_append_hashes(struct buffer *buffer, const struct settings *settings, const struct start *start,
                          const bool *is_left_out, struct lifegen_error *error);

/* Refuses an output that would replace one of them, under any name. */
bool inputs_check_spared(const struct settings *settings, const struct start *start, const struct sink_type *type,
                         const char *path, struct lifegen_error *error);
