/* The range kernel, for the file that includes this after defining the types `count` and `signed_count`.
 *
 * Each shape makes a row of counts from running sums, so only the circle's cost a cell grows with the range. Sums may
 * overflow, since only their differences are used. */
#pragma once

#include "kernel/range.h"

#include <limits.h>

#include "base/number.h"
#include "kernel/gates.h"
#include "kernel/reach.h"

typedef count count_vector __attribute__((vector_size(sizeof(vector))));
typedef signed_count signed_vector __attribute__((vector_size(sizeof(vector))));

enum {
    LANES = sizeof(vector8),
    PHASES = sizeof(count),
    COUNT_BITS = 8 * sizeof(count),
    GROUP = LANES / PHASES,
};

/* A number for each cell of a row. That of cell x is phases[x % PHASES][x / PHASES], so that a vector of cells lines
 * up with a vector from each phase, and nothing need be shuffled to widen or narrow it. */
struct line {
    count *phases[PHASES];
};

/* One pass over a block, counting the cells in one state. */
struct pass {
    const struct range_rule *prepared;
    struct byte_block block;
    struct row_span occupied;
    int range, padded_width;
    uint8_t counted;
    uint8_t *spare; /* scratch not yet taken */
};

static struct line take_line(struct pass *pass, int cells)
{
    size_t bytes = count_line_cells(cells) * sizeof(count);
    struct line line;
    for (int phase = 0; phase < PHASES; phase++)
        line.phases[phase] = (count *)(pass->spare + phase * (bytes / PHASES));
    memset(pass->spare, 0, bytes);
    pass->spare += bytes;
    return line;
}

/* The same numbers, starting `cells` further along. */
ALWAYS_INLINE struct line line_from(struct line line, unsigned cells)
{
    struct line moved;
#pragma GCC unroll 4
    for (int phase = 0; phase < PHASES; phase++)
        moved.phases[phase] = line.phases[(cells + phase) % PHASES] + (cells + phase) / PHASES;
    return moved;
}

/* One phase of the vector of cells that starts at x. */
ALWAYS_INLINE count_vector line_get(struct line line, int phase, unsigned x)
{
    return (count_vector)vector_load(line.phases[phase] + x / PHASES);
}

ALWAYS_INLINE void line_set(struct line line, int phase, unsigned x, count_vector numbers)
{
    vector_store(line.phases[phase] + x / PHASES, (vector)numbers);
}

/* From the left of the halo. Rows above it count as empty, so that sums can start from nothing, and an empty row is
 * NULL. */
static const uint8_t *padded_row(const struct pass *pass, int y)
{
    return y < pass->occupied.top || y >= pass->occupied.bottom
               ? NULL
               : pass->block.cells + y * pass->block.stride - pass->range;
}

/* Adds 1 for each counted cell in row `plus` and takes 1 for each in row `minus`. Past the padded width it adds
 * rubbish, but the same rubbish that a later call takes away again. */
ALWAYS_INLINE void accumulate(const struct pass *pass, struct line line, const uint8_t *plus, const uint8_t *minus)
{
    const vector8 counted = (vector8){0} + pass->counted;
    for (int x = 0, width = pass->padded_width; x < width && (plus || minus); x += LANES) {
        vector8 change = {0};
        if (plus)
            change += vector_ones_where_equal((vector8)vector_load(plus + x), counted);
        if (minus)
            change -= vector_ones_where_equal((vector8)vector_load(minus + x), counted);
#pragma GCC unroll 4
        for (int phase = 0; phase < PHASES; phase++) {
            signed_vector widened =
                (signed_vector)((count_vector)change << (COUNT_BITS - 8 - 8 * phase)) >> (COUNT_BITS - 8);
            line_set(line, phase, x, line_get(line, phase, x) + (count_vector)widened);
        }
    }
}

/* WORDS moves the words of a vector: each takes the one that `index` names, or 0 from before the first. */
#if KERNEL_VECTOR_BYTES == 64
#define EACH_WORD(index) index(0), index(1), index(2), index(3), index(4), index(5), index(6), index(7)
#elif KERNEL_VECTOR_BYTES == 32
#define EACH_WORD(index) index(0), index(1), index(2), index(3)
#else
#define EACH_WORD(index) index(0), index(1)
#endif
#define ONE_BEFORE(i) (VECTOR_WORDS + (i)-1)
#define TWO_BEFORE(i) (VECTOR_WORDS + (i)-2)
#define FOUR_BEFORE(i) (VECTOR_WORDS > 4 ? VECTOR_WORDS + (i)-4 : 0)
#define THE_LAST(i) (2 * VECTOR_WORDS - 1)
#define WORDS(index, numbers) (count_vector) __builtin_shufflevector((vector){0}, (vector)(numbers), EACH_WORD(index))

