/* Reading text in place. Letter case is ignored, as ASCII, whatever the locale. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"
#include "base/number.h"

struct span {
    const char *start, *end;
};

/* For "%.*s": enough of a span to recognise it in a message. */
#define SPAN_QUOTE(span) (int)(span_length(span) < 60 ? span_length(span) : 60), (span).start

static inline size_t span_length(struct span span)
{
    return (size_t)(span.end - span.start);
}

static inline bool span_is_empty(struct span span)
{
    return span.start == span.end;
}

static inline char lower_case(char letter)
{
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

static inline bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

/* Of eight characters, the top bit of each that is no digit, at least up to the first that is not ASCII. */
static inline uint64_t other_than_digits(uint64_t bytes)
{
    uint64_t values = bytes ^ '0' * EACH_BYTE;
    return ((values + (0x80 - 10) * EACH_BYTE) | values) & 0x80 * EACH_BYTE;
}

/* The first character in lower case, or NUL. */
static inline char span_peek(struct span span)
{
    return (char)(span_is_empty(span) ? '\0' : lower_case(*span.start));
}

struct span span_of(const char *text);

/* As a string, which the caller frees. */
char *span_copy(struct span span, struct lifegen_error *error);

/* Spaces include tabs, line ends and the no-break space that web pages leave in a paste. */
bool span_skip_spaces(struct span *span);
struct span span_trimmed(struct span span);

bool span_is(struct span span, const char *text);
bool span_starts_with(struct span span, const char *prefix);

/* These two heed letter case. */
bool span_holds_only(struct span span, const char *characters);
bool span_holds_any(struct span span, const char *characters);

/* Each of these moves past what it finds, and leaves the span alone if it finds nothing. */
bool span_take(struct span *span, const char *prefix);
bool span_take_suffix(struct span *span, const char *suffix);
/* Digits. A number too large for the type becomes INT64_MAX, for the caller's range check to refuse. */
bool span_take_count(struct span *span, int64_t *count);
/* Spaces, an optional sign, then a count. */
bool span_take_integer(struct span *span, int64_t *integer);
/* Spaces and separators, then everything up to the next of them. */
bool span_take_word(struct span *span, const char *separators, struct span *word);

/* Lines that end in LF, CR or CRLF. */
struct lines {
    struct span text;
    const char *next;
    const char *blamed; /* the place that an error is about, normally in the last line read; NULL for none */
};

/* Skips a UTF-8 byte-order mark. */
struct lines lines_of(struct span text);
bool lines_next(struct lines *lines, struct span *line);

/* Like lines_next, but trims the line and skips blank ones. */
bool lines_next_filled(struct lines *lines, struct span *line);

/* The quick way through what programs write. Takes the next line only if it is `count` short numbers, one space apart.
 */
bool lines_next_numbers(struct lines *lines, int64_t *numbers, int count);

/* From 1; 0 for NULL. It counts from the start of the text, so that reading need not. */
int lines_number_at(const struct lines *lines, const char *place);
