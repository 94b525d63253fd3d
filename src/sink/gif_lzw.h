/* GIF's LZW, taking a picture of cells a run of pixels at a time. */
#pragma once

#include "base/buffer.h"
#include "render/frame.h"

struct lzw;

/* `index_bits`, at least 2, holds every colour and the transparent index after them. */
struct lzw *lzw_create(const struct canvas *canvas, int index_bits, struct lifegen_error *error);
void lzw_free(struct lzw *lzw);

/* Fills an empty buffer with the codes that turn `previous`, which may be NULL, into `frame` within the area, and says
 * in which order they give its rows. */
bool lzw_encode(struct lzw *lzw, const struct frame *frame, const struct frame *previous, struct rect area,
                struct buffer *codes, bool *is_interlaced, struct lifegen_error *error);
