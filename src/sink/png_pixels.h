/* Rows of palette indexes to a PNG's zlib stream.
 *
 * libpng's own row writer cannot make an APNG frame, and would pack and filter each of a cell's equal rows anew. */
#pragma once

#include <zlib.h>

#include "sink/sink.h"

/* Zeroed at first, and reusable. It must not move. */
struct png_pixels {
    struct buffer stream; /* the result so far, which the caller may empty between rows */

    z_stream zlib;
    bool has_zlib;
    int depth, width_px;
    size_t line_bytes;
    uLong checksum, repeat_checksum; /* the second is of one repeated row, and 0 until there is one */
    struct buffer lines;             /* filtered, and waiting for zlib */
};

/* Adds to what `stream` holds. */
bool png_pixels_begin(struct png_pixels *pixels, int width_px, int color_count, struct lifegen_error *error);

/* NULL repeats the row before. Up to 7 bytes after the row are read. Failures show at the end. */
void png_pixels_add_row(struct png_pixels *pixels, const uint8_t *row);

bool png_pixels_end(struct png_pixels *pixels, struct lifegen_error *error);

/* All three steps for part of a frame. A large one is shared among the threads, to the same bytes. */
bool png_pixels_compress(struct png_pixels *pixels, const struct frame *frame, struct rect area, int threads,
                         struct lifegen_error *error);

void png_pixels_free(struct png_pixels *pixels);

/* The start of a sink that compresses frames in parallel, and its `open` and `close`. */
struct png_sink {
    struct sink sink;
    struct png_pixels *workers;
    struct buffer header;
};

bool png_sink_open(struct sink *sink, struct lifegen_error *error);
void png_sink_close(struct sink *sink);
