/* HashLife's driver for costly two-state rules. A window is cut into squares of 8x8, and each four that meet give the
 * one at their centre four generations on, nearly always from the cache. */
#define KERNEL_VECTOR_BYTES (VECTOR_BYTES < 32 ? VECTOR_BYTES : 32)
#include "kernel/leaf.h"

#include "base/number.h"

typedef uint8_t sixteen_bytes __attribute__((vector_size(16)));

static inline uint32_t digest_of(uint64_t square)
{
    return (square ^ square >> 29) * UINT64_C(0x9E3779B97F4A7C15) >> 32;
}

/* The rows of two neighbouring vectors, from row `start` of the first, where a lane of 16 bits is a row. */
#if KERNEL_VECTOR_BYTES == 32
#define ROWS_FROM(start, a, b) (vector) __builtin_shufflevector(a, b, EIGHT_FROM(start), EIGHT_FROM((start) + 8))
#else
#define ROWS_FROM(start, a, b) (vector) __builtin_shufflevector(a, b, EIGHT_FROM(start))
#endif

/* Sixteen rows make a ring of one or two vectors. What crosses between lanes, or round the ring, lands on spoilt cells.
 */
ALWAYS_INLINE vector16 next_rows(const struct circuit *circuit, vector16 rows, vector16 others)
{
    return (vector16)map_row(circuit, ROWS_FROM(4 * VECTOR_WORDS - 1, others, rows), (vector)rows,
                             ROWS_FROM(1, rows, others));
}

static __attribute__((noinline)) void fill_map_entry(const struct block_format *format, struct map_cache_entry *entry)
{
    enum { LAST = 2 * sizeof(sixteen_bytes) / sizeof(vector) - 1 };
    union {
        sixteen_bytes halves[2];
        vector16 rows[LAST + 1];
    } cells;
    memcpy(&cells, entry->squares, sizeof cells);
    for (int i = 0; i < 2; i++)
        cells.halves[i] = __builtin_shufflevector(cells.halves[i], cells.halves[i], 0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5,
                                                  13, 6, 14, 7, 15);
    vector16 first = cells.rows[0], last = cells.rows[LAST];
    for (uint32_t left = entry->span / 2, parity = entry->span % 2; left; left--, parity ^= 1) {
        vector16 next = next_rows(&format->circuits[parity], first, last);
        last = LAST ? next_rows(&format->circuits[parity], last, first) : next;
        first = next;
    }
    cells.rows[0] = first >> 4;
    cells.rows[LAST] = last >> 4;
    entry->centre = (uint64_t)__builtin_shufflevector(cells.halves[0], cells.halves[1], 8, 10, 12, 14, 16, 18, 20, 22);
    entry->digest = digest_of(entry->centre);
}

/* Squares in rows of eight, and a bit for each that may hold something. The others are zero. */
struct map_grid {
    uint64_t squares[8 * 8], occupied;
    struct word_grid digests;
};

ALWAYS_INLINE void describe_squares(struct map_grid *grid)
{
    static const uint64_t first_bits[4] = {1, 2, 4, 8};
    vector occupied = {0};
#pragma GCC unroll 16
    for (int i = 0; i < 8 * 8; i += VECTOR_WORDS)
        occupied |= (vector)(vector_load(&grid->squares[i]) != 0) & vector_load(first_bits) << i;
    grid->occupied = vector_any(occupied);
#pragma GCC unroll 8
    for (int i = 0; i < 8 * 8; i++)
        grid->digests.at[i] = digest_of(grid->squares[i]);
}

/* Makes the later squares between those of a grid, which are `across` on a side. Returns the work. */
ALWAYS_INLINE int advance_squares(const struct block_format *format, const struct map_grid *grid, int across,
                                  uint32_t span, struct map_grid *later)
{
    struct square_cache *cache = format->map_cache;
    struct word_grid offsets;
    find_entries(cache, sizeof(struct map_cache_entry), &grid->digests, across, &offsets);
    uint64_t wanted = grid->occupied | grid->occupied >> 1, occupied = 0;
    wanted = (wanted | wanted >> 8) & (EACH_BYTE >> 8 * (8 - across)) * ((1 << across) - 1);
    int count = __builtin_popcountll(wanted), misses = 0;
#pragma GCC unroll 16
    for (int i = 0; i < 8 * across; i += 2 * VECTOR_WORDS) {
        vector_store(&later->squares[i], (vector){0});
        vector_store(&later->squares[i + VECTOR_WORDS], (vector){0});
        vector_store(&later->digests.at[i], (vector){0});
    }
    for (; wanted; wanted &= wanted - 1) {
        size_t place = __builtin_ctzll(wanted);
        struct map_cache_entry *entry = (struct map_cache_entry *)(cache->entries + offsets.at[place]);
        const uint64_t *at = &grid->squares[place], *known = entry->squares;
        if (__builtin_expect(known[0] != at[0] || known[1] != at[1] || known[2] != at[8] || known[3] != at[9] ||
                                 entry->span != span,
                             0)) {
            memcpy(&entry->squares[0], at, 16);
            memcpy(&entry->squares[2], at + 8, 16);
            entry->span = span;
            fill_map_entry(format, entry);
            misses++;
        }
        later->squares[place] = entry->centre;
        later->digests.at[place] = entry->digest;
        occupied |= (uint64_t)(entry->centre != 0) << place;
    }
    later->occupied = occupied;
    square_cache_note_misses(cache, misses);
    return 3 * count + misses * (30 + span / 2 * (format->circuits[0].kind == CIRCUIT_MAP ? 50 : 22));
}

/* Three riffles turn eight rows of a block into four squares, and two turn those back. */
ALWAYS_INLINE void riffle_bytes(void *to, const void *from, int times)
{
    sixteen_bytes a, b;
    memcpy(&a, from, sizeof a);
    memcpy(&b, (const uint8_t *)from + sizeof a, sizeof b);
#pragma GCC unroll 3
    for (int i = 0; i < times; i++) {
        sixteen_bytes low = __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
        b = __builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
        a = low;
    }
    memcpy(to, &a, sizeof a);
    memcpy((uint8_t *)to + sizeof a, &b, sizeof b);
}

/* In four stages of up to four generations, each done for every window before the next. */
int VARIANT_NAME(advance_map)(const struct block_format *format, const struct leaf_windows *windows, int parity,
                              int generations, struct block *centres)
{
    struct map_grid grids[2][LEAVES_AT_ONCE];
    int count = windows->count, work = 40 * count;
    for (int i = 0; i < count; i++) {
#pragma GCC unroll 16
        for (int part = 0; part < 16; part++)
            riffle_bytes(&grids[0][i].squares[4 * part],
                         (const uint32_t *)windows->quarters[i][part / 8 * 2 + part % 2] + part / 2 % 4 * 8, 3);
    }
    for (int i = 0; i < count; i++)
        describe_squares(&grids[0][i]);
#pragma GCC unroll 4
    for (int stage = 0; stage < 4; stage++) {
        int now = min_int(generations, 4);
        for (int i = 0; i < count; i++)
            work += advance_squares(format, &grids[stage % 2][i], 7 - stage, 2 * now + parity, &grids[!(stage % 2)][i]);
        generations -= now;
    }
    for (int i = 0; i < count; i++)
        for (int y = 0; y < 4; y++)
            riffle_bytes(&centres[i].words[8 * y], &grids[0][i].squares[8 * y], 2);
    return work;
}
