/* HashLife's driver. Four leaves make a window, whose centre is the result. Each generation spoils one more ring of
 * cells at the window's edge, so only the cone of cells that can still reach the centre is computed. As with tiles,
 * both parities are kept, and rows far from any change sleep. */
#include "kernel/block_simd.h"

#include "base/number.h"

/* A window's row is one word. Even and odd rows are kept apart, since a word of a block holds one of each: nothing is
 * ever shuffled between lanes. A "pair" is such two rows. */
enum {
    WINDOW_VECTORS = 2 * BLOCK_VECTORS,
    CENTRE_VECTOR = BLOCK_VECTORS / 2,
    ROUND_GENERATIONS = 4,
};

struct window_plane {
    vector even[WINDOW_VECTORS + 1]; /* a sweep reads one more */
    vector odd[WINDOW_VECTORS];
};

struct window {
    vector changes[WINDOW_VECTORS];                    /* since two generations ago, in either row of a pair */
    struct window_plane planes[1 + MAX_AGE_PLANES][2]; /* each for both parities */
};

/* A totalistic kind is the same when transposed, so its columns are summed once and the sums shifted. */
ALWAYS_INLINE struct trio column_beside(struct trio column, bool from_west)
{
#define SHIFTED(bits) (from_west ? (bits) << 1 : (bits) >> 1)
    struct trio beside = trio_of(SHIFTED(column.west), SHIFTED(column.centre), SHIFTED(column.east));
    beside.all = (struct sum){SHIFTED(column.all.ones), SHIFTED(column.all.twos)};
    return beside;
#undef SHIFTED
}

ALWAYS_INLINE struct trio row_trio(vector row)
{
    return trio_of(row << 1, row, row >> 1);
}

/* One copy, since these circuits are large. */
static __attribute__((noinline)) vector map_row(const struct circuit *circuit, vector above, vector row, vector below)
{
    if (circuit->kind == CIRCUIT_ISOTROPIC)
        return circuit_next(CIRCUIT_ISOTROPIC, circuit, row_trio(above), row_trio(row), row_trio(below));
    return circuit_next(CIRCUIT_MAP, circuit, row_trio(above), row_trio(row), row_trio(below));
}

ALWAYS_INLINE vector next_row(enum circuit_kind kind, const struct circuit *circuit, vector above, vector row,
                              vector below)
{
    if (is_costly_circuit(kind))
        return map_row(circuit, above, row, below);
    struct trio column = trio_of(above, row, below);
    return circuit_next(kind, circuit, column_beside(column, true), column, column_beside(column, false));
}

/* Returns the new live row. `ages` and `next_ages` are in the first plane of ages. */
static vector age_row(const struct block_format *format, vector live, vector proposed, const vector *ages,
                      vector *next_ages, vector *changes)
{
    enum { STRIDE = 2 * sizeof(struct window_plane) / sizeof(vector) };
    vector old[MAX_AGE_PLANES];
    int count = format->planes - 1;
    for (int i = 0; i < count; i++)
        old[i] = next_ages[i * STRIDE];
    live = generations_next(format->rule->states, count, live, proposed, ages, next_ages, STRIDE);
    for (int i = 0; i < count; i++)
        *changes |= old[i] ^ next_ages[i * STRIDE];
    return live;
}

/* The lanes of two neighbouring vectors, from lane `start` of the first. Loading from there instead would stall, since
 * the vectors have just been stored. */
#if KERNEL_VECTOR_BYTES == 64
#define LANES_FROM(start, a, b) \
    __builtin_shufflevector(a, b, start, (start) + 1, (start) + 2, (start) + 3, (start) + 4, (start) + 5, (start) + 6, \
                            (start) + 7)
#elif KERNEL_VECTOR_BYTES == 32
#define LANES_FROM(start, a, b) __builtin_shufflevector(a, b, start, (start) + 1, (start) + 2, (start) + 3)
#else
#define LANES_FROM(start, a, b) __builtin_shufflevector(a, b, start, (start) + 1)
#endif

