#include "pattern/pattern.h"

#include <stdlib.h>

#include "base/input.h"

bool pattern_add_runs(struct pattern *pattern, const struct run *runs, size_t count, struct lifegen_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!packed_runs_add(&pattern->runs, runs[i], error))
            return false;
    return true;
}

bool pattern_measure(struct pattern *pattern, struct lifegen_error *error)
{
    struct measurement measured = packed_runs_measure(&pattern->runs);
    if (pattern->tree.count && !quadtree_measure(&pattern->tree, &measured, error))
        return false;
    pattern->bounds = measured.bounds;
    pattern->population = measured.population;
    pattern->highest_state = measured.highest_state;
    return rect_contains(RECT_EVERYWHERE, measured.bounds) || fail_past_coordinates(error);
}

bool pattern_visit(const struct pattern *pattern, struct run_visitor visitor, struct lifegen_error *error)
{
    if (pattern->tree.count)
        return quadtree_visit(&pattern->tree, visitor, error);
    return packed_runs_visit(&pattern->runs, visitor, error);
}

bool pattern_visit_rows(const struct pattern *pattern, struct run_visitor visitor, struct lifegen_error *error)
{
    if (!pattern->tree.count)
        return packed_runs_visit_rows(&pattern->runs, visitor, error);
    if (pattern->population > PATTERN_MAX_LISTED_CELLS)
        return fail_input(error, "%s cells are over the limit of %d for listing row by row; use a .mc file",
                          count_to_text(pattern->population).digits, PATTERN_MAX_LISTED_CELLS);
    return quadtree_visit_rows(&pattern->tree, visitor, error);
}

static bool blame(const struct pattern *pattern, int line, struct lifegen_error *error)
{
    return pattern->label && input_blame(pattern->label, line, error);
}

struct rule *pattern_parse_rule(const struct pattern *pattern, const struct rule_search *search, struct grid *grid,
                                struct lifegen_error *error)
{
    if (!pattern->rule_text)
        return rule_parse("B3/S23", NULL, grid, error);
    struct rule_search confined = search ? *search : (struct rule_search){0};
    confined.allows_path = false;
    struct rule *rule = rule_parse(pattern->rule_text, &confined, grid, error);
    if (!rule)
        blame(pattern, pattern->rule_line, error);
    return rule;
}

bool pattern_check_states(const struct pattern *pattern, const struct rule *rule, struct lifegen_error *error)
{
    if (pattern->highest_state < rule->states)
        return true;
    if (rule->states == 2)
        fail_input(error, "state %d in a two-state rule (%s); name the pattern's rule with --rule",
                   pattern->highest_state, rule->text);
    else
        fail_input(error, "state %d in a rule with states 0 to %d (%s); name the pattern's rule with --rule",
                   pattern->highest_state, rule->states - 1, rule->text);
    return blame(pattern, pattern->highest_state_line, error);
}

void pattern_free(struct pattern *pattern)
{
    packed_runs_free(&pattern->runs);
    quadtree_free(&pattern->tree);
    free(pattern->name);
    free(pattern->rule_text);
    free(pattern->file);
    free(pattern->label);
    *pattern = (struct pattern){0};
}
