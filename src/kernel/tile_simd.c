/* The driver for tiles: one generation of a block, from it and its eight neighbours. A lane is a row. */
#ifdef __AVX2__
#include <immintrin.h>
#endif

#include "kernel/block_differences.h"
#include "kernel/tile.h"

#define FOUR_FROM(n) (n), (n) + 1, (n) + 2, (n) + 3
#if KERNEL_VECTOR_BYTES == 64
#define LANES_FROM(n) FOUR_FROM(n), FOUR_FROM((n) + 4), FOUR_FROM((n) + 8), FOUR_FROM((n) + 12)
#elif KERNEL_VECTOR_BYTES == 32
#define LANES_FROM(n) FOUR_FROM(n), FOUR_FROM((n) + 4)
#else
#define LANES_FROM(n) FOUR_FROM(n)
#endif

/* A vector's worth of the rows of two, from row `first` on. */
#define ROWS(a, b, first) (vector) __builtin_shufflevector((vector32)(a), (vector32)(b), LANES_FROM(first))
#define TRIO_FROM(a, b, first) \
    ((struct trio){ROWS((a).west, (b).west, first), \
                   ROWS((a).centre, (b).centre, first), \
                   ROWS((a).east, (b).east, first), \
                   {ROWS((a).sides.ones, (b).sides.ones, first), ROWS((a).sides.twos, (b).sides.twos, first)}, \
                   {ROWS((a).all.ones, (b).all.ones, first), ROWS((a).all.twos, (b).all.twos, first)}})

/* From the same rows of three blocks side by side. */
ALWAYS_INLINE struct trio trio_across(vector west, vector rows, vector east)
{
    return trio_of((vector)((vector32)rows << 1 | (vector32)west >> 31), rows,
                   (vector)((vector32)rows >> 1 | (vector32)east << 31));
}

ALWAYS_INLINE vector load_rows(const uint8_t *block, int part)
{
    return vector_load(block + part * sizeof(vector));
}

/* The row below a tile in the first lane, and the row above it in the last. */
ALWAYS_INLINE vector load_halo(const uint8_t *above, const uint8_t *below)
{
    vector32 is_below = (vector32)((vector32){LANES_FROM(0)} < VECTOR_WORDS);
    return (load_rows(below, 0) & (vector)is_below) | (load_rows(above, BLOCK_VECTORS - 1) & ~(vector)is_below);
}

ALWAYS_INLINE bool is_zero(vector value)
{
#if KERNEL_VECTOR_BYTES == 64
    return !_mm512_test_epi64_mask((__m512i)value, (__m512i)value);
#elif KERNEL_VECTOR_BYTES == 32
    return _mm256_testz_si256((__m256i)value, (__m256i)value);
#else
    return !vector_any(value);
#endif
}

ALWAYS_INLINE bool is_watched(const vector changes[BLOCK_VECTORS], const struct tile_watch *watch)
{
    const vector32 lanes = {LANES_FROM(0)}, none = {0};
    vector all = {0};
#pragma GCC unroll 8
    for (int part = 0; part < BLOCK_VECTORS; part++)
        all |= changes[part];
    return !is_zero(
        (all & (vector)(none + watch->every_row)) |
        (changes[0] & (vector)(lanes == 0) & (vector)(none + watch->first_row)) |
        (changes[BLOCK_VECTORS - 1] & (vector)(lanes == VECTOR_ROWS - 1) & (vector)(none + watch->last_row)));
}

