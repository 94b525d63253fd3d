/* Reads Mirek's Cellebration files. */
#include <inttypes.h>
#include <stdlib.h>

#include "pattern/format.h"

struct mcell {
    struct run_decoder decoder;
    struct span rule;
    int64_t width, height, wraps;
};

static bool read_line(struct mcell *mcell, struct span line, struct reading *reading, struct lifegen_error *error)
{
    struct span key = line;
    span_take_word(&line, "", &key);
    span_skip_spaces(&line);
    if (span_is(key, "#L"))
        return run_decoder_feed(&mcell->decoder, line, reading, error);
    if (span_is(key, "#GOLLY") || (span_is(key, "#RULE") && !mcell->rule.start))
        mcell->rule = line;
    if (span_is(key, "#BOARD") &&
        (!span_take_count(&line, &mcell->width) || !span_take(&line, "x") || !span_take_count(&line, &mcell->height) ||
         mcell->width > GRID_MAX_SIDE || mcell->height > GRID_MAX_SIDE))
        return fail_input(error, "the board must read like #BOARD 200x100, with sides up to %d", GRID_MAX_SIDE);
    if (span_is(key, "#WRAP") && !span_take_count(&line, &mcell->wraps))
        return fail_input(error, "#WRAP must be 0 or 1");
    return *key.start == '#' || fail_unexpected(key, "every line of an MCell file starts with #", error);
}

/* MCell rounds the other way from Golly's RLE. */
static int64_t centring_shift(int64_t side, uint64_t length)
{
    return (int64_t)(((wide_int)side + 1 - length) / 2 - side / 2);
}

static bool put_on_board(const struct mcell *mcell, struct pattern *pattern, struct lifegen_error *error)
{
    struct buffer rule = {0};
    buffer_printf(&rule, "%s:%c%" PRId64 ",%" PRId64, pattern->rule_text ? pattern->rule_text : "B3/S23",
                  mcell->wraps ? 'T' : 'P', mcell->width, mcell->height);
    free(pattern->rule_text);
    pattern->rule_text = buffer_take_text(&rule, error);
    pattern->has_position = true;
    if (!pattern->rule_text || !pattern_measure(pattern, error))
        return false;
    struct rect bounds = pattern->bounds;
    return pattern_place(pattern, TRANSFORM_NONE, bounds.left + centring_shift(mcell->width, rect_width(bounds)),
                         bounds.top + centring_shift(mcell->height, rect_height(bounds)), error);
}

static bool read_mcell(struct reading *reading, struct lifegen_error *error)
{
    struct mcell mcell = {.decoder.first_prefix = 'a'};
    for (struct span line; lines_next_filled(&reading->lines, &line);)
        if (!read_line(&mcell, line, reading, error))
            return false;
    return run_decoder_finish(&mcell.decoder, reading, error) &&
           (!mcell.rule.start || reading_set_rule(reading, mcell.rule, error)) &&
           ((!mcell.width && !mcell.height) || put_on_board(&mcell, reading->pattern, error));
}

static bool is_mcell(struct lines lines, struct span first)
{
    (void)lines;
    return span_starts_with(first, "#MCell");
}

const struct reader mcell_reader = {is_mcell, read_mcell};
