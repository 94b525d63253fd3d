/* Rules that count over a range: Larger than Life, HROT and cyclic automata. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "rule/spelling.h"

/* By enum neighbourhood. */
static const char shape_letters[] = "MN-C";

static bool set_range(struct rule *rule, int64_t range, struct span shape, struct lifegen_error *error)
{
    if (range < 1 || range > RULE_MAX_RANGE)
        return fail_input(error, "the range must be from 1 to %d", RULE_MAX_RANGE);
    int r = rule->range = (int)range;
    if (span_is_empty(shape) || span_is(shape, "nm")) {
        rule->neighbourhood = NEIGHBOURHOOD_MOORE;
        rule->max_count = (2 * r + 1) * (2 * r + 1);
    } else if (span_is(shape, "nn")) {
        rule->neighbourhood = NEIGHBOURHOOD_VON_NEUMANN;
        rule->max_count = 2 * r * (r + 1) + 1;
    } else if (span_is(shape, "nc")) {
        rule->neighbourhood = NEIGHBOURHOOD_CIRCULAR;
        rule->max_count = 1;
        for (int y = 1, x = r; y <= r; y++) {
            while (x * x + y * y > r * r + r)
                x--;
            rule->max_count += 4 * (x + 1);
        }
    } else {
        return fail_input(error, "the neighbourhood must be NM, NN or NC, not %.*s", SPAN_QUOTE(shape));
    }
    return true;
}

static bool take_separator(struct span *text, const char *separator)
{
    span_skip_spaces(text);
    bool found = span_take(text, separator);
    span_skip_spaces(text);
    return found;
}

static bool take_field(struct span *text, const char *label, int64_t *value, const char *separator)
{
    return span_take(text, label) && span_take_count(text, value) &&
           (take_separator(text, separator) || span_is_empty(*text));
}

/* The digits, commas and dashes after a label. */
static bool take_list(struct span *text, const char *label, struct span *list)
{
    if (!span_take(text, label))
        return false;
    *list = (struct span){text->start, text->start};
    while (span_peek(*text) && strchr("0123456789.-, ", span_peek(*text)))
        list->end = ++text->start;
    return true;
}

/* `marks` starts at the count that the spelling calls 0. */
static bool mark_interval(uint8_t *marks, int64_t low, int64_t high, int most, struct lifegen_error *error)
{
    if (low > most || high > most)
        return fail_input(error, "a count is above the %d cells of the neighbourhood", most);
    if (low > high)
        return fail_input(error, "the counts %d..%d are in the wrong order", (int)low, (int)high);
    memset(marks + low, 1, (size_t)(high - low + 1));
    return true;
}

static bool mark_list(uint8_t *marks, struct span list, int most, struct lifegen_error *error)
{
    for (struct span item; span_take_word(&list, ",", &item);) {
        struct span rest = item;
        int64_t low = 0, high;
        bool is_sound = span_take_count(&rest, &low);
        high = low;
        if (span_take(&rest, "..") || span_take(&rest, "-"))
            is_sound &= span_take_count(&rest, &high);
        if (!is_sound || !span_is_empty(rest))
            return fail_input(error, "%.*s is not a count or a range such as 34..58", SPAN_QUOTE(item));
        if (!mark_interval(marks, low, high, most, error))
            return false;
    }
    return true;
}

/* Returns the number of intervals. */
static int append_intervals(struct buffer *text, const char *label, const uint8_t *marks, int most, const char *dash)
{
    const uint8_t *end = marks + most + 1;
    int count = 0;
    buffer_append_text(text, label);
    for (const uint8_t *low = marks, *past; (low = memchr(low, 1, (size_t)(end - low))); low = past) {
        past = memchr(low, 0, (size_t)(end - low));
        past = past ? past : end;
        buffer_printf(text, "%s%d", count++ ? "," : "", (int)(low - marks));
        if (past - low > 1 || *dash == '.')
            buffer_printf(text, "%s%d", dash, (int)(past - 1 - marks));
    }
    return count;
}

