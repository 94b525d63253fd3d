#include "kernel/bands.h"

#include "kernel/gates.h"

enum { LANES = sizeof(vector) };

ALWAYS_INLINE struct trio trio_at(const uint8_t *cells)
{
    return trio_of(vector_load_once(cells - 1), vector_load(cells), vector_load_once(cells + 1));
}

/* Down one column of vectors after another, so that row sums stay in registers. */
ALWAYS_INLINE void step(enum circuit_kind kind, const struct circuit *restrict circuit, const struct planes *shape,
                        struct band_block block)
{
    const ptrdiff_t stride = shape->stride;
    for (int x = 0; x < block.width; x += LANES) {
        const uint8_t *cells = block.cells + x;
        uint8_t *next = block.next + x;
        struct trio above = trio_at(cells - stride), middle = trio_at(cells);
        int rows = block.rows;
        /* Several rows a turn let the sums change places without being copied. */
        const int turn = kind == CIRCUIT_LIFE ? 4 : 2;
        for (; kind < CIRCUIT_ISOTROPIC && rows >= turn; rows -= turn)
#pragma GCC unroll 4
            for (int i = 0; i < turn; i++, cells += stride, next += stride) {
                struct trio below = trio_at(cells + stride);
                vector_store(next, circuit_next(kind, circuit, above, middle, below));
                above = middle, middle = below;
            }
        for (; rows > 0; rows--, cells += stride, next += stride) {
            struct trio below = trio_at(cells + stride);
            vector_store(next, circuit_next(kind, circuit, above, middle, below));
            above = middle, middle = below;
        }
    }
}

#define DEFINE_STEPPER(name, birth, survival) \
    static void step_##name(const struct circuit *circuit, const struct planes *shape, struct band_block block) \
    { \
        step(CIRCUIT_##name, circuit, shape, block); \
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

static void join(const struct planes *planes, bool wraps)
{
    const uint64_t low_bits = 0x0101010101010101, wrapped = wraps ? low_bits : 0;
    const int last_band = planes->last_band, last_row = planes->last_row;
    const uint8_t *first = planes->cells, *last = planes_row(planes, planes->rows - 1);
    uint8_t *above = planes_row(planes, -1), *below = planes_row(planes, planes->rows);
    uint8_t *bottom = planes_row(planes, last_row), *beyond = planes_row(planes, last_row + 1);
    for (int x = 0, width = planes->width; x < width; x += LANES) {
        vector top = vector_load(first + x);
        vector_store(above + x,
                     (vector_load(last + x) << 1 & ~low_bits) | (vector_load(bottom + x) >> last_band & wrapped));
        vector_store(below + x, (top & ~low_bits) >> 1);
        vector_store(beyond + x, (vector_load(beyond + x) & ~(low_bits << last_band)) | (top & wrapped) << last_band);
    }
}

#define LIST_STEPPER(name, birth, survival) step_##name,
const struct band_kernel VARIANT_NAME(band_kernel) = {.step = {CIRCUIT_KINDS(LIST_STEPPER)}, .age = age, .join = join};
