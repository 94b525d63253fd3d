/* Sizes, places and colours. */
#include "job/values.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "base/suggest.h"
#include "job/scan.h"

/* Leaves room to add a width to a position. */
#define FARTHEST (INT64_C(1) << 62)
#define WIDEST (INT64_C(1) << 60)

static bool scan_dimensions(const char *text, int64_t most, struct dimensions *size)
{
    bool is_number = scan_integer(&text, 1, most, &size->width);
    size->height = size->width;
    bool has_height = scan_word(&text, "x") || scan_word(&text, "×");
    return is_number && (!has_height || scan_integer(&text, 1, most, &size->height)) && !*text;
}

static bool parse_size(const struct option_spec *spec, const char *text, void *value, struct lifegen_error *error)
{
    return scan_dimensions(text, spec->most, value) ||
           fail_input(error, "expected N or WxH, each from 1 to %" PRId64, spec->most);
}

static void print_dimensions(const struct option_spec *spec, const void *value, struct buffer *buffer)
{
    const struct dimensions *size = value;
    buffer_printf(buffer, "%" PRId64, size->width);
    if (size->height != size->width || spec->type == &resolution_value)
        buffer_printf(buffer, "x%" PRId64, size->height);
}

const struct value_type size_value = {.parse = parse_size, .print = print_dimensions};

static bool parse_resolution(const struct option_spec *spec, const char *text, void *value, struct lifegen_error *error)
{
    static const struct {
        const char *name;
        struct dimensions size;
    } named[] = {{"480p", {854, 480}},    {"720p", {1280, 720}},   {"1080p", {1920, 1080}},
                 {"1440p", {2560, 1440}}, {"2160p", {3840, 2160}}, {"4k", {3840, 2160}}};
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (strcasecmp(text, named[i].name) == 0) {
            *(struct dimensions *)value = named[i].size;
            return true;
        }
    /* A bare 1080 could mean 1080p or a square. */
    return ((strpbrk(text, "xX") || strstr(text, "×")) && scan_dimensions(text, spec->most, value)) ||
           fail_input(error, "expected 720p, 1080p, 4k, or WxH with each from 1 to %" PRId64, spec->most);
}

const struct value_type resolution_value = {.parse = parse_resolution, .print = print_dimensions};

static bool scan_point(const char **cursor, int64_t *x, int64_t *y)
{
    return scan_integer(cursor, -FARTHEST, FARTHEST, x) && scan_word(cursor, ",") &&
           scan_integer(cursor, -FARTHEST, FARTHEST, y);
}

static const struct option_spec transform_spec = {
    .choices = (const struct choice[]){{"rot90", TRANSFORM_ROT90},
                                       {"rot180", TRANSFORM_ROT180},
                                       {"rot270", TRANSFORM_ROT270},
                                       {"flipx", TRANSFORM_FLIPX},
                                       {"flipy", TRANSFORM_FLIPY},
                                       {0}},
};

static bool parse_placement(const struct option_spec *spec, const char *text, void *value, struct lifegen_error *error)
{
    (void)spec;
    struct placement *placement = value;
    const char *at = strrchr(text, '@');
    const char *cursor = at ? at + 1 : "";
    if (at == text || !scan_point(&cursor, &placement->x, &placement->y) || (*cursor && *cursor != ':'))
        return fail_input(error, "expected PATTERN@X,Y, such as glider@10,20 or glider@10,20:rot90");
    int transform = TRANSFORM_NONE;
    if (*cursor && !choice_value.parse(&transform_spec, cursor + 1, &transform, error))
        return false;
    placement->source = text;
    placement->source_length = (size_t)(at - text);
    placement->transform = (enum transform)transform;
    return true;
}

static void print_placement(const struct option_spec *spec, const void *value, struct buffer *buffer)
{
    (void)spec;
    const struct placement *placement = value;
    buffer_append(buffer, placement->source, placement->source_length);
    buffer_printf(buffer, "@%" PRId64 ",%" PRId64, placement->x, placement->y);
    if (placement->transform != TRANSFORM_NONE)
        buffer_printf(buffer, ":%s", choice_name(transform_spec.choices, (int)placement->transform));
}

const struct value_type placements_value = {parse_placement, print_placement, sizeof(struct placement), MAX_PLACEMENTS};

static bool parse_view(const struct option_spec *spec, const char *text, void *value, struct lifegen_error *error)
{
    struct view_choice *view = value;
    struct suggestion suggestion = suggestion_for(text);
    for (const struct choice *choice = spec->choices; choice->name; choice++) {
        view->mode = (enum view_mode)choice->value;
        if (strcasecmp(text, choice->name) == 0)
            return true;
        suggestion_offer(&suggestion, choice->name);
    }
    int64_t x, y, width, height;
    if (!scan_point(&text, &x, &y) || !scan_word(&text, ",") || !scan_integer(&text, 1, INT64_MAX, &width) ||
        !scan_word(&text, ",") || !scan_integer(&text, 1, INT64_MAX, &height) || *text ||
        (wide_int)x + width > COORDINATE_LIMIT || (wide_int)y + height > COORDINATE_LIMIT)
        return fail_input(error, "expected fit, follow, or X,Y,W,H with W and H above 0%s", suggestion.hint);
    view->mode = VIEW_FIXED;
    view->fixed = (struct rect){x, y, x + width, y + height};
    return true;
}

