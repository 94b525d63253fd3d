#include "kernel/planes.h"

#include "kernel/bit_count.h"

enum { LANES = sizeof(vector) };

/* All ones in the first `count` bytes. */
ALWAYS_INLINE vector first_bytes(int count)
{
#define ONES UINT64_MAX
    static const uint64_t edge[2 * WIDEST_VECTOR_BYTES / 8] = {ONES, ONES, ONES, ONES, ONES, ONES, ONES, ONES};
    return vector_load((const uint8_t *)edge + WIDEST_VECTOR_BYTES - min_int(count, LANES));
}

ALWAYS_INLINE vector is_zero(vector bytes)
{
    return (vector)((vector8)bytes == 0);
}

/* The bits of a row's bytes that are cells. */
ALWAYS_INLINE uint64_t real_bits(const struct planes *planes, int row)
{
    return EACH_BYTE * (planes->is_banded ? (1U << (planes->last_band + (row <= planes->last_row))) - 1 : UINT8_MAX);
}

/* Each cell's bit (on bytes, bit 0) is set unless its state is 0. */
ALWAYS_INLINE vector occupied(const struct planes *planes, const uint8_t *cells)
{
    vector any = vector_load(cells);
    for (int plane = 1; plane <= planes->age_planes; plane++)
        any |= vector_load(cells + plane * planes->plane_stride);
    return planes->is_banded ? any : ~is_zero(any) & EACH_BYTE;
}

ALWAYS_INLINE bool has_two_states(const struct planes *planes)
{
    return planes->is_banded && !planes->age_planes;
}

/* The same planes, with constants from which the compiler makes a loop of its own for a board without ages. */
ALWAYS_INLINE struct planes known_as(const struct planes *planes, bool is_banded)
{
    struct planes known = *planes;
    known.is_banded = is_banded;
    known.age_planes = 0;
    return known;
}

/* A row of the board, for walking down it without dividing. */
struct cursor {
    int row, band;
};

ALWAYS_INLINE struct cursor cursor_at(const struct planes *planes, int y)
{
    return (struct cursor){y % planes->rows, y / planes->rows};
}

ALWAYS_INLINE struct cursor cursor_below(const struct planes *planes, struct cursor at)
{
    return at.row + 1 < planes->rows ? (struct cursor){at.row + 1, at.band} : (struct cursor){0, at.band + 1};
}

ALWAYS_INLINE vector load_states(const struct planes *planes, const uint8_t *cells, int band)
{
    if (!planes->is_banded)
        return vector_load(cells);
    vector live = vector_load(cells) >> band & EACH_BYTE, age = {0};
    if (!planes->age_planes)
        return live;
    for (int plane = planes->age_planes; plane > 0; plane--)
        age = age << 1 | (vector_load(cells + plane * planes->plane_stride) >> band & EACH_BYTE);
    return live | (age + (~is_zero(age) & EACH_BYTE));
}

static void read_window(const struct planes *board, struct rect window, uint8_t *states, size_t stride)
{
    const struct planes planes = *board;
    int width = (int)rect_width(window);
    struct cursor at = cursor_at(&planes, (int)window.top);
    for (int64_t y = window.top; y < window.bottom; y++, at = cursor_below(&planes, at), states += stride) {
        const uint8_t *cells = planes_row(&planes, at.row) + window.left;
        if (width < LANES) {
            vector_store_part(states, load_states(&planes, cells, at.band), width);
            continue;
        }
        for (int x = 0; x < width - LANES; x += LANES)
            vector_store(states + x, load_states(&planes, cells + x, at.band));
        vector_store(states + width - LANES, load_states(&planes, cells + width - LANES, at.band));
    }
}

ALWAYS_INLINE void replace_bits(uint8_t *cells, vector mask, vector bits)
{
    vector_store(cells, (vector_load(cells) & ~mask) | (bits & mask));
}

ALWAYS_INLINE void add_states(const struct planes *planes, uint8_t *cells, int band, vector states)
{
    vector given = ~is_zero(states);
    if (!planes->is_banded) {
        replace_bits(cells, given, states);
        return;
    }
    vector mask = given & EACH_BYTE << band, age = (vector)((vector8)states - 1);
    replace_bits(cells, mask, is_zero(age));
    for (int plane = 1; plane <= planes->age_planes; plane++, age >>= 1)
        replace_bits(cells + plane * planes->plane_stride, mask, age << band);
}

