/* Reads Life 1.05 (blocks of . and *) and Life 1.06 (a cell a line). */
#include "pattern/format.h"

static bool read_comment(struct reading *reading, struct span line, struct lifegen_error *error)
{
    if (span_take(&line, "#N "))
        return reading_set_name(reading, line, error);
    return !span_take(&line, "#R ") || reading_set_rule(reading, line, error);
}

static bool take_point(struct span line, int64_t *x, int64_t *y)
{
    if (!span_take_integer(&line, x))
        return false;
    bool is_parted = span_skip_spaces(&line);
    is_parted |= span_take(&line, ",");
    return is_parted && span_take_integer(&line, y) && span_is_empty(line);
}

static bool read_block_row(struct pattern *pattern, struct span row, int64_t x, int64_t y, struct lifegen_error *error)
{
    for (; !span_is_empty(row); row.start++, x++) {
        bool is_alive = *row.start == '*' || span_peek(row) == 'o';
        if (!is_alive && *row.start != '.')
            return fail_unexpected(row, "Life 1.05 cells are . and *", error);
        if (is_alive && !pattern_add_cell(pattern, x, y, error))
            return false;
    }
    return true;
}

static bool read_life105(struct reading *reading, struct lifegen_error *error)
{
    int64_t x = 0, y = 0;
    for (struct span line; lines_next_filled(&reading->lines, &line);) {
        if (span_is(line, "#P") || span_take(&line, "#P ") || span_take(&line, "#P\t")) {
            if (*line.start != '#' && !take_point(line, &x, &y))
                return fail_input(error, "a block must start like #P -3 12");
            if (x < -COORDINATE_LIMIT || x >= COORDINATE_LIMIT || y < -COORDINATE_LIMIT || y >= COORDINATE_LIMIT)
                return fail_past_coordinates(error);
        } else if (*line.start == '#' ? !read_comment(reading, line, error)
                                      : !read_block_row(reading->pattern, line, x, y++, error)) {
            return false;
        }
    }
    reading->pattern->has_position = true;
    return pattern_merge_runs(reading->pattern, error);
}

static bool is_life105(struct lines lines, struct span first)
{
    bool has_block = span_starts_with(first, "#Life");
    for (struct span line; lines_next_filled(&lines, &line);) {
        if (*line.start != '#')
            return has_block && (span_starts_with(first, "#Life 1.05") || span_holds_only(line, ".*"));
        has_block |= span_is(line, "#P") || span_starts_with(line, "#P ");
    }
    return has_block;
}

static bool read_life106(struct reading *reading, struct lifegen_error *error)
{
    for (struct span line; lines_next_filled(&reading->lines, &line);) {
        int64_t x = 0, y = 0;
        if (*line.start != '#' && !take_point(line, &x, &y))
            return fail_input(error, "expected a cell's x and y, not \"%.*s\"", SPAN_QUOTE(line));
        if (*line.start == '#' ? !read_comment(reading, line, error) : !pattern_add_cell(reading->pattern, x, y, error))
            return false;
    }
    reading->pattern->has_position = true;
    return pattern_merge_runs(reading->pattern, error);
}

static bool is_life106(struct lines lines, struct span first)
{
    return span_starts_with(first, "#Life 1.06") ||
           (first_data_line(lines, &first) && take_point(first, &(int64_t){0}, &(int64_t){0}));
}

const struct reader life105_reader = {is_life105, read_life105};
const struct reader life106_reader = {is_life106, read_life106};
