#include "sweep/value_list.h"

#include <glob.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/input.h"
#include "base/memory.h"
#include "base/number.h"

#define DIGITS "0123456789"
#define MAX_UNITS INT64_C(1000000000000000000)

enum { MAX_DIGITS = 18, MAX_FILE_BYTES = 64 << 20 };

/* Exactly units * 10^-decimals. */
struct decimal {
    int64_t units;
    int decimals;
};

static bool multiply(int64_t *value, int64_t factor, long times)
{
    for (; times > 0; times--)
        if (__builtin_mul_overflow(*value, factor, value) || *value > MAX_UNITS || *value < -MAX_UNITS)
            return false;
    return true;
}

/* The "e6" of 1e6 or the "^20" of 2^20. */
static bool apply_exponent(const char *text, struct decimal *number)
{
    const char *digits = text + 1 + (text[1] == '-');
    size_t length = strspn(digits, DIGITS);
    if (!length || length > 2 || digits[length])
        return false;
    long exponent = strtol(text + 1, NULL, 10);
    if (*text == '^') {
        int64_t base = number->units;
        number->units = 1;
        return !number->decimals && base > 0 && exponent >= 0 && multiply(&number->units, base, exponent);
    }
    long decimals = number->decimals - exponent;
    number->decimals = decimals > 0 ? (int)decimals : 0;
    return (*text == 'e' || *text == 'E') && decimals <= MAX_DIGITS && multiply(&number->units, 10, -decimals);
}

static bool parse_decimal(const char *text, struct decimal *number)
{
    int sign = *text == '-' ? -1 : 1;
    int digits = 0;
    bool has_point = false;
    *number = (struct decimal){0};
    for (text += sign < 0; is_digit(*text) || (*text == '.' && !has_point); text++) {
        if (*text == '.') {
            has_point = true;
            continue;
        }
        if (++digits > MAX_DIGITS)
            return false;
        number->units = number->units * 10 + sign * (*text - '0');
        number->decimals += has_point;
    }
    return digits && (!*text || apply_exponent(text, number));
}

static bool add_run(struct value_list *values, struct value_run run, const char *text, int64_t count,
                    struct lifegen_error *error)
{
    if (count > MAX_JOBS - values->count)
        return fail_input(error, "more than %d values; split the sweep", MAX_JOBS);
    if (!reserve(&values->runs, &values->run_capacity, values->run_count + 1, sizeof run, error) ||
        !(run.text = copy_text(text, error)))
        return false;
    run.first_index = values->count;
    values->runs[values->run_count++] = run;
    values->count += count;
    return true;
}

static bool add_value(struct value_list *values, const char *text, struct lifegen_error *error)
{
    return add_run(values, (struct value_run){0}, text, 1, error);
}

/* Like a shell, except that a wildcard which matches nothing is an error. RLE text ends in '!' and is no wildcard. */
static bool add_matches(struct value_list *values, const char *text, struct lifegen_error *error)
{
    if (!strpbrk(text, "*?[") || text[strlen(text) - 1] == '!' || access(text, F_OK) == 0)
        return add_value(values, text, error);
    glob_t found = {0};
    int result = glob(text, GLOB_MARK | GLOB_TILDE, NULL, &found);
    int64_t count_before = values->count;
    bool ok = result != GLOB_NOSPACE || fail_memory(error);
    for (size_t i = 0; ok && i < found.gl_pathc; i++)
        if (found.gl_pathv[i][strlen(found.gl_pathv[i]) - 1] != '/')
            ok = add_value(values, found.gl_pathv[i], error);
    globfree(&found);
    return ok && (values->count > count_before || fail_input(error, "no file matches %s", text));
}

