/* Compiles an ordered list of transitions, of which the first that matches applies, to a rule_tree. */
#pragma once

#include "rule/tree.h"

enum { STATE_SET_WORDS = RULE_MAX_STATES / 32 };

struct state_set {
    uint32_t words[STATE_SET_WORDS];
};

static inline void state_set_add(struct state_set *set, int state)
{
    set->words[state / 32] |= UINT32_C(1) << state % 32;
}

struct diagram {
    struct rule *rule;
    struct interner sets, tails, lists, nodes;
    uint32_t *transitions; /* as tails */
    size_t count, capacity;
    uint32_t *scratch; /* a list for each input */
    uint32_t *stamps;  /* for each tail, the last list that took it */
    uint32_t stamp;
    uint64_t steps;
};

/* Takes a zeroed diagram, and a rule whose states and neighbourhood are set. */
bool diagram_start(struct diagram *diagram, struct rule *rule, struct lifegen_error *error);

enum { ALL_STATES = 0 }; /* the name of the first set */

/* Gives equal sets equal names. */
bool diagram_name_set(struct diagram *diagram, const struct state_set *states, uint32_t *name,
                      struct lifegen_error *error);

/* `sets` are in the tree's order of inputs. */
bool diagram_add(struct diagram *diagram, const uint32_t *sets, int output, struct lifegen_error *error);

/* A cell that no transition matches keeps its state. */
bool diagram_finish(struct diagram *diagram, struct lifegen_error *error);

void diagram_free(struct diagram *diagram);
