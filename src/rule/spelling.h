/* The ways to write a rule as a string. Each reader fills a zeroed rule, its text included. */
#pragma once

#include "base/span.h"
#include "rule/rule.h"

struct spelling {
    /* Whether the text starts like one of these, so that this reader's complaint is the one to show. */
    bool (*resembles)(struct span text);
    bool (*read)(struct span text, struct rule *rule, struct lifegen_error *error);
};

extern const struct spelling map_spelling, elementary_spelling, cyclic_spelling, larger_spelling, lifelike_spelling;

enum { BLOCK_COUNT = 512, BLOCK_CENTRE = 16 };

/* The bits of a 3x3 block that are a cell's neighbours. */
unsigned block_neighbours(enum neighbourhood neighbourhood);

/* Top to bottom. */
static inline unsigned block_flipped(unsigned block)
{
    return (block & 0007) << 6 | (block & 0070) | (block & 0700) >> 6;
}

/* Completes a rule whose neighbourhood is set and whose first phase holds the literal `next`: it picks the family and
 * emulates B0. */
bool block_rule_finish(struct rule *rule, int64_t states, struct lifegen_error *error);

bool rule_set_states(struct rule *rule, int64_t states, struct lifegen_error *error);
