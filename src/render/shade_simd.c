/* Plain loops over a group of fixed size, which compilers vectorise even at -O2. Every variant gives the same bytes,
 * since the floating-point operations are the exactly rounded ones. */
#include "render/shade_simd.h"

#include <string.h>

enum { GROUP = VECTOR_BYTES };

/* shade = least + range * x (1 + knee) / (x + knee), where x runs from 0 at one cell to 1 at `full`. */
static void expose(const float *restrict populations, struct exposure exposure, uint8_t *restrict shades, size_t count)
{
    float knee = exposure.knee * (exposure.full - 1);
    float gain = (255 - exposure.least) * (1 + exposure.knee);
    float least = exposure.least + 0.5F;
    for (size_t done = 0; done < count; done += GROUP, populations += GROUP, shades += GROUP) {
        for (size_t i = 0; i < GROUP; i++) {
            float extra = populations[i] - 1;
            int32_t shade = (int32_t)(least + gain * extra / (__builtin_fabsf(extra) + knee));
            shades[i] = (shade > 255 ? 255 : shade) & -(populations[i] != 0);
        }
    }
}

static void saturate(uint8_t *states, size_t count)
{
    for (size_t done = 0; done < count; done += GROUP, states += GROUP) {
        for (size_t i = 0; i < GROUP; i++)
            states[i] = -states[i];
    }
}

static void tint(const uint8_t *shades, uint8_t from, uint8_t to, uint8_t *values, size_t count)
{
    for (size_t done = 0; done < count; done += GROUP, shades += GROUP) {
        uint8_t group[GROUP];
        for (size_t i = 0; i < GROUP; i++)
            group[i] = (uint16_t)(from * (255 - shades[i]) + to * shades[i] + 127) / 255;
        memcpy(values + done, group, GROUP);
    }
}

static void fade(uint8_t *restrict shades, const uint8_t *restrict coarse, int share, size_t count)
{
    uint16_t taken = share;
    uint16_t kept = WHOLE_SHARE - share;
    for (size_t done = 0; done < count; done += 2 * GROUP, shades += 2 * GROUP, coarse += GROUP) {
        for (size_t i = 0; i < GROUP; i++) {
            uint16_t added = coarse[i] * taken + WHOLE_SHARE / 2;
            shades[2 * i] = (uint16_t)(shades[2 * i] * kept + added) / WHOLE_SHARE;
            shades[2 * i + 1] = (uint16_t)(shades[2 * i + 1] * kept + added) / WHOLE_SHARE;
        }
    }
}

static void coarsen(const uint8_t *red, const uint8_t *green, const uint8_t *blue, uint32_t *restrict colors,
                    size_t count)
{
    for (size_t done = 0; done < count; done += GROUP, red += GROUP, green += GROUP, blue += GROUP, colors += GROUP) {
        for (size_t i = 0; i < GROUP; i++)
            colors[i] = coarse_color(red[i], green[i], blue[i]);
    }
}

const struct shade_ops VARIANT_NAME(shade_ops) = {
    .expose = expose, .saturate = saturate, .tint = tint, .fade = fade, .coarsen = coarsen};
