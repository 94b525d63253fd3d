/* The rules themselves, as gates over vectors: each bit is one cell, and nothing here knows where cells lie.
 *
 * A driver, in a *_simd.c file, lines up each cell with its neighbours however its layout allows, makes a `struct
 * trio` once a row, and calls circuit_next on three of them. What a kind does not use is optimised away.
 *
 *     ALWAYS_INLINE void drive(enum circuit_kind kind, const struct circuit *circuit, ...)
 *     {
 *         ... below = trio_of(west, centre, east);
 *         ... next = circuit_next(kind, circuit, above, middle, below);
 *     }
 *     #define DEFINE(name, birth, survival) static void drive_##name(...) { drive(CIRCUIT_##name, ...); }
 *     CIRCUIT_KINDS(DEFINE)
 *
 * `kind` must be a constant, so a table of these instances is indexed by circuit->kind. To compile fewer of them,
 * CIRCUIT_MOORE may stand in for any kind before it. Those from CIRCUIT_ISOTROPIC on are too long to unroll.
 * For Generations, run the circuit on the live plane and pass its result through generations_next. */
#pragma once

#include <stddef.h>

#include "kernel/circuit.h"
#include "kernel/vector.h"

/* A number from 0 to 3. */
struct sum {
    vector ones, twos;
};

/* Three cells side by side. Their sum serves the rows above and below, which is what makes Life 19 gates of
 * two inputs, or 10 of three. */
struct trio {
    vector west, centre, east;
    struct sum sides, all;
};

ALWAYS_INLINE struct sum add_two(vector a, vector b)
{
    return (struct sum){a ^ b, a & b};
}

/* The twos of a sum of three, from two of them and the ones. */
ALWAYS_INLINE vector carry_of(vector a, vector b, vector ones)
{
#define CARRY(a, b, ones) (((a) & (b)) | (((a) ^ (b)) & ~(ones)))
    return GATE(CARRY, a, b, ones);
}

/* Quickest if only `c` is needed afterwards. */
ALWAYS_INLINE struct sum add_three(vector a, vector b, vector c)
{
#define ODD(a, b, c) ((a) ^ ((b) ^ (c)))
    vector ones = GATE(ODD, a, b, c);
    return (struct sum){ones, carry_of(b, c, ones)};
}

ALWAYS_INLINE struct trio trio_of(vector west, vector centre, vector east)
{
    struct sum sides = add_two(west, east);
    vector ones = sides.ones ^ centre;
    return (struct trio){west, centre, east, sides, {ones, carry_of(west, east, ones)}};
}

ALWAYS_INLINE vector life_next(struct trio above, struct trio middle, struct trio below)
{
#define DIFFER_UNLESS(a, b, c) (((a) ^ (b)) & ~(c))
#define EITHER_IF(a, b, c) (((a) | (b)) & (c))
    struct sum low = add_three(above.all.ones, middle.sides.ones, below.all.ones);
    struct sum pairs = add_three(above.all.twos, middle.sides.twos, below.all.twos);
    vector exactly_one_pair = GATE(DIFFER_UNLESS, low.twos, pairs.ones, pairs.twos);
    return GATE(EITHER_IF, low.ones, middle.centre, exactly_one_pair);
}

/* A rule known only at run time picks its parts from a table of polynomials. */
ALWAYS_INLINE vector leaf_of(const vector *polynomials, uint8_t leaf)
{
    return *(const vector *)((const char *)polynomials + leaf * (sizeof(vector) / LEAF_SCALE));
}

/* `of_cell` is the polynomials in the cell itself. A load from it is cheaper than two gates, but dearer than one. */
ALWAYS_INLINE vector count_term(enum circuit_kind kind, const struct circuit *circuit, int index,
                                const vector of_cell[4])
{
    if (kind < CIRCUIT_MOORE)
        return of_cell[term_leaf(circuit_fixed_terms(kind), index)];
    if (HAS_WIDE_GATES)
        return (of_cell[2] & circuit->terms[index].if_live) ^ circuit->terms[index].always;
    return leaf_of(of_cell, circuit->leaves[index]);
}

