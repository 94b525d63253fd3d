/* Reads a PNG image as cells: a pixel each, dark for alive. What is transparent counts as white. */
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "pattern/format.h"

enum { MIDDLE = 128, FULL = 255 };

bool image_recognises(struct span bytes)
{
    return span_starts_with(bytes, "\x89PNG");
}

/* libpng reports a failed allocation only in words. */
static bool fail_decoding(const png_image *image, struct lifegen_error *error)
{
    if (strcasestr(image->message, "memory"))
        return fail_memory(error);
    return fail_input(error, "the PNG image is damaged (%s)", image->message);
}

struct pixel {
    uint8_t grey, alpha;
};

static bool add_dark_pixels(const png_image *image, const struct pixel *pixel, struct pattern *pattern,
                            struct lifegen_error *error)
{
    pattern->declared_width = image->width;
    pattern->declared_height = image->height;
    bool has_clear = false, has_solid = false;
    for (uint32_t y = 0; y < image->height; y++)
        for (uint32_t x = 0; x < image->width; x++, pixel++) {
            has_clear |= pixel->alpha < MIDDLE;
            has_solid |= pixel->alpha >= MIDDLE;
            if ((FULL - pixel->grey) * pixel->alpha >= MIDDLE * FULL && !pattern_add_cell(pattern, x, y, error))
                return false;
        }
    if (has_clear && has_solid && !pattern->runs.word_count)
        return fail_input(error,
                          "the image is light on transparent, and only dark pixels are alive; invert its colours");
    return true;
}

static bool decode(png_image *image, struct pattern *pattern, struct lifegen_error *error)
{
    if ((uint64_t)image->width * image->height > PATTERN_MAX_PIXELS)
        return fail_input(error, "the %ux%u image is over the limit of %d pixels; scale it down", image->width,
                          image->height, PATTERN_MAX_PIXELS);
    image->format = PNG_FORMAT_GA;
    image->flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    struct pixel *pixels = allocate((size_t)image->width * image->height, sizeof *pixels, error);
    bool succeeded = pixels && (png_image_finish_read(image, NULL, pixels, 0, NULL) || fail_decoding(image, error)) &&
                     add_dark_pixels(image, pixels, pattern, error);
    free(pixels);
    return succeeded;
}

/* libpng allocates and clears as much as a chunk claims, before it finds that the file is shorter. */
static bool check_chunk_lengths(struct span bytes, struct lifegen_error *error)
{
    enum { SIGNATURE_BYTES = 8, LENGTH_BYTES = 4, TYPE_BYTES = 4, CHECKSUM_BYTES = 4 };
    for (size_t next = SIGNATURE_BYTES; next + LENGTH_BYTES + TYPE_BYTES <= span_length(bytes);) {
        const char *chunk = bytes.start + next;
        if (memcmp(chunk + LENGTH_BYTES, "IEND", TYPE_BYTES) == 0)
            break;
        next += LENGTH_BYTES + TYPE_BYTES + (size_t)png_get_uint_32((png_const_bytep)chunk) + CHECKSUM_BYTES;
        if (next > span_length(bytes))
            return fail_input(error, "the PNG image is damaged or cut short");
    }
    return true;
}

bool image_read(struct span bytes, struct pattern *pattern, struct lifegen_error *error)
{
    if (!check_chunk_lengths(bytes, error))
        return false;
    png_image image = {.version = PNG_IMAGE_VERSION};
    bool succeeded = png_image_begin_read_from_memory(&image, bytes.start, span_length(bytes))
                         ? decode(&image, pattern, error)
                         : fail_decoding(&image, error);
    png_image_free(&image);
    return succeeded;
}
