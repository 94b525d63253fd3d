/* A sweep's dealings with the files in its folder. */
#pragma once

#include "base/buffer.h"

/* Tells whether files are still as they were written, even after a copy has changed their times. Start it zeroed. */
struct fingerprint {
    uint64_t size_bytes;
    uint32_t crc;
};

struct fingerprint_text {
    char text[32];
};

/* Fails for anything but a regular file that can be read. */
bool fingerprint_add_file(struct fingerprint *fingerprint, const char *path, struct lifegen_error *error);

struct fingerprint_text fingerprint_to_text(struct fingerprint fingerprint);

/* Creates whichever folders above `path` are missing. */
bool files_make_parents(const char *path, struct lifegen_error *error);

/* Replaces what the buffer held with "FOLDER/NAME". */
const char *files_join(struct buffer *buffer, const char *folder, const char *name, struct lifegen_error *error);
