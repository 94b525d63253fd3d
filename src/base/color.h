#pragma once

#include <stdint.h>

#include "base/buffer.h"

struct color {
    uint8_t red, green, blue;
};

/* As CSS writes it. */
static inline void color_append_hex(struct buffer *text, struct color color)
{
    buffer_printf(text, "#%02x%02x%02x", color.red, color.green, color.blue);
}
