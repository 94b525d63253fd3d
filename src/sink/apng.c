/* Animated PNG. libpng 1.6 has no calls for it, so the content of its three chunks is laid out here. */
#include <png.h>

#include "sink/changes.h"
#include "sink/png_chunks.h"
#include "sink/png_pixels.h"
#include "sink/timing.h"

/* Browsers stretch a delay of 10 ms or less to 100 ms. */
enum { MAX_FPS = 90, MAX_FRAMES = 1 << 30, MAX_DELAY_TICKS = UINT16_MAX };
enum { NUMBER_BYTES = 4, CONTROL_BYTES = 26 };

static bool apng_check(const struct recording *recording, struct lifegen_error *error)
{
    if (recording->frames > MAX_FRAMES)
        return fail_input(error, "an APNG holds 2^30 frames; raise --step");
    if (recording->fps_numerator > (int64_t)MAX_FPS * recording->fps_denominator)
        return fail_input(error, "browsers slow down an APNG above %d frames a second; lower --fps or save an .mp4",
                          MAX_FPS);
    if (timing_longest_ticks(recording, 1) > MAX_DELAY_TICKS)
        return fail_input(error, "an APNG frame lasts %d seconds at most; lower --hold or raise --fps",
                          MAX_DELAY_TICKS);
    return png_check_canvas(recording, error);
}

static bool apng_open(struct sink *sink, struct lifegen_error *error)
{
    struct buffer *header = &((struct png_sink *)sink)->header;
    uint8_t control[2 * NUMBER_BYTES];
    png_save_uint_32(control, (png_uint_32)sink->recording->frames);
    png_save_uint_32(control + NUMBER_BYTES, (png_uint_32)sink->recording->plays);
    return png_sink_open(sink, error) && png_append_chunk(header, "acTL", control, sizeof control, error) &&
           output_write(sink->output, header->bytes, header->size, error);
}

/* A delay is a fraction of 16-bit numbers: the exact one where it fits, else the finest decimal one that does. */
static void save_delay(uint8_t *fraction, const struct recording *recording, int64_t frame)
{
    int64_t ticks_per_second = recording->fps_numerator;
    bool is_held = frame == recording->frames - 1 && recording->hold_ms > 0;
    if (is_held || max_int(recording->fps_numerator, recording->fps_denominator) > MAX_DELAY_TICKS) {
        ticks_per_second = 1000;
        while (timing_duration_ticks(recording, frame, ticks_per_second) > MAX_DELAY_TICKS)
            ticks_per_second /= 10;
    }
    png_save_uint_16(fraction, (unsigned)timing_duration_ticks(recording, frame, ticks_per_second));
    png_save_uint_16(fraction + 2, (unsigned)ticks_per_second);
}

/* FFmpeg's decoder misplaces a frame of less than a byte a pixel unless it starts at the left edge. */
static struct rect choose_area(const struct frame *frame)
{
    struct rect area = area_to_redraw(frame);
    if (png_depth_for(frame->canvas->color_count) < 8)
        area.left = 0;
    return area;
}

static bool apng_encode(struct sink *sink, const struct sink_task *task, struct lifegen_error *error)
{
    /* Control and data chunks share one numbering, which the first frame's data stays out of. */
    int64_t frame = task->frame->index;
    struct rect area = choose_area(task->frame);
    int64_t fields[] = {frame ? 2 * frame - 1 : 0, area.right - area.left, area.bottom - area.top, area.left, area.top};
    uint8_t control[CONTROL_BYTES] = {0}; /* the last two: the frame stays, and replaces what is under it */
    uint8_t *cursor = control;
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++, cursor += NUMBER_BYTES)
        png_save_uint_32(cursor, (png_uint_32)fields[i]);
    save_delay(cursor, sink->recording, frame);

    struct png_pixels *pixels = &((struct png_sink *)sink)->workers[task->worker];
    uint8_t number[NUMBER_BYTES];
    png_save_uint_32(number, (png_uint_32)(2 * frame));
    pixels->stream.size = 0;
    buffer_append(&pixels->stream, number, frame ? sizeof number : 0);
    return png_pixels_compress(pixels, task->frame, area, 1, error) &&
           png_append_chunk(task->packet, "fcTL", control, sizeof control, error) &&
           png_append_chunk(task->packet, frame ? "fdAT" : "IDAT", pixels->stream.bytes, pixels->stream.size, error) &&
           (frame < sink->recording->frames - 1 || png_append_chunk(task->packet, "IEND", NULL, 0, error));
}

const struct sink_type apng_sink = {
    .extension = "apng",
    .description = "lossless animation, smaller than GIF",
    .needs = NEEDS_PIXELS | NEEDS_EVERY_FRAME,
    .uses = USES_TIMING | USES_PLAYS,
    .size = sizeof(struct png_sink),
    .check = apng_check,
    .open = apng_open,
    .encode = apng_encode,
    .write = sink_write_packet,
    .close = png_sink_close,
};
