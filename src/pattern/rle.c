/* Reads RLE, with Golly's extensions. */
#include <string.h>

#include "pattern/format.h"

static const char cell_characters[] = "0123456789bo.*$!ABCDEFGHIJKLMNOPQRSTUVWXpqrstuvwxy \t";

static bool take_key(struct span *text, const char *key)
{
    struct span rest = *text;
    span_skip_spaces(&rest);
    span_take(&rest, ",");
    span_skip_spaces(&rest);
    if (!span_take(&rest, key))
        return false;
    span_skip_spaces(&rest);
    if (!span_take(&rest, "="))
        return false;
    span_skip_spaces(&rest);
    *text = rest;
    return true;
}

static bool is_header(struct span line)
{
    return take_key(&line, "x");
}

/* A paste often starts with a title or a forum's "Code: Select all". Anything that could be cells ends the search. */
static const char *find_header(struct lines lines)
{
    enum { MOST_PROSE_LINES = 200 };
    struct span line;
    for (int prose = 0; prose < MOST_PROSE_LINES && lines_next_filled(&lines, &line); prose += *line.start != '#') {
        if (is_header(line))
            return line.start;
        if (*line.start != '#' && span_holds_only(line, cell_characters) && span_holds_any(line, "bo.*$!"))
            break;
    }
    return NULL;
}

/* Leaves in `line` any cells that follow, as they do when a whole file is pasted as one line. */
static bool read_header(struct reading *reading, struct span *line, struct lifegen_error *error)
{
    struct pattern *pattern = reading->pattern;
    if (!take_key(line, "x") || !span_take_integer(line, &pattern->declared_width) || !take_key(line, "y") ||
        !span_take_integer(line, &pattern->declared_height))
        return fail_input(error, "the header must read like x = 3, y = 3, rule = B3/S23");
    struct span rule = {line->start, line->start};
    if (take_key(line, "rule")) {
        rule = *line;
        if (!span_holds_any(*line, "$!") || !span_take_word(line, "", &rule))
            line->start = line->end;
        const char *comment = memchr(rule.start, '#', span_length(rule));
        if (comment && comment > rule.start && comment[-1] == ' ')
            rule.end = comment - 1;
        span_take_suffix(&rule, ",");
    }
    span_take(line, ",");
    return reading_set_rule(reading, rule, error);
}

static bool read_position(struct span *text, struct run_decoder *decoder, struct lifegen_error *error)
{
    int64_t x, y;
    if (!span_take_integer(text, &x) || !span_take(text, ",") || !span_take_integer(text, &y))
        return fail_input(error, "the position must read like Pos=-3,12");
    if (x < -COORDINATE_LIMIT || x >= COORDINATE_LIMIT || y < -COORDINATE_LIMIT || y >= COORDINATE_LIMIT)
        return fail_past_coordinates(error);
    decoder->left = decoder->x = x;
    decoder->y = y;
    return true;
}

static bool read_extension(struct reading *reading, struct span line, struct run_decoder *decoder,
                           struct lifegen_error *error)
{
    for (struct span word;;) {
        if (take_key(&line, "pos")) {
            reading->pattern->has_position = true;
            if (!read_position(&line, decoder, error))
                return false;
            continue;
        }
        bool is_generation = take_key(&line, "gen");
        if (!span_take_word(&line, "", &word))
            return true;
        if (is_generation && !reading_set_generation(reading, word, error))
            return false;
    }
}

static bool read_comment(struct reading *reading, struct span line, struct run_decoder *decoder, bool has_cells,
                         struct lifegen_error *error)
{
    if (span_take(&line, "#CXRLE"))
        return has_cells ? fail_input(error, "#CXRLE must come before the cells")
                         : read_extension(reading, line, decoder, error);
    if (span_take(&line, "#N ") || span_take(&line, "#N\t"))
        return reading_set_name(reading, line, error);
    /* "#R -22 -57" is an offset, which Golly ignores. */
    bool is_lower_case = span_length(line) > 1 && line.start[1] == 'r';
    if (span_take(&line, "#r ") && (is_lower_case || span_holds_any(line, "/")))
        return reading_set_rule(reading, line, error);
    return true;
}

static bool read_rle(struct reading *reading, struct lifegen_error *error)
{
    const char *header = find_header(reading->lines);
    struct run_decoder decoder = {.first_prefix = 'p'};
    bool has_cells = false;
    for (struct span line; !decoder.has_ended && lines_next_filled(&reading->lines, &line);) {
        if (*line.start == '#') {
            if (!read_comment(reading, line, &decoder, has_cells, error))
                return false;
        } else if (!header || line.start >= header) {
            if (line.start == header && !read_header(reading, &line, error))
                return false;
            has_cells |= !span_is_empty(line);
            if (!run_decoder_feed(&decoder, line, reading, error))
                return false;
        }
    }
    return run_decoder_finish(&decoder, reading, error);
}

static bool has_header(struct lines lines, struct span first)
{
    (void)first;
    return find_header(lines) != NULL;
}

static bool starts_with_cells(struct lines lines, struct span first)
{
    if (!first_data_line(lines, &first))
        return false;
    /* The first few characters decide, so that a slip further on is reported as one. */
    enum { DECIDING_LENGTH = 8 };
    const char *end = memchr(first.start, '!', span_length(first));
    struct span start = {first.start, end ? end : first.end};
    if (span_length(start) > DECIDING_LENGTH)
        start.end = start.start + DECIDING_LENGTH;
    return span_holds_only(start, cell_characters) || (end && span_holds_any(first, "$"));
}

const struct reader rle_reader = {has_header, read_rle};
const struct reader bare_rle_reader = {starts_with_cells, read_rle};
