#include "kernel/circuit.h"

#include "kernel/isotropic_fit.h"

enum { NW = 256, N = 128, NE = 64, W = 32, CENTRE = 16, E = 8, SW = 4, S = 2, SE = 1 };

/* The Moebius transform turns a truth table into the terms of its exclusive-or of products. A leaf is four terms. */
static void make_leaves(uint8_t *table, int size, uint8_t *leaves)
{
    for (int input = 1; input < size; input *= 2)
        for (int i = input; i < size; i = (i + 1) | input)
            table[i] ^= table[i ^ input];
    for (const uint8_t *four = table; four < table + size; four += 4)
        *leaves++ = LEAF_SCALE * (four[0] | four[1] << 1 | four[2] << 2 | four[3] << 3);
}

/* `mask` is the lower cell of each pair. */
static int swapped(int block, int mask, int distance)
{
    int differs = (block ^ block >> distance) & mask;
    return block ^ differs ^ differs << distance;
}

static bool is_isotropic(const uint8_t *next)
{
    for (int block = 0; block < 512; block++)
        if (next[block] != next[swapped(block, NE | E | SE, 2)] ||
            next[block] != next[swapped(swapped(block, W | S, 2), SW, 4)])
            return false;
    return true;
}

static void prepare_map(struct circuit *circuit, struct rule_phase phase)
{
    circuit->kind = is_isotropic(phase.next) ? CIRCUIT_ISOTROPIC : CIRCUIT_MAP;
    if (circuit->kind == CIRCUIT_ISOTROPIC)
        isotropic_fit(circuit, phase.next);
    else
        make_leaves(phase.next, sizeof phase.next, circuit->leaves);
}

static enum circuit_kind totalistic_kind(enum neighbourhood neighbourhood, uint32_t terms)
{
    if (neighbourhood != NEIGHBOURHOOD_MOORE)
        return neighbourhood == NEIGHBOURHOOD_HEXAGONAL ? CIRCUIT_HEXAGONAL : CIRCUIT_VON_NEUMANN;
    enum circuit_kind kind = CIRCUIT_LIFE;
    while (kind < CIRCUIT_MOORE && circuit_fixed_terms(kind) != terms)
        kind++;
    return kind;
}

void circuit_prepare(struct circuit *circuit, const struct rule *rule, int phase)
{
    if (rule->family != RULE_TOTALISTIC) {
        prepare_map(circuit, rule->phases[phase]);
        return;
    }
    uint32_t terms = circuit_terms(rule->phases[phase].birth, rule->phases[phase].survival);
    circuit->kind = totalistic_kind(rule->neighbourhood, terms);
    for (int i = 0; i < CIRCUIT_TERMS; i++) {
        uint64_t leaf = term_leaf(terms, i);
        circuit->leaves[i] = LEAF_SCALE * leaf;
        circuit->terms[i] = (struct term_masks){-(leaf & 1), -(leaf >> 1)};
    }
}
