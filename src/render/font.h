/* One line of text at a time, drawn by FreeType. All digits are equally wide, so counters do not jitter. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"
#include "base/rect.h"

/* Coverage from 0 to 255, a byte a pixel. */
struct stencil {
    uint8_t *pixels;
    int width_px, height_px;
};

/* A glyph in its place. */
struct letter {
    const uint8_t *shades; /* the font's; equal for equal glyphs */
    struct rect ink;       /* from the left end of the line, and from the middle of its digits */
};

/* Text that is ready to draw, until its font is resized or freed. A zeroed line is empty. */
struct line {
    struct letter *letters;
    size_t count, capacity;
    int width_px;
};

struct font;

/* With no file, the embedded DejaVu Sans. */
struct font *font_open(const char *file, int size_px, struct lifegen_error *error);
void font_free(struct font *font);

bool font_resize(struct font *font, int size_px, struct lifegen_error *error);

/* Refuses text with a character that the font lacks, and names it. Drawing leaves such characters out. */
bool font_check(const struct font *font, const char *text, struct lifegen_error *error);

bool font_measure(struct font *font, const char *text, int *width_px, struct lifegen_error *error);

bool font_typeset(struct font *font, const char *text, struct line *line, struct lifegen_error *error);
void line_draw(const struct line *line, struct stencil stencil, int left_px, int middle_px);
void line_free(struct line *line);

/* Typesets and draws. Adds the text to the stencil, clipped. The middle of its digits is at `middle_px`. */
bool font_draw(struct font *font, const char *text, struct stencil stencil, int left_px, int middle_px,
               struct lifegen_error *error);
