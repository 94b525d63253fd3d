#include "sink/html_layer.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* `origin_px` is where some block starts. */
static struct html_axis axis_of(int64_t start_px, int64_t end_px, int64_t origin_px, int run_px)
{
    int shift_px = (int)floor_modulo(start_px - origin_px, run_px);
    return (struct html_axis){run_px, shift_px, (int)ceiling_divide(end_px - start_px + shift_px, run_px)};
}

/* Blocks are square if the rows change only every `run_px`, and otherwise one pixel high. */
static struct html_axis axis_down(const struct frame *frame, struct rect area, int run_px)
{
    int64_t origin_px = area.top;
    for (int64_t y = area.top + 1; y < area.bottom; y++) {
        if (frame->rows[y] == frame->rows[y - 1])
            continue;
        if (origin_px == area.top)
            origin_px = y;
        else if ((y - origin_px) % run_px)
            return axis_of(area.top, area.bottom, 0, 1);
    }
    return axis_of(area.top, area.bottom, origin_px, run_px);
}

static bool axis_equal(struct html_axis a, struct html_axis b)
{
    return a.run_px == b.run_px && a.shift_px == b.shift_px && a.count == b.count;
}

static int first_pixel(struct html_axis axis, int64_t block)
{
    return max_int(0, (int)block * axis.run_px - axis.shift_px);
}

static struct rect blocks_under(const struct html_layer *layer, struct rect pixels)
{
    pixels = rect_intersection(pixels, layer->area);
    if (rect_is_empty(pixels))
        return pixels;
    pixels = rect_moved(pixels, layer->across.shift_px - layer->area.left, layer->down.shift_px - layer->area.top);
    return (struct rect){pixels.left / layer->across.run_px, pixels.top / layer->down.run_px,
                         ceiling_divide(pixels.right, layer->across.run_px),
                         ceiling_divide(pixels.bottom, layer->down.run_px)};
}

static const uint8_t *pixel_row(const struct html_layer *layer, const struct frame *frame, int64_t block)
{
    return frame->rows[layer->area.top + first_pixel(layer->down, block)] + layer->area.left;
}

static void widen_indexes(struct html_layer *layer, const struct frame *frame, struct rect changed)
{
    int used = 0;
    for (int64_t y = changed.top; y < changed.bottom && 1 << layer->index_bits < frame->canvas->color_count; y++) {
        const uint8_t *pixels = pixel_row(layer, frame, y);
        for (int64_t x = changed.left; x < changed.right; x++)
            used |= pixels[first_pixel(layer->across, x)];
        while (used >> layer->index_bits)
            layer->index_bits *= 2;
    }
}

/* Three rows of `live`. The edges wrap, which is right for a torus and costs any other board little. */
struct live_rows {
    const uint8_t *above, *level, *below;
};

static struct live_rows live_rows_around(const struct html_layer *layer, int64_t y)
{
    int64_t rows = layer->down.count;
    return (struct live_rows){layer->live + (y + rows - 1) % rows * layer->across.count,
                              layer->live + y * layer->across.count,
                              layer->live + (y + 1) % rows * layer->across.count};
}

static unsigned column_at(struct live_rows live, int x)
{
    return live.above[x] << 2 | live.level[x] << 1 | live.below[x];
}

/* Turns each of a row's changes into its surprise. */
static void discount_habits(const struct html_layer *layer, int64_t y, int left, int right)
{
    struct live_rows live = live_rows_around(layer, y);
    struct html_habits *habits = layer->habits;
    int count = layer->across.count;
    const uint8_t *blocks = layer->blocks + y * count;
    uint8_t *changes = layer->changes;
    unsigned window = column_at(live, (left ? left : count) - 1) << 3 | column_at(live, left);
    for (int x = left; x < right; x++) {
        window = (window << 3 | column_at(live, x + 1 < count ? x + 1 : 0)) % (1 << HABIT_WINDOW_BITS);
        changes[x] = habits_surprise(habits, (uint8_t)(blocks[x] - changes[x]), window, changes[x]);
    }
}

