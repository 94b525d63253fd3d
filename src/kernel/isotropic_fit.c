/* The circuit is linear in the bits of its leaves. So it is run with each bit alone, and Gaussian elimination finds
 * those that add up to the rule. Nothing here need know how the circuit works. */
#include "kernel/isotropic_fit.h"

#include "kernel/gates.h"

/* A leaf's first two bits serve a dead cell, and the other two add the same things for a live one. */
enum { ARRANGEMENT_WORDS = 256 / 64, BITS_EACH = 2, UNKNOWNS = BITS_EACH * ISOTROPIC_LEAVES };

/* A result for each arrangement of eight neighbours, and the unknowns that add up to it. */
struct table {
    uint64_t results[ARRANGEMENT_WORDS];
    uint64_t unknowns;
};

/* Tables that each have a result, their pivot, which no later one has. */
struct basis {
    struct table tables[UNKNOWNS];
    int pivots[UNKNOWNS];
    int count;
};

/* One bit of the numbers of 64 arrangements. */
static vector neighbour(int bit, int word)
{
    uint64_t within_word = bit < 6 ? ~(UINT64_MAX / ((UINT64_C(1) << (1 << bit)) + 1)) : 0;
    return (vector){0} + (within_word | -(uint64_t)(word * 64 >> bit & 1));
}

static struct table table_of_unknown(int unknown)
{
    struct circuit circuit = {.kind = CIRCUIT_ISOTROPIC};
    circuit.leaves[unknown / BITS_EACH] = LEAF_SCALE << unknown % BITS_EACH;
    struct table table = {.unknowns = UINT64_C(1) << unknown};
    for (int word = 0; word < ARRANGEMENT_WORDS; word++) {
#define AT(bit) neighbour(bit, word)
        table.results[word] = isotropic_next(&circuit, trio_of(AT(7), AT(6), AT(5)), trio_of(AT(4), (vector){0}, AT(3)),
                                             trio_of(AT(2), AT(1), AT(0)))[0];
    }
    return table;
}

static struct table reduced(struct table table, const struct basis *basis)
{
    for (int i = 0; i < basis->count; i++) {
        uint64_t mask = -(table.results[basis->pivots[i] / 64] >> basis->pivots[i] % 64 & 1);
        for (int word = 0; word < ARRANGEMENT_WORDS; word++)
            table.results[word] ^= basis->tables[i].results[word] & mask;
        table.unknowns ^= basis->tables[i].unknowns & mask;
    }
    return table;
}

static void extend(struct basis *basis, struct table table)
{
    table = reduced(table, basis);
    for (int word = 0; word < ARRANGEMENT_WORDS; word++)
        if (table.results[word]) {
            basis->pivots[basis->count] = 64 * word + __builtin_ctzll(table.results[word]);
            basis->tables[basis->count++] = table;
            return;
        }
}

/* `next` is offset to the cell's own state. */
static uint64_t solve(const struct basis *basis, const uint8_t *next)
{
    struct table wanted = {0};
    for (int i = 0; i < 256; i++)
        wanted.results[i / 64] |= (uint64_t)next[i / 16 * 32 + i % 16] << i % 64;
    return reduced(wanted, basis).unknowns;
}

void isotropic_fit(struct circuit *circuit, const uint8_t next[512])
{
    struct basis basis = {.count = 0};
    for (int unknown = 0; unknown < UNKNOWNS; unknown++)
        extend(&basis, table_of_unknown(unknown));
    uint64_t dead = solve(&basis, next), added = dead ^ solve(&basis, next + 16);
    for (int i = 0; i < ISOTROPIC_LEAVES; i++, dead >>= BITS_EACH, added >>= BITS_EACH)
        circuit->leaves[i] = LEAF_SCALE * ((dead & 3) | (added & 3) << BITS_EACH);
}
