/* Texts, choices and numbers. */
#include "job/values.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>
#include <sys/random.h>

#include "base/memory.h"
#include "base/suggest.h"
#include "job/scan.h"

#define MILLISECOND (DECIMAL_ONE / 1000)

static bool parse_text(const struct option_spec *spec, const char *text, void *value, struct lifegen_error *error)
{
    *(const char **)value = text;
    return (int64_t)strlen(text) >= spec->least || fail_input(error, "the value is empty");
}

static void print_text(const struct option_spec *spec, const void *value, struct buffer *buffer)
{
    (void)spec;
    buffer_append_text(buffer, *(const char *const *)value);
}

const struct value_type text_value = {.parse = parse_text, .print = print_text};
const struct value_type texts_value = {parse_text, print_text, sizeof(const char *), MAX_TEXTS};

void choices_append(struct buffer *buffer, const struct choice *choices, const char *separator)
{
    for (const struct choice *choice = choices; choice->name; choice++)
        buffer_printf(buffer, "%s%s", choice == choices ? "" : separator, choice->name);
}

const char *choice_name(const struct choice *choices, int value)
{
    while (choices->name && choices->value != value)
        choices++;
    return choices->name;
}

static bool parse_choice(const struct option_spec *spec, const char *text, void *value, struct lifegen_error *error)
{
    struct suggestion suggestion = suggestion_for(text);
    for (const struct choice *choice = spec->choices; choice->name; choice++) {
        if (strcasecmp(text, choice->name) == 0) {
            *(int *)value = choice->value;
            return true;
        }
        suggestion_offer(&suggestion, choice->name);
    }
    struct buffer names = {0};
    choices_append(&names, spec->choices, ", ");
    const char *list = buffer_text(&names, error);
    if (list)
        fail_input(error, "expected %s%s%s", spec->choices[1].name ? "one of " : "", list, suggestion.hint);
    buffer_free(&names);
    return false;
}

static void print_choice(const struct option_spec *spec, const void *value, struct buffer *buffer)
{
    buffer_append_text(buffer, choice_name(spec->choices, *(const int *)value));
}

const struct value_type choice_value = {.parse = parse_choice, .print = print_choice};

static bool parse_count(const struct option_spec *spec, const char *text, void *value, struct lifegen_error *error)
{
    return (scan_integer(&text, spec->least, spec->most, value) && !*text) ||
           fail_input(error, "expected a whole number from %" PRId64 " to %" PRId64, spec->least, spec->most);
}

static void print_count(const struct option_spec *spec, const void *value, struct buffer *buffer)
{
    (void)spec;
    buffer_printf(buffer, "%" PRId64, *(const int64_t *)value);
}

const struct value_type count_value = {.parse = parse_count, .print = print_count};

static int64_t scan_byte_unit(const char **cursor)
{
    static const char *const prefixes[] = {"k", "m", "g", "t"};
    int64_t unit = 1;
    for (size_t i = 0; i < COUNT_OF(prefixes) && unit == 1; i++)
        if (scan_word(cursor, prefixes[i])) {
            int base = scan_word(cursor, "i") ? 1024 : 1000;
            for (size_t power = 0; power <= i; power++)
                unit *= base;
        }
    scan_word(cursor, "b");
    return unit;
}

static bool parse_bytes(const struct option_spec *spec, const char *text, void *value, struct lifegen_error *error)
{
    (void)spec;
    decimal number = 0;
    bool is_number = scan_decimal(&text, &number);
    int64_t unit = scan_byte_unit(&text);
    if (!is_number || *text || number < 0 || number > INT64_MAX / unit * DECIMAL_ONE || number * unit < DECIMAL_ONE)
        return fail_input(error, "expected a size such as 10MB, 512KiB or 2GB");
    *(int64_t *)value = (int64_t)(number * unit / DECIMAL_ONE);
    return true;
}

const struct value_type bytes_value = {.parse = parse_bytes, .print = print_count};

static bool parse_seconds(const struct option_spec *spec, const char *text, void *value, struct lifegen_error *error)
{
    decimal seconds = 0;
    bool is_number = scan_decimal(&text, &seconds);
    scan_word(&text, "s");
    if (!is_number || *text || seconds < spec->least * MILLISECOND || seconds > MAX_SECONDS * DECIMAL_ONE)
        return fail_input(error, "expected seconds, %s 0 and at most %d", spec->least ? "above" : "from", MAX_SECONDS);
    *(int64_t *)value = (int64_t)((seconds + MILLISECOND / 2) / MILLISECOND);
    return true;
}

static void print_seconds(const struct option_spec *spec, const void *value, struct buffer *buffer)
{
    (void)spec;
    decimal_append(buffer, *(const int64_t *)value * MILLISECOND);
}

const struct value_type seconds_value = {.parse = parse_seconds, .print = print_seconds};

