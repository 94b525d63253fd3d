/* Palette indexes straight to limited-range 4:2:0 YUV. An odd side gains a copy of its last column or row. */
#pragma once

#include "render/frame.h"

enum yuv_matrix { YUV_BT601, YUV_BT709 };

enum { YUV_LONGEST_RUN_PX = 8 };

struct yuv_palette {
    /* For each two pixels side by side, by the right one's index and then the left one's. */
    struct yuv_pair {
        uint8_t luma[2];
        uint32_t chroma_sum; /* Cb in the low half and Cr in the high, so that one addition sums both */
    } pairs[256 * 256];
    /* For a run of pixels of one index. */
    struct yuv_splat {
        uint8_t luma[YUV_LONGEST_RUN_PX], cb[YUV_LONGEST_RUN_PX / 2], cr[YUV_LONGEST_RUN_PX / 2];
    } splats[256];
};

/* Y, Cb and Cr. */
struct yuv_picture {
    uint8_t *planes[3];
    int strides[3];
};

static inline int yuv_padded(int side_px)
{
    return side_px + side_px % 2;
}

void yuv_palette_init(struct yuv_palette *palette, const struct canvas *canvas, enum yuv_matrix matrix);

/* The most levels, in any plane, by which a cell's colour differs from the first. Chroma counts for little where
 * cells share its samples, since only luma tells those apart. */
int yuv_cell_contrast(const struct canvas *canvas);

/* Converts what changed: `picture` holds the frame before, if there was one. */
void yuv_update(const struct yuv_picture *picture, const struct frame *frame, const struct yuv_palette *palette);