/* One generation of these vectors. */
ALWAYS_INLINE void sweep(enum circuit_kind kind, bool has_ages, const struct block_format *format,
                         struct window *window, int parity, ptrdiff_t first, ptrdiff_t end)
{
    const struct circuit *circuit = &format->circuits[parity];
    const struct window_plane *from = &window->planes[0][parity], *ages = &window->planes[1][parity];
    struct window_plane *to = &window->planes[0][!parity], *next_ages = &window->planes[1][!parity];
    vector even = from->even[first], odd_before = from->odd[first ? first - 1 : 0];
    for (ptrdiff_t i = first; i < end; i++) {
        vector odd = from->odd[i], even_after = from->even[i + 1], changes = {0};
        vector next_even = next_row(kind, circuit, LANES_FROM(VECTOR_WORDS - 1, odd_before, odd), even, odd);
        vector next_odd = next_row(kind, circuit, even, odd, LANES_FROM(1, even, even_after));
        if (has_ages) {
            next_even = age_row(format, even, next_even, &ages->even[i], &next_ages->even[i], &changes);
            next_odd = age_row(format, odd, next_odd, &ages->odd[i], &next_ages->odd[i], &changes);
        }
        window->changes[i] = changes | (to->even[i] ^ next_even) | (to->odd[i] ^ next_odd);
        to->even[i] = next_even;
        to->odd[i] = next_odd;
        even = even_after;
        odd_before = odd;
    }
}

typedef void sweep_function(const struct block_format *format, struct window *window, int parity, int first, int end,
                            int generations);

#define DEFINE_SWEEP(function, kind, has_ages) \
    static void function(const struct block_format *format, struct window *window, int parity, int first, int end, \
                         int generations) \
    { \
        for (int i = 0; i < generations; i++, parity ^= 1) \
            sweep(kind, has_ages, format, window, parity, first, end); \
    }
