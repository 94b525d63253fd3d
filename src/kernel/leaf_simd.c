/* HashLife's driver. Four leaves make a window, whose centre is the result. Each generation spoils one more ring of
 * cells at the window's edge, so only the cone of cells that can still reach the centre is computed. As with tiles,
 * both parities are kept, and rows far from any change sleep. */
#define KERNEL_VECTOR_BYTES (VECTOR_BYTES < 32 ? VECTOR_BYTES : 32)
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
#if KERNEL_VECTOR_BYTES == 32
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
    static const uint64_t first_bits[4] = {1, 2, 4, 8};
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

/* Every cell counts as changed from an empty past. */
ALWAYS_INLINE void load_plane(struct window *window, int plane, int parity, const void *const quarters[4])
{
    struct window_plane *present = &window->planes[plane][parity], *past = &window->planes[plane][!parity];
    const vector none = {0};
#pragma GCC unroll 16
    for (int i = 0; i < WINDOW_VECTORS; i++) {
        vector left = load_pairs(quarters[i / BLOCK_VECTORS * 2], plane, i);
        vector right = load_pairs(quarters[i / BLOCK_VECTORS * 2 + 1], plane, i);
        vector even = (left & LOW_HALF) | right << 32, odd = left >> 32 | (right & ~LOW_HALF);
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
        for (int i = 0; i < BLOCK_VECTORS; i++) {
            vector even = last->even[CENTRE_VECTOR + i], odd = last->odd[CENTRE_VECTOR + i];
            vector_store(centre + plane * PLANE_BYTES + i * sizeof even,
                         (even >> 16 & LOW_HALF) | (odd << 16 & ~LOW_HALF));
        }
    }
}

static void advance_bytes(const struct block_format *format, const void *const quarters[4], int generations,
                          uint8_t *centre)
{
    enum { STRIDE = 2 * BYTE_SIDE, CENTRE = BYTE_SIDE / 2 * (STRIDE + 1) };
    uint8_t cells[STRIDE * STRIDE + BYTE_KERNEL_SLACK];
    for (int i = 0; i < 4; i++)
        copy_byte_rows(&cells[(i / 2 * STRIDE + i % 2) * BYTE_SIDE], STRIDE, quarters[i], BYTE_SIDE, BYTE_SIDE);
    advance_byte_cells(format, &cells[CENTRE], STRIDE, generations, centre);
}

/* Here a lane of 16 bits is a row. What crosses between lanes lands on the spoilt ring. */
static __attribute__((noinline)) void fill_map_entry(const struct block_format *format, struct map_cache_entry *entry)
{
    enum { ROWS = 16, LANES = sizeof(vector) / 2 };
    uint16_t rows[2][1 + ROWS + 1] = {{0}};
    int parity = entry->span & 1, generations = entry->span / 2;
    for (int y = 0; y < ROWS; y++) {
        const uint8_t *west = (const uint8_t *)&entry->squares[y / 8 * 2] + y % 8;
        rows[parity][1 + y] = west[0] | west[8] << 8;
    }
    for (; generations; generations--, parity ^= 1)
        for (const uint16_t *row = &rows[parity][1]; row < &rows[parity][1 + ROWS]; row += LANES)
            vector_store(&rows[!parity][row - rows[parity]], map_row(&format->circuits[parity], vector_load(row - 1),
                                                                     vector_load(row), vector_load(row + 1)));
    for (int y = 0; y < 8; y++)
        ((uint8_t *)&entry->centre)[y] = rows[parity][1 + 4 + y] >> 4;
}

ALWAYS_INLINE struct map_cache_entry *map_entry(const struct block_format *format, const uint64_t *north,
                                                const uint64_t *south, uint32_t span)
{
    const uint64_t factors[] = HASH_FACTORS;
    uint64_t hash =
        north[0] * factors[0] + north[1] * factors[1] + south[0] * factors[2] + south[1] * factors[3] + span;
    return &format->map_cache[(hash ^ hash >> 32) * factors[0] >> (64 - MAP_CACHE_BITS)];
}

/* Replaces a grid of squares with the later ones between them, which are `across` on a side. Counts
 * those that were not known. */
ALWAYS_INLINE int advance_squares(const struct block_format *format, uint64_t squares[8][8], int across, uint32_t span)
{
    struct map_cache_entry *entries[7][7];
    int misses = 0;
    for (int y = 0; y < across; y++)
        for (int x = 0; x < across; x++)
            __builtin_prefetch(entries[y][x] = map_entry(format, &squares[y][x], &squares[y + 1][x], span));
    for (int y = 0; y < across; y++)
        for (int x = 0; x < across; x++) {
            struct map_cache_entry *entry = entries[y][x];
            const uint64_t *north = &squares[y][x], *south = &squares[y + 1][x], *known = entry->squares;
            if ((known[0] ^ north[0]) | (known[1] ^ north[1]) | (known[2] ^ south[0]) | (known[3] ^ south[1]) |
                (entry->span ^ span)) {
                *entry = (struct map_cache_entry){{north[0], north[1], south[0], south[1]}, 0, span};
                fill_map_entry(format, entry);
                misses++;
            }
            squares[y][x] = entry->centre;
        }
    return misses;
}

/* Three riffles turn eight rows of a block into four squares, and two turn those back. */
ALWAYS_INLINE void riffle_bytes(void *to, const void *from, int times)
{
    typedef uint8_t half __attribute__((vector_size(16)));
    half a, b;
    memcpy(&a, from, sizeof a);
    memcpy(&b, (const uint8_t *)from + sizeof a, sizeof b);
#pragma GCC unroll 3
    for (int i = 0; i < times; i++) {
        half low = __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
        b = __builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
        a = low;
    }
    memcpy(to, &a, sizeof a);
    memcpy((uint8_t *)to + sizeof a, &b, sizeof b);
}

/* In four stages of up to four generations. */
static int advance_map(const struct block_format *format, const void *const quarters[4], int parity, int generations,
                       uint32_t *centre)
{
    uint64_t squares[8][8];
    int work = 700;
    for (int y = 0; y < 8; y++)
        for (int half = 0; half < 2; half++)
            riffle_bytes(&squares[y][4 * half], (const uint32_t *)quarters[y / 4 * 2 + half] + y % 4 * 8, 3);
#pragma GCC unroll 4
    for (int across = 7; across >= 4; across--) {
        int count = min_int(generations, 4);
        work += (30 + count * block_generation_work(format) / 3) *
                advance_squares(format, squares, across, 2 * count + parity);
        generations -= count;
    }
    for (int y = 0; y < 4; y++)
        riffle_bytes(&centre[8 * y], squares[y], 2);
    return work;
}

static int advance(const struct block_format *format, const void *const quarters[4], int parity, int generations,
                   void *centre)
{
    if (format->map_cache && generations)
        return advance_map(format, quarters, parity, generations, centre);
    if (format->planes)
        advance_bits(format, quarters, parity, generations, centre);
    else
        advance_bytes(format, quarters, generations, centre);
    return 50 + (format->planes ? 3 : 4) * generations * block_generation_work(format) / 2;
}

const struct leaf_kernel VARIANT_NAME(leaf_kernel) = {.advance = advance};
