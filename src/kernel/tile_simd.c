/* The driver for tiles: one generation of a block, from it and its eight neighbours. A lane is a row. */
#include "kernel/block_simd.h"

/* Across two vectors: each lane of the second takes the row above it, or each of the first the row below. */
#if KERNEL_VECTOR_BYTES == 32
#define ROWS_ABOVE(a, b) (vector) __builtin_shufflevector((vector32)(a), (vector32)(b), 7, 8, 9, 10, 11, 12, 13, 14)
#define ROWS_BELOW(a, b) (vector) __builtin_shufflevector((vector32)(a), (vector32)(b), 1, 2, 3, 4, 5, 6, 7, 8)
#else
#define ROWS_ABOVE(a, b) (vector) __builtin_shufflevector((vector32)(a), (vector32)(b), 3, 4, 5, 6)
#define ROWS_BELOW(a, b) (vector) __builtin_shufflevector((vector32)(a), (vector32)(b), 1, 2, 3, 4)
#endif

#define EACH_PART(ROWS, a, b) \
    ((struct trio){ROWS((a).west, (b).west), \
                   ROWS((a).centre, (b).centre), \
                   ROWS((a).east, (b).east), \
                   {ROWS((a).sides.ones, (b).sides.ones), ROWS((a).sides.twos, (b).sides.twos)}, \
                   {ROWS((a).all.ones, (b).all.ones), ROWS((a).all.twos, (b).all.twos)}})

/* From three blocks side by side. */
ALWAYS_INLINE struct trio load_trio(const uint8_t *blocks, size_t stride, const uint32_t indexes[3], size_t part)
{
    vector32 west = (vector32)vector_load(blocks + indexes[0] * stride + part * sizeof(vector));
    vector32 rows = (vector32)vector_load(blocks + indexes[1] * stride + part * sizeof(vector));
    vector32 east = (vector32)vector_load(blocks + indexes[2] * stride + part * sizeof(vector));
    return trio_of((vector)((rows + rows) | west >> 31), (vector)rows, (vector)(rows >> 1 | east << 31));
}

/* Steps the second of two consecutive vectors of rows, then moves both on by one. */
ALWAYS_INLINE void step_rows(enum circuit_kind kind, const struct circuit *circuit, struct trio trios[2],
                             struct trio after, uint32_t wanted_rows, vector *next)
{
    if (!is_costly_circuit(kind) || wanted_rows % (1U << 2 * VECTOR_WORDS))
        *next = circuit_next(kind, circuit, EACH_PART(ROWS_ABOVE, trios[0], trios[1]), trios[1],
                             EACH_PART(ROWS_BELOW, trios[1], after));
    trios[0] = trios[1];
    trios[1] = after;
}

ALWAYS_INLINE void step_live_plane(enum circuit_kind kind, const struct circuit *circuit, const uint8_t *blocks,
                                   size_t stride, const uint32_t around[9], uint32_t rows, vector *next)
{
    struct trio trios[2] = {load_trio(blocks, stride, &around[0], BLOCK_VECTORS - 1),
                            load_trio(blocks, stride, &around[3], 0)};
#define TRIO(i) load_trio(blocks, stride, &around[(i) < BLOCK_VECTORS ? 3 : 6], (i) % BLOCK_VECTORS)
    /* Unrolling every kind would be slow to compile. */
    if (kind == CIRCUIT_LIFE) {
#pragma GCC unroll 8
        for (int i = 0; i < BLOCK_VECTORS; i++)
            step_rows(kind, circuit, trios, TRIO(i + 1), rows, &next[i]);
    } else {
        for (int i = 0; i < BLOCK_VECTORS; i++, rows >>= 2 * VECTOR_WORDS)
            step_rows(kind, circuit, trios, TRIO(i + 1), rows, &next[i]);
    }
}

#define DEFINE_STEP(name, birth, survival) \
    static void step_##name(const struct block_format *format, int parity, const uint8_t *blocks, size_t stride, \
                            const uint32_t around[9], uint32_t rows, void *next) \
    { \
        step_live_plane(CIRCUIT_##name, &format->circuits[parity], blocks, stride, around, rows, next); \
    }
CIRCUIT_KINDS(DEFINE_STEP)

#define NAME_STEP(name, birth, survival) step_##name,
static tile_stepper *const two_state_steppers[] = {CIRCUIT_KINDS(NAME_STEP)};

static void step_with_ages(const struct block_format *format, int parity, const uint8_t *blocks, size_t stride,
                           const uint32_t around[9], uint32_t rows, void *next)
{
    (void)rows;
    two_state_steppers[format->circuits[parity].kind](format, parity, blocks, stride, around, UINT32_MAX, next);
    const vector *planes = (const vector *)(blocks + around[4] * stride);
    vector *next_planes = next;
    for (int i = 0; i < BLOCK_VECTORS; i++)
        next_planes[i] = generations_next(format->rule->states, format->planes - 1, planes[i], next_planes[i],
                                          &planes[BLOCK_VECTORS + i], &next_planes[BLOCK_VECTORS + i], BLOCK_VECTORS);
}

static void step_bytes(const struct block_format *format, int parity, const uint8_t *blocks, size_t stride,
                       const uint32_t around[9], uint32_t rows, void *next)
{
    (void)parity;
    (void)rows;
    enum { STRIDE = 3 * BYTE_SIDE, LAST_ROW = (BYTE_SIDE - 1) * BYTE_SIDE };
    uint8_t cells[(BYTE_SIDE + 2) * STRIDE + BYTE_KERNEL_SLACK];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        uint8_t *column = &cells[i * BYTE_SIDE];
        copy_byte_rows(column, STRIDE, blocks + around[i] * stride + LAST_ROW, BYTE_SIDE, 1);
        copy_byte_rows(column + STRIDE, STRIDE, blocks + around[3 + i] * stride, BYTE_SIDE, BYTE_SIDE);
        copy_byte_rows(column + (BYTE_SIDE + 1) * STRIDE, STRIDE, blocks + around[6 + i] * stride, BYTE_SIDE, 1);
    }
    advance_byte_cells(format, &cells[STRIDE + BYTE_SIDE], STRIDE, 1, next);
}

static tile_stepper *stepper(const struct block_format *format, int parity)
{
    if (format->planes == 1)
        return two_state_steppers[format->circuits[parity].kind];
    return format->planes ? step_with_ages : step_bytes;
}

const struct tile_kernel VARIANT_NAME(tile_kernel) = {.stepper = stepper};