ALWAYS_INLINE void step_live_plane(enum circuit_kind kind, const struct circuit *circuit, const uint8_t *present,
                                   size_t stride, const struct tile_links *links, uint8_t *next,
                                   vector changes[BLOCK_VECTORS])
{
#define BLOCK(direction) (present + links->around[direction] * stride)
#define OWN_TRIO(part) trio_across(load_rows(west, part), load_rows(own, part), load_rows(east, part))
    const uint8_t *west = BLOCK(3), *own = BLOCK(TILE_ITSELF), *east = BLOCK(5);
    const struct trio halo =
        trio_across(load_halo(BLOCK(0), BLOCK(6)), load_halo(BLOCK(1), BLOCK(7)), load_halo(BLOCK(2), BLOCK(8)));
    struct trio before = halo, middle = OWN_TRIO(0);
    uint32_t awake_rows = links->awake_rows;
#pragma GCC unroll 4
    for (int part = 0; part < BLOCK_VECTORS; part++, awake_rows >>= VECTOR_ROWS) {
        struct trio after = part + 1 < BLOCK_VECTORS ? OWN_TRIO(part + 1) : halo;
        changes[part] = (vector){0};
        if (!is_costly_circuit(kind) || awake_rows % (1U << VECTOR_ROWS)) {
            vector rows = circuit_next(kind, circuit, TRIO_FROM(before, middle, VECTOR_ROWS - 1), middle,
                                       TRIO_FROM(middle, after, 1));
            changes[part] = rows ^ load_rows(next, part);
            vector_store(next + part * sizeof(vector), rows);
        }
        before = middle;
        middle = after;
    }
}

ALWAYS_INLINE size_t step_live_planes(enum circuit_kind kind, const struct tile_step *step, struct block_batch batch,
                                      struct tile_report *reports)
{
    const struct tile_step own = *step;
    const struct circuit *circuit = &own.format->circuits[own.parity];
    size_t stride = own.format->bytes, count = 0;
    for (size_t i = 0; i < batch.count; i++) {
        uint32_t index = batch.indexes[i];
        const struct tile_links *links = &own.links[index];
        if (__builtin_expect(links->is_on_rim, 0)) {
            reports[count++].index = index;
            continue;
        }
        vector changes[BLOCK_VECTORS];
        step_live_plane(kind, circuit, own.present, stride, links, own.next + index * stride, changes);
        if (is_watched(changes, own.watches_all ? &watch_on_all : &links->watch))
            reports[count++] = (struct tile_report){index, extent_of_rows(changes)};
    }
    return count;
}

#define DEFINE_STEP(name, birth, survival) \
    static size_t step_##name(const struct tile_step *step, struct block_batch batch, struct tile_report *reports) \
    { \
        return step_live_planes(CIRCUIT_##name, step, batch, reports); \
    }
CIRCUIT_KINDS(DEFINE_STEP)

static size_t step_two_states(const struct tile_step *step, struct block_batch batch, struct tile_report *reports)
{
#define NAME_STEP(name, birth, survival) step_##name,
    static __typeof__(step_two_states) *const by_circuit[] = {CIRCUIT_KINDS(NAME_STEP)};
    return by_circuit[step->format->circuits[step->parity].kind](step, batch, reports);
}

static struct extent step_with_ages(const struct tile_step *step, uint32_t index)
{
    const struct block_format *format = step->format;
    const vector *planes = (const vector *)(step->present + step->links[index].around[TILE_ITSELF] * format->bytes);
    vector *next = (vector *)(step->next + index * format->bytes), past[MAX_BLOCK_BYTES / sizeof(vector)];
    for (int i = 0; i < format->planes * BLOCK_VECTORS; i++)
        past[i] = next[i];
    /* The circuit's last result is not kept, so no row can be left out. */
    step->links[index].awake_rows = UINT32_MAX;
    struct tile_report unused;
    step_two_states(step, (struct block_batch){&index, 1}, &unused);
    for (int i = 0; i < BLOCK_VECTORS; i++)
        next[i] = generations_next(format->rule->states, format->planes - 1, planes[i], next[i],
                                   &planes[BLOCK_VECTORS + i], &next[BLOCK_VECTORS + i], BLOCK_VECTORS);
    return extent_between(format->planes, (const uint8_t *)past, (const uint8_t *)next);
}

enum { BYTE_TILE_BYTES = BYTE_SIDE * BYTE_SIDE, BYTE_STRIDE = 3 * BYTE_SIDE, TILES_AT_ONCE = 16 };

/* A tile's rows and one more at each end, with those of the tiles on either side. */
struct byte_surroundings {
    uint8_t cells[(BYTE_SIDE + 2) * BYTE_STRIDE + BYTE_KERNEL_SLACK];
};

ALWAYS_INLINE void gather_bytes(uint8_t *cells, const uint8_t *blocks, const uint32_t around[9])
{
#define BYTE_TILE(direction) (blocks + (size_t)around[direction] * BYTE_TILE_BYTES)
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++, cells += BYTE_SIDE) {
        copy_byte_rows(cells, BYTE_STRIDE, BYTE_TILE(i) + BYTE_TILE_BYTES - BYTE_SIDE, BYTE_SIDE, 1);
        copy_byte_rows(cells + BYTE_STRIDE, BYTE_STRIDE, BYTE_TILE(3 + i), BYTE_SIDE, BYTE_SIDE);
        copy_byte_rows(cells + (BYTE_SIDE + 1) * BYTE_STRIDE, BYTE_STRIDE, BYTE_TILE(6 + i), BYTE_SIDE, 1);
    }
}

