#include "kernel/circuit.h"

#include <string.h>

static void prepare_map(struct circuit *circuit, const struct rule_phase *phase)
{
    /* The Moebius transform turns a truth table into the terms of its exclusive-or of products. */
    uint8_t terms[512];
    memcpy(terms, phase->next, sizeof terms);
    for (int input = 1; input < 512; input *= 2)
        for (int i = input; i < 512; i = (i + 1) | input)
            terms[i] ^= terms[i ^ input];
    for (int leaf = 0; leaf < CIRCUIT_MAP_LEAVES; leaf++) {
        const uint8_t *four = &terms[4 * leaf];
        circuit->leaves[leaf] = 8 * (four[0] | four[1] << 1 | four[2] << 2 | four[3] << 3);
    }
    circuit->kind = CIRCUIT_MAP;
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
        prepare_map(circuit, &rule->phases[phase]);
        return;
    }
    uint32_t terms = circuit_terms(rule->phases[phase].birth, rule->phases[phase].survival);
    circuit->kind = totalistic_kind(rule->neighbourhood, terms);
    for (int i = 0; i < CIRCUIT_TERMS; i++)
        circuit->terms[i] = -(terms >> i & 1);
}
