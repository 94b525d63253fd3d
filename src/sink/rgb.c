/* Packed 24-bit RGB frames, with no header. */
#include "sink/sink.h"

static bool rgb_encode(struct sink *sink, const struct sink_task *task, struct lifegen_error *error)
{
    const struct canvas *canvas = sink->recording->canvas;
    size_t stride = 3 * (size_t)canvas->width_px, size = stride * (size_t)canvas->height_px;
    uint8_t *rgb = buffer_room(task->packet, size);
    if (!rgb)
        return fail_memory(error);
    frame_to_rgb(task->frame, rgb, stride);
    task->packet->size = size;
    return true;
}

const struct sink_type rgb_sink = {
    .extension = "rgb",
    .description = "raw frames of packed 24-bit RGB",
    .needs = NEEDS_PIXELS | NEEDS_EVERY_FRAME,
    .encode = rgb_encode,
    .write = sink_write_packet,
};
