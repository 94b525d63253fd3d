#include "render/frame.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

bool frame_init(struct frame *frame, const struct canvas *canvas, struct lifegen_error *error)
{
    *frame = (struct frame){.canvas = canvas};
    if (!canvas)
        return true;
    frame->stride = (size_t)ceiling_divide(canvas->width_px + FRAME_ROW_SLACK, CACHE_LINE_BYTES) * CACHE_LINE_BYTES;
    frame->rows = allocate(canvas->height_px, sizeof *frame->rows, error);
    frame->storage = frame->rows ? allocate(canvas->max_distinct_rows, frame->stride, error) : NULL;
    if (frame->storage)
        return true;
    frame_free(frame);
    return false;
}

void frame_free(struct frame *frame)
{
    free(frame->rows);
    free(frame->storage);
    *frame = (struct frame){0};
}

/* Both searches skip equal pixels a block at a time, which compilers turn into vector comparisons. */
enum { BLOCK_PX = 32 };

static int first_difference(const uint8_t *a, const uint8_t *b, int end)
{
    int x = 0;
    while (x + BLOCK_PX <= end && memcmp(a + x, b + x, BLOCK_PX) == 0)
        x += BLOCK_PX;
    while (x < end && a[x] == b[x])
        x++;
    return x;
}

static int end_of_differences(const uint8_t *a, const uint8_t *b, int start, int end)
{
    while (end - BLOCK_PX >= start && memcmp(a + end - BLOCK_PX, b + end - BLOCK_PX, BLOCK_PX) == 0)
        end -= BLOCK_PX;
    while (end > start && a[end - 1] == b[end - 1])
        end--;
    return end;
}

static struct rect band_changes(const struct frame *frame, const struct frame *previous, const struct band *band)
{
    int width = frame->canvas->width_px;
    int left = width;
    int right = 0;
    int top = -1;
    int bottom = 0;
    bool differs = false;
    for (int y = band->top_px; y < band->top_px + band->height_px; y++) {
        const uint8_t *now = frame->rows[y];
        const uint8_t *before = previous->rows[y];
        if (y == band->top_px || now != frame->rows[y - 1] || before != previous->rows[y - 1]) {
            differs = memcmp(now, before, width) != 0;
            if (differs) {
                left = first_difference(now, before, left);
                right = end_of_differences(now, before, right, width);
            }
        }
        if (differs) {
            top = top < 0 ? y : top;
            bottom = y + 1;
        }
    }
    return top < 0 ? (struct rect){0} : (struct rect){left, top, right, bottom};
}

void frame_find_changes(struct frame *frame, const struct frame *previous)
{
    for (struct band *band = frame->bands; frame->canvas && band < frame->bands + BAND_COUNT; band++) {
        struct rect whole = {0, band->top_px, frame->canvas->width_px, band->top_px + band->height_px};
        band->changed = previous || !band->height_px ? band_changes(frame, previous, band) : whole;
    }
}

void frame_to_rgb(const struct frame *frame, uint8_t *rgb, size_t stride)
{
    const struct canvas *canvas = frame->canvas;
    uint32_t words[PALETTE_MAX_COLORS] = {0};
    for (int index = 0; index < canvas->color_count; index++)
        memcpy(&words[index], &canvas->colors[index], 3);

    size_t last = (size_t)canvas->width_px - 1;
    for (int y = 0; y < canvas->height_px; y++, rgb += stride) {
        const uint8_t *row = frame->rows[y];
        if (y > 0 && row == frame->rows[y - 1]) {
            memcpy(rgb, rgb - stride, 3 * (last + 1));
            continue;
        }
        /* One store a pixel: the next pixel overwrites the spare byte. */
        for (size_t x = 0; x < last; x++)
            memcpy(rgb + 3 * x, &words[row[x]], 4);
        memcpy(rgb + 3 * last, &words[row[last]], 3);
    }
}
