#include "render/crisp.h"

#include <math.h>

#include "base/number.h"
#include "kernel/translate.h"

enum { LANES = 16 };

typedef uint8_t byte_vector __attribute__((vector_size(LANES), aligned(1), may_alias));

static byte_vector low_half_doubled(byte_vector v)
{
    return __builtin_shufflevector(v, v, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7);
}

static byte_vector high_half_doubled(byte_vector v)
{
    return __builtin_shufflevector(v, v, 8, 8, 9, 9, 10, 10, 11, 11, 12, 12, 13, 13, 14, 14, 15, 15);
}

static inline void store_quadrupled(byte_vector v, byte_vector *out)
{
    out[0] = low_half_doubled(low_half_doubled(v));
    out[1] = high_half_doubled(low_half_doubled(v));
    out[2] = low_half_doubled(high_half_doubled(v));
    out[3] = high_half_doubled(high_half_doubled(v));
}

/* Reads and writes past the end, within FRAME_ROW_SLACK. */
static void widen(const uint8_t *indexes, int count, int cell_px, uint8_t *pixels)
{
    const byte_vector *cells = (const byte_vector *)indexes;
    byte_vector *out = (byte_vector *)pixels;
    if (cell_px == 1) {
        memcpy(pixels, indexes, count);
    } else if (cell_px == 2) {
        for (int x = 0; x < count; x += LANES, cells++) {
            *out++ = low_half_doubled(*cells);
            *out++ = high_half_doubled(*cells);
        }
    } else if (cell_px == 4) {
        for (int x = 0; x < count; x += LANES, out += 4)
            store_quadrupled(*cells++, out);
    } else if (cell_px == 8) {
        for (int x = 0; x < count; x += LANES / 2, out += 4)
            store_quadrupled(low_half_doubled(*(const byte_vector *)(indexes + x)), out);
    } else if (cell_px < 8) {
#pragma GCC unroll 4
        for (int x = 0; x < count; x++, pixels += cell_px)
            memcpy(pixels, &(uint64_t){indexes[x] * EACH_BYTE}, sizeof(uint64_t));
    } else if (cell_px <= LANES) {
        for (int x = 0; x < count; x++, pixels += cell_px)
            *(byte_vector *)pixels = (byte_vector){0} + indexes[x];
    } else {
        for (int x = 0; x < count; x++, pixels += cell_px)
            memset(pixels, indexes[x], cell_px);
    }
}

/* The first and last cell may be cut short. */
static void paint_row(const uint8_t *indexes, int cell_px, int skip_px, uint8_t *pixels, int width_px)
{
    int first_px = min_int(cell_px - skip_px, width_px);
    int whole_cells = (width_px - first_px) / cell_px;
    int last_px = width_px - first_px - whole_cells * cell_px;
    memset(pixels, indexes[0], first_px);
    widen(indexes + 1, whole_cells, cell_px, pixels + first_px);
    memset(pixels + width_px - last_px, indexes[1 + whole_cells], last_px);
}

bool crisp_paint(struct source source, const struct projection *projection, struct buffer *scratch, struct easel *easel,
                 struct lifegen_error *error)
{
    const struct palette *palette = easel->palette;
    struct rect area = projection->area;
    int cell_px = (int)projection->block_px;
    int skip_px = (int)lround(projection->skip_x * cell_px);
    size_t columns = rect_width(projection->blocks);
    int64_t strip_rows = min_int64((int64_t)rect_height(projection->blocks), max_int64(64, STRIP_BYTES / columns));
    uint8_t *tones = buffer_room(scratch, strip_rows * columns + FRAME_ROW_SLACK);
    if (!tones)
        return fail_memory(error);

    int64_t y = area.top - lround(projection->skip_y * cell_px);
    for (struct rect strip = projection->blocks; strip.top < projection->blocks.bottom; strip.top = strip.bottom) {
        strip.bottom = min_int64(strip.top + strip_rows, projection->blocks.bottom);
        if (!source_read(source, strip, tones, columns, error))
            return false;
        size_t count = rect_height(strip) * columns;
        if (!palette->tones_are_indexes)
            PICK_VARIANT(translate_ops, source.universe->host->cpu)
                ->translate(palette->tones, palette->tone_count, tones, tones, count);
        uint8_t *row = NULL;
        for (const uint8_t *indexes = tones; indexes < tones + count; indexes += columns, y += cell_px) {
            if (!row || memcmp(indexes, indexes - columns, columns) != 0) {
                row = easel_take_row(easel);
                paint_row(indexes, cell_px, skip_px, row + area.left, (int)rect_width(area));
            }
            easel_show_row(easel, row, rect_intersection(area, (struct rect){area.left, y, area.right, y + cell_px}));
        }
    }
    return true;
}
