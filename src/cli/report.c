#include "cli/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "base/text.h"

void report_line(const char *format, ...)
{
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    text_make_printable(line);
    fprintf(stderr, "lifegen: %s\n", line);
}

static int append_piece(const char *piece, size_t size, void *buffer)
{
    buffer_append(buffer, piece, size);
    return 0;
}

/* Not json_dumps, which can leave out a key when memory runs out. ASCII, so that no name can act on a terminal. */
char *report_json_line(json_t *value, struct lifegen_error *error)
{
    struct buffer line = {0};
    int status = json_dump_callback(value, append_piece, &line, JSON_ENSURE_ASCII | JSON_REAL_PRECISION(6));
    line.failed |= status != 0;
    json_decref(value);
    return buffer_take_text(&line, error);
}

bool report_json(json_t *value, struct lifegen_error *error)
{
    char *text = report_json_line(value, error);
    if (!text)
        return false;
    puts(text);
    free(text);
    return true;
}

json_t *report_json_count(cell_count count)
{
    return count <= INT64_MAX ? json_integer((json_int_t)count) : json_string(count_to_text(count).digits);
}

json_t *report_json_text(const char *text)
{
    if (!text)
        return json_null();
    struct buffer valid = {0};
    while (*text) {
        const char *start = text;
        bool is_bad = text_next_character(&text) == TEXT_BAD_CHARACTER;
        buffer_append(&valid, is_bad ? "?" : start, (size_t)(text - start));
    }
    struct lifegen_error ignored;
    json_t *value = json_string(buffer_text(&valid, &ignored));
    buffer_free(&valid);
    return value;
}