static void print_view(const struct option_spec *spec, const void *value, struct buffer *buffer)
{
    const struct view_choice *view = value;
    if (view->mode == VIEW_FIXED)
        buffer_printf(buffer, "%" PRId64 ",%" PRId64 ",%" PRIu64 ",%" PRIu64, view->fixed.left, view->fixed.top,
                      rect_width(view->fixed), rect_height(view->fixed));
    else
        buffer_append_text(buffer, choice_name(spec->choices, (int)view->mode));
}

const struct value_type view_value = {.parse = parse_view, .print = print_view};

static bool scan_moment(const char **cursor, struct keyframe *keyframe)
{
    const char *start = *cursor;
    decimal percent = 0;
    keyframe->at_percent = scan_decimal(cursor, &percent) && scan_word(cursor, "%");
    if (keyframe->at_percent) {
        keyframe->percent = decimal_to_double(percent);
        return percent >= 0 && percent <= 100 * DECIMAL_ONE;
    }
    *cursor = start;
    return scan_integer(cursor, 0, COORDINATE_LIMIT, &keyframe->generation);
}

static bool parse_keyframe(const struct option_spec *spec, const char *text, void *value, struct lifegen_error *error)
{
    (void)spec;
    struct keyframe *keyframe = value;
    decimal width;
    if (!scan_moment(&text, keyframe) || !scan_word(&text, ":") || !scan_point(&text, &keyframe->x, &keyframe->y) ||
        !scan_word(&text, ",") || !scan_decimal(&text, &width) || *text || width < DECIMAL_ONE ||
        width > WIDEST * DECIMAL_ONE)
        return fail_input(error, "expected GEN:X,Y,W with W from 1 up, such as 0:40,40,20 or 50%%:40,40,200");
    keyframe->width = decimal_to_double(width);
    return true;
}

static void print_keyframe(const struct option_spec *spec, const void *value, struct buffer *buffer)
{
    (void)spec;
    const struct keyframe *keyframe = value;
    decimal_append(buffer,
                   keyframe->at_percent ? decimal_from_double(keyframe->percent) : keyframe->generation * DECIMAL_ONE);
    buffer_printf(buffer, "%s:%" PRId64 ",%" PRId64 ",", keyframe->at_percent ? "%" : "", keyframe->x, keyframe->y);
    decimal_append(buffer, decimal_from_double(keyframe->width));
}

const struct value_type keyframes_value = {parse_keyframe, print_keyframe, sizeof(struct keyframe), MAX_KEYFRAMES};

static bool parse_cmap(const struct option_spec *spec, const char *text, void *value, struct lifegen_error *error)
{
    return cmap_check(text, error) && text_value.parse(spec, text, value, error);
}

static void print_cmap(const struct option_spec *spec, const void *value, struct buffer *buffer)
{
    text_value.print(spec, value, buffer);
}

const struct value_type cmap_value = {.parse = parse_cmap, .print = print_cmap};

static bool parse_color(const struct option_spec *spec, const char *text, void *value, struct lifegen_error *error)
{
    (void)spec;
    return color_parse(text, value, error);
}

static void print_color(const struct option_spec *spec, const void *value, struct buffer *buffer)
{
    (void)spec;
    color_append_hex(buffer, *(const struct color *)value);
}

const struct value_type color_value = {.parse = parse_color, .print = print_color};

static bool parse_colors(const struct option_spec *spec, const char *text, void *value, struct lifegen_error *error)
{
    (void)spec;
    struct color_list *colors = value;
    do {
        if (colors->count == RULE_MAX_STATES)
            return fail_input(error, "expected at most %d colours", RULE_MAX_STATES);
        char name[64];
        text += strspn(text, " ");
        size_t length = strcspn(text, ", ");
        snprintf(name, sizeof name, "%.*s", (int)length, text);
        if (!color_parse(name, &colors->items[colors->count++], error))
            return false;
        text += length;
    } while (scan_word(&text, ","));
    return (colors->count >= 2 && !text[strspn(text, " ")]) ||
           fail_input(error, "expected two or more colours with commas between, such as black,white");
}

static void print_colors(const struct option_spec *spec, const void *value, struct buffer *buffer)
{
    const struct color_list *colors = value;
    for (int i = 0; i < colors->count; i++) {
        buffer_append_text(buffer, i ? "," : "");
        print_color(spec, &colors->items[i], buffer);
    }
}

const struct value_type colors_value = {.parse = parse_colors, .print = print_colors};
