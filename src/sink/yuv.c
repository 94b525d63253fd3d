#include "sink/yuv.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/inline.h"

static const struct {
    double red, blue;
} luma_weights[] = {[YUV_BT601] = {0.299, 0.114}, [YUV_BT709] = {0.2126, 0.0722}};

struct yuv {
    uint8_t luma;
    uint32_t chroma;
};

static struct yuv yuv_of(struct color color, enum yuv_matrix matrix)
{
    double red_weight = luma_weights[matrix].red;
    double blue_weight = luma_weights[matrix].blue;
    double luma = red_weight * color.red + (1 - red_weight - blue_weight) * color.green + blue_weight * color.blue;
    long cb = lround(128 + 112 * (color.blue - luma) / (255 * (1 - blue_weight)));
    long cr = lround(128 + 112 * (color.red - luma) / (255 * (1 - red_weight)));
    return (struct yuv){(uint8_t)lround(16 + 219 * luma / 255), (uint32_t)(cb | cr << 16)};
}

void yuv_palette_init(struct yuv_palette *palette, const struct canvas *canvas, enum yuv_matrix matrix)
{
    struct yuv colors[PALETTE_MAX_COLORS];
    for (int i = 0; i < canvas->color_count; i++) {
        colors[i] = yuv_of(canvas->colors[i], matrix);
        struct yuv_splat *splat = &palette->splats[i];
        memset(splat->luma, colors[i].luma, sizeof splat->luma);
        memset(splat->cb, (uint8_t)colors[i].chroma, sizeof splat->cb);
        memset(splat->cr, (uint8_t)(colors[i].chroma >> 16), sizeof splat->cr);
    }
    for (int right = 0; right < canvas->color_count; right++)
        for (int left = 0; left < canvas->color_count; left++)
            palette->pairs[right << 8 | left] =
                (struct yuv_pair){{colors[left].luma, colors[right].luma}, colors[left].chroma + colors[right].chroma};
}

int yuv_cell_contrast(const struct canvas *canvas)
{
    struct yuv ground = yuv_of(canvas->colors[0], YUV_BT709);
    bool shares_chroma = !canvas->cell_px || canvas->cell_px % 2;
    int contrast = 0;
    for (int i = 1; i < canvas->cell_color_count; i++) {
        struct yuv tone = yuv_of(canvas->colors[i], YUV_BT709);
        int by_cb = abs((uint8_t)tone.chroma - (uint8_t)ground.chroma);
        int by_cr = abs((uint8_t)(tone.chroma >> 16) - (uint8_t)(ground.chroma >> 16));
        int by_luma = abs(tone.luma - ground.luma), by_any = max_int(by_luma, max_int(by_cb, by_cr));
        contrast = max_int(contrast, shares_chroma ? min_int(by_any, by_luma * 3 / 2) : by_any);
    }
    return contrast;
}

/* Two rows of pixels, which share a row of chroma. */
struct strip {
    uint8_t *upper, *lower, *cb, *cr;
};

static struct strip strip_at(const struct yuv_picture *picture, size_t x, size_t y)
{
    uint8_t *upper = picture->planes[0] + y * (size_t)picture->strides[0] + x;
    return (struct strip){upper, upper + picture->strides[0],
                          picture->planes[1] + y / 2 * (size_t)picture->strides[1] + x / 2,
                          picture->planes[2] + y / 2 * (size_t)picture->strides[2] + x / 2};
}

static inline void store_square(struct strip strip, size_t square, const struct yuv_pair *upper,
                                const struct yuv_pair *lower)
{
    uint32_t mean = (upper->chroma_sum + lower->chroma_sum + 0x20002) >> 2;
    memcpy(strip.upper + 2 * square, upper->luma, 2);
    memcpy(strip.lower + 2 * square, lower->luma, 2);
    strip.cb[square] = (uint8_t)mean;
    strip.cr[square] = (uint8_t)(mean >> 16);
}

static inline const struct yuv_pair *pair_at(const struct yuv_palette *palette, const uint8_t *pixels)
{
    return &palette->pairs[pixels[1] << 8 | pixels[0]];
}

static void convert_strip(struct strip strip, const uint8_t *upper, const uint8_t *lower, size_t width,
                          const struct yuv_palette *palette)
{
    for (size_t square = 0; square < width / 2; square++)
        store_square(strip, square, pair_at(palette, upper + 2 * square), pair_at(palette, lower + 2 * square));
    if (width % 2)
        store_square(strip, width / 2, &palette->pairs[upper[width - 1] * 0x101],
                     &palette->pairs[lower[width - 1] * 0x101]);
}

static void copy_strip(struct strip to, struct strip from, size_t width)
{
    memcpy(to.upper, from.upper, width);
    memcpy(to.lower, from.lower, width);
    memcpy(to.cb, from.cb, width / 2);
    memcpy(to.cr, from.cr, width / 2);
}

ALWAYS_INLINE void fill_runs(struct strip strip, const uint8_t *pixels, size_t width, size_t run_px,
                             const struct yuv_palette *palette)
{
    for (size_t x = 0; x < width; x += run_px) {
        const struct yuv_splat *splat = &palette->splats[pixels[x]];
        memcpy(strip.upper + x, splat->luma, run_px);
        memcpy(strip.cb + x / 2, splat->cb, run_px / 2);
        memcpy(strip.cr + x / 2, splat->cr, run_px / 2);
    }
}

/* For two equal rows of whole runs. Each call has a constant run, so that its copies are single stores. */
static void convert_runs(struct strip strip, const uint8_t *pixels, size_t width, int run_px,
                         const struct yuv_palette *palette)
{
    if (run_px == 2)
        fill_runs(strip, pixels, width, 2, palette);
    else if (run_px == 4)
        fill_runs(strip, pixels, width, 4, palette);
    else
        fill_runs(strip, pixels, width, YUV_LONGEST_RUN_PX, palette);
    memcpy(strip.lower, strip.upper, width);
}

static void convert_band(const struct yuv_picture *picture, const struct frame *frame, const struct band *band,
                         const struct yuv_palette *palette)
{
    int run_px = 1 << __builtin_ctz(band->run_px | band->origin_px | YUV_LONGEST_RUN_PX);
    int left = (int)band->changed.left & -max_int(run_px, 2);
    int top = (int)band->changed.top & ~1;
    int width = min_int(yuv_padded((int)band->changed.right), frame->canvas->width_px) - left;
    for (int y = top; y < band->changed.bottom; y += 2) {
        const uint8_t *upper = frame->rows[y];
        const uint8_t *lower = frame->rows[min_int(y + 1, frame->canvas->height_px - 1)];
        if (y > top && upper == frame->rows[y - 2] && lower == frame->rows[y - 1]) {
            copy_strip(strip_at(picture, left, y), strip_at(picture, left, y - 2), yuv_padded(width));
            continue;
        }
        int done = upper == lower && run_px > 1 ? width & -run_px : 0;
        if (done)
            convert_runs(strip_at(picture, left, y), upper + left, done, run_px, palette);
        convert_strip(strip_at(picture, left + done, y), upper + left + done, lower + left + done, width - done,
                      palette);
    }
}

void yuv_update(const struct yuv_picture *picture, const struct frame *frame, const struct yuv_palette *palette)
{
    for (const struct band *band = frame->bands; band < frame->bands + BAND_COUNT; band++)
        if (!rect_is_empty(band->changed))
            convert_band(picture, frame, band, palette);
}
