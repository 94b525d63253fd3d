#include "base/number.h"
#include "kernel/bands.h"

#include "kernel/gates.h"
#include "kernel/shuffle.h"

enum { LANES = sizeof(vector), MAX_NARROW_VECTORS = HAS_WIDE_GATES ? 40 : 12 };

/* A narrow_column, in registers. */
struct shuffles {
    vector quads, from_own[2], from_import[2];
    ptrdiff_t to_other; /* from this vector of a row to its other one */
};

/* Without shuffles, the neighbours come from the halo. */
ALWAYS_INLINE struct trio trio_at(const uint8_t *cells, const struct shuffles *shuffles)
{
    vector own = vector_load(cells);
#ifdef HAS_SHUFFLES
    if (shuffles) {
        vector imports = pick_quads(vector_load(cells + shuffles->to_other), own, shuffles->quads);
#define SIDE(i) pick_more_bytes(pick_bytes(own, shuffles->from_own[i]), imports, shuffles->from_import[i])
        return trio_of(SIDE(0), own, SIDE(1));
    }
#endif
    (void)shuffles;
    return trio_of(vector_load_once(cells - 1), own, vector_load_once(cells + 1));
}

/* A copy cannot be written by a stepper's stores, so the few terms of a totalistic rule can stay in registers. The
 * many leaves of a map are better left where they are. */
ALWAYS_INLINE const struct circuit *at_hand(enum circuit_kind kind, const struct circuit *circuit, struct circuit *copy)
{
    if (kind < CIRCUIT_MOORE || kind >= CIRCUIT_ISOTROPIC)
        return circuit;
    memcpy(copy->leaves, circuit->leaves, CIRCUIT_TERMS);
    memcpy(copy->terms, circuit->terms, sizeof copy->terms);
    return copy;
}

/* Down a column of vectors, so that row sums stay in registers. */
ALWAYS_INLINE void step_column(enum circuit_kind kind, const struct circuit *circuit, const struct shuffles *shuffles,
                               const uint8_t *cells, uint8_t *next, ptrdiff_t stride, int rows)
{
    struct trio above = trio_at(cells - stride, shuffles), middle = trio_at(cells, shuffles);
    /* Several rows a turn let the sums change places without being copied. */
    const int turn = kind == CIRCUIT_LIFE ? 4 : 2;
    for (; kind < CIRCUIT_ISOTROPIC && rows >= turn; rows -= turn)
#pragma GCC unroll 4
        for (int i = 0; i < turn; i++, cells += stride, next += stride) {
            struct trio below = trio_at(cells + stride, shuffles);
            vector_store(next, circuit_next(kind, circuit, above, middle, below));
            above = middle, middle = below;
        }
    for (; rows > 0; rows--, cells += stride, next += stride) {
        struct trio below = trio_at(cells + stride, shuffles);
        vector_store(next, circuit_next(kind, circuit, above, middle, below));
        above = middle, middle = below;
    }
}

ALWAYS_INLINE void step(enum circuit_kind kind, const struct circuit *circuit, ptrdiff_t stride,
                        struct band_block block)
{
    struct circuit copy;
    circuit = at_hand(kind, circuit, &copy);
    for (int x = 0; x < block.width; x += LANES)
        step_column(kind, circuit, NULL, block.cells + x, block.next + x, stride, block.rows);
}

