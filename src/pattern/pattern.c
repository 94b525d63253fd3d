#include "pattern/pattern.h"

#include <stdlib.h>
#include <string.h>

#include "base/input.h"
#include "base/memory.h"

bool pattern_add_runs(struct pattern *pattern, const struct run *runs, size_t count, struct lifegen_error *error)
{
    if (!count)
        return true;
    if (!reserve(&pattern->runs, &pattern->run_capacity, pattern->run_count + count, sizeof *runs, error))
        return false;
    memcpy(pattern->runs + pattern->run_count, runs, count * sizeof *runs);
    pattern->run_count += count;
    return true;
}

static struct measurement measure_runs(const struct run *runs, size_t count)
{
    struct rect bounds = {INT64_MAX, INT64_MAX, INT64_MIN, INT64_MIN};
    cell_count population = 0;
    int highest_state = 0;
    for (const struct run *run = runs; count--; run++) {
        bounds = (struct rect){min_int64(bounds.left, run->x), min_int64(bounds.top, run->y),
                               max_int64(bounds.right, run->x + run->length), max_int64(bounds.bottom, run->y + 1)};
        population += run->length;
        highest_state = max_int(highest_state, run->state);
    }
    return population ? (struct measurement){bounds, population, highest_state} : (struct measurement){0};
}

bool pattern_measure(struct pattern *pattern, struct lifegen_error *error)
{
    struct measurement measured = measure_runs(pattern->runs, pattern->run_count);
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
    return !pattern->run_count || visitor.visit(visitor.context, pattern->runs, pattern->run_count, error);
}

static bool collect_runs(void *pattern, const struct run *runs, size_t count, struct lifegen_error *error)
{
    return pattern_add_runs(pattern, runs, count, error);
}

bool pattern_flatten(struct pattern *pattern, struct lifegen_error *error)
{
    if (pattern->tree.count) {
        if (pattern->population > PATTERN_MAX_EXPANDED_CELLS)
            return fail_input(error, "%s cells are over the limit of %d for listing one by one; use a .mc file",
                              count_to_text(pattern->population).digits, PATTERN_MAX_EXPANDED_CELLS);
        if (!quadtree_visit(&pattern->tree, (struct run_visitor){collect_runs, pattern}, error))
            return false;
        quadtree_free(&pattern->tree);
    }
    return runs_sort(pattern->runs, pattern->run_count, error);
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
    free(pattern->runs);
    quadtree_free(&pattern->tree);
    free(pattern->name);
    free(pattern->rule_text);
    free(pattern->file);
    free(pattern->label);
    *pattern = (struct pattern){0};
}