/* Each stage reads what the last wrote in pieces of another size, which stalls unless the writes are long done. So
 * each is a loop over all of the tiles. */
static void step_bytes(const struct tile_step *step, struct block_batch batch, struct extent *changes)
{
    const struct block_format *format = step->format;
    struct byte_surroundings surroundings[TILES_AT_ONCE];
    struct word_grid squares[TILES_AT_ONCE];
    uint8_t blocks[TILES_AT_ONCE][BYTE_TILE_BYTES];
    for (size_t i = 0; i < batch.count; i++)
        gather_bytes(surroundings[i].cells, step->present, step->links[batch.indexes[i]].around);
    if (format->tree_cache) {
        for (size_t i = 0; i < batch.count; i++)
            squares_from_cells(&squares[i], surroundings[i].cells + BYTE_SIDE - 1, BYTE_STRIDE, BYTE_SIDE / 2 + 1);
        for (size_t i = 0; i < batch.count; i++)
            advance_tree_squares(format, &squares[i], BYTE_SIDE / 2);
        for (size_t i = 0; i < batch.count; i++)
            block_from_squares(blocks[i], &squares[i]);
    } else {
        for (size_t i = 0; i < batch.count; i++)
            advance_byte_cells(format, surroundings[i].cells + BYTE_STRIDE + BYTE_SIDE, BYTE_STRIDE, 1, blocks[i]);
    }
    for (size_t i = 0; i < batch.count; i++) {
        uint8_t *next = step->next + (size_t)batch.indexes[i] * BYTE_TILE_BYTES;
        changes[i] = extent_between(0, blocks[i], next);
        if (!step->links[batch.indexes[i]].is_on_rim)
            memcpy(next, blocks[i], BYTE_TILE_BYTES);
    }
}

static size_t step_tiles(const struct tile_step *step, struct block_batch all, struct tile_report *reports)
{
    if (step->format->planes == 1)
        return step_two_states(step, all, reports);
    size_t count = 0;
    for (size_t first = 0; first < all.count; first += TILES_AT_ONCE) {
        struct block_batch batch = {all.indexes + first, min_int64(TILES_AT_ONCE, all.count - first)};
        struct extent changes[TILES_AT_ONCE] = {0};
        if (!step->format->planes)
            step_bytes(step, batch, changes);
        for (size_t i = 0; i < batch.count; i++) {
            bool is_on_rim = step->links[batch.indexes[i]].is_on_rim;
            if (step->format->planes && !is_on_rim)
                changes[i] = step_with_ages(step, batch.indexes[i]);
            reports[count] = (struct tile_report){batch.indexes[i], changes[i]};
            count += is_on_rim | (changes[i].rows != 0);
        }
    }
    return count;
}

const struct tile_kernel VARIANT_NAME(tile_kernel) = {.step = step_tiles};
