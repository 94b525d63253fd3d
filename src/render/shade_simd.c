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
    uint16_t kept = TAP_TOTAL - share;
    for (size_t done = 0; done < count; done += 2 * GROUP, shades += 2 * GROUP, coarse += GROUP) {
        for (size_t i = 0; i < GROUP; i++) {
            uint16_t added = coarse[i] * taken + TAP_TOTAL / 2;
            shades[2 * i] = (uint16_t)(shades[2 * i] * kept + added) / TAP_TOTAL;
            shades[2 * i + 1] = (uint16_t)(shades[2 * i + 1] * kept + added) / TAP_TOTAL;
        }
    }
}

static void mix_rows(const uint8_t *const rows[TAP_COUNT], const uint16_t weights[TAP_COUNT], uint16_t *restrict mixed,
                     size_t count)
{
    const uint8_t *first = rows[0];
    const uint8_t *second = rows[1];
    const uint8_t *third = rows[2];
    uint16_t a = weights[0];
    uint16_t b = weights[1];
    uint16_t c = weights[2];
    for (size_t done = 0; done < count;
         done += GROUP, first += GROUP, second += GROUP, third += GROUP, mixed += GROUP) {
        for (size_t i = 0; i < GROUP; i++)
            mixed[i] = (uint16_t)(first[i] * a + second[i] * b + third[i] * c + TAP_TOTAL / 2) / TAP_TOTAL;
    }
}

const struct shade_ops VARIANT_NAME(shade_ops) = {
    .expose = expose, .saturate = saturate, .tint = tint, .fade = fade, .mix_rows = mix_rows};
