/* HashLife's driver. Four leaves make a window, whose centre is the result. Each generation spoils one more
 * ring of cells at the window's edge, so only the cone of cells that can still reach the centre is computed. */
#include "kernel/block_simd.h"

#include "base/number.h"

/* A window's row is one word. Even and odd rows are kept apart, since a word of a block holds one of each: nothing is
 * ever shuffled between lanes. A "pair" is such two rows. */
enum {
    WINDOW_VECTORS = 2 * BLOCK_VECTORS,
    CENTRE_VECTOR = BLOCK_VECTORS / 2,
    TRIM_GENERATIONS = 4,
};

struct window_plane {
    vector even[WINDOW_VECTORS + 1]; /* a sweep reads one more */
    vector odd[WINDOW_VECTORS];
};

/* Every kind but a map is the same when transposed, so its columns are summed once and the sums shifted. */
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

static __attribute__((noinline)) vector map_row(const struct circuit *circuit, vector above, vector row, vector below)
{
    return circuit_next(CIRCUIT_MAP, circuit, row_trio(above), row_trio(row), row_trio(below));
}

ALWAYS_INLINE vector next_row(enum circuit_kind kind, const struct circuit *circuit, vector above, vector row,
                              vector below)
{
    if (kind == CIRCUIT_MAP)
        return map_row(circuit, above, row, below);
    struct trio column = trio_of(above, row, below);
    return circuit_next(kind, circuit, column_beside(column, true), column, column_beside(column, false));
}

static vector age_row(const struct block_format *format, vector live, vector proposed, vector *ages)
{
    return generations_next(format->rule->states, format->planes - 1, live, proposed, ages, ages,
                            sizeof(struct window_plane) / sizeof(vector));
}

/* The lanes of two neighbouring vectors, from lane `start` of the first. Loading from there instead would stall, since
 * the vectors have just been stored. */
#if KERNEL_VECTOR_BYTES == 32
#define LANES_FROM(start, a, b) __builtin_shufflevector(a, b, start, start + 1, start + 2, start + 3)
#else
#define LANES_FROM(start, a, b) __builtin_shufflevector(a, b, start, start + 1)
#endif

/* One generation of these vectors, in place. */
ALWAYS_INLINE void sweep(enum circuit_kind kind, bool has_ages, const struct block_format *format,
                         const struct circuit *circuit, struct window_plane *planes, ptrdiff_t first, ptrdiff_t end)
{
    vector even = planes->even[first], odd_before = first ? planes->odd[first - 1] : (vector){0};
    for (ptrdiff_t i = first; i < end; i++) {
        vector odd = planes->odd[i], even_after = planes->even[i + 1];
        vector next_even = next_row(kind, circuit, LANES_FROM(VECTOR_WORDS - 1, odd_before, odd), even, odd);
        vector next_odd = next_row(kind, circuit, even, odd, LANES_FROM(1, even, even_after));
        planes->even[i] = has_ages ? age_row(format, even, next_even, &planes[1].even[i]) : next_even;
        planes->odd[i] = has_ages ? age_row(format, odd, next_odd, &planes[1].odd[i]) : next_odd;
        even = even_after;
        odd_before = odd;
    }
}

typedef void sweep_function(const struct block_format *format, const struct circuit *circuit,
                            struct window_plane *planes, int first, int end, int generations);

