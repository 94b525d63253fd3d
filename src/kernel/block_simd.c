/* Blocks are advanced in a window of twice their side, whose centre is the result. Each generation spoils one more
 * ring of cells at the window's edge, so only the cone of cells that can still reach the centre is computed. */
#include "kernel/block.h"

#include "base/number.h"

#define KERNEL_VECTOR_BYTES (VECTOR_BYTES < 32 ? VECTOR_BYTES : 32)
#include "kernel/gates.h"

#define LOW_HALF UINT64_C(0xFFFFFFFF)

/* ---- Rules on bits ---- */

/* A window's row is one word. Even and odd rows are kept apart, since a word of a block holds one of each: nothing is
 * ever shuffled between lanes. A "pair" is such two rows. */
enum {
    BLOCK_PAIRS = MAX_BLOCK_SIDE / 2,
    WINDOW_PAIRS = 2 * BLOCK_PAIRS,
    CENTRE_PAIR = BLOCK_PAIRS / 2,
    MARGIN = 2 * VECTOR_WORDS, /* words that a sweep may overrun */
    TRIM_GENERATIONS = 4,
};

struct window_plane {
    _Alignas(vector) uint64_t before[VECTOR_WORDS];
    uint64_t even[WINDOW_PAIRS + MARGIN], odd[WINDOW_PAIRS + MARGIN];
};

struct bit_window {
    struct window_plane planes[1 + MAX_AGE_PLANES];
    int first, end; /* the pairs that may hold cells until the next trim */
};

ALWAYS_INLINE struct trio trio_shifted(struct trio trio, bool from_west)
{
#define SHIFTED(bits) (from_west ? (bits) << 1 : (bits) >> 1)
    return trio_of(SHIFTED(trio.west), SHIFTED(trio.centre), SHIFTED(trio.east));
}

