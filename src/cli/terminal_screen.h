/* Frames as characters. The screen remembers what it shows, and draws only what differs. */
#pragma once

#include "cli/terminal.h"
#include "job/settings.h"

struct screen {
    enum terminal_style style;
    bool has_color;
    int columns, rows;       /* of marks; an emoji is one mark and two of the terminal's columns */
    int width_px, height_px; /* a half block is a pixel */
    uint16_t *marks;         /* the palette indexes of the upper and lower pixel of each */
    uint16_t pen;            /* the mark whose colours the terminal is set to */
};

/* Fills the terminal but its last line, and clears it. The style and `has_color` must be set. */
bool screen_reset(struct screen *screen, struct terminal_size size, struct buffer *out, struct lifegen_error *error);
void screen_free(struct screen *screen);

/* Shows the frame's board from pixel (left, top) on. Without colour, any pixel but palette index 0 is alive. */
void screen_draw(struct screen *screen, const struct frame *frame, int left, int top, struct buffer *out);

/* What it shows, as ordinary lines of text. */
void screen_print(struct screen *screen, const struct canvas *canvas, struct buffer *out);
