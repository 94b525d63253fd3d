/* All frames in one PNG, edge to edge, in reading order. One row of frames is held at a time. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "sink/png_chunks.h"
#include "sink/png_pixels.h"

enum { CHUNK_BYTES = 1 << 16 };
#define MAX_SHEET_PIXELS (INT64_C(1) << 30)

/* A held frame: for each row, a byte that says whether it differs from the one above, and if so its pixels. */
struct tile {
    struct buffer rows;
    size_t cursor;
};

struct sheet {
    struct sink sink;
    struct png_pixels pixels;
    struct buffer chunks;
    struct tile *tiles;
    int columns, held_count;
    int blank_index;
    uint8_t *line;
};

static int count_columns(const struct recording *recording)
{
    return (int)min_int64(recording->columns, recording->frames);
}

static bool sheet_check(const struct recording *recording, struct lifegen_error *error)
{
    int columns = count_columns(recording);
    int64_t rows = ceiling_divide(recording->frames, columns);
    wide_int width = (wide_int)recording->canvas->width_px * columns;
    wide_int height = (wide_int)recording->canvas->height_px * rows;
    if (width <= PNG_MAX_SIDE_PX && height <= PNG_MAX_SIDE_PX && width * height <= MAX_SHEET_PIXELS)
        return true;
    return fail_input(
        error, "a sheet holds 2^30 pixels and %d a side, and this one is %sx%s; use fewer frames or lower --cell",
        PNG_MAX_SIDE_PX, count_to_text((cell_count)width).digits, count_to_text((cell_count)height).digits);
}

static int find_margin_index(const struct canvas *canvas)
{
    int index = 0;
    while (index < canvas->color_count &&
           memcmp(&canvas->colors[index], &canvas->margin_color, sizeof(struct color)) != 0)
        index++;
    return index;
}

static bool sheet_open(struct sink *sink, struct lifegen_error *error)
{
    struct sheet *sheet = (struct sheet *)sink;
    const struct recording *recording = sink->recording;
    sheet->columns = count_columns(recording);
    sheet->blank_index = find_margin_index(recording->canvas);

    struct png_layout layout = png_layout_of(recording->canvas);
    struct color colors[PALETTE_MAX_COLORS + 1];
    layout.colors = memcpy(colors, layout.colors, sizeof recording->canvas->colors);
    if (sheet->blank_index == layout.color_count && recording->frames % sheet->columns)
        colors[layout.color_count++] = recording->canvas->margin_color;
    layout.width_px *= sheet->columns;
    layout.height_px *= (int)ceiling_divide(recording->frames, sheet->columns);

    return (sheet->tiles = allocate((size_t)sheet->columns, sizeof *sheet->tiles, error)) &&
           (sheet->line = allocate((size_t)layout.width_px + FRAME_ROW_SLACK, 1, error)) &&
           png_append_header(&sheet->chunks, layout, &sink->destination->provenance, error) &&
           png_pixels_begin(&sheet->pixels, layout.width_px, layout.color_count, error);
}

static bool write_pixels(struct sheet *sheet, bool is_last, struct lifegen_error *error)
{
    struct buffer *stream = &sheet->pixels.stream, *chunks = &sheet->chunks;
    bool written = png_append_chunk(chunks, "IDAT", stream->bytes, stream->size, error) &&
                   (!is_last || png_append_chunk(chunks, "IEND", NULL, 0, error)) &&
                   output_write(sheet->sink.output, chunks->bytes, chunks->size, error);
    stream->size = chunks->size = 0;
    return written && sheet->sink.patience.keep_waiting(sheet->sink.patience.context, error);
}

/* Returns whether the line changed. */
static bool advance_line(struct sheet *sheet, size_t tile_width)
{
    bool has_changed = false;
    for (int column = 0; column < sheet->held_count; column++) {
        struct tile *tile = &sheet->tiles[column];
        if (tile->rows.bytes[tile->cursor++]) {
            memcpy(sheet->line + column * tile_width, tile->rows.bytes + tile->cursor, tile_width);
            tile->cursor += tile_width;
            has_changed = true;
        }
    }
    return has_changed;
}

static bool write_held_frames(struct sheet *sheet, struct lifegen_error *error)
{
    const struct canvas *canvas = sheet->sink.recording->canvas;
    memset(sheet->line, sheet->blank_index, (size_t)sheet->pixels.width_px);
    for (int y = 0; y < canvas->height_px; y++) {
        png_pixels_add_row(&sheet->pixels, advance_line(sheet, (size_t)canvas->width_px) ? sheet->line : NULL);
        if (sheet->pixels.stream.size >= CHUNK_BYTES && !write_pixels(sheet, false, error))
            return false;
    }
    sheet->held_count = 0;
    return true;
}

static bool sheet_write(struct sink *sink, const struct sink_task *task, struct lifegen_error *error)
{
    struct sheet *sheet = (struct sheet *)sink;
    const struct frame *frame = task->frame;
    struct tile *tile = &sheet->tiles[sheet->held_count++];
    tile->rows.size = tile->cursor = 0;
    for (int y = 0; y < frame->canvas->height_px; y++) {
        bool differs = y == 0 || frame->rows[y] != frame->rows[y - 1];
        buffer_append_byte(&tile->rows, differs);
        if (differs)
            buffer_append(&tile->rows, frame->rows[y], (size_t)frame->canvas->width_px);
    }
    return buffer_check(&tile->rows, error) && (sheet->held_count < sheet->columns || write_held_frames(sheet, error));
}

static bool sheet_finish(struct sink *sink, struct universe *last, struct lifegen_error *error)
{
    (void)last;
    struct sheet *sheet = (struct sheet *)sink;
    return (sheet->held_count == 0 || write_held_frames(sheet, error)) && png_pixels_end(&sheet->pixels, error) &&
           write_pixels(sheet, true, error);
}

static void sheet_close(struct sink *sink)
{
    struct sheet *sheet = (struct sheet *)sink;
    for (int column = 0; sheet->tiles && column < sheet->columns; column++)
        buffer_free(&sheet->tiles[column].rows);
    free(sheet->tiles);
    free(sheet->line);
    buffer_free(&sheet->chunks);
    png_pixels_free(&sheet->pixels);
}

const struct sink_type png_sheet_sink = {
    .extension = "png",
    .description = "with --columns: all frames in one sheet",
    .needs = NEEDS_PIXELS | NEEDS_EVERY_FRAME,
    .uses = USES_COLUMNS,
    .size = sizeof(struct sheet),
    .check = sheet_check,
    .open = sheet_open,
    .write = sheet_write,
    .finish = sheet_finish,
    .close = sheet_close,
};
