#include "kernel/range.h"

#include "kernel/reach.h"

bool rule_runs_on_counts(const struct rule *rule)
{
    if (rule->family != RULE_CYCLIC)
        return rule->family == RULE_LARGER;
    /* Comparing with every neighbour counts in bytes; counting each state in turn costs about 60 comparisons a state. */
    int neighbours = 0;
    for (int dy = -rule->range; dy <= rule->range; dy++)
        neighbours += 2 * neighbourhood_reach(rule, dy) + 1;
    return neighbours > UINT8_MAX || neighbours > 60 * rule->states;
}

static struct count_set count_set_of(const uint8_t *members, int max_count)
{
    struct count_set set = {0};
    for (int count = 0; count <= max_count; count++) {
        if (!members[count])
            continue;
        if (count && members[count - 1])
            set.spans[set.span_count - 1].extra++;
        else if (set.span_count < MAX_COUNT_SPANS)
            set.spans[set.span_count++].least = count;
        else
            return (struct count_set){.members = members};
    }
    return set;
}

void range_prepare(struct range_rule *prepared, const struct rule *rule)
{
    *prepared = (struct range_rule){.rule = rule};
    if (rule->family == RULE_CYCLIC) {
        prepared->born = (struct count_set){.spans = {{rule->threshold, INT32_MAX / 2}}, .span_count = 1};
        return;
    }
    prepared->born = count_set_of(rule->born, rule->max_count);
    prepared->survives = count_set_of(rule->survives, rule->max_count);
}

size_t range_scratch_bytes(const struct rule *rule, int width, int height)
{
    size_t side = 2 * rule->range + 1, row = count_line_length(width + side), length = 3 * row;
    if (rule->neighbourhood == NEIGHBOURHOOD_CIRCULAR)
        length += side * row;
    else if (rule->neighbourhood == NEIGHBOURHOOD_VON_NEUMANN)
        length += 2 * count_line_length(width + height + 3 * side);
    return length * COUNT_PHASES * sizeof(uint32_t);
}
