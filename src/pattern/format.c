#include "pattern/format.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum { LONGEST_NAME = 200 };

bool first_data_line(struct lines lines, struct span *line)
{
    while (lines_next_filled(&lines, line))
        if (*line->start != '#')
            return true;
    return false;
}

static bool replace_text(char **text, struct span span, struct lifegen_error *error)
{
    free(*text);
    *text = span_copy(span, error);
    return *text != NULL;
}

bool reading_set_name(struct reading *reading, struct span name, struct lifegen_error *error)
{
    name = span_trimmed(name);
    if (reading->pattern->name || span_is_empty(name))
        return true;
    if (span_length(name) > LONGEST_NAME) {
        name.end = name.start + LONGEST_NAME;
        while (name.end > name.start + 1 && (*name.end & 0xc0) == 0x80)
            name.end--;
    }
    if (!replace_text(&reading->pattern->name, name, error))
        return false;
    text_make_printable(reading->pattern->name);
    return true;
}

bool reading_set_rule(struct reading *reading, struct span rule, struct lifegen_error *error)
{
    rule = span_trimmed(rule);
    if (span_is_empty(rule))
        return true;
    reading->rule_place = rule.start;
    return replace_text(&reading->pattern->rule_text, rule, error);
}

bool reading_set_generation(struct reading *reading, struct span number, struct lifegen_error *error)
{
    number = span_trimmed(number);
    if (!is_digit(span_peek(number)) || !span_holds_only(number, "0123456789,"))
        return fail_input(error, "the generation \"%.*s\" is not a whole number", SPAN_QUOTE(number));
    wide_int generation = 0;
    for (; !span_is_empty(number) && generation <= COORDINATE_LIMIT; number.start++)
        if (*number.start != ',')
            generation = generation * 10 + (*number.start - '0');
    if (generation > COORDINATE_LIMIT)
        return fail_input(error, "the generation is over the limit of 3 * 2^61");
    reading->pattern->generation = (int64_t)generation;
    return true;
}

void reading_note_state(struct reading *reading, int state, const char *place)
{
    if (state > reading->pattern->highest_state) {
        reading->pattern->highest_state = state;
        reading->highest_state_place = place;
    }
}

bool pattern_add_cell(struct pattern *pattern, int64_t x, int64_t y, struct lifegen_error *error)
{
    if (x < -COORDINATE_LIMIT || x >= COORDINATE_LIMIT || y < -COORDINATE_LIMIT || y >= COORDINATE_LIMIT)
        return fail_past_coordinates(error);
    return packed_runs_add(&pattern->runs, (struct run){x, y, 1, 1}, error);
}

/* Takes runs in row order, and leaves out what the list already covers. */
static bool add_uncovered(void *context, const struct run *runs, size_t count, struct lifegen_error *error)
{
    struct packed_runs *list = context;
    for (const struct run *run = runs; run < runs + count; run++) {
        int64_t start = list->word_count && list->end_y == run->y ? max_int64(run->x, list->end_x) : run->x;
        int64_t length = run->x + run->length - start;
        if (length > 0 && !packed_runs_add(list, (struct run){start, run->y, (uint32_t)length, run->state}, error))
            return false;
    }
    return true;
}

bool pattern_merge_runs(struct pattern *pattern, struct lifegen_error *error)
{
    if (!pattern->runs.is_shuffled)
        return true;
    struct packed_runs merged = {0};
    bool succeeded = packed_runs_visit_rows(&pattern->runs, (struct run_visitor){add_uncovered, &merged}, error);
    packed_runs_free(&pattern->runs);
    pattern->runs = merged;
    return succeeded;
}

bool fail_unexpected(struct span text, const char *expected, struct lifegen_error *error)
{
    int length = 1;
    while (length < 4 && text.start + length < text.end && (text.start[length] & 0xc0) == 0x80)
        length++;
    return fail_input(error, "unexpected \"%.*s\"; %s", length, text.start, expected);
}
