/* The driver for tiles: one generation of a block, from it and its eight neighbours. A lane is a row. */
#include "kernel/block_simd.h"

#if KERNEL_VECTOR_BYTES == 64
#define LANES_FROM(n) \
    n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6, n + 7, n + 8, n + 9, n + 10, n + 11, n + 12, n + 13, n + 14, n + 15
#elif KERNEL_VECTOR_BYTES == 32
#define LANES_FROM(n) n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6, n + 7
#else
#define LANES_FROM(n) n, n + 1, n + 2, n + 3
#endif

enum { VECTOR_ROWS = 2 * VECTOR_WORDS };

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

/* `past` is the tile two generations before `next`. */
ALWAYS_INLINE void step_live_plane(enum circuit_kind kind, const struct circuit *circuit, const uint8_t *blocks,
                                   size_t stride, struct tile_task task, const uint8_t *past, uint8_t *next)
{
#define BLOCK(direction) (blocks + task.around[direction] * stride)
#define OWN_TRIO(part) trio_across(load_rows(west, part), load_rows(own, part), load_rows(east, part))
    const uint8_t *west = BLOCK(3), *own = BLOCK(TILE_ITSELF), *east = BLOCK(5);
    const struct trio halo =
        trio_across(load_halo(BLOCK(0), BLOCK(6)), load_halo(BLOCK(1), BLOCK(7)), load_halo(BLOCK(2), BLOCK(8)));
    struct trio before = halo, middle = OWN_TRIO(0);
#pragma GCC unroll 4
    for (int part = 0; part < BLOCK_VECTORS; part++, task.rows >>= VECTOR_ROWS) {
        struct trio after = part + 1 < BLOCK_VECTORS ? OWN_TRIO(part + 1) : halo;
        vector rows = is_costly_circuit(kind) && task.rows % (1U << VECTOR_ROWS) == 0
                          ? load_rows(past, part)
                          : circuit_next(kind, circuit, TRIO_FROM(before, middle, VECTOR_ROWS - 1), middle,
                                         TRIO_FROM(middle, after, 1));
        vector_store(next + part * sizeof(vector), rows);
        before = middle;
        middle = after;
    }
}

ALWAYS_INLINE void step_live_planes(enum circuit_kind kind, const struct block_format *format, uint8_t *const blocks[2],
                                    int parity, const struct tile_task *tasks, size_t count, uint8_t *next)
{
    const uint8_t *present = blocks[parity], *past = blocks[!parity];
    size_t stride = format->bytes;
    /* A live cell's future depends on ages too, so that `past` does not hold what the circuit made. */
    uint32_t forced_rows = format->planes > 1 ? UINT32_MAX : 0;
    for (const struct tile_task *task = tasks; task < tasks + count; task++, next += stride)
        step_live_plane(kind, &format->circuits[parity], present, stride,
                        (struct tile_task){task->around, task->rows | forced_rows},
                        past + task->around[TILE_ITSELF] * stride, next);
}

#define DEFINE_STEP(name, birth, survival) \
    static void step_##name(const struct block_format *format, uint8_t *const blocks[2], int parity, \
                            const struct tile_task *tasks, size_t count, uint8_t *next) \
    { \
        step_live_planes(CIRCUIT_##name, format, blocks, parity, tasks, count, next); \
    }
CIRCUIT_KINDS(DEFINE_STEP)

/* `next` has what the circuit made of the live plane. */
static void step_ages(const struct block_format *format, const void *present, void *next)
{
    const vector *planes = present;
    vector *next_planes = next;
    for (int i = 0; i < BLOCK_VECTORS; i++)
        next_planes[i] = generations_next(format->rule->states, format->planes - 1, planes[i], next_planes[i],
                                          &planes[BLOCK_VECTORS + i], &next_planes[BLOCK_VECTORS + i], BLOCK_VECTORS);
}

static void step_bytes(const struct block_format *format, const uint8_t *blocks, const uint32_t around[9], void *next)
{
    enum { STRIDE = 3 * BYTE_SIDE, BYTES = BYTE_SIDE * BYTE_SIDE, LAST_ROW = BYTES - BYTE_SIDE };
    uint8_t cells[(BYTE_SIDE + 2) * STRIDE + BYTE_KERNEL_SLACK];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        uint8_t *column = &cells[i * BYTE_SIDE];
        copy_byte_rows(column, STRIDE, blocks + (size_t)around[i] * BYTES + LAST_ROW, BYTE_SIDE, 1);
        copy_byte_rows(column + STRIDE, STRIDE, blocks + (size_t)around[3 + i] * BYTES, BYTE_SIDE, BYTE_SIDE);
        copy_byte_rows(column + (BYTE_SIDE + 1) * STRIDE, STRIDE, blocks + (size_t)around[6 + i] * BYTES, BYTE_SIDE, 1);
    }
    advance_byte_cells(format, &cells[STRIDE + BYTE_SIDE], STRIDE, 1, next);
}

static void step(const struct block_format *format, uint8_t *const blocks[2], int parity, const struct tile_task *tasks,
                 size_t count, uint8_t *next)
{
#define NAME_STEP(name, birth, survival) step_##name,
    static __typeof__(step) *const by_circuit[] = {CIRCUIT_KINDS(NAME_STEP)};
    if (format->planes)
        by_circuit[format->circuits[parity].kind](format, blocks, parity, tasks, count, next);
    for (size_t i = 0; format->planes > 1 && i < count; i++)
        step_ages(format, blocks[parity] + tasks[i].around[TILE_ITSELF] * format->bytes, next + i * format->bytes);
    for (size_t i = 0; !format->planes && i < count; i++)
        step_bytes(format, blocks[parity], tasks[i].around, next + i * format->bytes);
}

const struct tile_kernel VARIANT_NAME(tile_kernel) = {.step = step};
