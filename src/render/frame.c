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

/* Both searches skip equal pixels a word at a time. */
enum { WORD_PX = sizeof(uint64_t) };

static int first_difference(const uint8_t *a, const uint8_t *b, int end)
{
    int x = 0;
    while (x + WORD_PX <= end && memcmp(a + x, b + x, WORD_PX) == 0)
        x += WORD_PX;
    while (x < end && a[x] == b[x])
        x++;
    return x;
}

static int end_of_differences(const uint8_t *a, const uint8_t *b, int start, int end)
{
    while (end - WORD_PX >= start && memcmp(a + end - WORD_PX, b + end - WORD_PX, WORD_PX) == 0)
        end -= WORD_PX;
    while (end > start && a[end - 1] == b[end - 1])
        end--;
    return end;
}

static struct rect band_changes(const struct frame *frame, const struct frame *previous, const struct band *band)
{
    int width = frame->canvas->width_px;
    int end = band->top_px + band->height_px;
    struct rect changed = {width, end, 0, 0};
    for (int y = band->top_px; y < end;) {
        const uint8_t *now = frame->rows[y];
        const uint8_t *before = previous->rows[y];
        int top = y++;
        while (y < end && frame->rows[y] == now && previous->rows[y] == before)
            y++;
        if (memcmp(now, before, width) == 0)
            continue;
        /* Most rows change only where one above them did, and memcmp shows that faster than a search. */
        if (memcmp(now, before, changed.left) != 0)
            changed.left = first_difference(now, before, (int)changed.left);
        if (memcmp(now + changed.right, before + changed.right, width - changed.right) != 0)
            changed.right = end_of_differences(now, before, (int)changed.right, width);
        changed.top = min_int64(changed.top, top);
        changed.bottom = y;
    }
    return rect_is_empty(changed) ? (struct rect){0} : changed;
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