static void update_row(uint8_t *restrict blocks, uint8_t *restrict changes, const uint8_t *pixels,
                       struct html_axis across, int left, int right)
{
    for (int x = left; x < right; x++) {
        uint8_t index = pixels[first_pixel(across, x)];
        changes[x] = index - blocks[x];
        blocks[x] = index;
    }
}

static void pack_row(struct buffer *record, const uint8_t *values, int count, int bits)
{
    size_t size = ((size_t)count * (size_t)bits + 7) / 8;
    uint8_t *packed = buffer_room(record, size);
    if (!packed)
        return;
    int mask = (1 << bits) - 1;
    for (int x = 0; x < count;) {
        int byte = 0;
        for (int bit = 0; bit < 8 && x < count; bit += bits, x++)
            byte |= (values[x] & mask) << bit;
        *packed++ = (uint8_t)byte;
    }
    record->size += size;
}

static void pack_changes(struct html_layer *layer, const struct frame *frame, struct rect changed, bool learns,
                         struct buffer *record)
{
    int left = (int)changed.left;
    int right = (int)changed.right;
    for (int64_t y = changed.top; y < changed.bottom; y++) {
        update_row(layer->blocks + y * layer->across.count, layer->changes, pixel_row(layer, frame, y), layer->across,
                   left, right);
        if (learns)
            discount_habits(layer, y, left, right);
        pack_row(record, layer->changes + left, right - left, layer->index_bits);
    }
}

static void mark_live(struct html_layer *layer, const struct canvas *canvas, struct rect changed)
{
    for (int64_t y = changed.top; y < changed.bottom; y++) {
        const uint8_t *blocks = layer->blocks + y * layer->across.count;
        uint8_t *live = layer->live + y * layer->across.count;
        for (int64_t x = changed.left; x < changed.right; x++)
            live[x] = canvas->is_live[blocks[x]];
    }
}

static bool clear(struct html_layer *layer, struct html_axis across, struct html_axis down, struct lifegen_error *error)
{
    size_t count = (size_t)across.count * (size_t)down.count;
    if (!reserve(&layer->blocks, &layer->capacity, 2 * count + (size_t)across.count, 1, error))
        return false;
    memset(layer->blocks, 0, 2 * count);
    layer->live = layer->blocks + count;
    layer->changes = layer->live + count;
    layer->across = across;
    layer->down = down;
    layer->index_bits = 1;
    return true;
}

bool html_layer_forget(struct html_layer *layer, struct lifegen_error *error)
{
    free(layer->habits);
    layer->across = (struct html_axis){0};
    layer->blocks_recorded = 0;
    return (layer->habits = allocate(1, sizeof *layer->habits, error)) != NULL;
}

bool html_layer_record(struct html_layer *layer, const struct frame *frame, struct buffer *record,
                       struct lifegen_error *error)
{
    const struct band *band = &frame->bands[layer->band];
    /* Only cells have habits; pixels of grid lines or of a zoom do not. */
    bool learns = layer->band == BAND_BOARD && frame->canvas->cell_px && !frame->canvas->has_grid;
    int run_px = learns ? frame->canvas->cell_px : band->run_px;
    struct html_axis across = axis_of(layer->area.left, layer->area.right, band->origin_px, run_px);
    struct html_axis down = axis_down(frame, layer->area, run_px);
    bool clears = !axis_equal(across, layer->across) || !axis_equal(down, layer->down);
    if (clears && !clear(layer, across, down, error))
        return false;
    struct rect changed = blocks_under(layer, clears ? layer->area : band->changed);
    widen_indexes(layer, frame, changed);
    buffer_printf(record, "%d %d %d %d %d %d %d %d %d ", clears, learns, layer->index_bits, across.run_px,
                  across.shift_px, across.count, down.run_px, down.shift_px, down.count);
    buffer_printf(record, "%d %d %d %d\n", (int)changed.left, (int)changed.top, (int)changed.right,
                  (int)changed.bottom);
    pack_changes(layer, frame, changed, learns, record);
    if (learns)
        mark_live(layer, frame->canvas, changed);
    layer->blocks_recorded += rect_width(changed) * rect_height(changed);
    return buffer_check(record, error);
}

void html_layer_free(struct html_layer *layer)
{
    free(layer->blocks);
    free(layer->habits);
}
