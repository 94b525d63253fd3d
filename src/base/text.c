#include "base/text.h"

#include <string.h>
#include <strings.h>

int32_t text_next_character(const char **cursor)
{
    static const int32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*cursor)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return TEXT_BAD_CHARACTER;
    int length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    int32_t character = bytes[0] & (0x7f >> length);
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return TEXT_BAD_CHARACTER;
        character = character << 6 | (bytes[i] & 0x3f);
    }
    if (character < smallest[length] || character > 0x10ffff || (character >= 0xd800 && character < 0xe000))
        return TEXT_BAD_CHARACTER;
    *cursor += length - 1;
    return character;
}

static bool is_printable(int32_t character)
{
    return character >= ' ' && (character < 0x7f || character >= 0xa0);
}

void text_make_printable(char *text)
{
    for (const char *cursor = text; *cursor;) {
        char *start = text + (cursor - text);
        if (!is_printable(text_next_character(&cursor)))
            memset(start, '?', (size_t)(cursor - start));
    }
}

static bool is_all_printable(const char *text)
{
    while (*text)
        if (!is_printable(text_next_character(&text)))
            return false;
    return true;
}

/* The $'...' form, which POSIX shells have for bytes that must not reach a terminal. */
static void append_escaped_word(struct buffer *buffer, const char *text)
{
    buffer_append_text(buffer, "$'");
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        bool plain = *byte >= ' ' && *byte < 0x7f && !strchr("'\\", *byte);
        buffer_printf(buffer, plain ? "%c" : "\\%03o", *byte);
    }
    buffer_append_byte(buffer, '\'');
}

void text_append_shell_word(struct buffer *buffer, const char *text)
{
    static const char inert[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./,:@%";
    if (*text && !text[strspn(text, inert)]) {
        buffer_append_text(buffer, text);
    } else if (!is_all_printable(text)) {
        append_escaped_word(buffer, text);
    } else {
        buffer_append_byte(buffer, '\'');
        for (; *text; text++)
            if (*text == '\'')
                buffer_append_text(buffer, "'\\''");
            else
                buffer_append_byte(buffer, *text);
        buffer_append_byte(buffer, '\'');
    }
}

void text_append_html(struct buffer *buffer, const char *text)
{
    while (*text) {
        const char *start = text;
        int32_t character = text_next_character(&text);
        if (!is_printable(character))
            buffer_append_byte(buffer, '?');
        else if (strchr("<>&\"'", *start))
            buffer_printf(buffer, "&#%d;", character);
        else
            buffer_append(buffer, start, (size_t)(text - start));
    }
}

const char *text_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool text_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text);
    size_t suffix_length = strlen(suffix);
    return length >= suffix_length && strcasecmp(text + length - suffix_length, suffix) == 0;
}
