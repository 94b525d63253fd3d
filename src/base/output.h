/* A file that appears whole or not at all, and spares the file already there until it is committed.
 *
 * A symbolic link is followed. "-" (standard output), a FIFO and a device are written in place, never replaced. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

enum output_flags {
    /* Allows seeking and reading back. A stream then gets its bytes only at the commit. */
    OUTPUT_SEEKABLE = 1,
};

struct output;

/* Says, without creating anything, whether `path` could be written: its folder exists, and so on. */
bool output_check(const char *path, struct lifegen_error *error);

/* Whether `path` leads to the existing regular `file`, by any name. */
bool output_would_replace(const char *path, const char *file);

struct output *output_open(const char *path, unsigned flags, struct lifegen_error *error);

/* A seekable file with no name, for bytes on their way to `path`, on that disk. It is never committed. */
struct output *output_open_scratch(const char *path, struct lifegen_error *error);

/* Asked every 50 ms while a stream's reader keeps it waiting. Returning false, with the error set, ends the wait. */
struct patience {
    bool (*keep_waiting)(void *context, struct lifegen_error *error);
    void *context;
};

void output_set_patience(struct output *output, struct patience patience);

/* A stream's commit can still fail, so commit streams before files. */
bool output_is_stream(const struct output *output);

/* Buffered. */
bool output_write(struct output *output, const void *bytes, size_t count, struct lifegen_error *error);

/* These two need OUTPUT_SEEKABLE. Reading leaves the write position alone. */
bool output_seek(struct output *output, uint64_t offset, struct lifegen_error *error);
bool output_read_at(struct output *output, uint64_t offset, void *bytes, size_t count, struct lifegen_error *error);

uint64_t output_size(const struct output *output);

/* After this, a full disk can no longer fail the commit: flush every output of a run before committing any. */
bool output_flush(struct output *output, struct lifegen_error *error);

bool output_commit(struct output *output, struct lifegen_error *error);

/* For a file that must go again, and the old one come back, if a later commit fails. Ending no trial does nothing. */
bool output_commit_on_trial(struct output *output, struct lifegen_error *error);
void output_end_trial(struct output *output, bool keeps);

/* Discards whatever was not committed. Takes NULL. */
void output_free(struct output *output);