#define DEFINE_SWEEP(name, birth, survival) \
    static void sweep_##name(const struct block_format *format, const struct circuit *circuit, \
                             struct window_plane *planes, int first, int end, int generations) \
    { \
        for (int i = 0; i < generations; i++) \
            sweep(CIRCUIT_##name, false, format, circuit, planes, first, end); \
    } \
    static void sweep_with_ages_##name(const struct block_format *format, const struct circuit *circuit, \
                                       struct window_plane *planes, int first, int end, int generations) \
    { \
        for (int i = 0; i < generations; i++) \
            sweep(CIRCUIT_##name, true, format, circuit, planes, first, end); \
    }
CIRCUIT_KINDS(DEFINE_SWEEP)

#define NAME_SWEEPS(name, birth, survival) {sweep_##name, sweep_with_ages_##name},
static sweep_function *const sweeps[][2] = {CIRCUIT_KINDS(NAME_SWEEPS)};

/* The first of the vectors within so many rows of the centre. They end likewise. */
ALWAYS_INLINE int cone_first(int rows)
{
    return (MAX_BLOCK_SIDE / 2 - rows) / (2 * VECTOR_WORDS);
}

/* Most windows are mostly empty, as round a glider. Gives a bit for each pair with cells that can reach the centre. */
ALWAYS_INLINE uint32_t occupied_pairs(const struct block_format *format, const struct window_plane *planes, int reach)
{
    static const uint64_t first_bits[4] = {1, 2, 4, 8};
    uint64_t columns = UINT64_MAX << (32 - 2 * reach) >> (16 - reach);
    vector pairs = {0};
    for (int plane = 0; plane < format->planes; plane++)
#pragma GCC unroll 16
        for (int i = 0; i < WINDOW_VECTORS; i++) {
            vector cells = (planes[plane].even[i] | planes[plane].odd[i]) & columns;
            pairs |= ~(vector)((vector32)cells == 0) & vector_load(first_bits) * (LOW_HALF + 2) << VECTOR_WORDS * i;
        }
    uint64_t halves = vector_any(pairs);
    int spoilt = (16 - reach) / 2;
    return (halves | halves >> 32) & UINT32_MAX << 2 * spoilt >> spoilt;
}

ALWAYS_INLINE void store_centre(const struct block_format *format, const struct window_plane *planes, uint8_t *block)
{
    for (int plane = 0; plane < format->planes; plane++)
#pragma GCC unroll 8
        for (int i = 0; i < BLOCK_VECTORS; i++) {
            vector even = planes[plane].even[CENTRE_VECTOR + i], odd = planes[plane].odd[CENTRE_VECTOR + i];
            vector_store(block + plane * PLANE_BYTES + i * sizeof even,
                         (even >> 16 & LOW_HALF) | (odd << 16 & ~LOW_HALF));
        }
}

ALWAYS_INLINE void advance_window(const struct block_format *format, struct window_plane *planes, int parity,
                                  int generations)
{
    int first = 0, end = WINDOW_VECTORS;
    for (int left = generations, count; left; left -= count, parity ^= count & 1) {
        if (left % TRIM_GENERATIONS == 0) {
            uint32_t pairs = occupied_pairs(format, planes, left);
            first = pairs ? (__builtin_ctz(pairs) - TRIM_GENERATIONS / 2) / VECTOR_WORDS : 0;
            end = pairs ? (31 - __builtin_clz(pairs) + TRIM_GENERATIONS / 2) / VECTOR_WORDS + 1 : 0;
        }
        first = max_int(first, cone_first(left - 1));
        end = min_int(end, WINDOW_VECTORS - cone_first(left - 1));
        count = format->rule->phase_count > 1 ? 1 : (left - 1) % TRIM_GENERATIONS + 1;
        const struct circuit *circuit = &format->circuits[parity];
        if (first < end)
            sweeps[circuit->kind][format->planes > 1](format, circuit, planes, first, end, count);
    }
}

ALWAYS_INLINE void store_pairs(struct window_plane *plane, int index, vector left, vector right)
{
    plane->even[index] = (left & LOW_HALF) | right << 32;
    plane->odd[index] = left >> 32 | (right & ~LOW_HALF);
}

ALWAYS_INLINE vector load_pairs(const void *block, int plane, int index)
{
    return vector_load((const uint8_t *)block + plane * PLANE_BYTES + index % BLOCK_VECTORS * sizeof(vector));
}

ALWAYS_INLINE void load_quarters(const struct block_format *format, const void *const quarters[4],
                                 struct window_plane *planes)
{
    planes->even[WINDOW_VECTORS] = (vector){0};
    for (int plane = 0; plane < format->planes; plane++)
#pragma GCC unroll 16
        for (int i = 0; i < WINDOW_VECTORS; i++) {
            const void *const *row = &quarters[i / BLOCK_VECTORS * 2];
            store_pairs(&planes[plane], i, load_pairs(row[0], plane, i), load_pairs(row[1], plane, i));
        }
}

static void advance_bits(const struct block_format *format, const void *const quarters[4], int parity, int generations,
                         void *centre)
{
    struct window_plane planes[1 + MAX_AGE_PLANES];
    load_quarters(format, quarters, planes);
    advance_window(format, planes, parity, generations);
    store_centre(format, planes, centre);
}

static void advance_bytes(const struct block_format *format, const void *const quarters[4], int generations,
                          uint8_t *centre)
{
    enum { STRIDE = 2 * BYTE_SIDE, CENTRE = BYTE_SIDE / 2 * (STRIDE + 1) };
    uint8_t cells[2][STRIDE * STRIDE + BYTE_KERNEL_SLACK];
    for (int i = 0; i < 4; i++)
        copy_byte_rows(&cells[generations & 1][(i / 2 * STRIDE + i % 2) * BYTE_SIDE], STRIDE, quarters[i], BYTE_SIDE,
                       BYTE_SIDE);
    for (int left = generations; left-- > 0;) {
        int corner = CENTRE - left * (STRIDE + 1), side = BYTE_SIDE + 2 * left;
        struct byte_block cone = {&cells[~left & 1][corner], STRIDE, &cells[left & 1][corner], STRIDE, side, side};
        format->byte_kernel->step(format->rule, &cone);
    }
    copy_byte_rows(centre, BYTE_SIDE, &cells[0][CENTRE], STRIDE, BYTE_SIDE);
}

static void advance(const struct block_format *format, const void *const quarters[4], int parity, int generations,
                    void *centre)
{
    if (format->planes)
        advance_bits(format, quarters, parity, generations, centre);
    else
        advance_bytes(format, quarters, generations, centre);
}

const struct leaf_kernel VARIANT_NAME(leaf_kernel) = {.advance = advance};
