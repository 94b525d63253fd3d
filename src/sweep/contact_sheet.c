/* contact-sheet.png: the jobs' last frames on a grid, labelled. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "sink/recorder.h"
#include "sweep/reports.h"
#include "sweep/sheet_layout.h"
#include "sweep/thumbnail.h"

enum { OUTLINE_SHADE = 1 };

struct painter {
    const struct sheet_layout *layout;
    struct frame *frame;
    uint8_t *indexes;       /* of one thumbnail */
    struct stencil stencil; /* for one line of a label */
};

static uint8_t *pixel_at(const struct painter *painter, int64_t x, int64_t y)
{
    return painter->frame->storage + (size_t)y * painter->frame->stride + x;
}

static void paint_outline(const struct painter *painter, struct rect area)
{
    for (int64_t y = area.top; y < area.bottom; y++) {
        *pixel_at(painter, area.left, y) = *pixel_at(painter, area.right - 1, y) = OUTLINE_SHADE;
        if (y == area.top || y == area.bottom - 1)
            memset(pixel_at(painter, area.left, y), OUTLINE_SHADE, rect_width(area));
    }
}

static void paint_row(uint8_t *restrict row, const uint8_t *source, const int *columns, int width,
                      const uint8_t *colors)
{
#pragma GCC unroll 8
    for (int x = 0; x < width; x++)
        row[x] = colors[source[columns[x]]];
}

static void paint_thumbnail(const struct painter *painter, const struct thumbnail *thumbnail, struct rect area)
{
    uint8_t colors[PALETTE_MAX_COLORS];
    for (int i = 0; i < thumbnail->color_count; i++)
        colors[i] = sheet_layout_nearest_color(painter->layout, thumbnail->colors[i]);
    /* Cells the colour of the paper would leave the picture without edges. */
    if (memchr(colors, 0, (size_t)thumbnail->color_count))
        paint_outline(painter, rect_padded(area, 1));
    thumbnail_unpack(thumbnail, painter->indexes);
    int width = (int)rect_width(area), height = (int)rect_height(area);
    int columns[THUMBNAIL_MAX_SIDE_PX];
    for (int x = 0; x < width; x++)
        columns[x] = x * thumbnail->width_px / width;
    const uint8_t *last_source = NULL;
    for (int y = 0; y < height; y++) {
        const uint8_t *source = painter->indexes + y * thumbnail->height_px / height * thumbnail->width_px;
        uint8_t *row = pixel_at(painter, area.left, area.top + y);
        if (source == last_source)
            memcpy(row, row - painter->frame->stride, (size_t)width);
        else
            paint_row(row, source, columns, width, colors);
        last_source = source;
    }
}

static bool paint_line(const struct painter *painter, const struct sheet_label *label, int left_px, int top_px,
                       struct lifegen_error *error)
{
    struct stencil stencil = painter->stencil;
    memset(stencil.pixels, 0, (size_t)stencil.width_px * stencil.height_px);
    if (!font_draw(painter->layout->font, label->text, stencil, (stencil.width_px - label->width_px) / 2,
                   stencil.height_px / 2, error))
        return false;
    for (int y = 0; y < stencil.height_px; y++) {
        uint8_t *row = pixel_at(painter, left_px, top_px + y);
        for (int x = 0; x < stencil.width_px; x++)
            row[x] = (uint8_t)(stencil.pixels[y * stencil.width_px + x] * SHEET_TEXT_SHADES >> 8);
    }
    return true;
}

static bool paint_tile(void *context, const struct result *result, struct lifegen_error *error)
{
    const struct painter *painter = context;
    const struct sheet_layout *layout = painter->layout;
    int left = 2 * layout->gap_px + (int)(result->job % layout->columns) * (layout->tile_width_px + layout->gap_px);
    int top = 2 * layout->gap_px + (int)(result->job / layout->columns) * (layout->tile_height_px + layout->gap_px);
    struct thumbnail thumbnail;
    struct sheet_label label = {.text = "failed"};
    if (thumbnail_parse(result->record->fields[FIELD_THUMBNAIL], &thumbnail)) {
        struct rect area = sheet_layout_place(layout, thumbnail.width_px, thumbnail.height_px);
        paint_thumbnail(painter, &thumbnail, rect_moved(area, left, top));
    } else {
        if (!font_measure(layout->font, label.text, &label.width_px, error) ||
            !paint_line(painter, &label, left, top + (layout->picture_height_px - layout->line_px) / 2, error))
            return false;
        paint_outline(painter, (struct rect){left, top, left + layout->tile_width_px, top + layout->picture_height_px});
    }
    for (int line = 0; line < layout->line_count; line++) {
        int line_top = top + layout->tile_height_px - (layout->line_count - line) * layout->line_px;
        if (!sheet_layout_label(layout, result->variation, line, layout->tile_width_px, &label, error) ||
            !paint_line(painter, &label, left, line_top, error))
            return false;
    }
    return true;
}

static bool paint(const struct results *results, const struct sheet_layout *layout, struct frame *frame,
                  struct lifegen_error *error)
{
    int height_px = layout->canvas.height_px;
    memset(frame->storage, 0, frame->stride * (size_t)height_px);
    for (int y = 0; y < height_px; y++)
        frame->rows[y] = frame->storage + (size_t)y * frame->stride;
    frame->index = 0;
    frame->bands[BAND_BOARD] = (struct band){.height_px = height_px, .run_px = 1};

    struct painter painter = {layout, frame, .stencil = {NULL, layout->tile_width_px, layout->line_px}};
    bool ok = (painter.indexes = allocate(THUMBNAIL_MAX_SIDE_PX, THUMBNAIL_MAX_SIDE_PX, error)) &&
              (painter.stencil.pixels = allocate((size_t)layout->tile_width_px, (size_t)layout->line_px, error)) &&
              results_visit(results, layout->tile_count,
                            (struct result_visitor){"painting the contact sheet", paint_tile, &painter}, error);
    free(painter.indexes);
    free(painter.stencil.pixels);
    return ok;
}

static bool record(const struct results *results, const struct sheet_layout *layout, const char *path,
                   struct lifegen_error *error)
{
    struct destination destination = {.type = sink_type_for("-", "png", false, error), .path = path};
    struct recording recording = {.canvas = &layout->canvas, .host = results->host, .frames = 1};
    struct recorder *recorder = destination.type ? recorder_open(&destination, 1, &recording, false, error) : NULL;
    struct frame *frame = recorder ? recorder_next(recorder, error) : NULL;
    bool ok = frame && paint(results, layout, frame, error) && recorder_submit(recorder, error) &&
              recorder_finish(recorder, NULL, error) && recorder_commit(recorder, error);
    recorder_free(recorder);
    return ok;
}

bool contact_sheet_write(const struct results *results, const char *path, struct lifegen_error *error)
{
    struct sheet_layout layout;
    bool ok = sheet_layout_plan(&layout, results, error) && record(results, &layout, path, error);
    font_free(layout.font);
    return ok;
}