/* As Larger than Life where that can say it, since every Golly reads that; otherwise as HROT. */
static bool write_larger(struct rule *rule, bool counts_centre, struct lifegen_error *error)
{
    struct buffer text = {0};
    int most = rule->max_count - !counts_centre;
    buffer_printf(&text, "R%d,C%d,M%d", rule->range, rule->states > 2 ? rule->states : 0, counts_centre);
    if (append_intervals(&text, ",S", rule->survives + !counts_centre, most, "..") != 1 ||
        append_intervals(&text, ",B", rule->born, most, "..") != 1) {
        text.size = 0;
        buffer_printf(&text, "R%d,C%d", rule->range, rule->states);
        append_intervals(&text, ",S", rule->survives + 1, rule->max_count - 1, "-");
        append_intervals(&text, ",B", rule->born, rule->max_count - 1, "-");
    }
    buffer_printf(&text, ",N%c", shape_letters[rule->neighbourhood]);
    rule->text = buffer_take_text(&text, error);
    return rule->text != NULL;
}

static bool start_larger(struct rule *rule, int64_t range, int64_t states, struct span shape,
                         struct lifegen_error *error)
{
    rule->family = RULE_LARGER;
    if (!rule_set_states(rule, max_int64(states, 2), error) || !set_range(rule, range, shape, error))
        return false;
    rule->born = allocate((size_t)rule->max_count + 1, 1, error);
    rule->survives = allocate((size_t)rule->max_count + 1, 1, error);
    return rule->born && rule->survives;
}

/* Evans's five numbers: range, then the least and most for birth, then for survival. */
static bool read_five_numbers(struct span text, struct rule *rule, struct lifegen_error *error)
{
    int64_t numbers[5];
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (!take_field(&text, "", &numbers[i], ",") || span_is_empty(text) != (i == COUNT_OF(numbers) - 1))
            return fail_input(error, "expected a range, two birth counts and two survival counts, as in 5,34,45,34,58");
    return start_larger(rule, numbers[0], 2, text, error) &&
           mark_interval(rule->born, numbers[1], numbers[2], rule->max_count, error) &&
           mark_interval(rule->survives, numbers[3], numbers[4], rule->max_count, error) &&
           write_larger(rule, true, error);
}

static bool resembles_larger(struct span text)
{
    span_take(&text, "r");
    return span_take_count(&text, &(int64_t){0}) && take_separator(&text, ",");
}

static bool read_larger(struct span text, struct rule *rule, struct lifegen_error *error)
{
    if (is_digit(span_peek(text)))
        return read_five_numbers(text, rule, error);
    int64_t range, states, centre = 0;
    struct span survival, birth;
    if (!take_field(&text, "r", &range, ",") || !take_field(&text, "c", &states, ",") ||
        (span_peek(text) == 'm' && !take_field(&text, "m", &centre, ",")) || centre > 1 ||
        !take_list(&text, "s", &survival) || !take_list(&text, "b", &birth))
        return fail_input(error, "expected a rule like R5,C0,M1,S34..58,B34..45,NM or R2,C2,S2-3,5,B3");
    if (!start_larger(rule, range, states, text, error))
        return false;
    int most = rule->max_count - !centre;
    return mark_list(rule->survives + !centre, survival, most, error) && mark_list(rule->born, birth, most, error) &&
           write_larger(rule, centre, error);
}

const struct spelling larger_spelling = {resembles_larger, read_larger};

static bool resembles_cyclic(struct span text)
{
    return span_take(&text, "r") && span_take_count(&text, &(int64_t){0}) && take_separator(&text, "/");
}

static bool read_cyclic(struct span text, struct rule *rule, struct lifegen_error *error)
{
    int64_t range, threshold, states;
    if (!take_field(&text, "r", &range, "/") || !take_field(&text, "t", &threshold, "/") ||
        !take_field(&text, "c", &states, "/"))
        return fail_input(error, "expected a cyclic rule like R1/T3/C3/NM");
    if (!rule_set_states(rule, states, error) || !set_range(rule, range, text, error))
        return false;
    if (threshold < 1 || threshold >= rule->max_count)
        return fail_input(error, "the threshold must be from 1 to the %d neighbours", rule->max_count - 1);
    rule->family = RULE_CYCLIC;
    rule->threshold = (int)threshold;
    struct buffer written = {0};
    buffer_printf(&written, "R%d/T%d/C%d/N%c", rule->range, rule->threshold, rule->states,
                  shape_letters[rule->neighbourhood]);
    rule->text = buffer_take_text(&written, error);
    return rule->text != NULL;
}

const struct spelling cyclic_spelling = {resembles_cyclic, read_cyclic};