#define DEFINE_SWEEPS(name, birth, survival) \
    DEFINE_SWEEP(sweep_##name, CIRCUIT_##name, false) DEFINE_SWEEP(sweep_with_ages_##name, CIRCUIT_##name, true)
CIRCUIT_KINDS(DEFINE_SWEEPS)

#define NAME_SWEEPS(name, birth, survival) {sweep_##name, sweep_with_ages_##name},
static sweep_function *const sweeps[][2] = {CIRCUIT_KINDS(NAME_SWEEPS)};

/* The first of the vectors within so many rows of the centre. They end likewise. */
ALWAYS_INLINE int cone_first(int rows)
{
    return (MAX_BLOCK_SIDE / 2 - rows) / (2 * VECTOR_WORDS);
}

/* A bit for each pair with a change that can reach the centre. */
ALWAYS_INLINE uint32_t changed_pairs(const struct window *window, int reach)
{
    static const uint64_t first_bits[8] = {1, 2, 4, 8, 16, 32, 64, 128};
    uint64_t columns = UINT64_MAX << (32 - 2 * reach) >> (16 - reach);
    vector pairs = {0};
#pragma GCC unroll 16
    for (int i = 0; i < WINDOW_VECTORS; i++) {
        vector is_still = (vector)((vector32)(window->changes[i] & columns) == 0);
        pairs |= ~is_still & vector_load(first_bits) * (LOW_HALF + 2) << VECTOR_WORDS * i;
    }
    uint64_t halves = vector_any(pairs);
    int spoilt = (16 - reach) / 2;
    return (halves | halves >> 32) & UINT32_MAX << 2 * spoilt >> spoilt;
}

ALWAYS_INLINE void advance_window(const struct block_format *format, struct window *window, int parity, int generations)
{
    /* The window has no past until two generations are done. */
    for (int left = generations, round = 2; left > 0; left -= round, round = ROUND_GENERATIONS) {
        uint32_t pairs = changed_pairs(window, left);
        if (!pairs)
            return;
        int first = max_int((__builtin_ctz(pairs) - round / 2) / VECTOR_WORDS, cone_first(left - 1));
        int end =
            min_int((31 - __builtin_clz(pairs) + round / 2) / VECTOR_WORDS + 1, WINDOW_VECTORS - cone_first(left - 1));
        int count = min_int(round, left), at_once = format->circuits[0].kind == format->circuits[1].kind ? count : 1;
        for (int done = 0; done < count; done += at_once) {
            int start = parity ^ (done & 1);
            sweeps[format->circuits[start].kind][format->planes > 1](format, window, start, first, end, at_once);
        }
    }
}

ALWAYS_INLINE vector load_pairs(const void *block, int plane, int index)
{
    return vector_load((const uint8_t *)block + plane * PLANE_BYTES + index % BLOCK_VECTORS * sizeof(vector));
}

ALWAYS_INLINE void load_rows(const void *const quarters[4], int plane, int index, vector *even, vector *odd)
{
    vector left = load_pairs(quarters[index / BLOCK_VECTORS * 2], plane, index);
    vector right = load_pairs(quarters[index / BLOCK_VECTORS * 2 + 1], plane, index);
    *even = (left & LOW_HALF) | right << 32;
    *odd = left >> 32 | (right & ~LOW_HALF);
}

/* Keeps the middle of each row. */
ALWAYS_INLINE void store_rows(uint8_t *centre, int plane, int index, vector even, vector odd)
{
    vector_store(centre + plane * PLANE_BYTES + index * sizeof even, (even >> 16 & LOW_HALF) | (odd << 16 & ~LOW_HALF));
}

/* Every cell counts as changed from an empty past. */
ALWAYS_INLINE void load_plane(struct window *window, int plane, int parity, const void *const quarters[4])
{
    struct window_plane *present = &window->planes[plane][parity], *past = &window->planes[plane][!parity];
    const vector none = {0};
#pragma GCC unroll 16
    for (int i = 0; i < WINDOW_VECTORS; i++) {
        vector even, odd;
        load_rows(quarters, plane, i, &even, &odd);
        present->even[i] = even;
        present->odd[i] = odd;
        past->even[i] = past->odd[i] = none;
        window->changes[i] = (plane ? window->changes[i] : none) | even | odd;
    }
    present->even[WINDOW_VECTORS] = past->even[WINDOW_VECTORS] = none;
}

static void advance_bits(const struct block_format *format, const void *const quarters[4], int parity, int generations,
                         uint8_t *centre)
{
    struct window window;
    load_plane(&window, 0, parity, quarters);
    for (int plane = 1; plane < format->planes; plane++)
        load_plane(&window, plane, parity, quarters);
    advance_window(format, &window, parity, generations);
    for (int plane = 0; plane < format->planes; plane++) {
        const struct window_plane *last = &window.planes[plane][parity ^ (generations & 1)];
#pragma GCC unroll 8
        for (int i = 0; i < BLOCK_VECTORS; i++)
            store_rows(centre, plane, i, last->even[CENTRE_VECTOR + i], last->odd[CENTRE_VECTOR + i]);
    }
}

#if KERNEL_VECTOR_BYTES == 64
/* A whole window fits in registers, where stepping all of it costs less than choosing rows. Row y is in lane y / 8 of
 * vector y % 8, so that only the first and last vectors need lanes from beside their own. */
ALWAYS_INLINE void step_folded(enum circuit_kind kind, const struct circuit *circuit, vector rows[8])
{
    struct trio above = row_trio(LANES_FROM(7, rows[7], rows[7])), middle = row_trio(rows[0]);
    vector after_last = LANES_FROM(1, rows[0], rows[0]);
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++) {
        struct trio below = row_trio(i < 7 ? rows[i + 1] : after_last);
        rows[i] = circuit_next(kind, circuit, above, middle, below);
        above = middle;
        middle = below;
    }
}

/* Twice, this takes four vectors of every other row to four of every eighth. */
ALWAYS_INLINE void deal_lanes(vector *rows)
{
    vector old[4] = {rows[0], rows[2], rows[4], rows[6]};
#pragma GCC unroll 2
    for (int i = 0; i < 4; i += 2) {
        rows[i] = __builtin_shufflevector(old[i], old[i + 1], 0, 2, 4, 6, 8, 10, 12, 14);
        rows[i + 4] = __builtin_shufflevector(old[i], old[i + 1], 1, 3, 5, 7, 9, 11, 13, 15);
    }
}