/* The sum of the lanes before each, and of all the vectors before, whose total is in every lane of `carried`. */
ALWAYS_INLINE count_vector sums_before(count_vector numbers, count_vector *carried)
{
    count_vector in_word = numbers;
#pragma GCC unroll 3
    for (int shift = COUNT_BITS; shift < 64; shift *= 2)
        in_word += (count_vector)((vector)in_word << shift);
    vector word_totals = (vector)in_word >> (64 - COUNT_BITS);
#pragma GCC unroll 3
    for (int shift = COUNT_BITS; shift < 64; shift *= 2)
        word_totals |= word_totals << shift;
    count_vector totals = (count_vector)word_totals;
    totals += WORDS(ONE_BEFORE, totals);
    totals += WORDS(TWO_BEFORE, totals);
    totals += WORDS(FOUR_BEFORE, totals);
    count_vector before = *carried + (totals - (count_vector)word_totals) + (in_word - numbers);
    *carried += WORDS(THE_LAST, totals);
    return before;
}

/* Makes sums[x] the sum of numbers[0] to numbers[x - 1], for x up to `width`. */
ALWAYS_INLINE void running_sums(struct line numbers, struct line sums, int width)
{
    count_vector carried = {0};
    for (int x = 0; x <= width; x += LANES) {
        count_vector phases[PHASES], total = {0};
#pragma GCC unroll 4
        for (int phase = 0; phase < PHASES; phase++)
            total += phases[phase] = line_get(numbers, phase, x);
        count_vector sum = sums_before(total, &carried);
#pragma GCC unroll 4
        for (int phase = 0; phase < PHASES; phase++) {
            line_set(sums, phase, x, sum);
            sum += phases[phase];
        }
    }
}

/* These two give all ones for each cell whose count is not in the span or set. */
ALWAYS_INLINE vector8 outside_span(struct count_span span, const count_vector counts[PHASES])
{
    /* Moved to the bottom of the signed numbers, a span takes one comparison. */
    const count lowest = (count)1 << (COUNT_BITS - 1);
    count_vector outside = {0};
#pragma GCC unroll 4
    for (int phase = 0; phase < PHASES; phase++) {
        signed_vector moved = (signed_vector)(counts[phase] + (count)(lowest - span.least));
        outside |= (count_vector)(moved > (signed_count)(lowest + span.extra)) & (count)(0xFFU << 8 * phase);
    }
    return (vector8)outside;
}

ALWAYS_INLINE vector8 outside_set(const struct count_set *set, const count_vector counts[PHASES], count max_count)
{
    vector8 outside = ~(vector8){0};
    for (int i = 0; i < set->span_count; i++)
        outside &= outside_span(set->spans[i], counts);
    if (!set->members)
        return outside;
    count lanes[PHASES][GROUP];
    uint8_t members[LANES];
    for (int phase = 0; phase < PHASES; phase++)
        vector_store(lanes[phase], (vector)(counts[phase] & (count_vector)(counts[phase] <= max_count)));
    for (int i = 0; i < GROUP; i++)
#pragma GCC unroll 4
        for (int phase = 0; phase < PHASES; phase++)
            members[PHASES * i + phase] = set->members[lanes[phase][i]];
    return (vector8)vector_load(members) - 1;
}

enum decision { BY_CYCLE, BY_SPANS, BY_SETS };

/* Calls a function with the rule's decision, as a constant, before its other arguments. */
#define WITH_DECISION(prepared, function, ...) \
    ((prepared)->rule->family == RULE_CYCLIC                                    ? function(BY_CYCLE, __VA_ARGS__) \
     : (prepared)->born.span_count == 1 && (prepared)->survives.span_count == 1 ? function(BY_SPANS, __VA_ARGS__) \
                                                                                : function(BY_SETS, __VA_ARGS__))

/* What a decision needs, copied to where no store can change it, so that it stays in registers. */
struct judge {
    const struct range_rule *prepared;
    struct count_span born, survives;
    count max_count;
    uint8_t last_state, counted;
};

ALWAYS_INLINE struct judge judge_of(const struct pass *pass)
{
    const struct range_rule *prepared = pass->prepared;
    return (struct judge){prepared,
                          prepared->born.spans[0],
                          prepared->survives.spans[0],
                          prepared->rule->max_count,
                          prepared->rule->states - 1,
                          pass->counted};
}

