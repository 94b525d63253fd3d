/* A range-1 rule on bit planes (totalistic, map or even elementary), prepared for the gates in gates.h. */
#pragma once

#include "base/inline.h"
#include "rule/rule.h"

#define COUNTS(...) COUNTS_OF(__VA_ARGS__, 9, 9, 9, 9, 9, 9)
#define COUNTS_OF(a, b, c, d, e, f, ...) ((1 << (a) | 1 << (b) | 1 << (c) | 1 << (d) | 1 << (e) | 1 << (f)) & 0x1FF)

/* X(name, birth, survival) for each kind of circuit. One with counts is compiled for exactly that Moore rule, which
 * takes about half the gates; the last five read their rule at run time. */
#define CIRCUIT_KINDS(X) \
    X(LIFE, COUNTS(3), COUNTS(2, 3)) \
    X(HIGHLIFE, COUNTS(3, 6), COUNTS(2, 3)) \
    X(SEEDS, COUNTS(2), 0) \
    X(DAY_AND_NIGHT, COUNTS(3, 6, 7, 8), COUNTS(3, 4, 6, 7, 8)) \
    X(MAZE, COUNTS(3), COUNTS(1, 2, 3, 4, 5)) \
    X(MAZECTRIC, COUNTS(3), COUNTS(1, 2, 3, 4)) \
    X(REPLICATOR, COUNTS(1, 3, 5, 7), COUNTS(1, 3, 5, 7)) \
    X(TWO_BY_TWO, COUNTS(3, 6), COUNTS(1, 2, 5)) \
    X(MORLEY, COUNTS(3, 6, 8), COUNTS(2, 4, 5)) \
    X(DIAMOEBA, COUNTS(3, 5, 6, 7, 8), COUNTS(5, 6, 7, 8)) \
    X(ANNEAL, COUNTS(4, 6, 7, 8), COUNTS(3, 5, 6, 7, 8)) \
    X(CORAL, COUNTS(3), COUNTS(4, 5, 6, 7, 8)) \
    X(STAR_WARS, COUNTS(2), COUNTS(3, 4, 5)) \
    X(WITHOUT_DEATH, COUNTS(3), 0x1FF) \
    X(THIRTY_FOUR, COUNTS(3, 4), COUNTS(3, 4)) \
    X(MOORE, 0, 0) \
    X(VON_NEUMANN, 0, 0) \
    X(HEXAGONAL, 0, 0) \
    X(ISOTROPIC, 0, 0) \
    X(MAP, 0, 0)

#define CIRCUIT_ENUMERATOR(name, birth, survival) CIRCUIT_##name,
enum circuit_kind { CIRCUIT_KINDS(CIRCUIT_ENUMERATOR) CIRCUIT_KIND_COUNT };

enum { CIRCUIT_TERMS = 9, ISOTROPIC_LEAVES = 28, CIRCUIT_LEAVES = 128, LEAF_SCALE = 8, MAX_AGE_PLANES = 8 };

/* One phase of a rule. It is plain data: copy it freely. */
struct circuit {
    enum circuit_kind kind;
    /* Each picks from a small table of polynomials, which gates.h describes, and is scaled to suit an x86 address. */
    uint8_t leaves[CIRCUIT_LEAVES];
    /* A totalistic rule's leaves again, as masks. */
    struct term_masks {
        uint64_t always, if_live;
    } terms[CIRCUIT_TERMS];
};

/* For the step from a generation g with g % rule->phase_count == phase. */
void circuit_prepare(struct circuit *circuit, const struct rule *rule, int phase);

static inline bool rule_runs_on_bits(const struct rule *rule)
{
    return rule->family == RULE_TOTALISTIC || rule->family == RULE_MAP || rule->family == RULE_ELEMENTARY;
}

/* A Generations cell is a live bit, set in state 1, and an age: state - 1 while it is dying, and otherwise 0. This is
 * the number of planes that the age needs, which is 0 for two states. */
static inline int age_plane_count(int states)
{
    return states > 2 ? 32 - __builtin_clz(states - 2) : 0;
}

/* A set of counts as an exclusive-or of products of the count's bits: bit n is the product of the bits set in n. */
ALWAYS_INLINE unsigned count_polynomial(unsigned counts)
{
    counts ^= (counts & 0x55) << 1;
    counts ^= (counts & 0x33) << 2;
    counts ^= (counts & 0x0F) << 4;
    return counts ^ (counts & 1) << 8;
}

/* Nine terms for a dead cell, then nine that a live one adds to them. */
ALWAYS_INLINE uint32_t circuit_terms(unsigned birth, unsigned survival)
{
    return count_polynomial(birth) | count_polynomial(birth ^ survival) << CIRCUIT_TERMS;
}

/* A term as a polynomial in the cell itself: 0 is never, 1 always, 2 if it is live, and 3 if it is dead. */
ALWAYS_INLINE int term_leaf(uint32_t terms, int index)
{
    return (terms >> index & 1) | (terms >> (CIRCUIT_TERMS + index) & 1) << 1;
}

/* What circuit_terms gives for a kind with a rule compiled in, and otherwise 0. */
ALWAYS_INLINE uint32_t circuit_fixed_terms(enum circuit_kind kind)
{
#define CIRCUIT_COUNTS(name, birth, survival) {birth, survival},
    static const uint16_t counts[][2] = {CIRCUIT_KINDS(CIRCUIT_COUNTS)};
    return circuit_terms(counts[kind][0], counts[kind][1]);
}