ALWAYS_INLINE void advance_folded(enum circuit_kind kind, const struct block_format *format,
                                  const void *const quarters[4], int parity, int generations, uint8_t *centre)
{
    vector rows[8];
#pragma GCC unroll 4
    for (int i = 0; i < WINDOW_VECTORS; i++)
        load_rows(quarters, 0, i, &rows[2 * i], &rows[2 * i + 1]);
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        deal_lanes(&rows[i % 2]);
    for (; generations; generations--, parity ^= 1)
        step_folded(kind, &format->circuits[parity], rows);
    vector halves[2][2];
#pragma GCC unroll 2
    for (int odd = 0; odd < 2; odd++) {
        vector a = __builtin_shufflevector(rows[odd], rows[odd + 2], 2, 10, 3, 11, 4, 12, 5, 13);
        vector b = __builtin_shufflevector(rows[odd + 4], rows[odd + 6], 2, 10, 3, 11, 4, 12, 5, 13);
        halves[0][odd] = __builtin_shufflevector(a, b, 0, 1, 8, 9, 2, 3, 10, 11);
        halves[1][odd] = __builtin_shufflevector(a, b, 4, 5, 12, 13, 6, 7, 14, 15);
    }
    store_rows(centre, 0, 0, halves[0][0], halves[0][1]);
    store_rows(centre, 0, 1, halves[1][0], halves[1][1]);
}

