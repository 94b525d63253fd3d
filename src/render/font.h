/* One line of text at a time, drawn by FreeType. All digits are equally wide, so counters do not jitter. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

/* Coverage from 0 to 255, a byte a pixel. */
struct stencil {
    uint8_t *pixels;
    int width_px, height_px;
};

struct font;

/* With no file, the embedded DejaVu Sans. */
struct font *font_open(const char *file, int size_px, struct lifegen_error *error);
void font_free(struct font *font);

bool font_resize(struct font *font, int size_px, struct lifegen_error *error);

/* Refuses text with a character that the font lacks, and names it. Drawing leaves such characters out. */
bool font_check(const struct font *font, const char *text, struct lifegen_error *error);

bool font_measure(struct font *font, const char *text, int *width_px, struct lifegen_error *error);

/* Adds the text to the stencil, clipped. The middle of its digits is at `middle_px`. */
bool font_draw(struct font *font, const char *text, struct stencil stencil, int left_px, int middle_px,
               struct lifegen_error *error);