ALWAYS_INLINE void decide_vector(enum decision decision, struct judge judge, const count_vector counts[PHASES],
                                 const uint8_t *cells, uint8_t *next)
{
    vector8 state = (vector8)vector_load(cells), successor = next_in_cycle(state, judge.last_state), stays;
    if (decision == BY_CYCLE) {
        stays = outside_span(judge.born, counts) | (vector8)(successor != judge.counted);
        state = judge.counted ? (vector8)vector_load(next) : state;
    } else {
#define OUTSIDE(set) \
    (decision == BY_SETS ? outside_set(&judge.prepared->set, counts, judge.max_count) : outside_span(judge.set, counts))
        stays = ((vector8)(state == 0) & OUTSIDE(born)) | ((vector8)(state == 1) & ~OUTSIDE(survives));
    }
    vector_store(next, (vector)(successor ^ ((state ^ successor) & stays)));
}

ALWAYS_INLINE void decide_by(enum decision decision, const struct pass *pass, int y, struct line more, struct line less)
{
    const struct judge judge = judge_of(pass);
    const uint8_t *cells = pass->block.cells + y * pass->block.stride;
    uint8_t *next = pass->block.next + y * pass->block.next_stride;
    for (int x = 0, width = pass->block.width; x < width; x += LANES) {
        count_vector counts[PHASES];
#pragma GCC unroll 4
        for (int phase = 0; phase < PHASES; phase++)
            counts[phase] = line_get(more, phase, x) - line_get(less, phase, x);
        decide_vector(decision, judge, counts, cells + x, next + x);
    }
}

/* Writes row y from its counts, which are `more` less `less`. */
ALWAYS_INLINE void decide(const struct pass *pass, int y, struct line more, struct line less)
{
    WITH_DECISION(pass->prepared, decide_by, pass, y, more, less);
}

/* Each column's count slides down; a square is a stretch of columns. */
static void count_squares(struct pass *pass)
{
    int range = pass->range;
    struct line columns = take_line(pass, pass->padded_width), sums = take_line(pass, pass->padded_width);
    for (int y = -2 * range; y < pass->block.height; y++) {
        accumulate(pass, columns, padded_row(pass, y + range), padded_row(pass, y - range - 1));
        if (y < 0)
            continue;
        running_sums(columns, sums, pass->padded_width);
        decide(pass, y, line_from(sums, 2 * range + 1), sums);
    }
}

/* With two states, a cell is its own count. */
ALWAYS_INLINE vector8 count_across(const uint8_t *cells, int range, bool has_two_states, uint8_t counted)
{
#define COUNT_AT(dx) \
    (has_two_states ? (vector8)vector_load(cells + (dx)) \
                    : vector_ones_where_equal((vector8)vector_load(cells + (dx)), (vector8){0} + counted))
    vector8 total = COUNT_AT(0);
    for (int dx = 1; dx <= range; dx++)
        total += COUNT_AT(-dx) + COUNT_AT(dx);
    return total;
#undef COUNT_AT
}

/* At a short range it is quicker to add up each row's stretch cell by cell, and counts are bytes. A ring keeps the
 * stretches until they leave the square. */
ALWAYS_INLINE void count_small_squares(enum decision decision, const struct pass *pass)
{
    const struct judge judge = judge_of(pass);
    const struct byte_block block = pass->block;
    const int range = pass->range, first = pass->occupied.top, end = pass->occupied.bottom;
    const bool has_two_states = judge.last_state == 1 && judge.counted;
    const size_t vectors = (size_t)ceiling_divide(block.width, LANES);
    vector8 *totals = memset(pass->spare, 0, vectors * LANES), *ring = totals + vectors;
    for (int y = min_int(first - range, 0), slot = 0; y < block.height; y++, slot = slot < 2 * range ? slot + 1 : 0) {
        bool enters = y + range >= first && y + range<end, leaves = y - range> first && y - range <= end;
        vector8 *stretches = ring + slot * vectors;
        for (size_t i = 0; i < vectors; i++) {
            const ptrdiff_t x = (ptrdiff_t)i * LANES;
            vector8 total = leaves ? totals[i] - stretches[i] : totals[i];
            if (enters) {
                const uint8_t *cells = block.cells + (y + range) * block.stride + x;
                total += stretches[i] = has_two_states ? count_across(cells, range, true, 1)
                                                       : count_across(cells, range, false, judge.counted);
            }
            totals[i] = total;
            if (y >= 0)
                decide_vector(decision, judge, (count_vector[PHASES]){(count_vector)total},
                              block.cells + y * block.stride + x, block.next + y * block.next_stride + x);
        }
    }
}

