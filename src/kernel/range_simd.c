/* Each shape makes a row of counts from running sums, so only the circle's cost a cell grows with the range. */
#include "kernel/range.h"

#include "base/number.h"
#include "kernel/gates.h"
#include "kernel/reach.h"

typedef int32_t signed32 __attribute__((vector_size(sizeof(vector))));

enum { LANES = sizeof(vector8), GROUP = LANES / COUNT_PHASES };

/* A number for each cell of a row: that of cell x is phases[x % 4][x / 4]. */
struct line {
    uint32_t *phases[COUNT_PHASES];
};

/* One pass over a block, counting the cells in one state. */
struct pass {
    const struct range_rule *prepared;
    struct byte_block block;
    int range, padded_width;
    uint8_t counted;
    uint32_t *spare; /* scratch not yet taken */
};

static struct line take_line(struct pass *pass, int cells)
{
    size_t length = count_line_length(cells);
    uint32_t *start = memset(pass->spare, 0, COUNT_PHASES * length * sizeof *start);
    pass->spare += COUNT_PHASES * length;
    return (struct line){{start, start + length, start + 2 * length, start + 3 * length}};
}

/* The same numbers, starting `cells` further along. */
ALWAYS_INLINE struct line line_from(struct line line, unsigned cells)
{
    struct line moved;
#pragma GCC unroll 4
    for (int phase = 0; phase < COUNT_PHASES; phase++)
        moved.phases[phase] = line.phases[(cells + phase) % COUNT_PHASES] + (cells + phase) / COUNT_PHASES;
    return moved;
}

/* One phase of the vector of cells that starts at x. */
ALWAYS_INLINE vector32 line_get(struct line line, int phase, unsigned x)
{
    return (vector32)vector_load(line.phases[phase] + x / COUNT_PHASES);
}

ALWAYS_INLINE void line_set(struct line line, int phase, unsigned x, vector32 numbers)
{
    vector_store(line.phases[phase] + x / COUNT_PHASES, (vector)numbers);
}

/* From the left of the halo. Rows above it are empty, so that sums can start from nothing. */
static const uint8_t *padded_row(const struct pass *pass, int y)
{
    return y < -pass->range ? NULL : pass->block.cells + y * pass->block.stride - pass->range;
}

/* Adds 1 for each counted cell in row `plus` and takes 1 for each in row `minus`. Past the padded width it adds
 * rubbish, but the same rubbish that a later call takes away again. */
ALWAYS_INLINE void accumulate(const struct pass *pass, struct line line, const uint8_t *plus, const uint8_t *minus)
{
    const uint8_t counted = pass->counted;
    for (int x = 0, width = pass->padded_width; x < width && (plus || minus); x += LANES) {
        vector8 change = {0};
        if (plus)
            change -= (vector8)((vector8)vector_load(plus + x) == counted);
        if (minus)
            change += (vector8)((vector8)vector_load(minus + x) == counted);
#pragma GCC unroll 4
        for (int phase = 0; phase < COUNT_PHASES; phase++) {
            signed32 widened = (signed32)((vector32)change << (24 - 8 * phase)) >> 24;
            line_set(line, phase, x, line_get(line, phase, x) + (vector32)widened);
        }
    }
}

/* Makes sums[x] the sum of numbers[0] to numbers[x - 1], for x up to `width`. Only one in four is serial work. */
static void running_sums(struct line numbers, struct line sums, int width)
{
    for (int x = 0; x <= width; x += LANES) {
        vector32 total = {0};
#pragma GCC unroll 4
        for (int phase = 0; phase < COUNT_PHASES; phase++)
            total += line_get(numbers, phase, x);
        line_set(sums, 0, x, total);
    }
    uint32_t before = 0;
    for (uint32_t *total = sums.phases[0], *end = total + width / COUNT_PHASES; total <= end; total += GROUP)
#pragma GCC unroll 16
        for (int i = 0; i < GROUP; i++) {
            uint32_t four = total[i];
            total[i] = before;
            before += four;
        }
    for (int x = 0; x <= width; x += LANES) {
        vector32 sum = line_get(sums, 0, x);
#pragma GCC unroll 4
        for (int phase = 1; phase < COUNT_PHASES; phase++) {
            sum += line_get(numbers, phase - 1, x);
            line_set(sums, phase, x, sum);
        }
    }
}

