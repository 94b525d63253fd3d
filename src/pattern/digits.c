/* Reads a grid of 0s and 1s, as numpy or a spreadsheet saves it. Commas and spaces are only layout. */
#include "pattern/format.h"

static bool read_digits(struct reading *reading, struct lifegen_error *error)
{
    struct pattern *pattern = reading->pattern;
    for (struct span row; lines_next_filled(&reading->lines, &row); pattern->declared_height++) {
        int64_t x = 0;
        for (; !span_is_empty(row); x += is_digit(*row.start++))
            if (*row.start == '1' && !pattern_add_cell(pattern, x, pattern->declared_height, error))
                return false;
        if (pattern->declared_height && x != pattern->declared_width)
            return fail_input(error, "rows of 0s and 1s must all be the same length");
        pattern->declared_width = x;
    }
    return true;
}

static bool is_digits(struct lines lines, struct span first)
{
    return is_digit(*first.start) && span_holds_only(lines.text, "01,; \t\r\n");
}

const struct reader digits_reader = {is_digits, read_digits};