static void add_window(const struct planes *board, struct rect window, const uint8_t *states, size_t stride)
{
    const struct planes planes = *board;
    int width = (int)rect_width(window);
    struct cursor at = cursor_at(&planes, (int)window.top);
    for (int64_t y = window.top; y < window.bottom; y++, at = cursor_below(&planes, at), states += stride) {
        uint8_t *cells = planes_row(&planes, at.row) + window.left;
        int x = 0;
        for (; x + LANES <= width; x += LANES)
            add_states(&planes, cells + x, at.band, vector_load(states + x));
        if (x < width) {
            vector few = {0};
            memcpy(&few, states + x, width - x);
            add_states(&planes, cells + x, at.band, few);
        }
    }
}

/* Runs `body` with `x` at each vector of a row and `real` masking what is not a cell. */
#define FOR_EACH_VECTOR(planes, row, body) \
    do { \
        vector real = (vector){0} | real_bits(planes, row); \
        int x = 0; \
        for (; x + LANES < (planes)->width; x += LANES) \
            (body); \
        real &= first_bytes((planes)->width - x); \
        (body); \
    } while (0)

/* Adds the cells in some rows, whose bits that are cells are all the same. */
ALWAYS_INLINE vector count_rows(const struct planes *planes, int top, int bottom, vector counts)
{
    const vector real = (vector){0} | real_bits(planes, top);
    const int last_x = (planes->width - 1) & -LANES;
    const vector last_real = real & first_bytes(planes->width - last_x);
#define COUNT(cells) (planes->is_banded ? vector_count_bits(cells) : vector_add_bytes(cells))
    for (const uint8_t *row = planes_row(planes, top); top < bottom; top++, row += planes->stride) {
        for (int x = 0; x < last_x; x += LANES)
            counts += COUNT(occupied(planes, row + x) & real);
        counts += COUNT(occupied(planes, row + last_x) & last_real);
    }
    return counts;
#undef COUNT
}

ALWAYS_INLINE uint64_t population_of(struct planes planes)
{
    int full_rows = planes.is_banded ? planes.last_row + 1 : planes.rows;
    vector counts = count_rows(&planes, 0, full_rows, (vector){0});
    return vector_total(full_rows < planes.rows ? count_rows(&planes, full_rows, planes.rows, counts) : counts);
}

static uint64_t population(const struct planes *planes)
{
    if (!planes->is_banded)
        return population_of(known_as(planes, false));
    return has_two_states(planes) ? population_of(known_as(planes, true)) : population_of(*planes);
}

static bool identical(const struct planes *a, const struct planes *b)
{
    for (int plane = 0; plane <= a->age_planes; plane++)
        for (int row = 0; row < a->rows; row++) {
            const uint8_t *first = planes_row(a, row) + plane * a->plane_stride;
            const uint8_t *second = planes_row(b, row) + plane * b->plane_stride;
            vector differs = {0};
            FOR_EACH_VECTOR(a, row, differs |= (vector_load(first + x) ^ vector_load(second + x)) & real);
            if (nonzero_lanes(differs))
                return false;
        }
    return true;
}

struct surveyor {
    vector population, births, in_row;
};

ALWAYS_INLINE void survey_vector(struct surveyor *surveyor, vector cells, uint8_t *columns, uint8_t *seen, int x)
{
    surveyor->population += vector_count_bits(cells);
    surveyor->in_row |= cells;
    vector_store(columns + x, vector_load(columns + x) | cells);
    if (seen) {
        surveyor->births += vector_count_bits(cells & ~vector_load(seen + x));
        vector_store(seen + x, cells);
    }
}

ALWAYS_INLINE unsigned bands_in(vector cells)
{
    uint64_t any = vector_any(cells);
    any |= any >> 32;
    any |= any >> 16;
    return (uint8_t)(any | any >> 8);
}

