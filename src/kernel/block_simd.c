/* Measuring blocks. A function that takes `planes` is inlined for bytes (0), for one plane, and for any number. */
#include "kernel/bit_count.h"
#include "kernel/block_differences.h"

#define FOR_LAYOUT(format, function, ...) \
    ((format)->planes == 1 ? function(1, __VA_ARGS__) \
     : (format)->planes    ? function((format)->planes, __VA_ARGS__) \
                           : function(0, __VA_ARGS__))

/* Unlike empty_block, the compiler can see that it is empty. */
static const uint8_t nothing[MAX_BLOCK_BYTES];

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

static struct extent differences(const struct block_format *format, const void *a, const void *b)
{
    return FOR_LAYOUT(format, extent_between, a, b);
}

static struct extent extent(const struct block_format *format, const void *block)
{
    return FOR_LAYOUT(format, extent_between, block, nothing);
}

static uint32_t count_births(const struct block_format *format, const void *before, const void *after)
{
    struct tally tally = FOR_LAYOUT(format, tally_of, before, after);
    return tally.populations[1] - tally.shared;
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

/* Squares of up to 16 cells, whose bits are gathered and counted in a lane each. */
ALWAYS_INLINE void count_small_squares(const uint32_t *rows, int shift, float *counts, size_t stride)
{
    typedef uint32_t words __attribute__((vector_size(32)));
    typedef int32_t integers __attribute__((vector_size(32)));
    typedef float floats __attribute__((vector_size(32)));
    const int side = 1 << shift, across = MAX_BLOCK_SIDE >> shift;
    for (int y = 0; y < across; y++)
#pragma GCC unroll 4
        for (int x = 0; x < across; x += 8) {
            words bits = {0}, columns = ((words){0, 1, 2, 3, 4, 5, 6, 7} + x) << shift;
#pragma GCC unroll 4
            for (int row = 0; row < side; row++)
                bits = bits << side | (rows[y * side + row] >> columns & ((1U << side) - 1));
            bits -= bits >> 1 & 0x5555;
            bits = (bits & 0x3333) + (bits >> 2 & 0x3333);
            bits = (bits + (bits >> 4)) & 0x0F0F;
            floats eight = __builtin_convertvector((integers)((bits + (bits >> 8)) & 0x1F), floats);
            memcpy(&counts[y * stride + x], &eight, sizeof eight);
        }
}

static void count_squares(const struct block_format *format, const void *block, int shift, float *counts, size_t stride)
{
    uint32_t room[MAX_BLOCK_SIDE];
    const uint32_t *rows = block_occupied_rows(format, block, room);
    if (format->planes && shift <= 2) {
        shift == 0   ? count_small_squares(rows, 0, counts, stride)
        : shift == 1 ? count_small_squares(rows, 1, counts, stride)
                     : count_small_squares(rows, 2, counts, stride);
        return;
    }
    int side = 1 << shift, across = format->side >> shift;
    uint64_t columns = (LOW_HALF >> (32 - side)) * (LOW_HALF + 2);
    for (int y = 0; y < across; y++)
        for (int x = 0; x < across; x++) {
            int count = shift ? 0 : rows[y] >> x & 1;
            for (int pair = 0; pair < side / 2; pair++)
                count +=
                    __builtin_popcountll(load_eight((const uint8_t *)&rows[y * side + 2 * pair]) & columns << x * side);
            counts[y * stride + x] = count;
        }
}

const struct block_kernel VARIANT_NAME(block_kernel) = {
    .extent = extent,
    .differences = differences,
    .tally = tally,
    .count_births = count_births,
    .count_squares = count_squares,
};
