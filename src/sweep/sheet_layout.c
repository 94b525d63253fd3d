#include "sweep/sheet_layout.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "sweep/thumbnail.h"

enum {
    AIM_WIDTH_PX = 2400,
    LEAST_AIM_PX = 48,
    MOST_AIM_PX = 256,
    MOST_PICTURE_PIXELS = 64 << 20, /* of all the tiles */
    MOST_LINES = 4,
    WIDEST_LABEL_PX = 150, /* for which a tile is made wider than its picture */
};

struct survey {
    struct sheet_layout *layout;
    int widths_px[SHEET_MAX_JOBS], heights_px[SHEET_MAX_JOBS]; /* 0 for a failed job */
    int largest_side_px, label_px;
    int tolerance; /* colours this close share an entry */
    bool has_overflowed;
};

static int distance(struct color a, struct color b)
{
    return max_int(abs(a.red - b.red), max_int(abs(a.green - b.green), abs(a.blue - b.blue)));
}

uint8_t sheet_layout_nearest_color(const struct sheet_layout *layout, struct color color)
{
    const struct canvas *canvas = &layout->canvas;
    int nearest = 0;
    for (int i = 1; i < canvas->color_count; i++)
        if (distance(canvas->colors[i], color) < distance(canvas->colors[nearest], color))
            nearest = i;
    return (uint8_t)nearest;
}

static void begin_palette(struct canvas *canvas)
{
    for (canvas->color_count = 0; canvas->color_count < SHEET_TEXT_SHADES; canvas->color_count++) {
        uint8_t level = (uint8_t)(255 - 225 * canvas->color_count / (SHEET_TEXT_SHADES - 1));
        canvas->colors[canvas->color_count] = (struct color){level, level, level};
    }
}

static void add_color(struct survey *survey, struct color color)
{
    struct canvas *canvas = &survey->layout->canvas;
    if (distance(canvas->colors[sheet_layout_nearest_color(survey->layout, color)], color) <= survey->tolerance)
        return;
    survey->has_overflowed |= canvas->color_count == PALETTE_MAX_COLORS;
    if (!survey->has_overflowed)
        canvas->colors[canvas->color_count++] = color;
}

struct rect sheet_layout_place(const struct sheet_layout *layout, int width_px, int height_px)
{
    int side = max_int(1, max_int(width_px, height_px));
    int zoom = max_int(1, layout->aim_px / side), thinning = (int)ceiling_divide(side, layout->most_px);
    struct rect area = {0, 0, ceiling_divide(width_px * zoom, thinning), ceiling_divide(height_px * zoom, thinning)};
    return rect_moved(area, (layout->tile_width_px - area.right) / 2, (layout->picture_height_px - area.bottom) / 2);
}

bool sheet_layout_label(const struct sheet_layout *layout, const struct variation *variation, int line, int most_px,
                        struct sheet_label *label, struct lifegen_error *error)
{
    const struct axis *axis = &variation->sweep->axes[layout->label_axes[line]];
    struct span value = variation_short_value(variation, layout->label_axes[line]);
    bool is_named = axis->option != OPTION_PATTERN && axis->option != OPTION_RULE;
    snprintf(label->text, sizeof label->text, "%s%s%.*s", is_named ? axis->name : "", is_named ? " " : "",
             SPAN_QUOTE(value));
    text_make_printable(label->text);
    for (size_t length = strlen(label->text); font_measure(layout->font, label->text, &label->width_px, error);) {
        if (label->width_px <= most_px || !length)
            return true;
        do
            length--;
        while ((label->text[length] & 0xc0) == 0x80);
        memcpy(label->text + length, "…", sizeof "…");
    }
    return false;
}

static bool survey_job(void *context, const struct result *result, struct lifegen_error *error)
{
    struct survey *survey = context;
    struct sheet_layout *layout = survey->layout;
    struct thumbnail thumbnail;
    if (thumbnail_parse(result->record->fields[FIELD_THUMBNAIL], &thumbnail)) {
        survey->widths_px[result->job] = thumbnail.width_px;
        survey->heights_px[result->job] = thumbnail.height_px;
        survey->largest_side_px = max_int(survey->largest_side_px, max_int(thumbnail.width_px, thumbnail.height_px));
        for (int i = 0; i < thumbnail.color_count; i++)
            add_color(survey, thumbnail.colors[i]);
    }
    for (int line = 0; line < layout->line_count; line++) {
        struct sheet_label label;
        if (!sheet_layout_label(layout, result->variation, line, WIDEST_LABEL_PX, &label, error))
            return false;
        survey->label_px = max_int(survey->label_px, label.width_px);
    }
    return true;
}

