/* LZW for a frame of a few live cells on an empty ground, in two colours. */
#pragma once

#include "base/buffer.h"
#include "render/frame.h"

struct sparse_coder;

struct sparse_coder *sparse_coder_create(struct lifegen_error *error);
void sparse_coder_free(struct sparse_coder *coder);

/* Appends the codes of the area's rows in interlaced order, or nothing if the frame turns out not to suit. The area
 * starts at a cell's edge, in both frames. */
bool sparse_coder_try(struct sparse_coder *coder, const struct frame *frame, const struct frame *previous,
                      struct rect area, struct buffer *codes, struct lifegen_error *error);
