/* What all rule trees share, and Golly's @TREE section. */
#include "rule/tree.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "rule/spelling.h"

bool tree_add_node(struct interner *nodes, const struct rule *rule, int input, const uint32_t *branches, uint32_t *node,
                   struct lifegen_error *error)
{
    const struct interned *entry = intern(nodes, (uint32_t)input, branches, (size_t)rule->states, error);
    if (entry)
        *node = entry->offset;
    return entry != NULL;
}

void tree_finish(struct interner *nodes, uint32_t root, struct rule *rule)
{
    rule->family = RULE_TREE;
    rule->range = 1;
    rule->tree = (struct rule_tree){nodes->words, nodes->word_count, root};
    nodes->words = NULL;
}

bool section_next_line(struct lines *lines, struct span *line)
{
    for (struct lines ahead = *lines; lines_next_filled(&ahead, line) && *line->start != '@';) {
        *lines = ahead;
        const char *comment = memchr(line->start, '#', span_length(*line));
        if (comment)
            *line = span_trimmed((struct span){line->start, comment});
        if (!span_is_empty(*line))
            return true;
    }
    return false;
}

struct listed_node {
    uint32_t node;
    int depth; /* 1 holds states */
};

struct listing {
    int64_t states, neighbours, promised_count;
    struct interner nodes;
    struct listed_node *listed;
    size_t count, capacity;
};

static bool read_parameter(struct listing *listing, struct span line, struct lifegen_error *error)
{
    int64_t *value = span_take(&line, "num_states")      ? &listing->states
                     : span_take(&line, "num_neighbors") ? &listing->neighbours
                     : span_take(&line, "num_nodes")     ? &listing->promised_count
                                                         : NULL;
    span_skip_spaces(&line);
    if (!value || listing->count || !span_take(&line, "=") || !span_take_integer(&line, value) || !span_is_empty(line))
        return fail_input(error, "expected num_states=, num_neighbors= and num_nodes=, then only nodes");
    return true;
}

static bool read_node(struct listing *listing, struct span line, struct rule *rule, struct lifegen_error *error)
{
    if (listing->neighbours != 4 && listing->neighbours != 8)
        return fail_input(error, "num_neighbors must be set to 4 or 8 before the first node");
    if (!rule_set_states(rule, listing->states, error))
        return false;
    rule->neighbourhood = listing->neighbours == 4 ? NEIGHBOURHOOD_VON_NEUMANN : NEIGHBOURHOOD_MOORE;
    int64_t depth, value;
    if (!span_take_count(&line, &depth) || depth < 1 || depth > tree_input_count(rule))
        return fail_input(error, "a node's depth must be from 1 to %d", tree_input_count(rule));
    uint32_t branches[RULE_MAX_STATES];
    for (int state = 0; state < rule->states; state++) {
        if (!span_take_integer(&line, &value) || span_is_empty(line) != (state == rule->states - 1))
            return fail_input(error, "a node must have a depth and %d more numbers", rule->states);
        if (depth == 1 && (value < 0 || value >= rule->states))
            return fail_input(error, "state %lld is not one of the rule's %d", (long long)value, rule->states);
        if (depth > 1 && ((uint64_t)value >= listing->count || listing->listed[value].depth != depth - 1))
            return fail_input(error, "node %lld is not an earlier node of depth %d", (long long)value, (int)depth - 1);
        branches[state] = depth == 1 ? (uint32_t)value : listing->listed[value].node;
    }
    if (!reserve(&listing->listed, &listing->capacity, listing->count + 1, sizeof *listing->listed, error))
        return false;
    struct listed_node *added = &listing->listed[listing->count++];
    added->depth = (int)depth;
    return tree_add_node(&listing->nodes, rule, tree_input_count(rule) - added->depth, branches, &added->node, error);
}

static bool read_listing(struct listing *listing, struct lines *lines, struct rule *rule, struct lifegen_error *error)
{
    for (struct span line; section_next_line(lines, &line);)
        if (!(is_digit(*line.start) ? read_node(listing, line, rule, error) : read_parameter(listing, line, error)))
            return false;
    if ((uint64_t)listing->promised_count != listing->count)
        return fail_input(error, "num_nodes is %lld, but the tree has %zu", (long long)listing->promised_count,
                          listing->count);
    if (!listing->count || listing->listed[listing->count - 1].depth != tree_input_count(rule))
        return fail_input(error, "the tree must end with its root, of depth num_neighbors + 1");
    tree_finish(&listing->nodes, listing->listed[listing->count - 1].node, rule);
    return true;
}

bool tree_read(struct lines *lines, struct rule *rule, struct lifegen_error *error)
{
    struct listing listing = {0};
    bool succeeded = read_listing(&listing, lines, rule, error);
    interner_free(&listing.nodes);
    free(listing.listed);
    return succeeded;
}