/* Rows that hold whole turns of the last axis line its values up in columns. */
static int choose_columns(const struct sweep *sweep, int tile_count)
{
    if (sweep->settings->given[OPTION_COLUMNS])
        return (int)min_int64(sweep->settings->columns, tile_count);
    int square = (int)ceil(sqrt(tile_count));
    for (size_t i = 0; i + 1 < sweep->axis_count; i++) {
        int64_t turn = sweep->axes[i].stride;
        if (turn <= max_int(12, 2 * square))
            return (int)min_int64(turn * max_int64(1, (square + turn / 2) / turn), tile_count);
    }
    return tile_count <= 6 ? tile_count : square;
}

static void choose_label_axes(struct sheet_layout *layout, const struct sweep *sweep)
{
    for (size_t i = 0; i < sweep->axis_count && layout->line_count < MOST_LINES; i++)
        if (sweep->axes[i].values.count > 1 || sweep->job_count == 1)
            layout->label_axes[layout->line_count++] = i;
}

/* The largest thumbnail sets the size that the others are enlarged towards. */
static void size_pictures(struct sheet_layout *layout, const struct survey *survey)
{
    int largest = survey->largest_side_px;
    if (!largest) {
        layout->picture_width_px = layout->picture_height_px = layout->aim_px;
        return;
    }
    layout->aim_px = min_int(max_int(1, layout->aim_px / largest) * largest, layout->most_px);
    for (int i = 0; i < layout->tile_count; i++) {
        struct rect area = sheet_layout_place(layout, survey->widths_px[i], survey->heights_px[i]);
        layout->picture_width_px = max_int(layout->picture_width_px, (int)rect_width(area));
        layout->picture_height_px = max_int(layout->picture_height_px, (int)rect_height(area));
    }
}

bool sheet_layout_plan(struct sheet_layout *layout, const struct results *results, struct lifegen_error *error)
{
    const struct sweep *sweep = results->sweep;
    *layout = (struct sheet_layout){.tile_count = (int)min_int64(sweep->job_count, SHEET_MAX_JOBS)};
    layout->columns = choose_columns(sweep, layout->tile_count);
    int rows = (int)ceiling_divide(layout->tile_count, layout->columns);
    layout->most_px = (int)sqrt((double)MOST_PICTURE_PIXELS / layout->tile_count);
    layout->aim_px = min_int(max_int(AIM_WIDTH_PX / max_int(layout->columns, rows / 2), LEAST_AIM_PX), MOST_AIM_PX);
    int font_px = 9 + layout->aim_px / 36;
    layout->line_px = font_px * 4 / 3;
    layout->gap_px = font_px / 4 * 4;
    choose_label_axes(layout, sweep);
    if (!(layout->font = font_open(sweep->common.font_file, font_px, error)))
        return false;

    struct survey survey = {.layout = layout, .has_overflowed = true};
    for (; survey.has_overflowed; survey.tolerance += 4) {
        survey.has_overflowed = false;
        begin_palette(&layout->canvas);
        if (!results_visit(results, layout->tile_count,
                           (struct result_visitor){"planning the contact sheet", survey_job, &survey}, error))
            return false;
    }
    size_pictures(layout, &survey);
    layout->tile_width_px = (max_int(layout->picture_width_px, survey.label_px) + 1) / 2 * 2;
    layout->tile_height_px = layout->picture_height_px + layout->line_px / 4 + layout->line_count * layout->line_px;
    struct canvas *canvas = &layout->canvas;
    canvas->width_px = layout->columns * (layout->tile_width_px + layout->gap_px) + 3 * layout->gap_px;
    canvas->height_px = rows * (layout->tile_height_px + layout->gap_px) + 3 * layout->gap_px;
    canvas->max_distinct_rows = canvas->height_px;
    return true;
}
