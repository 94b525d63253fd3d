/* A PNG file around its compressed pixels, through libpng. */
#pragma once

#include "sink/sink.h"

enum { PNG_MAX_SIDE_PX = 1000000 }; /* what libpng reads unless told otherwise */

struct png_layout {
    int width_px, height_px;
    const struct color *colors;
    int color_count;
};

struct png_layout png_layout_of(const struct canvas *canvas);

/* The fewest bits a pixel that hold the palette. */
int png_depth_for(int color_count);

/* The signature and every chunk that precedes the pixels. */
bool png_append_header(struct buffer *file, struct png_layout layout, const struct provenance *provenance,
                       struct lifegen_error *error);

bool png_append_chunk(struct buffer *file, const char *name, const void *content, size_t size,
                      struct lifegen_error *error);

/* These three serve as a sink's functions. */
bool png_check_canvas(const struct recording *recording, struct lifegen_error *error);
bool png_recognises(const uint8_t *head, size_t size);
bool png_read_provenance(FILE *file, struct provenance *provenance, struct lifegen_error *error);
