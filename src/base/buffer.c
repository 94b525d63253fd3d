#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { SMALLEST_ROOM = 64 };

uint8_t *buffer_room(struct buffer *buffer, size_t count)
{
    if (!buffer->failed && count >= buffer->capacity - buffer->size) {
        struct lifegen_error ignored;
        buffer->failed = count > PTRDIFF_MAX ||
                         !reserve(&buffer->bytes, &buffer->capacity, buffer->size + count + SMALLEST_ROOM, 1, &ignored);
    }
    return buffer->failed ? NULL : buffer->bytes + buffer->size;
}

void buffer_append(struct buffer *buffer, const void *bytes, size_t count)
{
    uint8_t *room = buffer_room(buffer, count);
    if (room && count) {
        memcpy(room, bytes, count);
        buffer->size += count;
    }
}

void buffer_append_byte(struct buffer *buffer, int byte)
{
    buffer_append(buffer, &(uint8_t){(uint8_t)byte}, 1);
}

void buffer_append_text(struct buffer *buffer, const char *text)
{
    buffer_append(buffer, text, strlen(text));
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    size_t length = SMALLEST_ROOM;
    for (char *room; (room = (char *)buffer_room(buffer, length));) {
        size_t available = buffer->capacity - buffer->size;
        va_list arguments;
        va_start(arguments, format);
        length = (size_t)vsnprintf(room, available, format, arguments);
        va_end(arguments);
        if (length < available) {
            buffer->size += length;
            return;
        }
    }
}

bool buffer_check(const struct buffer *buffer, struct lifegen_error *error)
{
    return !buffer->failed || fail_memory(error);
}

const char *buffer_text(struct buffer *buffer, struct lifegen_error *error)
{
    uint8_t *end = buffer_room(buffer, 1);
    if (!end) {
        fail_memory(error);
        return NULL;
    }
    *end = '\0';
    return (const char *)buffer->bytes;
}

char *buffer_take_text(struct buffer *buffer, struct lifegen_error *error)
{
    char *text = (char *)buffer_text(buffer, error);
    if (text)
        buffer->bytes = NULL;
    buffer_free(buffer);
    return text;
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (struct buffer){0};
}
