/* One PNG file for a frame: a still, or a numbered sequence. */
#include <unistd.h>

#include "base/output_series.h"
#include "sink/png_chunks.h"
#include "sink/png_pixels.h"

static bool png_encode(struct sink *sink, const struct sink_task *task, struct lifegen_error *error)
{
    struct png_sink *png = (struct png_sink *)sink;
    struct png_pixels *pixels = &png->workers[task->worker];
    const struct canvas *canvas = sink->recording->canvas;
    int threads = sink->destination->type->is_sequence ? 1 : sink->recording->host->threads;
    pixels->stream.size = 0;
    buffer_append(task->packet, png->header.bytes, png->header.size);
    return png_pixels_compress(pixels, task->frame, (struct rect){0, 0, canvas->width_px, canvas->height_px}, threads,
                               error) &&
           png_append_chunk(task->packet, "IDAT", pixels->stream.bytes, pixels->stream.size, error) &&
           png_append_chunk(task->packet, "IEND", NULL, 0, error);
}

const struct sink_type png_still_sink = {
    .extension = "png",
    .description = "a still of the last generation",
    .needs = NEEDS_PIXELS,
    .size = sizeof(struct png_sink),
    .check = png_check_canvas,
    .open = png_sink_open,
    .encode = png_encode,
    .write = sink_write_packet,
    .close = png_sink_close,
    .recognises = png_recognises,
    .read_provenance = png_read_provenance,
};

/* While the run lasts, its files wait in the nameless scratch output, each after its size. */
struct sequence {
    struct png_sink png;
    struct series series;
};

static bool sequence_write(struct sink *sink, const struct sink_task *task, struct lifegen_error *error)
{
    sink->sequence_bytes += task->packet->size;
    return output_write(sink->output, &task->packet->size, sizeof task->packet->size, error) &&
           sink_write_packet(sink, task, error);
}

static bool unpack_file(struct sink *sink, uint64_t *offset, struct buffer *file, struct lifegen_error *error)
{
    size_t size;
    if (!output_read_at(sink->output, *offset, &size, sizeof size, error))
        return false;
    *offset += sizeof size + size;
    uint8_t *bytes = buffer_room(file, size);
    return buffer_check(file, error) && output_read_at(sink->output, *offset - size, bytes, size, error) &&
           series_add(&((struct sequence *)sink)->series, bytes, size, error);
}

static bool sequence_finish(struct sink *sink, struct universe *last, struct lifegen_error *error)
{
    (void)last;
    ((struct sequence *)sink)->series.pattern = sink->destination->path;
    struct buffer file = {0};
    bool unpacked = true;
    for (uint64_t offset = 0; unpacked && offset < output_size(sink->output);)
        unpacked =
            sink->patience.keep_waiting(sink->patience.context, error) && unpack_file(sink, &offset, &file, error);
    buffer_free(&file);
    return unpacked;
}

static bool sequence_commit(struct sink *sink, struct lifegen_error *error)
{
    if (!series_commit(&((struct sequence *)sink)->series, error))
        return false;
    char next[PATH_MAX];
    struct lifegen_error ignored;
    if (series_path(sink->destination->path, sink->recording->frames, next, &ignored) && access(next, F_OK) == 0)
        host_notice(sink->recording->host, "old frames of a longer run remain, from %s on", next);
    return true;
}

static void sequence_close(struct sink *sink)
{
    series_free(&((struct sequence *)sink)->series);
    png_sink_close(sink);
}

const struct sink_type png_sequence_sink = {
    .extension = "png",
    .description = "with %d or %04d in the name: one file a frame, numbered from 0",
    .needs = NEEDS_PIXELS | NEEDS_EVERY_FRAME,
    .size = sizeof(struct sequence),
    .is_sequence = true,
    .check = png_check_canvas,
    .open = png_sink_open,
    .encode = png_encode,
    .write = sequence_write,
    .finish = sequence_finish,
    .commit = sequence_commit,
    .close = sequence_close,
};
