#include "kernel/range.h"

bool rule_runs_on_counts(const struct rule *rule)
{
    if (rule->family != RULE_CYCLIC)
        return rule->family == RULE_LARGER;
    /* Comparing with every neighbour counts in bytes. Counting a state in turn costs about this many comparisons. */
    int comparisons = rule->neighbourhood == NEIGHBOURHOOD_MOORE ? 14 : 30;
    return rule->max_count > UINT8_MAX || rule->max_count > comparisons * rule->states;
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

static size_t count_bytes(const struct rule *rule)
{
    return rule->max_count <= UINT8_MAX ? 1 : rule->max_count <= UINT16_MAX ? 2 : 4;
}

const struct range_kernel *range_kernel_for(const struct rule *rule, enum cpu_level cpu, int width)
{
    /* Each load of a half-empty vector would still straddle two cache lines. */
    if (cpu == CPU_AVX512 && width <= 32)
        cpu = CPU_AVX2;
    return count_bytes(rule) == 1   ? PICK_VARIANT(range8_kernel, cpu)
           : count_bytes(rule) == 2 ? PICK_VARIANT(range16_kernel, cpu)
                                    : PICK_VARIANT(range32_kernel, cpu);
}

void range_prepare(struct range_rule *prepared, const struct rule *rule)
{
    *prepared = (struct range_rule){.rule = rule};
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
    if (rule->neighbourhood == NEIGHBOURHOOD_VON_NEUMANN)
        length += 2 * count_line_cells(width + height + 3 * side);
    else if (rule->neighbourhood == NEIGHBOURHOOD_CIRCULAR || rule->range <= SMALL_SQUARE_RANGE)
        length += side * row;
    return length * count_bytes(rule);
}