/* The neighbours are a + b + c. */
ALWAYS_INLINE vector totalistic_next(enum circuit_kind kind, const struct circuit *circuit, struct sum a, struct sum b,
                                     struct sum c, vector cell)
{
    struct sum low = add_three(a.ones, c.ones, b.ones);
    struct sum pairs = add_three(a.twos, c.twos, b.twos);
    struct sum middle = add_two(pairs.ones, low.twos);
    struct sum high = add_two(pairs.twos, middle.twos);
    vector ones = low.ones, twos = middle.ones, fours = high.ones, eights = high.twos;
    const vector none = {0}, of_cell[4] = {none, ~none, cell, ~cell};
#define TERM(index) count_term(kind, circuit, index, of_cell)
    vector next = TERM(0) ^ (ones & TERM(1)) ^ (twos & (TERM(2) ^ (ones & TERM(3))));
    if (kind == CIRCUIT_VON_NEUMANN)
        return next ^ (fours & TERM(4));
    if (kind == CIRCUIT_HEXAGONAL)
        return next ^ (fours & (TERM(4) ^ (ones & TERM(5)) ^ (twos & TERM(6))));
    return next ^ (fours & (TERM(4) ^ (ones & TERM(5)) ^ (twos & (TERM(6) ^ (ones & TERM(7)))))) ^ (eights & TERM(8));
#undef TERM
}

/* Eight leaves joined by Horner's scheme in three more cells. */
ALWAYS_INLINE vector map_branch(const vector *polynomials, const uint8_t *leaves, vector a, vector b, vector c)
{
#define LEAF(index) leaf_of(polynomials, leaves[index])
    return LEAF(0) ^ (a & LEAF(1)) ^ (b & (LEAF(2) ^ (a & LEAF(3)))) ^
           (c & (LEAF(4) ^ (a & LEAF(5)) ^ (b & (LEAF(6) ^ (a & LEAF(7))))));
#undef LEAF
}

ALWAYS_INLINE void tabulate_polynomials(vector polynomials[16], vector a, vector b)
{
    const vector none = {0}, products[4] = {~none, a, b, a & b};
    polynomials[0] = none;
#pragma GCC unroll 16
    for (int i = 1; i < 16; i++)
        polynomials[i] = polynomials[i & (i - 1)] ^ products[__builtin_ctz(i)];
}

/* Facts about a cell's neighbours that turning or reflecting them does not change. With the parity of their count,
 * these tell all 51 arrangements apart. The "sides" are N, S, W and E. */
enum feature {
    ODD_SIDES,
    BENT_SIDES, /* just two, and not opposite */
    OPPOSITE_SIDES,
    ALL_SIDES,
    BENT_CORNERS,
    OPPOSITE_CORNERS,
    ALL_CORNERS,
    ODD_TOUCHES, /* of a side and a corner */
    THREE_TOUCH, /* in a row, round the cell */
    FEATURE_COUNT,
};

/* Returns the parity. */
ALWAYS_INLINE vector find_features(vector features[FEATURE_COUNT], struct trio above, struct trio middle,
                                   struct trio below)
{
    vector n = above.centre, s = below.centre, w = middle.west, e = middle.east;
    vector nw = above.west, ne = above.east, sw = below.west, se = below.east;
    struct sum down = add_two(n, s), across = middle.sides, falling = add_two(nw, se), rising = add_two(ne, sw);
    vector odd_corners = falling.ones ^ rising.ones;
    features[ODD_SIDES] = down.ones ^ across.ones;
    features[BENT_SIDES] = down.ones & across.ones;
    features[OPPOSITE_SIDES] = down.twos | across.twos;
    features[ALL_SIDES] = down.twos & across.twos;
    features[BENT_CORNERS] = falling.ones & rising.ones;
    features[OPPOSITE_CORNERS] = falling.twos | rising.twos;
    features[ALL_CORNERS] = falling.twos & rising.twos;
    features[ODD_TOUCHES] = (down.ones & above.sides.ones) ^ (across.ones & (nw ^ sw)) ^ (odd_corners & (s ^ e));
    features[THREE_TOUCH] =
        (((w | ne) & nw) & n) | (((n | se) & ne) & e) | (((e | sw) & se) & s) | (((s | nw) & sw) & w);
    return features[ODD_SIDES] ^ odd_corners;
}

/* Any isotropic rule is a quadratic in the features, whose coefficients are polynomials in the parity and the cell. A
 * search found these products. They make 28 leaves, where the even arrangements alone need 27. */