static bool parse_probability(const struct option_spec *spec, const char *text, void *value,
                              struct lifegen_error *error)
{
    (void)spec;
    decimal share;
    if (!scan_decimal(&text, &share) || *text || share < 0 || share > DECIMAL_ONE)
        return fail_input(error, "expected a number from 0 to 1, such as 0.35");
    *(double *)value = decimal_to_double(share);
    return true;
}

static void print_probability(const struct option_spec *spec, const void *value, struct buffer *buffer)
{
    (void)spec;
    decimal_append(buffer, decimal_from_double(*(const double *)value));
}

const struct value_type probability_value = {.parse = parse_probability, .print = print_probability};

static bool parse_rate(const struct option_spec *spec, const char *text, void *value, struct lifegen_error *error)
{
    enum { LARGEST_TERM = 1000000 };
    decimal frames = 0;
    int64_t seconds = 1;
    if (scan_decimal(&text, &frames) && (!scan_word(&text, "/") || scan_integer(&text, 1, LARGEST_TERM, &seconds)) &&
        !*text && frames >= seconds * DECIMAL_ONE / 100 && frames <= spec->most * seconds * DECIMAL_ONE) {
        struct fraction rate = {(int64_t)((frames + MILLISECOND / 2) / MILLISECOND), 1000 * seconds};
        int64_t divisor = greatest_common_divisor(rate.numerator, rate.denominator);
        rate = (struct fraction){rate.numerator / divisor, rate.denominator / divisor};
        *(struct fraction *)value = rate;
        if (rate.numerator <= LARGEST_TERM && rate.denominator <= LARGEST_TERM)
            return true;
    }
    return fail_input(error, "expected a rate from 0.01 to %" PRId64 ", such as 30, 12.5 or 30000/1001", spec->most);
}

static void print_rate(const struct option_spec *spec, const void *value, struct buffer *buffer)
{
    (void)spec;
    const struct fraction *rate = value;
    if (1000 % rate->denominator == 0)
        decimal_append(buffer, rate->numerator * DECIMAL_ONE / rate->denominator);
    else
        buffer_printf(buffer, "%" PRId64 "/%" PRId64, rate->numerator, rate->denominator);
}

const struct value_type rate_value = {.parse = parse_rate, .print = print_rate};

static bool parse_seed(const struct option_spec *spec, const char *text, void *value, struct lifegen_error *error)
{
    (void)spec;
    struct seed *seed = value;
    seed->was_picked = strcasecmp(text, "random") == 0;
    if (seed->was_picked)
        return getentropy(&seed->number, sizeof seed->number) == 0 ||
               fail_run(error, "cannot pick a seed: %s", strerror(errno));
    int64_t number;
    if (!scan_integer(&text, 0, UINT32_MAX, &number) || *text)
        return fail_input(error, "expected random, or a whole number from 0 to %" PRIu32, UINT32_MAX);
    seed->number = (uint32_t)number;
    return true;
}

static void print_seed(const struct option_spec *spec, const void *value, struct buffer *buffer)
{
    (void)spec;
    buffer_printf(buffer, "%" PRIu32, ((const struct seed *)value)->number);
}

const struct value_type seed_value = {.parse = parse_seed, .print = print_seed};

static bool parse_step(const struct option_spec *spec, const char *text, void *value, struct lifegen_error *error)
{
    struct step_range *step = value;
    bool is_number = scan_integer(&text, 1, spec->most, &step->first);
    step->last = step->first;
    return (is_number && (!scan_word(&text, "..") || scan_integer(&text, 1, spec->most, &step->last)) && !*text) ||
           fail_input(error, "expected generations a frame, from 1 up, or a range such as 1..4096");
}

static void print_step(const struct option_spec *spec, const void *value, struct buffer *buffer)
{
    const struct step_range *step = value;
    print_count(spec, &step->first, buffer);
    if (step->last != step->first)
        buffer_printf(buffer, "..%" PRId64, step->last);
}

const struct value_type step_value = {.parse = parse_step, .print = print_step};

static bool parse_shard(const struct option_spec *spec, const char *text, void *value, struct lifegen_error *error)
{
    struct shard *shard = value;
    return (scan_integer(&text, 0, spec->most, &shard->index) && scan_word(&text, "/") &&
            scan_integer(&text, shard->index + 1, spec->most, &shard->count) && !*text) ||
           fail_input(error, "expected I/N with I from 0 to N-1, such as 0/4");
}

static void print_shard(const struct option_spec *spec, const void *value, struct buffer *buffer)
{
    (void)spec;
    const struct shard *shard = value;
    buffer_printf(buffer, "%" PRId64 "/%" PRId64, shard->index, shard->count);
}

const struct value_type shard_value = {.parse = parse_shard, .print = print_shard};
