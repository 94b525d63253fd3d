/* Measuring blocks. */
#include "kernel/block_simd.h"

enum { BLOCK_PAIRS = MAX_BLOCK_SIDE / 2 };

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

/* For blocks of bytes: bit 8x + y says whether they differ in that cell. */
ALWAYS_INLINE uint64_t differing_cells(const uint8_t *a, const uint8_t *b)
{
    static const uint64_t first_rows[4] = {EACH_BYTE, EACH_BYTE << 1, EACH_BYTE << 2, EACH_BYTE << 3};
    vector cells = {0};
#pragma GCC unroll 4
    for (int y = 0; y < BYTE_SIDE; y += VECTOR_WORDS)
        cells |= (vector)((vector8)vector_load(a + 8 * y) != (vector8)vector_load(b + 8 * y)) & vector_load(first_rows)
                                                                                                    << y;
    return vector_any(cells);
}

ALWAYS_INLINE struct extent extent_of_cells(uint64_t cells)
{
    uint64_t rows = cells | cells >> 32;
    rows |= rows >> 16;
    return (struct extent){gather_bits(nonzero_bytes(cells)), (uint8_t)(rows | rows >> 8)};
}

ALWAYS_INLINE uint64_t occupied_cells(const void *block)
{
    return differing_cells(block, (const uint8_t *)&empty_block);
}

static struct block_measure measure(const struct block_format *format, const void *block)
{
    if (!format->planes) {
        uint64_t cells = occupied_cells(block);
        return (struct block_measure){extent_of_cells(cells), __builtin_popcountll(cells)};
    }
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
    if (!format->planes)
        return extent_of_cells(differing_cells(a, b));
    struct block changes;
    for (size_t i = 0; i < format->bytes / 4; i += 2 * VECTOR_WORDS)
        vector_store(&changes.words[i], vector_load(&a_words[i]) ^ vector_load(&b_words[i]));
    return measure(format, &changes).extent;
}

static uint32_t count_births(const struct block_format *format, const void *before, const void *after)
{
    if (!format->planes)
        return __builtin_popcountll(occupied_cells(after) & ~occupied_cells(before));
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
    .measure = measure,
    .differences = differences,
    .count_births = count_births,
    .count_squares = count_squares,
};