ALWAYS_INLINE struct survey survey_of(struct planes planes, uint8_t *columns, uint8_t *seen)
{
    size_t row_bytes = whole_vectors(planes.width);
    struct surveyor surveyor = {0};
    int top = planes.height, bottom = 0, left = 0, right = planes.width;
    memset(columns, 0, row_bytes);
    for (int row = 0; row < planes.rows; row++) {
        const uint8_t *cells = planes_row(&planes, row);
        uint8_t *seen_row = seen ? seen + row * row_bytes : NULL;
        surveyor.in_row = (vector){0};
        FOR_EACH_VECTOR(&planes, row,
                        survey_vector(&surveyor, occupied(&planes, cells + x) & real, columns, seen_row, x));
        unsigned bands = bands_in(surveyor.in_row);
        if (bands) {
            top = min_int(top, row + __builtin_ctz(bands) * planes.rows);
            bottom = max_int(bottom, row + (31 - __builtin_clz(bands)) * planes.rows + 1);
        }
    }
    if (!bottom)
        return (struct survey){0};
    while (!columns[left])
        left++;
    while (!columns[right - 1])
        right--;
    return (struct survey){
        vector_total(surveyor.population), vector_total(surveyor.births), {left, top, right, bottom}};
}

static struct survey survey(const struct planes *planes, uint8_t *columns, uint8_t *seen)
{
    return has_two_states(planes) ? survey_of(known_as(planes, true), columns, seen)
                                  : survey_of(*planes, columns, seen);
}

/* A bit for each column, of a vector's worth from x, that has a cell inside the window. */
ALWAYS_INLINE uint64_t occupied_columns(const struct planes *planes, struct rect window, int64_t x)
{
    vector any = {0};
    for (int64_t y = window.top; y < window.bottom; y++)
        any |= vector_load(planes_row(planes, (int)y) + x);
    return nonzero_lanes(any & first_bytes((int)(window.right - x)));
}

ALWAYS_INLINE bool is_row_empty(const struct planes *planes, struct rect window, int64_t y)
{
    const uint8_t *row = planes_row(planes, (int)y);
    vector any = {0};
    int64_t x = window.left;
    for (; x + LANES < window.right; x += LANES)
        any |= vector_load(row + x);
    return !nonzero_lanes(any | (vector_load(row + x) & first_bytes((int)(window.right - x))));
}

static struct rect bounds_within(const struct planes *planes, struct rect window)
{
    while (window.top < window.bottom && is_row_empty(planes, window, window.top))
        window.top++;
    if (rect_is_empty(window))
        return (struct rect){0};
    while (is_row_empty(planes, window, window.bottom - 1))
        window.bottom--;
    /* Vectors stay where a kernel has just stored them, since a load across two stores must wait for both. */
    int64_t first = window.left, last = first + (window.right - 1 - first) / LANES * LANES;
    uint64_t west, east;
    while (!(west = occupied_columns(planes, window, first)))
        first += LANES;
    while (!(east = last == first ? west : occupied_columns(planes, window, last)))
        last -= LANES;
    return (struct rect){first + __builtin_ctzll(west), window.top, last + 64 - __builtin_clzll(east), window.bottom};
}

/* Two rows at a time; an odd one out is paired with itself, and one of the two masked. */
ALWAYS_INLINE void count_columns_of(struct planes planes, struct rect window, uint8_t *counts)
{
    int width = (int)rect_width(window);
    struct cursor at = cursor_at(&planes, (int)window.top);
    memset(counts, 0, whole_vectors(width));
    for (int64_t y = window.top; y < window.bottom; y += 2) {
        bool is_pair = y + 1 < window.bottom;
        struct cursor below = is_pair ? cursor_below(&planes, at) : at;
        const uint8_t *first = planes_row(&planes, at.row) + window.left, first_bit = 1 << at.band;
        const uint8_t *second = planes_row(&planes, below.row) + window.left, second_bit = is_pair << below.band;
        for (int x = 0; x < width; x += LANES) {
            vector8 count = (vector8)vector_load(counts + x) + 2;
            count += (vector8)(((vector8)occupied(&planes, first + x) & first_bit) == 0);
            count += (vector8)(((vector8)occupied(&planes, second + x) & second_bit) == 0);
            vector_store(counts + x, (vector)count);
        }
        at = cursor_below(&planes, below);
    }
}

static void count_columns(const struct planes *planes, struct rect window, uint8_t *counts)
{
    if (has_two_states(planes))
        count_columns_of(known_as(planes, true), window, counts);
    else
        count_columns_of(*planes, window, counts);
}

const struct plane_kernel VARIANT_NAME(plane_kernel) = {
    .read = read_window,
    .add = add_window,
    .population = population,
    .survey = survey,
    .bounds_within = bounds_within,
    .identical = identical,
    .count_columns = count_columns,
};
