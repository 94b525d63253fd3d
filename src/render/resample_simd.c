#include "render/resample.h"

#include "kernel/shuffle.h"

static void mix_down(const uint8_t *const rows[TAP_COUNT], const uint16_t weights[TAP_COUNT], uint8_t *restrict mixed,
                     size_t count)
{
    const uint8_t *first = rows[0], *second = rows[1], *third = rows[2];
    uint16_t a = weights[0], b = weights[1], c = weights[2];
    for (size_t done = 0; done < count; done += VECTOR_BYTES) {
        for (size_t i = 0; i < VECTOR_BYTES; i++)
            mixed[done + i] =
                (uint16_t)(first[done + i] * a + second[done + i] * b + third[done + i] * c + TAP_TOTAL / 2) /
                TAP_TOTAL;
    }
}

enum { VECTOR_PX = sizeof(vector) / sizeof(uint16_t) };

typedef uint8_t half_vector __attribute__((vector_size(VECTOR_PX)));

/* The blocks under each tap of the pixels from `x` on. */
ALWAYS_INLINE void fetch_blocks(const uint8_t *mixed, const struct tap_set *taps, int x, vector16 blocks[TAP_COUNT])
{
#ifdef HAS_BYTE_PICKS
    vector spans = load_groups(mixed, taps->firsts + x / SPAN_PX);
    vector16 indexes = (vector16)vector_load(taps->offsets + x) | SHUFFLE_ZERO << 8;
#pragma GCC unroll 3
    for (int tap = 0; tap < TAP_COUNT; tap++, indexes += 1)
        blocks[tap] = (vector16)pick_bytes(spans, (vector)indexes);
#else
    vector16 near = {0}, far = {0};
#pragma GCC unroll 8
    for (int lane = 0; lane < VECTOR_PX; lane++) {
        const uint8_t *first = mixed + taps->firsts[x / SPAN_PX] + taps->offsets[x + lane];
        near[lane] = first[0] | first[1] << 8;
        far[lane] = first[2] | first[3] << 8;
    }
    blocks[0] = near & UINT8_MAX;
    blocks[1] = near >> 8;
    blocks[2] = far & UINT8_MAX;
#endif
}

static void mix_across(const uint8_t *mixed, const struct tap_set *taps, uint8_t *restrict pixels, size_t count)
{
    for (size_t done = 0; done < count; done += SET_PX, taps++) {
#pragma GCC unroll 4
        for (int x = 0; x < SET_PX; x += VECTOR_PX) {
            vector16 blocks[TAP_COUNT], sums = {0};
            fetch_blocks(mixed, taps, x, blocks);
#pragma GCC unroll 3
            for (int tap = 0; tap < TAP_COUNT; tap++)
                sums += blocks[tap] * (vector16)vector_load(taps->weights[tap] + x);
            half_vector shades = __builtin_convertvector((sums + TAP_TOTAL / 2) / TAP_TOTAL, half_vector);
            memcpy(pixels + done + x, &shades, sizeof shades);
        }
    }
}

const struct resample_ops VARIANT_NAME(resample_ops) = {.mix_down = mix_down, .mix_across = mix_across};
