#pragma once

#include <stdint.h>

struct color {
    uint8_t red, green, blue;
};
