/* Reads the names that Catagolue gives objects: xs4_33, xp2_7, xq4_153. */
#include "pattern/format.h"

enum { STRIP_ROWS = 5, COLUMN_VALUES = 1 << STRIP_ROWS, SHORTEST_GAP_AFTER_Y = 4 };

static bool take_prefix(struct span *code, int64_t *number)
{
    return (span_take(code, "xs") || span_take(code, "xp") || span_take(code, "xq")) && span_take_count(code, number) &&
           span_take(code, "_");
}

/* In base 36, or -1. */
static int digit_value(char letter)
{
    return is_digit(letter) ? letter - '0' : letter >= 'a' && letter <= 'z' ? letter - 'a' + 10 : -1;
}

static bool read_strips(struct pattern *pattern, struct span code, struct lifegen_error *error)
{
    for (int64_t x = 0, top = 0; !span_is_empty(code); code.start++) {
        char letter = span_peek(code);
        int value = digit_value(letter);
        if (value < 0)
            return fail_unexpected(code, "a two-state apgcode has only digits and letters after its _", error);
        if (value < COLUMN_VALUES) {
            for (int row = 0; row < STRIP_ROWS; row++)
                if (value >> row & 1 && !pattern_add_cell(pattern, x, top + row, error))
                    return false;
            x++;
        } else if (letter == 'y') {
            code.start++;
            if (digit_value(span_peek(code)) < 0)
                return fail_input(error, "the y in an apgcode must be followed by a digit or a letter");
            x += SHORTEST_GAP_AFTER_Y + digit_value(span_peek(code));
        } else if (letter == 'z') {
            x = 0;
            top += STRIP_ROWS;
        } else {
            x += letter == 'w' ? 2 : 3;
        }
    }
    return pattern_merge_runs(pattern, error) && pattern_measure(pattern, error);
}

static bool read_apgcode(struct reading *reading, struct lifegen_error *error)
{
    struct span code = span_trimmed(reading->lines.text), strips = code;
    int64_t number = 0;
    take_prefix(&strips, &number);
    if (span_is_empty(strips))
        return fail_input(error, "the apgcode has no cells after its _");
    if (!reading_set_name(reading, code, error) || !read_strips(reading->pattern, strips, error))
        return false;
    if (span_starts_with(code, "xs") && reading->pattern->population != (cell_count)number)
        return fail_input(error, "the apgcode says %lld cells but holds %s; it may be cut short", (long long)number,
                          count_to_text(reading->pattern->population).digits);
    return true;
}

static bool is_apgcode(struct lines lines, struct span first)
{
    (void)lines;
    return take_prefix(&first, &(int64_t){0});
}

const struct reader apgcode_reader = {is_apgcode, read_apgcode};
