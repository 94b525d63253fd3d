/* Packed 24-bit RGB frames, with no header. */
#include "sink/sink.h"

enum { STRIP_BYTES = 1 << 18 }; /* stays in the cache, and keeps memory small for any picture */

struct rgb {
    struct sink sink;
    struct buffer strip;
};

static bool rgb_write(struct sink *sink, const struct sink_task *task, struct lifegen_error *error)
{
    struct canvas strip = *sink->recording->canvas;
    size_t stride = 3 * (size_t)strip.width_px;
    int height_px = strip.height_px, most_rows = min_int(height_px, (int)(STRIP_BYTES / stride) + 1);
    uint8_t *rgb = buffer_room(&((struct rgb *)sink)->strip, stride * (size_t)most_rows);
    if (!rgb)
        return fail_memory(error);
    for (int top = 0; top < height_px; top += most_rows) {
        strip.height_px = min_int(most_rows, height_px - top);
        frame_to_rgb(&(struct frame){.canvas = &strip, .rows = task->frame->rows + top}, rgb, stride);
        if (!output_write(sink->output, rgb, stride * (size_t)strip.height_px, error))
            return false;
    }
    return true;
}

static void rgb_close(struct sink *sink)
{
    buffer_free(&((struct rgb *)sink)->strip);
}

const struct sink_type rgb_sink = {
    .extension = "rgb",
    .description = "raw frames of packed 24-bit RGB",
    .needs = NEEDS_PIXELS | NEEDS_EVERY_FRAME,
    .size = sizeof(struct rgb),
    .write = rgb_write,
    .close = rgb_close,
};
