/* It works on one byte a cell, and then on one bit a cell, 64 at a time. */
#include "sink/gif_runs.h"

#include <endian.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { WORD_CELLS = 64, VECTOR_CELLS = 16, MAX_GAP_CELLS = 4 };

typedef uint8_t byte_vector __attribute__((vector_size(VECTOR_CELLS)));

static inline byte_vector load_vector(const uint8_t *bytes)
{
    byte_vector vector;
    memcpy(&vector, bytes, sizeof vector);
    return vector;
}

static inline uint64_t vector_to_bits(byte_vector flags)
{
#ifdef __SSE2__
    return (uint64_t)_mm_movemask_epi8((__m128i)flags);
#else
    uint64_t halves[2];
    memcpy(halves, &flags, sizeof halves);
    const uint64_t gather = 0x0002040810204081U, top_bits = 0x8080808080808080U;
    return (le64toh(halves[0]) & top_bits) * gather >> 56 | (le64toh(halves[1]) & top_bits) * gather >> 56 << 8;
#endif
}

/* Which of the first `count` bytes differ, up to 64 of them. */
static inline uint64_t differing(const uint8_t *a, const uint8_t *b, int count)
{
    if (count <= 0)
        return 0;
    uint64_t equal = 0;
#pragma GCC unroll 4
    for (int i = 0; i < WORD_CELLS; i += VECTOR_CELLS)
        equal |= vector_to_bits((byte_vector)(load_vector(a + i) == load_vector(b + i))) << i;
    return count < WORD_CELLS ? ~equal & ~(UINT64_MAX << count) : ~equal;
}

static inline byte_vector halve(byte_vector a, byte_vector b)
{
    return __builtin_shufflevector(a, b, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
}

static inline byte_vector every_second(const uint8_t *pixels)
{
    return halve(load_vector(pixels), load_vector(pixels + VECTOR_CELLS));
}

static inline byte_vector every_fourth(const uint8_t *pixels)
{
    return halve(every_second(pixels), every_second(pixels + 2 * VECTOR_CELLS));
}

static inline byte_vector every_eighth(const uint8_t *pixels)
{
    return halve(every_fourth(pixels), every_fourth(pixels + 4 * VECTOR_CELLS));
}

/* One byte a cell: the pixels themselves, or a copy in `cells`. */
static const uint8_t *sample_cells(const uint8_t *pixels, const struct row_span *span, int count, uint8_t *cells)
{
    int step = span->cell_px, done = 1;
    if (step == 1)
        return pixels;
    cells[0] = pixels[0];
    pixels += span->first_cell_px;
    if (step == 2 || step == 4 || step == 8) {
        for (; done < count && (done + VECTOR_CELLS + 1 - count) * step <= FRAME_ROW_SLACK;
             done += VECTOR_CELLS, pixels += VECTOR_CELLS * step) {
            byte_vector vector = step == 4   ? every_fourth(pixels)
                                 : step == 8 ? every_eighth(pixels)
                                             : every_second(pixels);
            memcpy(cells + done, &vector, sizeof vector);
        }
    }
    for (; done < count; done++, pixels += step)
        cells[done] = *pixels;
    return cells;
}

/* A short gap between changes costs less in its own colours than as a transparent run. Spreading the changes to the
 * right, and then shrinking them back, closes such gaps. */
static inline uint64_t spread(uint64_t previous, uint64_t word)
{
    uint64_t result = word;
#pragma GCC unroll 4
    for (int shift = 1; shift <= MAX_GAP_CELLS; shift++)
        result |= word << shift | previous >> (WORD_CELLS - shift);
    return result;
}

static inline uint64_t shrink(uint64_t word, uint64_t next)
{
    uint64_t result = word;
#pragma GCC unroll 4
    for (int shift = 1; shift <= MAX_GAP_CELLS; shift++)
        result &= word >> shift | next << (WORD_CELLS - shift);
    return result;
}

size_t gif_runs_scratch_bytes(int width_px)
{
    return 2 * ((size_t)width_px + 2 * WORD_CELLS);
}

int gif_find_runs(const struct row_span *span, uint32_t transparent_index, uint32_t start, uint8_t *scratch,
                  struct pixel_run *runs)
{
    int count = 1 + (span->width_px - span->first_cell_px + span->cell_px - 1) / span->cell_px;
    const uint8_t *now = sample_cells(span->now, span, count, scratch);
    const uint8_t *before =
        span->before ? sample_cells(span->before, span, count, scratch + gif_runs_scratch_bytes(span->width_px) / 2)
                     : NULL;
    uint32_t cell_px = (uint32_t)span->cell_px, first_end = start + (uint32_t)span->first_cell_px;
    struct pixel_run *run = runs;
    uint64_t changed = before ? differing(now, before, count) : UINT64_MAX, near = spread(0, changed);
    for (int first = 0; first < count; first += WORD_CELLS) {
        int left = count - first;
        uint64_t next =
            before ? differing(now + first + WORD_CELLS, before + first + WORD_CELLS, left - WORD_CELLS) : UINT64_MAX;
        uint64_t next_near = spread(changed, next), opaque = shrink(near, next_near);
        uint64_t is_next_opaque = opaque >> 1 | shrink(next_near, 0) << (WORD_CELLS - 1);
        uint64_t ends =
            (opaque ^ is_next_opaque) | (opaque ? opaque & differing(now + first, now + first + 1, left) : 0);
        if (left <= WORD_CELLS)
            ends = (ends | UINT64_C(1) << (left - 1)) & UINT64_MAX >> (WORD_CELLS - left);
        for (; ends; ends &= ends - 1) {
            int bit = __builtin_ctzll(ends);
            uint32_t is_opaque = -(uint32_t)(opaque >> bit & 1);
            *run++ = (struct pixel_run){first_end + (uint32_t)(first + bit) * cell_px,
                                        (now[first + bit] & is_opaque) | (transparent_index & ~is_opaque)};
        }
        near = next_near;
        changed = next;
    }
    run[-1].end = start + (uint32_t)span->width_px;
    return (int)(run - runs);
}
