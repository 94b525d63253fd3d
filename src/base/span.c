#include "base/span.h"

#include <string.h>

#include "base/memory.h"

#define NO_BREAK_SPACE "\xc2\xa0"

struct span span_of(const char *text)
{
    return (struct span){text, text + strlen(text)};
}

char *span_copy(struct span span, struct lifegen_error *error)
{
    char *copy = allocate(span_length(span) + 1, 1, error);
    return copy ? memcpy(copy, span.start, span_length(span)) : NULL;
}

static bool is_space(char letter)
{
    return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

bool span_skip_spaces(struct span *span)
{
    const char *start = span->start;
    while (!span_is_empty(*span)) {
        if (is_space(*span->start))
            span->start++;
        else if (*span->start != NO_BREAK_SPACE[0] || !span_take(span, NO_BREAK_SPACE))
            break;
    }
    return span->start != start;
}

struct span span_trimmed(struct span span)
{
    span_skip_spaces(&span);
    while (!span_is_empty(span)) {
        if (is_space(span.end[-1]))
            span.end--;
        else if (span.end[-1] != NO_BREAK_SPACE[1] || !span_take_suffix(&span, NO_BREAK_SPACE))
            break;
    }
    return span;
}

bool span_take(struct span *span, const char *prefix)
{
    const char *cursor = span->start;
    for (; *prefix; prefix++, cursor++)
        if (cursor == span->end || lower_case(*cursor) != lower_case(*prefix))
            return false;
    span->start = cursor;
    return true;
}

bool span_starts_with(struct span span, const char *prefix)
{
    return span_take(&span, prefix);
}

bool span_is(struct span span, const char *text)
{
    return span_take(&span, text) && span_is_empty(span);
}

bool span_take_suffix(struct span *span, const char *suffix)
{
    size_t length = strlen(suffix);
    if (length > span_length(*span) || !span_is((struct span){span->end - length, span->end}, suffix))
        return false;
    span->end -= length;
    return true;
}

static bool is_among(char letter, const char *characters)
{
    return letter && strchr(characters, letter);
}

bool span_holds_only(struct span span, const char *characters)
{
    bool allowed[256] = {false};
    for (; *characters; characters++)
        allowed[(uint8_t)*characters] = true;
    while (!span_is_empty(span) && allowed[(uint8_t)*span.start])
        span.start++;
    return span_is_empty(span);
}

bool span_holds_any(struct span span, const char *characters)
{
    for (; *characters; characters++)
        if (memchr(span.start, *characters, span_length(span)))
            return true;
    return false;
}

bool span_take_count(struct span *span, int64_t *count)
{
    const char *cursor = span->start;
    int64_t value = 0;
    for (; cursor < span->end && is_digit(*cursor); cursor++)
        value = value < INT64_MAX / 10 ? value * 10 + (*cursor - '0') : INT64_MAX;
    if (cursor == span->start)
        return false;
    span->start = cursor;
    *count = value;
    return true;
}

bool span_take_integer(struct span *span, int64_t *integer)
{
    struct span rest = *span;
    span_skip_spaces(&rest);
    bool negative = span_peek(rest) == '-';
    rest.start += negative || span_peek(rest) == '+';
    if (!span_take_count(&rest, integer))
        return false;
    *integer = negative ? -*integer : *integer;
    *span = rest;
    return true;
}

bool span_take_word(struct span *span, const char *separators, struct span *word)
{
    struct span rest = *span;
    for (span_skip_spaces(&rest); !span_is_empty(rest) && is_among(*rest.start, separators); span_skip_spaces(&rest))
        rest.start++;
    if (span_is_empty(rest))
        return false;
    *word = (struct span){rest.start, rest.start};
    while (!span_is_empty(rest) && !is_among(*rest.start, separators) && !span_skip_spaces(&rest))
        word->end = ++rest.start;
    span->start = word->end;
    return true;
}

struct lines lines_of(struct span text)
{
    span_take(&text, "\xef\xbb\xbf");
    return (struct lines){.text = text, .next = text.start};
}

/* In short stretches, or a file that has only one of the two characters would be searched whole for every line. */
static const char *find_line_end(const char *cursor, const char *end)
{
    enum { STRETCH = 256 };
    while (cursor < end) {
        size_t length = end - cursor < STRETCH ? (size_t)(end - cursor) : STRETCH;
        const char *feed = memchr(cursor, '\n', length);
        const char *carriage_return = memchr(cursor, '\r', feed ? (size_t)(feed - cursor) : length);
        if (feed || carriage_return)
            return carriage_return ? carriage_return : feed;
        cursor += length;
    }
    return end;
}

bool lines_next(struct lines *lines, struct span *line)
{
    const char *end = lines->text.end;
    if (lines->next == end)
        return false;
    *line = (struct span){lines->next, find_line_end(lines->next, end)};
    const char *next = line->end;
    next += next < end && *next == '\r';
    next += next < end && *next == '\n';
    lines->next = next;
    lines->blamed = line->start;
    return true;
}

bool lines_next_filled(struct lines *lines, struct span *line)
{
    struct span rest = {lines->next, lines->text.end};
    span_skip_spaces(&rest);
    lines->next = rest.start;
    if (!lines_next(lines, line))
        return false;
    *line = span_trimmed(*line);
    return true;
}

/* A number's length cannot be predicted, so each is taken from one word with no branch on that. */
bool lines_next_numbers(struct lines *lines, int64_t *numbers, int count)
{
    const char *cursor = lines->next;
    if (lines->text.end - cursor <= 8 * count || !is_digit(*cursor))
        return false;
    for (int i = 0;; i++) {
        uint64_t bytes = load_eight((const uint8_t *)cursor);
        int length = __builtin_ctzll(other_than_digits(bytes) | UINT64_C(1) << 63) / 8;
        if (!length)
            return false;
        uint64_t digits = bytes << (64 - 8 * length) & 0x0F * EACH_BYTE;
        uint64_t pairs = digits * (10 << 8 | 1) >> 8 & UINT64_C(0x00FF00FF00FF00FF);
        uint64_t fours = pairs * (100 << 16 | 1) >> 16 & UINT64_C(0x0000FFFF0000FFFF);
        numbers[i] = (int64_t)(fours * (UINT64_C(10000) << 32 | 1) >> 32);
        cursor += length;
        if (i == count - 1)
            break;
        if (*cursor++ != ' ')
            return false;
    }
    cursor += *cursor == '\r';
    if (*cursor != '\n')
        return false;
    lines->blamed = lines->next;
    lines->next = cursor + 1;
    return true;
}

int lines_number_at(const struct lines *lines, const char *place)
{
    if (!place)
        return 0;
    int number = 1;
    for (const char *cursor = lines->text.start; cursor < place; cursor++)
        number += *cursor == '\r' || (*cursor == '\n' && (cursor == lines->text.start || cursor[-1] != '\r'));
    return number;
}
