/* YUV4MPEG2: uncompressed frames for other encoders. Readers take a header of about 100 bytes, so no command is
 * stored, and the format has no way to name a matrix other than BT.601. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "sink/sink.h"
#include "sink/timing.h"
#include "sink/yuv.h"

static const char frame_marker[] = "FRAME\n";

struct y4m {
    struct sink sink;
    struct yuv_palette palette;
    struct yuv_picture picture;
    uint8_t *record; /* the marker, then the picture's planes */
    size_t record_size;
};

static bool y4m_open(struct sink *sink, struct lifegen_error *error)
{
    struct y4m *y4m = (struct y4m *)sink;
    const struct recording *recording = sink->recording;
    int width = yuv_padded(recording->canvas->width_px);
    int height = yuv_padded(recording->canvas->height_px);
    size_t area = (size_t)width * (size_t)height;
    y4m->record_size = strlen(frame_marker) + area + area / 2;
    if (!(y4m->record = allocate(y4m->record_size, 1, error)))
        return false;
    uint8_t *luma = mempcpy(y4m->record, frame_marker, strlen(frame_marker));
    y4m->picture = (struct yuv_picture){{luma, luma + area, luma + area + area / 4}, {width, width / 2, width / 2}};
    yuv_palette_init(&y4m->palette, recording->canvas, YUV_BT601);

    char header[128];
    int length = snprintf(header, sizeof header, "YUV4MPEG2 W%d H%d F%d:%d Ip A1:1 C420jpeg XCOLORRANGE=LIMITED\n",
                          width, height, recording->fps_numerator, recording->fps_denominator);
    return output_write(sink->output, header, (size_t)length, error);
}

static bool y4m_write(struct sink *sink, const struct sink_task *task, struct lifegen_error *error)
{
    struct y4m *y4m = (struct y4m *)sink;
    yuv_update(&y4m->picture, task->frame, &y4m->palette);
    return output_write(sink->output, y4m->record, y4m->record_size, error);
}

static bool y4m_finish(struct sink *sink, struct universe *last, struct lifegen_error *error)
{
    const struct y4m *y4m = (struct y4m *)sink;
    const struct recording *recording = sink->recording;
    for (int64_t left = timing_repeats(recording, recording->frames - 1) - 1; left > 0; left--)
        if (!host_poll(recording->host, last->generation, error) ||
            !output_write(sink->output, y4m->record, y4m->record_size, error))
            return false;
    return true;
}

static void y4m_close(struct sink *sink)
{
    free(((struct y4m *)sink)->record);
}

const struct sink_type y4m_sink = {
    .extension = "y4m",
    .description = "uncompressed video for other encoders",
    .needs = NEEDS_PIXELS | NEEDS_EVERY_FRAME,
    .uses = USES_TIMING,
    .size = sizeof(struct y4m),
    .open = y4m_open,
    .write = y4m_write,
    .finish = y4m_finish,
    .close = y4m_close,
};
