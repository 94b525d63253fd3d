/* Gradients by name: the themes, and matplotlib's colormaps. */
#pragma once

#include "render/look.h"

struct colormap_entry {
    const char *name;
    const char *description;
    const char *stops; /* evenly spaced, six hex digits each */
    struct color margin, text;
    bool is_cyclic; /* both ends look the same */
};

/* Ends with a NULL name. */
extern const struct colormap_entry colormap_entries[];

struct colormap {
    const struct colormap_entry *entry;
    bool reversed;
};

bool colormap_find(const char *name, struct colormap *colormap, struct lifegen_error *error);

/* `position` runs from 0 to 1. */
struct color colormap_at(struct colormap colormap, double position);

/* `from` at a share of 0, `to` at 1. */
struct color color_mix(struct color from, struct color to, double share);
