/* Growing bytes. Failure is sticky: append freely, then call buffer_check once. A zeroed buffer is empty. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

struct buffer {
    uint8_t *bytes;
    size_t size;
    size_t capacity;
    bool failed;
};

/* Room for `count` more bytes at the end, or NULL. The caller adds what it used to `size`. */
uint8_t *buffer_room(struct buffer *buffer, size_t count);

void buffer_append(struct buffer *buffer, const void *bytes, size_t count);
void buffer_append_byte(struct buffer *buffer, int byte);
void buffer_append_text(struct buffer *buffer, const char *text);
void buffer_printf(struct buffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));

bool buffer_check(const struct buffer *buffer, struct lifegen_error *error);

/* The content as a string, valid until the next change; NULL if anything failed. */
const char *buffer_text(struct buffer *buffer, struct lifegen_error *error);

/* Like buffer_text, but the caller frees the string and the buffer is left empty either way. */
char *buffer_take_text(struct buffer *buffer, struct lifegen_error *error);

void buffer_free(struct buffer *buffer);
