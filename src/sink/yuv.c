#include "sink/yuv.h"

#include <math.h>
#include <string.h>

static const struct {
    double red, blue;
} luma_weights[] = {[YUV_BT601] = {0.299, 0.114}, [YUV_BT709] = {0.2126, 0.0722}};

void yuv_palette_init(struct yuv_palette *palette, const struct canvas *canvas, enum yuv_matrix matrix)
{
    double red_weight = luma_weights[matrix].red;
    double blue_weight = luma_weights[matrix].blue;
    *palette = (struct yuv_palette){0};
    for (int i = 0; i < canvas->color_count; i++) {
        struct color color = canvas->colors[i];
        double luma = red_weight * color.red + (1 - red_weight - blue_weight) * color.green + blue_weight * color.blue;
        long cb = lround(128 + 112 * (color.blue - luma) / (255 * (1 - blue_weight)));
        long cr = lround(128 + 112 * (color.red - luma) / (255 * (1 - red_weight)));
        palette->luma[i] = (uint8_t)lround(16 + 219 * luma / 255);
        palette->chroma[i] = (uint32_t)(cb | cr << 16);
    }
}

/* Pixels from `left`, which is even, to `right`, which is odd only at the end of a row. */
static void convert_luma(uint8_t *restrict luma, const uint8_t *row, int left, int right,
                         const struct yuv_palette *palette)
{
    for (int x = left; x < right; x++)
        luma[x] = palette->luma[row[x]];
    if (right % 2)
        luma[right] = luma[right - 1];
}

static inline void store_chroma(uint8_t *cb, uint8_t *cr, uint32_t sum_of_four)
{
    uint32_t mean = (sum_of_four + 0x20002) >> 2;
    *cb = (uint8_t)mean;
    *cr = (uint8_t)(mean >> 16);
}

static void convert_chroma(uint8_t *restrict cb, uint8_t *restrict cr, const uint8_t *upper, const uint8_t *lower,
                           int left, int right, const struct yuv_palette *palette)
{
    const uint32_t *chroma = palette->chroma;
    int x = left;
    for (; x + 1 < right; x += 2)
        store_chroma(&cb[x / 2], &cr[x / 2],
                     chroma[upper[x]] + chroma[upper[x + 1]] + chroma[lower[x]] + chroma[lower[x + 1]]);
    if (x < right)
        store_chroma(&cb[x / 2], &cr[x / 2], 2 * (chroma[upper[x]] + chroma[lower[x]]));
}

static uint8_t *plane_row(const struct yuv_picture *picture, int plane, int y)
{
    return picture->planes[plane] + (size_t)y * (size_t)picture->strides[plane];
}

static void copy_row_above(const struct yuv_picture *picture, int plane, int y, int left, int right)
{
    memcpy(plane_row(picture, plane, y) + left, plane_row(picture, plane, y - 1) + left, (size_t)(right - left));
}

static const uint8_t *padded_row(const struct frame *frame, int y)
{
    return frame->rows[min_int(y, frame->canvas->height_px - 1)];
}

static void convert_area(const struct yuv_picture *picture, const struct frame *frame, struct rect area,
                         const struct yuv_palette *palette)
{
    int left = (int)area.left & ~1;
    int right = min_int(yuv_padded((int)area.right), frame->canvas->width_px);
    int top = (int)area.top & ~1;
    int bottom = yuv_padded((int)area.bottom);
    for (int y = top; y < bottom; y++) {
        if (y > top && padded_row(frame, y) == padded_row(frame, y - 1))
            copy_row_above(picture, 0, y, left, yuv_padded(right));
        else
            convert_luma(plane_row(picture, 0, y), padded_row(frame, y), left, right, palette);
    }
    for (int y = top; y < bottom; y += 2) {
        const uint8_t *upper = frame->rows[y];
        const uint8_t *lower = padded_row(frame, y + 1);
        if (y > top && upper == frame->rows[y - 2] && lower == frame->rows[y - 1]) {
            copy_row_above(picture, 1, y / 2, left / 2, yuv_padded(right) / 2);
            copy_row_above(picture, 2, y / 2, left / 2, yuv_padded(right) / 2);
        } else {
            convert_chroma(plane_row(picture, 1, y / 2), plane_row(picture, 2, y / 2), upper, lower, left, right,
                           palette);
        }
    }
}

void yuv_update(const struct yuv_picture *picture, const struct frame *frame, const struct yuv_palette *palette)
{
    for (int band = 0; band < BAND_COUNT; band++)
        if (!rect_is_empty(frame->bands[band].changed))
            convert_area(picture, frame, frame->bands[band].changed, palette);
}