/* A diamond that moves down gains a V of cells and loses the peak above it. The arms lie on diagonals, so one line
 * holds the gain less the loss along each falling diagonal, and another along each rising one. */
static void count_diamonds(struct pass *pass)
{
    int range = pass->range, height = pass->block.height, length = pass->padded_width + height + 4 * range + 2;
    struct line falling = take_line(pass, length), rising = take_line(pass, length);
    struct line counts = take_line(pass, pass->block.width), nothing = take_line(pass, pass->block.width);
    for (int y = -2 * range; y < height; y++) {
        /* Where the count at x = 0 lies on each line. A padded row starts `range` before it. */
        int fall = height + 2 * range - y, rise = 4 * range + 1 + y;
        const uint8_t *middle = padded_row(pass, y - 1);
        accumulate(pass, line_from(falling, fall - range), padded_row(pass, y + range), NULL);
        accumulate(pass, line_from(falling, fall + 1), NULL, middle);
        accumulate(pass, line_from(falling, fall - 2 * range), NULL, middle);
        accumulate(pass, line_from(falling, fall - range + 1), padded_row(pass, y - range - 2), NULL);
        accumulate(pass, line_from(rising, rise - range - 1), padded_row(pass, y + range - 1), NULL);
        accumulate(pass, line_from(rising, rise - 2 * range - 1), NULL, middle);
        accumulate(pass, line_from(rising, rise), NULL, middle);
        accumulate(pass, line_from(rising, rise - range), padded_row(pass, y - range - 1), NULL);
        struct line fallen = line_from(falling, fall), risen = line_from(rising, rise);
#pragma GCC unroll 4
        for (int phase = 0; phase < PHASES; phase++)
            for (int x = 0, width = pass->block.width; x < width; x += LANES)
                line_set(counts, phase, x,
                         line_get(counts, phase, x) + line_get(fallen, phase, x) + line_get(risen, phase, x));
        if (y >= 0)
            decide(pass, y, counts, nothing);
    }
}

/* A circle is a stretch of each of its rows, whose running sums are kept in a ring. */
static void count_circles(struct pass *pass)
{
    int range = pass->range, side = 2 * range + 1, width = pass->block.width;
    struct line row = take_line(pass, pass->padded_width), more = take_line(pass, width), less = take_line(pass, width);
    struct line ring[2 * RULE_MAX_RANGE + 1];
    for (int i = 0; i < side; i++)
        ring[i] = take_line(pass, pass->padded_width);
    for (int y = -2 * range; y < pass->block.height; y++) {
        accumulate(pass, row, padded_row(pass, y + range), padded_row(pass, y + range - 1));
        running_sums(row, ring[(y + 2 * range) % side], pass->padded_width);
        if (y < 0)
            continue;
        for (int i = 0; i < side; i++) {
            int reach = neighbourhood_reach(pass->prepared->rule, i - range);
            struct line right = line_from(ring[(y + i) % side], range + reach + 1);
            struct line left = line_from(ring[(y + i) % side], range - reach);
            count keep = i ? -1 : 0;
#pragma GCC unroll 4
            for (int phase = 0; phase < PHASES; phase++)
                for (int x = 0; x < width; x += LANES)
                    line_set(more, phase, x,
                             (line_get(more, phase, x) & keep) + line_get(right, phase, x) - line_get(left, phase, x));
        }
        decide(pass, y, more, less);
    }
}

static void step_by_counts(const struct range_rule *prepared, const struct byte_block *block, struct row_span occupied,
                           void *scratch)
{
    /* A cyclic rule counts state 0 too. */
    if (prepared->rule->family == RULE_CYCLIC)
        occupied = (struct row_span){INT_MIN, INT_MAX};
    occupied.top = max_int(occupied.top, -prepared->rule->range);
    const struct rule *rule = prepared->rule;
    bool is_cyclic = rule->family == RULE_CYCLIC;
    for (int counted = is_cyclic ? 0 : 1; counted < (is_cyclic ? rule->states : 2); counted++) {
        struct pass pass = {prepared, *block, occupied, rule->range, block->width + 2 * rule->range, counted, scratch};
        if (rule->neighbourhood == NEIGHBOURHOOD_CIRCULAR)
            count_circles(&pass);
        else if (rule->neighbourhood == NEIGHBOURHOOD_VON_NEUMANN)
            count_diamonds(&pass);
        else if (PHASES == 1 && rule->range <= SMALL_SQUARE_RANGE)
            WITH_DECISION(prepared, count_small_squares, &pass);
        else
            count_squares(&pass);
    }
}
