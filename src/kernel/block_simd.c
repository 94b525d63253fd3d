/* Measuring blocks. A function that takes `planes` is inlined for bytes (0), for one plane, and for any number. */
#include "kernel/bit_count.h"
#include "kernel/block_simd.h"

#define FOR_LAYOUT(format, function, ...) \
    ((format)->planes == 1 ? function(1, __VA_ARGS__) \
     : (format)->planes    ? function((format)->planes, __VA_ARGS__) \
                           : function(0, __VA_ARGS__))

/* Unlike empty_block, the compiler can see that it is empty. */
static const uint8_t nothing[MAX_BLOCK_BYTES];

ALWAYS_INLINE size_t block_bytes(int planes)
{
    return planes ? planes * PLANE_BYTES : BYTE_SIDE * BYTE_SIDE;
}

/* One vector of rows, with a bit for each cell in which two blocks of planes differ. */
ALWAYS_INLINE vector differing_rows(int planes, const uint8_t *a, const uint8_t *b, int part)
{
    vector rows = {0};
    for (size_t at = part * sizeof(vector); at < block_bytes(planes); at += PLANE_BYTES)
        rows |= vector_load(a + at) ^ vector_load(b + at);
    return rows;
}

/* For blocks of bytes: bit 8x + y says whether they differ in that cell. */
ALWAYS_INLINE uint64_t differing_cells(const uint8_t *a, const uint8_t *b)
{
    static const uint64_t row_bits[BYTE_SIDE] = {EACH_BYTE,      EACH_BYTE << 1, EACH_BYTE << 2, EACH_BYTE << 3,
                                                 EACH_BYTE << 4, EACH_BYTE << 5, EACH_BYTE << 6, EACH_BYTE << 7};
    vector cells = {0};
#pragma GCC unroll 4
    for (int y = 0; y < BYTE_SIDE; y += VECTOR_WORDS)
        cells |= (vector)((vector8)vector_load(a + 8 * y) != (vector8)vector_load(b + 8 * y)) & vector_load(&row_bits[y]);
    return vector_any(cells);
}

ALWAYS_INLINE struct extent extent_of_cells(uint64_t cells)
{
    uint64_t rows = cells | cells >> 32;
    rows |= rows >> 16;
    return (struct extent){gather_bits(nonzero_bytes(cells)), (uint8_t)(rows | rows >> 8)};
}

/* Of the cells in which two blocks differ. */
ALWAYS_INLINE struct extent extent_between(int planes, const uint8_t *a, const uint8_t *b)
{
    if (!planes)
        return extent_of_cells(differing_cells(a, b));
    static const uint32_t row_bits[16] = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    vector columns = {0}, rows = {0};
#pragma GCC unroll 8
    for (int part = 0; part < BLOCK_VECTORS; part++) {
        vector cells = differing_rows(planes, a, b, part);
        columns |= cells;
        rows |= (vector)((vector32)cells != 0) & vector_load(row_bits) << part * 2 * VECTOR_WORDS;
    }
    uint64_t both = vector_any(((columns | columns >> 32) & LOW_HALF) | ((rows | rows << 32) & ~LOW_HALF));
    return (struct extent){both, both >> 32};
}

ALWAYS_INLINE struct tally tally_of(int planes, const uint8_t *a, const uint8_t *b)
{
    if (!planes) {
        uint64_t first = differing_cells(a, nothing), second = differing_cells(b, nothing);
        return (struct tally){{__builtin_popcountll(first), __builtin_popcountll(second)},
                              __builtin_popcountll(first & second)};
    }
    vector firsts = {0}, seconds = {0}, shared = {0};
#pragma GCC unroll 8
    for (int part = 0; part < BLOCK_VECTORS; part++) {
        vector first = differing_rows(planes, a, nothing, part), second = differing_rows(planes, b, nothing, part);
        firsts += vector_count_bits(first);
        seconds += vector_count_bits(second);
        shared += vector_count_bits(first & second);
    }
    uint64_t counts = vector_total(firsts | seconds << 16 | shared << 32);
    return (struct tally){{counts, counts >> 16}, counts >> 32};
}

static struct extent extent(const struct block_format *format, const void *block)
{
    return FOR_LAYOUT(format, extent_between, block, nothing);
}

static struct block_measure measure(const struct block_format *format, const void *block)
{
    return (struct block_measure){extent(format, block), FOR_LAYOUT(format, tally_of, block, nothing).populations[0]};
}

static uint32_t count_births(const struct block_format *format, const void *before, const void *after)
{
    struct tally tally = FOR_LAYOUT(format, tally_of, before, after);
    return tally.populations[1] - tally.shared;
}

ALWAYS_INLINE void overwrite_each(int planes, uint8_t *blocks, struct block_batch batch, const uint8_t *next,
                                  struct extent *changes)
{
    for (size_t i = 0; i < batch.count; i++, next += block_bytes(planes)) {
        uint8_t *block = blocks + batch.indexes[i] * block_bytes(planes);
        struct extent changed = extent_between(planes, block, next);
#pragma GCC unroll 8
        for (size_t at = 0; at < block_bytes(planes); at += sizeof(vector))
            vector_store(block + at, vector_load(next + at));
        changes[i] = changed;
    }
}

static void overwrite(const struct block_format *format, uint8_t *blocks, struct block_batch batch, const uint8_t *next,
                      struct extent *changes)
{
    FOR_LAYOUT(format, overwrite_each, blocks, batch, next, changes);
}

ALWAYS_INLINE void tally_each(int planes, const uint8_t *even, const uint8_t *odd, struct block_batch batch,
                              struct tally *tallies)
{
    for (size_t i = 0; i < batch.count; i++) {
        size_t at = batch.indexes[i] * block_bytes(planes);
        tallies[i] = tally_of(planes, even + at, odd + at);
    }
}

static void tally(const struct block_format *format, uint8_t *const blocks[2], struct block_batch batch,
                  struct tally *tallies)
{
    FOR_LAYOUT(format, tally_each, blocks[0], blocks[1], batch, tallies);
}

ALWAYS_INLINE uint64_t load_pair(const uint32_t *rows, int pair)
{
    uint64_t word;
    memcpy(&word, &rows[2 * pair], sizeof word);
    return word;
}

static void count_squares(const struct block_format *format, const void *block, int shift, float *counts, size_t stride)
{
    uint32_t room[MAX_BLOCK_SIDE];
    const uint32_t *rows = block_occupied_rows(format, block, room);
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
    .extent = extent,
    .overwrite = overwrite,
    .tally = tally,
    .count_births = count_births,
    .count_squares = count_squares,
};
