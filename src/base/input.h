/* Reading whole files, under a limit where they are kept in memory. */
#pragma once

#include "base/buffer.h"
#include "base/span.h"

/* "-" is standard input. Errors name the file. */
bool input_read(const char *path, size_t limit_bytes, struct buffer *content, struct lifegen_error *error);

/* Carries a CRC-32 and a size on over a file of any length. Returns NULL, or why it could not be read. */
const char *input_add_crc(const char *path, uint32_t *crc, uint64_t *size_bytes);

bool input_is_gzip(struct span bytes);
bool input_gunzip(struct span bytes, size_t limit_bytes, struct buffer *content, struct lifegen_error *error);

/* Refuses what is blank, binary or UTF-16. */
bool input_check_text(struct span bytes, struct lifegen_error *error);

/* Puts "FILE, line N: " before the message, or "FILE: " for line 0. Returns false. */
bool input_blame(const char *file, int line, struct lifegen_error *error);

static inline struct span input_span(const struct buffer *content)
{
    const char *start = content->size ? (const char *)content->bytes : "";
    return (struct span){start, start + content->size};
}