/* `left` and `right` stood either side of the "..", and the first number starts at `number`, within `left`. */
static bool add_range(struct value_list *values, char *left, char *number, char *right, struct lifegen_error *error)
{
    size_t prefix_length = (size_t)(number - left);
    right += strncmp(left, right, prefix_length) ? 0 : prefix_length;
    const char *last_text = strsep(&right, ":");
    struct decimal first, last, step = {1, 0};
    if (!parse_decimal(number, &first) || !parse_decimal(last_text, &last) || (right && !parse_decimal(right, &step)))
        return fail_input(error, "a range is A..B or A..B:STEP; put a value that holds '..' in an @FILE");

    int decimals = max_int(first.decimals, max_int(last.decimals, step.decimals));
    if (!multiply(&first.units, 10, decimals - first.decimals) ||
        !multiply(&last.units, 10, decimals - last.decimals) || !multiply(&step.units, 10, decimals - step.decimals))
        return fail_input(error, "a range has at most %d digits", MAX_DIGITS);
    if (!step.units)
        return fail_input(error, "the step of a range cannot be 0");
    if (first.units != last.units && (first.units < last.units) != (step.units > 0))
        return fail_input(error, "the range is empty; swap its ends, or change the sign of its step");

    struct value_run run = {.is_range = true, .first = first.units, .step = step.units, .decimals = decimals};
    run.least_digits = *number == '0' ? (int)strspn(number, DIGITS) : 1;
    *number = '\0';
    return add_run(values, run, left, (last.units - first.units) / step.units + 1, error);
}

static bool add_item(struct value_list *values, char *item, bool globs, struct lifegen_error *error)
{
    if (!*item)
        return fail_input(error, "a value is empty");
    char *dots = strstr(item, "..");
    if (dots && !(globs && access(item, F_OK) == 0)) {
        *dots = '\0';
        struct decimal ignored;
        for (char *number = item; *number && number - item < MAX_RANGE_PREFIX; number++)
            if (parse_decimal(number, &ignored))
                return add_range(values, item, number, dots + 2, error);
        *dots = '.';
    }
    return globs ? add_matches(values, item, error) : add_value(values, item, error);
}

static bool add_list(struct value_list *values, const char *text, bool globs, struct lifegen_error *error)
{
    char *copy = copy_text(text, error);
    bool ok = copy;
    for (char *rest = copy; ok && rest;)
        ok = add_item(values, strsep(&rest, ","), globs, error);
    free(copy);
    return ok;
}

static bool add_lines(struct value_list *values, struct span text, struct lifegen_error *error)
{
    struct lines lines = lines_of(text);
    struct buffer buffer = {0};
    bool ok = true;
    for (struct span line; ok && lines_next(&lines, &line);) {
        buffer.size = 0;
        buffer_append(&buffer, line.start, span_length(line));
        const char *value = buffer_text(&buffer, error);
        ok = value && (span_is_empty(span_trimmed(line)) || add_value(values, value, error));
    }
    buffer_free(&buffer);
    return ok && (values->count || fail_input(error, "the file holds no values"));
}

static bool add_file(struct value_list *values, const char *path, struct lifegen_error *error)
{
    values->file = path;
    struct buffer content = {0};
    bool ok = input_read(path, MAX_FILE_BYTES, &content, error) && input_check_text(input_span(&content), error) &&
              add_lines(values, input_span(&content), error);
    buffer_free(&content);
    return ok;
}

bool value_list_parse(struct value_list *values, const char *text, bool globs, struct lifegen_error *error)
{
    *values = (struct value_list){0};
    return *text == '@' ? add_file(values, text + 1, error) : add_list(values, text, globs, error);
}

const char *value_list_at(const struct value_list *values, int64_t index, struct value_room *room)
{
    const struct value_run *run = values->runs;
    for (size_t count = values->run_count; count > 1; count -= count / 2)
        if (run[count / 2].first_index <= index)
            run += count / 2;
    if (!run->is_range)
        return run->text;

    /* Without trailing zeros, a value is spelled the same in a wider or a finer range. */
    int64_t units = run->first + (index - run->first_index) * run->step;
    int decimals = run->decimals;
    for (; decimals && units % 10 == 0; decimals--)
        units /= 10;
    int length = snprintf(room->text, sizeof room->text, "%s%s%0*" PRId64, run->text, units < 0 ? "-" : "",
                          run->least_digits + decimals, imaxabs(units));
    if (decimals) {
        char *point = room->text + length - decimals;
        memmove(point + 1, point, (size_t)decimals + 1);
        *point = '.';
    }
    return room->text;
}

void value_list_free(struct value_list *values)
{
    for (size_t i = 0; i < values->run_count; i++)
        free(values->runs[i].text);
    free(values->runs);
    *values = (struct value_list){0};
}
