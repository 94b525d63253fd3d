#include "sweep/thumbnail.h"

#include <stdlib.h>
#include <string.h>

#include "base/span.h"
#include "base/text.h"

enum { DIGIT_BITS = 6, DIGIT_COUNT = 1 << DIGIT_BITS, SHORTEST_RUN = 3, RUN_MARK = '.', COLOR_DIGITS = 6 };

static const char digits[] = BASE64_DIGITS;

static int bits_per_pixel(int color_count)
{
    int bits = 1;
    while (1 << bits < color_count)
        bits++;
    return bits;
}

static char *put_zeros(char *out, int count)
{
    while (count >= SHORTEST_RUN) {
        int run = min_int(count, SHORTEST_RUN + DIGIT_COUNT - 1);
        *out++ = RUN_MARK;
        *out++ = digits[run - SHORTEST_RUN];
        count -= run;
    }
    for (; count; count--)
        *out++ = digits[0];
    return out;
}

static char *put_pixels(char *out, const struct frame *frame, const uint8_t *indexes, int depth)
{
    unsigned bits = 0;
    int bit_count = 0, zero_count = 0;
    for (int y = 0; y < frame->canvas->height_px; y++) {
        const uint8_t *end = frame->rows[y] + frame->canvas->width_px;
        for (const uint8_t *pixel = frame->rows[y]; pixel < end; pixel++) {
            bits |= (unsigned)indexes[*pixel] << bit_count;
            for (bit_count += depth; bit_count >= DIGIT_BITS; bit_count -= DIGIT_BITS, bits >>= DIGIT_BITS) {
                if (bits % DIGIT_COUNT == 0) {
                    zero_count++;
                    continue;
                }
                out = put_zeros(out, zero_count);
                *out++ = digits[bits % DIGIT_COUNT];
                zero_count = 0;
            }
        }
    }
    if (bits) {
        out = put_zeros(out, zero_count);
        *out++ = digits[bits];
    }
    return out;
}

void thumbnail_append(struct buffer *buffer, const struct frame *frame)
{
    const struct canvas *canvas = frame->canvas;
    bool is_used[PALETTE_MAX_COLORS] = {0};
    for (int y = 0; y < canvas->height_px; y++)
        for (int x = 0; x < canvas->width_px; x++)
            is_used[frame->rows[y][x]] = true;

    buffer_printf(buffer, "%d,%d,", canvas->width_px, canvas->height_px);
    uint8_t indexes[PALETTE_MAX_COLORS] = {0};
    int color_count = 0;
    for (int i = 0; i < canvas->color_count; i++) {
        if (is_used[i]) {
            indexes[i] = (uint8_t)color_count++;
            buffer_printf(buffer, "%02x%02x%02x", canvas->colors[i].red, canvas->colors[i].green,
                          canvas->colors[i].blue);
        }
    }
    buffer_append_byte(buffer, ',');
    int depth = bits_per_pixel(color_count);
    char *room = (char *)buffer_room(buffer, (size_t)canvas->width_px * canvas->height_px * depth / DIGIT_BITS + 1);
    if (room)
        buffer->size += (size_t)(put_pixels(room, frame, indexes, depth) - room);
}

static bool take_side(struct span *text, int *side_px)
{
    int64_t side;
    if (!span_take_count(text, &side) || side < 1 || side > THUMBNAIL_MAX_SIDE_PX)
        return false;
    *side_px = (int)side;
    return span_take(text, ",");
}

bool thumbnail_parse(const char *text, struct thumbnail *thumbnail)
{
    struct span rest = span_of(text);
    if (!take_side(&rest, &thumbnail->width_px) || !take_side(&rest, &thumbnail->height_px))
        return false;
    size_t length = strspn(rest.start, "0123456789abcdef");
    if (!length || length % COLOR_DIGITS || length / COLOR_DIGITS > PALETTE_MAX_COLORS || rest.start[length] != ',')
        return false;
    thumbnail->color_count = (int)(length / COLOR_DIGITS);
    for (int i = 0; i < thumbnail->color_count; i++) {
        char hex[COLOR_DIGITS + 1] = {0};
        long value = strtol(memcpy(hex, rest.start + i * COLOR_DIGITS, COLOR_DIGITS), NULL, 16);
        thumbnail->colors[i] = (struct color){(uint8_t)(value >> 16), (uint8_t)(value >> 8), (uint8_t)value};
    }
    thumbnail->pixels = rest.start + length + 1;
    return true;
}

static unsigned digit_value(char digit)
{
    const char *found = memchr(digits, digit, DIGIT_COUNT);
    return found ? (unsigned)(found - digits) : 0;
}

void thumbnail_unpack(const struct thumbnail *thumbnail, uint8_t *indexes)
{
    size_t depth = (size_t)bits_per_pixel(thumbnail->color_count);
    size_t pixel_count = (size_t)thumbnail->width_px * thumbnail->height_px;
    memset(indexes, 0, pixel_count);
    size_t position = 0; /* in bits */
    for (const char *text = thumbnail->pixels; *text; text++, position += DIGIT_BITS) {
        if (*text == RUN_MARK && text[1]) {
            position += (digit_value(*++text) + SHORTEST_RUN - 1) * DIGIT_BITS;
            continue;
        }
        for (unsigned bits = digit_value(*text); bits; bits &= bits - 1) {
            size_t bit = position + (size_t)__builtin_ctz(bits);
            if (bit / depth < pixel_count)
                indexes[bit / depth] =
                    (uint8_t)min_int(indexes[bit / depth] | 1 << bit % depth, thumbnail->color_count - 1);
        }
    }
}