static bool advance_in_registers(const struct block_format *format, const struct leaf_windows *windows, int parity,
                                 int generations, struct block *centres)
{
    enum circuit_kind kind = format->circuits[0].kind;
    if (format->planes > 1 || kind != format->circuits[1].kind || kind >= CIRCUIT_MOORE)
        return false;
#define ADVANCE_FOLDED(name, birth, survival) \
    for (int i = 0; kind == CIRCUIT_##name && i < windows->count; i++) \
        advance_folded(CIRCUIT_##name, format, windows->quarters[i], parity, generations, (uint8_t *)&centres[i]);
    CIRCUIT_KINDS(ADVANCE_FOLDED)
    return true;
}
#endif

/* Each stage is done for every window before the next, so that no load waits for a narrower store. */
static void advance_bytes(const struct block_format *format, const struct leaf_windows *windows, int generations,
                          struct block *centres)
{
    enum { STRIDE = 2 * BYTE_SIDE, CENTRE = BYTE_SIDE / 2 * (STRIDE + 1) };
    uint8_t cells[LEAVES_AT_ONCE][STRIDE * STRIDE + BYTE_KERNEL_SLACK];
    int count = windows->count;
    for (int i = 0; i < count; i++)
#pragma GCC unroll 4
        for (int corner = 0; corner < 4; corner++)
            copy_byte_rows(&cells[i][(corner / 2 * STRIDE + corner % 2) * BYTE_SIDE], STRIDE,
                           windows->quarters[i][corner], BYTE_SIDE, BYTE_SIDE);
    if (!format->tree_cache || !generations) {
        for (int i = 0; i < count; i++)
            advance_byte_cells(format, &cells[i][CENTRE], STRIDE, generations, (uint8_t *)&centres[i]);
        return;
    }
    struct word_grid squares[LEAVES_AT_ONCE];
    for (int i = 0; i < count; i++)
        squares_from_cells(&squares[i], &cells[i][CENTRE - generations * (STRIDE + 1)], STRIDE,
                           BYTE_SIDE / 2 + generations);
#pragma GCC unroll 4
    for (int left = BYTE_SIDE / 2 - 1; left >= 0; left--)
        for (int i = 0; left < generations && i < count; i++)
            advance_tree_squares(format, &squares[i], BYTE_SIDE / 2 + left);
    for (int i = 0; i < count; i++)
        block_from_squares((uint8_t *)&centres[i], &squares[i]);
}

ALWAYS_INLINE struct trio trio_at(const uint8_t *cells)
{
    return trio_of(vector_load(cells - 1), vector_load(cells), vector_load(cells + 1));
}

/* Small leaves of two states. Each window takes one bit of every byte, so one pass of the circuit steps them all. What
 * crosses from one row to the next lands on the spoilt ring. */
static int advance_side_by_side(const struct block_format *format, const struct leaf_windows *windows, int parity,
                                int generations, struct block *centres)
{
    enum { STRIDE = 2 * BYTE_SIDE, CENTRE = BYTE_SIDE / 2 * (STRIDE + 1), BYTES = BYTE_SIDE * BYTE_SIDE, MARGIN = 64 };
    _Static_assert(LEAVES_AT_ONCE <= 8, "a window is a bit of a byte");
    _Alignas(64) uint8_t quarters[4][BYTES], cells[2][MARGIN + STRIDE * STRIDE + 2 * MARGIN] = {{0}}, centre[BYTES];
    for (int corner = 0; corner < 4; corner++)
        for (size_t at = 0; at < BYTES; at += sizeof(vector)) {
            vector all = {0};
            for (int i = 0; i < windows->count; i++)
                all |= vector_load((const uint8_t *)windows->quarters[i][corner] + at) << i;
            vector_store(&quarters[corner][at], all);
        }
#pragma GCC unroll 4
    for (int corner = 0; corner < 4; corner++)
        copy_byte_rows(&cells[parity][MARGIN + (corner / 2 * STRIDE + corner % 2) * BYTE_SIDE], STRIDE,
                       quarters[corner], BYTE_SIDE, BYTE_SIDE);
    int work = 30;
    for (int left = generations - 1; left >= 0; left--, parity ^= 1) {
        const struct circuit *circuit = &format->circuits[parity];
        for (int at = (BYTE_SIDE / 2 - left) * STRIDE; at < (3 * BYTE_SIDE / 2 + left) * STRIDE; at += sizeof(vector)) {
            const uint8_t *row = &cells[parity][MARGIN + at];
            struct trio above = trio_at(row - STRIDE), middle = trio_at(row), below = trio_at(row + STRIDE);
            vector_store(&cells[!parity][MARGIN + at],
                         circuit->kind == CIRCUIT_ISOTROPIC
                             ? circuit_next(CIRCUIT_ISOTROPIC, circuit, above, middle, below)
                             : circuit_next(CIRCUIT_MAP, circuit, above, middle, below));
            work += circuit->kind == CIRCUIT_ISOTROPIC ? 14 : 35;
        }
    }
    copy_byte_rows(centre, BYTE_SIDE, &cells[parity][MARGIN + CENTRE], STRIDE, BYTE_SIDE);
    for (int i = 0; i < windows->count; i++)
        for (size_t at = 0; at < BYTES; at += sizeof(vector))
            vector_store((uint8_t *)&centres[i] + at, vector_load(&centre[at]) >> i & EACH_BYTE);
    return work;
}

/* Roughly the nanoseconds that one generation of a window takes, unless it stays in registers. */
static int generation_work(const struct block_format *format)
{
    if (!format->planes)
        return format->tree_cache ? 22 : 80;
    enum circuit_kind kind = max_int(format->circuits[0].kind, format->circuits[1].kind);
    int work = kind == CIRCUIT_MAP ? 300 : kind == CIRCUIT_ISOTROPIC ? 120 : kind >= CIRCUIT_MOORE ? 30 : 18;
    return work + 20 * (format->planes - 1);
}

static int advance(const struct block_format *format, const struct leaf_windows *windows, int parity, int generations,
                   struct block *centres)
{
    if (!format->planes && generations && rule_runs_on_bits(format->rule))
        return advance_side_by_side(format, windows, parity, generations, centres);
    int work = windows->count * generations * generation_work(format);
    if (!format->planes) {
        advance_bytes(format, windows, generations, centres);
        return work;
    }
#if KERNEL_VECTOR_BYTES == 64
    if (advance_in_registers(format, windows, parity, generations, centres))
        return work / 2;
#endif
    for (int i = 0; i < windows->count; i++)
        advance_bits(format, windows->quarters[i], parity, generations, (uint8_t *)&centres[i]);
    return work + 30 * windows->count;
}

const struct leaf_kernel VARIANT_NAME(leaf_kernel) = {.advance = advance};
