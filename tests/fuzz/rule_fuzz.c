#include "fuzz/fuzz.h"
#include "rule/rule.h"

static char *full_text(const struct rule *rule, const struct grid *grid)
{
    struct buffer text = {0};
    buffer_append_text(&text, rule->text);
    grid_append_suffix(&text, grid);
    return buffer_take_text(&text, &(struct lifegen_error){0});
}

static void check_round_trip(const struct rule *rule, const struct grid *grid)
{
    struct lifegen_error error;
    struct grid same_grid;
    char *text = full_text(rule, grid);
    struct rule *same = rule_parse(text, NULL, &same_grid, &error);
    require(same && same->family == rule->family && same->states == rule->states && same->range == rule->range);
    require(memcmp(same->phases, rule->phases, sizeof rule->phases) == 0);
    if (rule->family == RULE_LARGER) {
        /* No dead cell has the highest count, and no live one the lowest. */
        require(memcmp(same->born, rule->born, (size_t)rule->max_count) == 0);
        require(memcmp(same->survives + 1, rule->survives + 1, (size_t)rule->max_count) == 0);
    }
    require(same_grid.edge == grid->edge && same_grid.width == grid->width && same_grid.height == grid->height);
    require(same_grid.shift_x == grid->shift_x && same_grid.shift_y == grid->shift_y);
    require(same_grid.mirrors_x == grid->mirrors_x);
    rule_free(same);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct lifegen_error error;
    struct grid grid;
    char *text = span_copy(fuzz_span(data, size), &error);
    struct rule *rule = rule_parse(text, NULL, &grid, &error);
    if (rule)
        check_round_trip(rule, &grid);
    else
        require_refusal(&error);
    rule_free(rule);
    free(text);
    return 0;
}
