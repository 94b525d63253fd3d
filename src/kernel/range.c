#include "kernel/range.h"

bool rule_runs_on_counts(const struct rule *rule)
{
    if (rule->family != RULE_CYCLIC)
        return rule->family == RULE_LARGER;
    /* Comparing with every neighbour counts in bytes; counting each state in turn costs about 30 comparisons a state.
     */
    return rule->max_count > UINT8_MAX || rule->max_count > 30 * rule->states;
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

static bool has_narrow_counts(const struct rule *rule)
{
    return rule->max_count <= UINT16_MAX;
}

void range_prepare(struct range_rule *prepared, const struct rule *rule, enum cpu_level cpu)
{
    *prepared = (struct range_rule){.rule = rule};
    prepared->kernel =
        has_narrow_counts(rule) ? PICK_VARIANT(narrow_range_kernel, cpu) : PICK_VARIANT(wide_range_kernel, cpu);
    if (rule->family == RULE_CYCLIC) {
        prepared->born = (struct count_set){.spans = {{rule->threshold, rule->max_count - rule->threshold}}};
        return;
    }
    prepared->born = count_set_of(rule->born, rule->max_count);
    prepared->survives = count_set_of(rule->survives, rule->max_count);
}

size_t range_scratch_bytes(const struct rule *rule, int width, int height)
{
    size_t side = 2 * rule->range + 1, row = count_line_cells(width + side), length = 3 * row;
    if (rule->neighbourhood == NEIGHBOURHOOD_CIRCULAR)
        length += side * row;
    else if (rule->neighbourhood == NEIGHBOURHOOD_VON_NEUMANN)
        length += 2 * count_line_cells(width + height + 3 * side);
    return length * (has_narrow_counts(rule) ? sizeof(uint16_t) : sizeof(uint32_t));
}