#define DEFINE_STEPPER(name, birth, survival) \
    static void step_##name(const struct circuit *circuit, const struct planes *shape, struct band_block block) \
    { \
        step(CIRCUIT_##name, circuit, shape->stride, block); \
    }
CIRCUIT_KINDS(DEFINE_STEPPER)

ALWAYS_INLINE void age_planes(int states, int planes, struct planes shape, struct band_block block)
{
    size_t apart = shape.plane_stride / LANES;
    for (int row = 0; row < block.rows; row++) {
        const vector *cells = (const vector *)(block.cells + row * shape.stride);
        vector *next = (vector *)(block.next + row * shape.stride);
        for (int x = 0; x < block.width; x += LANES, cells++, next++)
            *next = generations_next(states, planes, *cells, *next, cells + apart, next + apart, apart);
    }
}

static void age(int states, const struct planes *shape, struct band_block block)
{
    if (shape->age_planes == 1)
        age_planes(3, 1, *shape, block);
    else if (shape->age_planes == 2)
        age_planes(states, 2, *shape, block);
    else
        age_planes(states, shape->age_planes, *shape, block);
}

ALWAYS_INLINE void join(const struct planes *planes, bool wraps)
{
    const uint64_t wrapped = wraps ? EACH_BYTE : 0;
    const int last_band = planes->last_band, last_row = planes->last_row;
    const uint8_t *first = planes->cells, *last = planes_row(planes, planes->rows - 1);
    uint8_t *above = planes_row(planes, -1), *below = planes_row(planes, planes->rows);
    uint8_t *bottom = planes_row(planes, last_row), *beyond = planes_row(planes, last_row + 1);
    for (int x = 0, width = planes->width; x < width; x += LANES) {
        vector top = vector_load(first + x);
        vector over = (vector_load(last + x) << 1 & ~EACH_BYTE) | (vector_load(bottom + x) >> last_band & wrapped);
        vector_store(below + x, (top & ~EACH_BYTE) >> 1);
        vector_store(beyond + x, (vector_load(beyond + x) & ~(EACH_BYTE << last_band)) | (top & wrapped) << last_band);
        /* Last, so that a narrow board can go on with it from its register. */
        vector_store(above + x, over);
    }
}

#ifdef HAS_SHUFFLES
/* Each group of bytes imports the quad that holds its neighbour on each side. */
static bool prepare_narrow(struct narrow_rows *narrow, const struct planes *shape, bool wraps)
{
    const int width = shape->width, columns = (width + LANES - 1) / LANES;
    if (columns > 2 || columns * shape->rows > MAX_NARROW_VECTORS)
        return false;
    memset(narrow->columns, SHUFFLE_ZERO, sizeof narrow->columns);
    narrow->wraps = wraps;
    for (int x = 0; x < width; x++)
        for (int side = 0; side < 2; side++) {
            struct narrow_column *column = &narrow->columns[x / LANES];
            int lane = x % LANES, beside = x + 2 * side - 1,
                from = beside < 0       ? width - 1
                       : beside < width ? beside
                                        : 0;
            if (from != beside && !wraps)
                continue;
            if (from / SHUFFLE_BYTES == x / SHUFFLE_BYTES) {
                column->from_own[side][lane] = from % SHUFFLE_BYTES;
                continue;
            }
            bool is_own = from / LANES == x / LANES;
            column->quads[lane / SHUFFLE_BYTES * 4 + side] = (from % LANES + is_own * LANES) / 4;
            column->from_import[side][lane] = 4 * side + from % 4;
        }
    return true;
}

ALWAYS_INLINE void step_narrow(enum circuit_kind kind, const struct circuit *circuit,
                               const struct narrow_rows *restrict narrow, struct planes from, uint8_t *next,
                               int generations)
{
    struct circuit copy;
    circuit = at_hand(kind, circuit, &copy);
    for (; generations > 0; generations--) {
        join(&from, narrow->wraps);
        for (int x = 0; x < from.width; x += LANES) {
            const struct narrow_column *column = &narrow->columns[x / LANES];
            const struct shuffles shuffles = {
                vector_load(column->quads),
                {vector_load(column->from_own[0]), vector_load(column->from_own[1])},
                {vector_load(column->from_import[0]), vector_load(column->from_import[1])},
                x ? -LANES : LANES};
            step_column(kind, circuit, &shuffles, from.cells + x, next + x, from.stride, from.rows);
        }
        uint8_t *done = from.cells;
        from.cells = next;
        next = done;
    }
}

/* Life on one vector is so little work that the loops round it count, so it gets a copy without them. */
ALWAYS_INLINE void step_any_narrow(enum circuit_kind kind, const struct circuit *circuit,
                                   const struct narrow_rows *narrow, struct planes from, uint8_t *next, int generations)
{
    if (kind == CIRCUIT_LIFE && from.width <= LANES) {
        from.width = LANES;
        step_narrow(kind, circuit, narrow, from, next, generations);
    } else {
        step_narrow(kind, circuit, narrow, from, next, generations);
    }
}

#define DEFINE_NARROW_STEPPER(name, birth, survival) \
    static void step_narrow_##name(const struct circuit *circuit, const struct narrow_rows *narrow, \
                                   const struct planes *from, uint8_t *next, int generations) \
    { \
        step_any_narrow(CIRCUIT_##name, circuit, narrow, *from, next, generations); \
    }
CIRCUIT_KINDS(DEFINE_NARROW_STEPPER)
#endif

#define LIST_STEPPER(name, birth, survival) step_##name,
#define LIST_NARROW_STEPPER(name, birth, survival) step_narrow_##name,
const struct band_kernel VARIANT_NAME(band_kernel) = {
    .step = {CIRCUIT_KINDS(LIST_STEPPER)},
#ifdef HAS_SHUFFLES
    .prepare_narrow = prepare_narrow,
    .step_narrow = {CIRCUIT_KINDS(LIST_NARROW_STEPPER)},
#endif
    .age = age,
    .join = join,
};
