/* The sizes, labels and colours of the contact sheet. */
#pragma once

#include "render/font.h"
#include "sweep/results.h"

/* The palette starts with the shades of text, from the paper to the ink. */
enum { SHEET_MAX_JOBS = 1024, SHEET_TEXT_SHADES = 6 };

struct sheet_layout {
    int tile_count, columns;
    int aim_px;  /* small thumbnails are enlarged towards this side */
    int most_px; /* and large ones thinned to this */
    int picture_width_px, picture_height_px;
    int tile_width_px, tile_height_px; /* with the label */
    int gap_px, line_px;
    size_t label_axes[MAX_AXES];
    int line_count;
    struct font *font;
    struct canvas canvas;
};

/* Free the font even if this fails. */
bool sheet_layout_plan(struct sheet_layout *layout, const struct results *results, struct lifegen_error *error);

/* Where a thumbnail of this size goes, within its tile. */
struct rect sheet_layout_place(const struct sheet_layout *layout, int width_px, int height_px);

uint8_t sheet_layout_nearest_color(const struct sheet_layout *layout, struct color color);

struct sheet_label {
    char text[128];
    int width_px;
};

/* One line of a job's label, shortened to fit `most_px`. */
bool sheet_layout_label(const struct sheet_layout *layout, const struct variation *variation, int line, int most_px,
                        struct sheet_label *label, struct lifegen_error *error);
