/* The ways to make a rule_tree. Each fills the rule's family, states, neighbourhood and tree. */
#pragma once

#include "base/intern.h"
#include "base/span.h"
#include "rule/rule.h"

enum { TREE_MAX_INPUTS = 9 };

static inline int tree_input_count(const struct rule *rule)
{
    return rule->neighbourhood == NEIGHBOURHOOD_VON_NEUMANN ? 5 : TREE_MAX_INPUTS;
}

/* Adds the node that reads input number `input`, or finds its equal. */
bool tree_add_node(struct interner *nodes, const struct rule *rule, int input, const uint32_t *branches, uint32_t *node,
                   struct lifegen_error *error);

/* Hands the nodes over to the rule. */
void tree_finish(struct interner *nodes, uint32_t root, struct rule *rule);

/* The sections of a .rule file. Each reads lines up to the next section. */
bool tree_read(struct lines *lines, struct rule *rule, struct lifegen_error *error);
bool table_read(struct lines *lines, struct rule *rule, struct lifegen_error *error);

/* The section's next line that holds more than a comment. */
bool section_next_line(struct lines *lines, struct span *line);

/* Built in, with text and colours. History turns a two-state rule into the one that records its past. */
bool tree_make_wireworld(struct rule *rule, struct lifegen_error *error);
bool tree_add_history(struct rule *rule, struct lifegen_error *error);
