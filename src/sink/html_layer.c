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

static void pack_row(uint8_t *restrict packed, uint8_t *restrict blocks, const uint8_t *pixels, struct html_axis across,
                     int left, int right, int bits)
{
    int mask = (1 << bits) - 1;
    for (int x = left; x < right;) {
        int byte = 0;
        for (int bit = 0; bit < 8 && x < right; bit += bits, x++) {
            uint8_t index = pixels[first_pixel(across, x)];
            byte |= ((index - blocks[x]) & mask) << bit;
            blocks[x] = index;
        }
        *packed++ = (uint8_t)byte;
    }
}

static void pack_changes(struct html_layer *layer, const struct frame *frame, struct rect changed,
                         struct buffer *record)
{
    int bits = layer->index_bits;
    size_t row_bytes = (rect_width(changed) * (size_t)bits + 7) / 8;
    for (int64_t y = changed.top; y < changed.bottom; y++) {
        uint8_t *packed = buffer_room(record, row_bytes);
        if (!packed)
            return;
        pack_row(packed, layer->blocks + y * layer->across.count, pixel_row(layer, frame, y), layer->across,
                 (int)changed.left, (int)changed.right, bits);
        record->size += row_bytes;
    }
}

bool html_layer_record(struct html_layer *layer, const struct frame *frame, bool from_nothing, struct buffer *record,
                       struct lifegen_error *error)
{
    const struct band *band = &frame->bands[layer->band];
    struct html_axis across = axis_of(layer->area.left, layer->area.right, band->origin_px, band->run_px);
    struct html_axis down = axis_down(frame, layer->area, band->run_px);
    bool clears = from_nothing || !axis_equal(across, layer->across) || !axis_equal(down, layer->down);
    if (clears) {
        size_t count = (size_t)across.count * (size_t)down.count;
        if (!reserve(&layer->blocks, &layer->capacity, count, 1, error))
            return false;
        memset(layer->blocks, 0, count);
        layer->across = across;
        layer->down = down;
        layer->index_bits = 1;
    }
    struct rect changed = blocks_under(layer, clears ? layer->area : band->changed);
    widen_indexes(layer, frame, changed);
    buffer_printf(record, "%d %d %d %d %d %d %d %d ", clears, layer->index_bits, across.run_px, across.shift_px,
                  across.count, down.run_px, down.shift_px, down.count);
    buffer_printf(record, "%d %d %d %d\n", (int)changed.left, (int)changed.top, (int)changed.right,
                  (int)changed.bottom);
    pack_changes(layer, frame, changed, record);
    return buffer_check(record, error);
}

void html_layer_free(struct html_layer *layer)
{
    free(layer->blocks);
}