/* Every kind but a map is the same when transposed, so its columns are summed once and the sums shifted. */
ALWAYS_INLINE struct trio column_beside(struct trio column, bool from_west)
{
    struct trio beside = trio_shifted(column, from_west);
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

static vector age_row(const struct block_format *format, vector live, vector proposed, uint64_t *ages)
{
    return generations_next(format->rule->states, format->planes - 1, live, proposed, (vector *)ages, (vector *)ages,
                            sizeof(struct window_plane) / sizeof(vector));
}

/* One generation, in place. With ages, `first` is a whole number of vectors. */
ALWAYS_INLINE void sweep(enum circuit_kind kind, bool has_ages, const struct block_format *format,
                         const struct circuit *circuit, struct window_plane *planes, int first, int end)
{
    char *base = (char *)planes;
    vector above = vector_load(base + offsetof(struct window_plane, odd) + 8 * (first - 1));
    for (ptrdiff_t i = first; i < end; i += VECTOR_WORDS) {
        vector even = vector_load(&planes->even[i]), odd = vector_load(&planes->odd[i]);
        vector next_even = next_row(kind, circuit, above, even, odd);
        vector next_odd = next_row(kind, circuit, even, odd, vector_load(&planes->even[i + 1]));
        above = vector_load(&planes->odd[i + VECTOR_WORDS - 1]);
        vector_store(&planes->even[i], has_ages ? age_row(format, even, next_even, &planes[1].even[i]) : next_even);
        vector_store(&planes->odd[i], has_ages ? age_row(format, odd, next_odd, &planes[1].odd[i]) : next_odd);
    }
}

typedef void sweep_function(const struct block_format *format, const struct circuit *circuit,
                            struct window_plane *planes, int first, int end);

#define DEFINE_SWEEP(name, birth, survival) \
    static void sweep_##name(const struct block_format *format, const struct circuit *circuit, \
                             struct window_plane *planes, int first, int end) \
    { \
        if (format->planes > 1) \
            sweep(CIRCUIT_##name, true, format, circuit, planes, first & -VECTOR_WORDS, end); \
        else \
            sweep(CIRCUIT_##name, false, format, circuit, planes, first, end); \
    }
CIRCUIT_KINDS(DEFINE_SWEEP)

#define NAME_SWEEP(name, birth, survival) sweep_##name,
static sweep_function *const sweeps[] = {CIRCUIT_KINDS(NAME_SWEEP)};

/* The pairs from which a cell can reach the centre within this many generations start here, and end likewise. */
ALWAYS_INLINE int cone_first(int generations)
{
    return CENTRE_PAIR - (generations + 1) / 2;
}

/* Most windows are mostly empty, as round a glider: finds the rows that matter for the next few generations. */
ALWAYS_INLINE void trim(struct bit_window *window, int generations_left)
{
    const struct window_plane *live = &window->planes[0];
    uint64_t columns = UINT64_MAX << (32 - 2 * generations_left) >> (16 - generations_left);
    int first = max_int(window->first, cone_first(generations_left));
    int end = min_int(window->end, WINDOW_PAIRS - cone_first(generations_left));
    while (first < end && !((live->even[first] | live->odd[first]) & columns))
        first++;
    while (first < end && !((live->even[end - 1] | live->odd[end - 1]) & columns))
        end--;
    window->first = first < end ? first - TRIM_GENERATIONS / 2 : WINDOW_PAIRS;
    window->end = first < end ? end + TRIM_GENERATIONS / 2 : 0;
}

ALWAYS_INLINE void store_centre(const struct block_format *format, const struct bit_window *window, uint8_t *block)
{
    for (int plane = 0; plane < format->planes; plane++)
#pragma GCC unroll 8
        for (int i = 0; i < BLOCK_PAIRS; i += VECTOR_WORDS) {
            vector even = vector_load(&window->planes[plane].even[CENTRE_PAIR + i]);
            vector odd = vector_load(&window->planes[plane].odd[CENTRE_PAIR + i]);
            vector_store(block + plane * PLANE_BYTES + 8 * i, (even >> 16 & LOW_HALF) | (odd << 16 & ~LOW_HALF));
        }
}

/* Writes the last `kept` states, as advance_middle describes. */
ALWAYS_INLINE void advance_bits(const struct block_format *format, struct bit_window *window, int parity,
                                int generations, void *const *latest, int kept)
{
    window->first = 0;
    window->end = WINDOW_PAIRS;
    for (int left = generations; left-- > 0; parity ^= 1) {
        if (left % TRIM_GENERATIONS == TRIM_GENERATIONS - 1 && format->planes == 1)
            trim(window, left + 1);
        const struct circuit *circuit = &format->circuits[parity];
        int first = max_int(window->first, cone_first(left));
        int end = min_int(window->end, WINDOW_PAIRS - cone_first(left));
        if (first < end)
            sweeps[circuit->kind](format, circuit, window->planes, first, end);
        if (kept > 1 && left && left < kept)
            store_centre(format, window, latest[left]);
    }
    store_centre(format, window, latest[0]);
}

/* What a sweep reads beyond the cone has no effect, but must have a value. */
ALWAYS_INLINE void clear_margins(struct window_plane *plane)
{
    memset(&plane->even[WINDOW_PAIRS], 0, 8 * MARGIN);
    memset(&plane->odd[WINDOW_PAIRS], 0, 8 * MARGIN);
}

ALWAYS_INLINE void store_pairs(struct window_plane *plane, int pair, vector left, vector right)
{
    vector_store(&plane->even[pair], (left & LOW_HALF) | right << 32);
    vector_store(&plane->odd[pair], left >> 32 | (right & ~LOW_HALF));
}

ALWAYS_INLINE vector load_pairs(const void *block, int plane, int pair)
{
    return vector_load((const uint8_t *)block + plane * PLANE_BYTES + 8 * pair);
}

static void load_quarters(const struct block_format *format, const void *const quarters[4], struct bit_window *window)
{
    for (int plane = 0; plane < format->planes; plane++) {
        clear_margins(&window->planes[plane]);
#pragma GCC unroll 16
        for (int pair = 0; pair < WINDOW_PAIRS; pair += VECTOR_WORDS) {
            const void *const *row = &quarters[pair / BLOCK_PAIRS * 2];
            store_pairs(&window->planes[plane], pair, load_pairs(row[0], plane, pair % BLOCK_PAIRS),
                        load_pairs(row[1], plane, pair % BLOCK_PAIRS));
        }
    }
}

static void load_around(const struct block_format *format, const void *const around[9], struct bit_window *window)
{
    for (int plane = 0; plane < format->planes; plane++) {
        clear_margins(&window->planes[plane]);
#pragma GCC unroll 16
        for (int pair = 0; pair < WINDOW_PAIRS; pair += VECTOR_WORDS) {
            const void *const *row = &around[(pair + CENTRE_PAIR) / BLOCK_PAIRS * 3];
            int source = (pair + CENTRE_PAIR) % BLOCK_PAIRS;
            vector32 west = (vector32)load_pairs(row[0], plane, source);
            vector32 middle = (vector32)load_pairs(row[1], plane, source);
            vector32 east = (vector32)load_pairs(row[2], plane, source);
            store_pairs(&window->planes[plane], pair, (vector)(west >> 16 | middle << 16),
                        (vector)(middle >> 16 | east << 16));
        }
    }
}

/* ---- Rules on bytes ---- */

enum { BYTE_SIDE = 1 << BYTE_BLOCK_LEVEL, BYTE_STRIDE = 3 * BYTE_SIDE };

/* `blocks` is a square with `across` on a side. */
static void advance_bytes(const struct block_format *format, const void *const *blocks, int across, int generations,
                          void *const *latest, int kept)
{
    uint8_t cells[2][BYTE_STRIDE * BYTE_STRIDE + BYTE_KERNEL_SLACK];
    for (int row = 0; row < across; row++)
        for (int column = 0; column < across; column++)
#pragma GCC unroll 8
            for (int y = 0; y < BYTE_SIDE; y++)
                memcpy(&cells[generations & 1][(row * BYTE_SIDE + y) * BYTE_STRIDE + column * BYTE_SIDE],
                       (const uint8_t *)blocks[row * across + column] + y * BYTE_SIDE, BYTE_SIDE);
    int centre = (across - 1) * BYTE_SIDE / 2 * (BYTE_STRIDE + 1);
    for (int left = generations; left >= 0; left--) {
        int corner = centre - left * (BYTE_STRIDE + 1), side = BYTE_SIDE + 2 * left;
        struct byte_block cone = {&cells[~left & 1][corner], BYTE_STRIDE, &cells[left & 1][corner], BYTE_STRIDE, side,
                                  side};
        if (left < generations)
            format->byte_kernel->step(format->rule, &cone);
        for (int y = 0; left < kept && (!left || left < generations) && y < BYTE_SIDE; y++)
            memcpy((uint8_t *)latest[left] + y * BYTE_SIDE, &cells[left & 1][centre + y * BYTE_STRIDE], BYTE_SIDE);
    }
}

/* ---- Either ---- */

static void advance_centre(const struct block_format *format, const void *const quarters[4], int parity,
                           int generations, void *centre)
{
    if (format->planes) {
        struct bit_window window;
        load_quarters(format, quarters, &window);
        advance_bits(format, &window, parity, generations, &centre, 1);
    } else {
        advance_bytes(format, quarters, 2, generations, &centre, 1);
    }
}

static void advance_middle(const struct block_format *format, const void *const around[9], int parity, int generations,
                           void *const latest[3])
{
    if (format->planes) {
        struct bit_window window;
        load_around(format, around, &window);
        advance_bits(format, &window, parity, generations, latest, 3);
    } else {
        advance_bytes(format, around, 3, generations, latest, 3);
    }
}

ALWAYS_INLINE const uint32_t *occupied_rows(const struct block_format *format, const void *block, uint32_t *room)
{
    return format->planes == 1 ? block : block_occupied_rows(format, block, room);
}

ALWAYS_INLINE uint64_t load_pair(const uint32_t *rows, int pair)
{
    uint64_t word;
    memcpy(&word, &rows[2 * pair], sizeof word);
    return word;
}

/* Of the cells in which two sets of rows differ. */
ALWAYS_INLINE struct extent extent_between(const uint32_t *a, const uint32_t *b)
{
    static const uint32_t first_bits[8] = {1, 2, 4, 8, 16, 32, 64, 128};
    vector32 columns = {0}, rows = {0};
#pragma GCC unroll 8
    for (int y = 0; y < MAX_BLOCK_SIDE; y += 2 * VECTOR_WORDS) {
        vector32 cells = (vector32)(vector_load(&a[y]) ^ vector_load(&b[y]));
        columns |= cells;
        rows |= (vector32)(cells != 0) & (vector32)vector_load(first_bits) << y;
    }
    vector low = (vector)columns, high = (vector)rows;
    uint64_t both = vector_any(((low | low >> 32) & LOW_HALF) | ((high | high << 32) & ~LOW_HALF));
    return (struct extent){both, both >> 32};
}

ALWAYS_INLINE uint32_t count_only_in(const uint32_t *rows, const uint32_t *others)
{
    uint32_t count = 0;
#pragma GCC unroll 16
    for (int pair = 0; pair < BLOCK_PAIRS; pair++)
        count += __builtin_popcountll(load_pair(rows, pair) & ~load_pair(others, pair));
    return count;
}

static struct block_measure measure(const struct block_format *format, const void *block)
{
    static const uint32_t nothing[MAX_BLOCK_SIDE];
    uint32_t room[MAX_BLOCK_SIDE];
    const uint32_t *rows = occupied_rows(format, block, room);
    return (struct block_measure){extent_between(rows, nothing), count_only_in(rows, nothing)};
}

static struct extent differences(const struct block_format *format, const void *a, const void *b)
{
    const uint32_t *a_words = a, *b_words = b;
    if (format->planes == 1)
        return extent_between(a_words, b_words);
    struct block changes;
    for (size_t i = 0; i < format->bytes / 4; i += 2 * VECTOR_WORDS)
        vector_store(&changes.words[i], vector_load(&a_words[i]) ^ vector_load(&b_words[i]));
    return measure(format, &changes).extent;
}

static uint32_t count_births(const struct block_format *format, const void *before, const void *after)
{
    uint32_t rooms[2][MAX_BLOCK_SIDE];
    return count_only_in(occupied_rows(format, after, rooms[0]), occupied_rows(format, before, rooms[1]));
}

static void count_squares(const struct block_format *format, const void *block, int shift, float *counts, size_t stride)
{
    uint32_t room[MAX_BLOCK_SIDE];
    const uint32_t *rows = occupied_rows(format, block, room);
    int side = 1 << shift, across = format->side >> shift;
    uint64_t columns = (LOW_HALF >> (32 - side)) * (LOW_HALF + 2);
    for (int y = 0; y < across; y++)
        for (int x = 0; x < across; x++) {
            int count = shift ? 0 : rows[y] >> x & 1;
            for (int pair = 0; pair < side / 2; pair++)
                count += __builtin_popcountll(load_pair(&rows[y * side], pair) & columns << x * side);
            counts[y * stride + x] = count;
        }
}

const struct block_kernel VARIANT_NAME(block_kernel) = {
    .advance_centre = advance_centre,
    .advance_middle = advance_middle,
    .measure = measure,
    .differences = differences,
    .count_births = count_births,
    .count_squares = count_squares,
};
