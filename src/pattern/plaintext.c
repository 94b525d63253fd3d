/* Reads cells drawn as text: .cells files, and dumps from a console. */
#include <string.h>

#include "base/memory.h"
#include "pattern/format.h"

enum mark { MARK_NONE, MARK_SPACE, MARK_DEAD, MARK_ALIVE, MARK_HASH };

static enum mark take_mark(struct span *row)
{
    static const uint8_t marks[256] = {
        [' '] = MARK_SPACE, ['\t'] = MARK_SPACE, ['.'] = MARK_DEAD,  ['O'] = MARK_ALIVE,
        ['o'] = MARK_ALIVE, ['*'] = MARK_ALIVE,  ['X'] = MARK_ALIVE, ['#'] = MARK_HASH,
    };
    static const struct {
        const char *text;
        enum mark mark;
    } wide_marks[] = {{"\u2b1b", MARK_ALIVE}, {"\u2b1c", MARK_DEAD}, {"\u2588", MARK_ALIVE}, {"\u00a0", MARK_SPACE}};
    if (marks[(uint8_t)*row->start])
        return marks[(uint8_t)*row->start++];
    for (size_t i = 0; i < COUNT_OF(wide_marks); i++)
        if (span_take(row, wide_marks[i].text)) {
            span_take(row, "\ufe0f"); /* asks for the emoji form */
            return wide_marks[i].mark;
        }
    return MARK_NONE;
}

/* A bit for each mark, up to the first character that is none. */
static unsigned marks_in(struct span row)
{
    unsigned marks = 0;
    while (!span_is_empty(row) && !(marks & 1 << MARK_NONE))
        marks |= 1U << take_mark(&row);
    return marks;
}

/* A line that starts with # is a row if it holds nothing but cells, and # is how this file draws them. */
static bool is_comment(struct span line, bool hash_is_alive)
{
    span_skip_spaces(&line);
    char first = span_peek(line);
    return first == '!' || (first == '#' && (!hash_is_alive || marks_in(line) & (1 << MARK_NONE | 1 << MARK_ALIVE)));
}

/* Of every line that could be a row. */
static unsigned marks_in_rows(struct lines lines)
{
    unsigned marks = 0;
    for (struct span line; !(marks & 1 << MARK_NONE) && lines_next_filled(&lines, &line);)
        if (!is_comment(line, true))
            marks |= marks_in(line);
    return marks;
}

/* Where dead cells have a mark of their own, spaces are only layout. */
static bool read_row(struct pattern *pattern, struct span row, int64_t y, bool space_is_dead,
                     struct lifegen_error *error)
{
    int64_t x = 0;
    while (!span_is_empty(row)) {
        if (space_is_dead && *row.start == '\t' && !span_is_empty(span_trimmed(row)))
            return fail_input(error, "a tab among cells has no certain width; use spaces or dots");
        if (space_is_dead && *row.start == '\t')
            break;
        enum mark mark = take_mark(&row);
        if (mark == MARK_NONE)
            return fail_unexpected(row, "plaintext cells are . for dead and O, * or # for alive", error);
        if (mark >= MARK_ALIVE && !pattern_add_cell(pattern, x, y, error))
            return false;
        x += mark != MARK_SPACE || space_is_dead;
    }
    if (x) {
        pattern->declared_width = max_int64(pattern->declared_width, x);
        pattern->declared_height = y + 1;
    }
    return true;
}

static bool read_comment(struct reading *reading, struct span line, struct lifegen_error *error)
{
    line = span_trimmed(line);
    line.start++;
    span_skip_spaces(&line);
    if (span_take(&line, "name:"))
        return reading_set_name(reading, line, error);
    return true;
}

static bool read_plaintext(struct reading *reading, struct lifegen_error *error)
{
    unsigned marks = marks_in_rows(reading->lines);
    int64_t y = 0;
    for (struct span line; lines_next(&reading->lines, &line);) {
        if (is_comment(line, !(marks & 1 << MARK_ALIVE))) {
            if (!read_comment(reading, line, error))
                return false;
        } else if (y || !span_is_empty(marks & 1 << MARK_DEAD ? span_trimmed(line) : line)) {
            if (!read_row(reading->pattern, line, y++, !(marks & 1 << MARK_DEAD), error))
                return false;
        }
    }
    return true;
}

/* RLE can start with the same marks, but it has a count, a b, a $ or a closing ! before long. */
static bool is_plaintext(struct lines lines, struct span first)
{
    if (*first.start == '!')
        return span_length(first) > 1 || span_length(span_trimmed(lines.text)) > 1;
    unsigned marks = marks_in_rows(lines);
    if (!(marks & 1 << MARK_NONE))
        return marks != 0;
    return first_data_line(lines, &first) && span_holds_only(first, ".O*# ") && !span_holds_any(lines.text, "$");
}

const struct reader plaintext_reader = {is_plaintext, read_plaintext};
