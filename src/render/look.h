/* How the user wants the picture to look. Zero and NULL leave the choice to the renderer. */
#pragma once

#include <stdbool.h>

#include "base/color.h"
#include "base/error.h"
#include "rule/rule.h"

enum color_by { COLOR_BY_STATE, COLOR_BY_AGE, COLOR_BY_TRAIL, COLOR_BY_CHANGE, COLOR_BY_HEAT };

struct look {
    int cell_px;
    int reduction;           /* instead of cell_px: a pixel is 2^reduction cells wide */
    int width_px, height_px; /* an exact size for the whole picture */
    const char *cmap;
    struct color colors[RULE_MAX_STATES];
    int color_count;
    enum color_by color_by;
    bool has_background;
    struct color background;
    const char *title; /* with {gen}, {pop}, {rule}, {seed} and {name}; NULL for none */
    const char *font_file;
    bool bare, grid, graph;
};

/* A CSS name, or hex with or without '#'. */
bool color_parse(const char *text, struct color *color, struct lifegen_error *error);

bool cmap_check(const char *name, struct lifegen_error *error);

/* The themes and colormaps, for listing; false past the last. */
bool cmap_describe(size_t index, const char **name, const char **description);