ALWAYS_INLINE vector isotropic_next(const struct circuit *circuit, struct trio above, struct trio middle,
                                    struct trio below)
{
#define ADD_IF(sum, a, b) ((sum) ^ ((a) & (b)))
#define WITH(feature) (1 << (feature))
    static const unsigned partners[FEATURE_COUNT] = {
        [BENT_CORNERS] = WITH(ODD_TOUCHES),
        [OPPOSITE_CORNERS] = WITH(ODD_SIDES) | WITH(BENT_SIDES) | WITH(ALL_SIDES),
        [OPPOSITE_SIDES] = WITH(ODD_SIDES) | WITH(ALL_SIDES) | WITH(BENT_CORNERS) | WITH(OPPOSITE_CORNERS) |
                           WITH(ALL_CORNERS) | WITH(ODD_TOUCHES),
        [THREE_TOUCH] = WITH(THREE_TOUCH) - 1, /* all the others */
    };
    vector features[FEATURE_COUNT], polynomials[16];
    tabulate_polynomials(polynomials, find_features(features, above, middle, below), middle.centre);
    const uint8_t *leaf = circuit->leaves;
    vector next = leaf_of(polynomials, *leaf++);
#pragma GCC unroll 9
    for (int i = 0; i < FEATURE_COUNT; i++) {
        vector factor = leaf_of(polynomials, *leaf++);
#pragma GCC unroll 9
        for (int j = 0; j < FEATURE_COUNT; j++)
            if (partners[i] & WITH(j)) {
                vector coefficient = leaf_of(polynomials, *leaf++);
                factor = GATE(ADD_IF, factor, features[j], coefficient);
            }
        next = GATE(ADD_IF, next, features[i], factor);
    }
    return next;
}

/* Any function of nine cells: the rule picks a polynomial in two of them for each product of the other seven. */
ALWAYS_INLINE vector map_next(const struct circuit *circuit, struct trio above, struct trio middle, struct trio below)
{
    vector polynomials[16];
    tabulate_polynomials(polynomials, below.east, below.centre);
    vector by_above[8];
    for (int i = 0; i < 8; i++) {
        const uint8_t *leaves = &circuit->leaves[16 * i];
        by_above[i] = map_branch(polynomials, leaves, below.west, middle.east, middle.centre) ^
                      (middle.west & map_branch(polynomials, leaves + 8, below.west, middle.east, middle.centre));
    }
    const uint8_t in_order[8] = {0, 8, 16, 24, 32, 40, 48, 56};
    return map_branch(by_above, in_order, above.east, above.centre, above.west);
}

/* Whether each cell at the centre of `middle` is born or survives. */
ALWAYS_INLINE vector circuit_next(enum circuit_kind kind, const struct circuit *circuit, struct trio above,
                                  struct trio middle, struct trio below)
{
    if (kind == CIRCUIT_LIFE)
        return life_next(above, middle, below);
    if (kind == CIRCUIT_ISOTROPIC)
        return isotropic_next(circuit, above, middle, below);
    if (kind == CIRCUIT_MAP)
        return map_next(circuit, above, middle, below);
    struct sum a = above.all, b = below.all;
    if (kind == CIRCUIT_VON_NEUMANN) {
        a = add_two(above.centre, below.centre);
        b = (struct sum){{0}, {0}};
    } else if (kind == CIRCUIT_HEXAGONAL) {
        a = add_two(above.west, above.centre);
        b = add_two(below.centre, below.east);
    }
    return totalistic_next(kind, circuit, a, b, middle.sides, middle.centre);
}

/* Takes the live plane and what circuit_next made of it, and returns the new live plane. Age plane i (see
 * age_plane_count) is read at ages[i * stride] and written at next_ages[i * stride], which may be the same place. */
ALWAYS_INLINE vector generations_next(int states, int age_planes, vector live, vector proposed, const vector *ages,
                                      vector *next_ages, size_t stride)
{
    /* No age passes states - 2, so one that has all the bits of that number is the last. */
    vector dying = {0}, last = ~dying;
    for (int i = 0; i < age_planes; i++) {
        dying |= ages[i * stride];
        last &= ages[i * stride] | ((uint64_t)((states - 2) >> i & 1) - 1);
    }
    vector carry = dying | (live & ~proposed);
    for (int i = 0; i < age_planes; i++) {
        struct sum sum = add_two(ages[i * stride], carry);
        next_ages[i * stride] = sum.ones & ~last;
        carry = sum.twos;
    }
    return proposed & ~dying;
}

/* For cells kept as bytes: the state after each, which after the last is 0. */
ALWAYS_INLINE vector8 next_in_cycle(vector8 states, uint8_t last_state)
{
    return (states + 1) & (vector8)(states != last_state);
}