/* All ones for each cell whose count is in the set. */
ALWAYS_INLINE vector8 in_set(const struct count_set *set, const vector32 counts[COUNT_PHASES], uint32_t max_count)
{
    vector32 outside = ~(vector32){0};
    for (int i = 0; i < set->span_count; i++) {
        /* Moved to the bottom of the signed numbers, a span takes one comparison. */
        uint32_t bias = (UINT32_C(1) << 31) - set->spans[i].least;
        int32_t limit = INT32_MIN + (int32_t)set->spans[i].extra;
        vector32 beyond = {0};
#pragma GCC unroll 4
        for (int phase = 0; phase < COUNT_PHASES; phase++)
            beyond |= (vector32)((signed32)(counts[phase] + bias) > limit) & UINT32_C(0xFF) << 8 * phase;
        outside &= beyond;
    }
    if (!set->members)
        return (vector8)~outside;
    uint32_t lanes[COUNT_PHASES][GROUP];
    uint8_t members[LANES];
#pragma GCC unroll 4
    for (int phase = 0; phase < COUNT_PHASES; phase++)
        vector_store(lanes[phase], (vector)(counts[phase] & (vector32)(counts[phase] <= max_count)));
    for (int i = 0; i < GROUP; i++)
#pragma GCC unroll 4
        for (int phase = 0; phase < COUNT_PHASES; phase++)
            members[COUNT_PHASES * i + phase] = set->members[lanes[phase][i]];
    return -(vector8)vector_load(members);
}

/* Writes row y from its counts, which are `more` less `less`. */
static void decide(const struct pass *pass, int y, struct line more, struct line less)
{
    const struct range_rule *prepared = pass->prepared;
    const struct rule *rule = prepared->rule;
    const uint8_t *cells = pass->block.cells + y * pass->block.stride;
    const uint8_t last_state = rule->states - 1, counted = pass->counted;
    const bool is_cyclic = rule->family == RULE_CYCLIC;
    uint8_t *next = pass->block.next + y * pass->block.next_stride;
    for (int x = 0, width = pass->block.width; x < width; x += LANES) {
        vector32 counts[COUNT_PHASES];
#pragma GCC unroll 4
        for (int phase = 0; phase < COUNT_PHASES; phase++)
            counts[phase] = line_get(more, phase, x) - line_get(less, phase, x);
        vector8 state = (vector8)vector_load(cells + x), successor = next_in_cycle(state, last_state);
        vector8 born = in_set(&prepared->born, counts, rule->max_count), advances;
        if (is_cyclic) {
            advances = born & (vector8)(successor == counted);
            state = counted ? (vector8)vector_load(next + x) : state;
        } else {
            vector8 survives = in_set(&prepared->survives, counts, rule->max_count);
            advances = ~(((vector8)(state == 0) & ~born) | ((vector8)(state == 1) & survives));
        }
        vector_store(next + x, (vector)(state ^ ((state ^ successor) & advances)));
    }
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
        for (int phase = 0; phase < COUNT_PHASES; phase++)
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
            uint32_t keep = i ? UINT32_MAX : 0;
#pragma GCC unroll 4
            for (int phase = 0; phase < COUNT_PHASES; phase++)
                for (int x = 0; x < width; x += LANES)
                    line_set(more, phase, x,
                             (line_get(more, phase, x) & keep) + line_get(right, phase, x) - line_get(left, phase, x));
        }
        decide(pass, y, more, less);
    }
}

static void step(const struct range_rule *prepared, const struct byte_block *block, void *scratch)
{
    const struct rule *rule = prepared->rule;
    bool is_cyclic = rule->family == RULE_CYCLIC;
    for (int counted = is_cyclic ? 0 : 1; counted < (is_cyclic ? rule->states : 2); counted++) {
        struct pass pass = {prepared, *block, rule->range, block->width + 2 * rule->range, counted, scratch};
        if (rule->neighbourhood == NEIGHBOURHOOD_CIRCULAR)
            count_circles(&pass);
        else if (rule->neighbourhood == NEIGHBOURHOOD_VON_NEUMANN)
            count_diamonds(&pass);
        else
            count_squares(&pass);
    }
}

const struct range_kernel VARIANT_NAME(range_kernel) = {.step = step};
