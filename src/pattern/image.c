/* Reads a PNG image as cells: a pixel each, dark for alive. What is transparent counts as white. */
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "pattern/format.h"

enum { MIDDLE_GREY = 128 };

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

static bool add_dark_pixels(const png_image *image, const uint8_t *greys, struct pattern *pattern,
                            struct lifegen_error *error)
{
    pattern->declared_width = image->width;
    pattern->declared_height = image->height;
    for (uint32_t y = 0; y < image->height; y++)
        for (uint32_t x = 0; x < image->width; x++)
            if (*greys++ < MIDDLE_GREY && !pattern_add_cell(pattern, x, y, error))
                return false;
    return true;
}

static bool decode(png_image *image, struct pattern *pattern, struct lifegen_error *error)
{
    if ((uint64_t)image->width * image->height > PATTERN_MAX_PIXELS)
        return fail_input(error, "the %ux%u image is over the limit of %d pixels; scale it down", image->width,
                          image->height, PATTERN_MAX_PIXELS);
    image->format = PNG_FORMAT_GRAY;
    image->flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    uint8_t *greys = allocate((size_t)image->width * image->height, 1, error);
    bool succeeded =
        greys &&
        (png_image_finish_read(image, &(png_color){255, 255, 255}, greys, 0, NULL) || fail_decoding(image, error)) &&
        add_dark_pixels(image, greys, pattern, error);
    free(greys);
    return succeeded;
}

bool image_read(struct span bytes, struct pattern *pattern, struct lifegen_error *error)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    bool succeeded = png_image_begin_read_from_memory(&image, bytes.start, span_length(bytes))
                         ? decode(&image, pattern, error)
                         : fail_decoding(&image, error);
    png_image_free(&image);
    return succeeded;
}
