#include "render/mosaic.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "render/projection.h"

enum { MAX_TONED_CELLS = 1 << 2 * MOSAIC_MAX_TONED_LEVEL, LANE_BITS = 16, STRETCH_CELLS = 64 };

struct mosaic mosaic_for(const struct scheme *scheme, double usual_density, enum cpu_level cpu)
{
    return (struct mosaic){.scheme = scheme,
                           .usual_density = usual_density,
                           .plane_count = scheme->tone_count == 2 ? 1 : MOSAIC_MAX_PLANES,
                           .ops = PICK_VARIANT(shade_ops, cpu),
                           .tables = PICK_VARIANT(translate_ops, cpu)};
}

void mosaic_free(struct mosaic *mosaic)
{
    buffer_free(&mosaic->shade_room);
    buffer_free(&mosaic->cell_room);
}

/* Built patterns are lines of parts with space between, so their fullest blocks get emptier as blocks grow, down to
 * about 2% for a field of spaceships. A soup stays as dense as it is. One cell alone always shows. */
static struct exposure exposure_for(const struct mosaic *mosaic, int level)
{
    double side = ldexp(1, level);
    double full_density = fmin(1, fmax(fmax(3 / side, 0.02), 1.5 * mosaic->usual_density));
    double sparseness = fmax(0, 1 - 4 * mosaic->usual_density);
    return (struct exposure){.least = (float)(255 * fmax(0.3, 0.3 + 0.35 * sparseness - 0.07 * (level - 1))),
                             .full = (float)(full_density * side * side),
                             .knee = level > 8   ? 8
                                     : level > 6 ? 2
                                                 : 1};
}

static uint8_t channel_of(struct color color, int plane)
{
    return plane == 0 ? color.red : plane == 1 ? color.green : color.blue;
}

/* Turns the shades in a row's first plane into colours. */
static void tint_row(const struct mosaic *mosaic, int64_t y)
{
    const uint8_t *shades = mosaic_row(mosaic, y, 0);
    for (int plane = MOSAIC_MAX_PLANES - 1; plane >= 0; plane--)
        mosaic->ops->tint(shades, channel_of(mosaic->scheme->tones[0], plane), channel_of(mosaic->scheme->live, plane),
                          mosaic_row(mosaic, y, plane), rect_width(mosaic->blocks));
}

static bool read_populations(struct mosaic *mosaic, struct universe *universe, int level, struct lifegen_error *error)
{
    struct rect known = rect_intersection(mosaic->blocks, blocks_of_cells(grid_area(&universe->grid), level));
    size_t columns = rect_width(known);
    size_t before = columns ? known.left - mosaic->blocks.left : 0;
    float *populations =
        (float *)buffer_room(&mosaic->cell_room, (columns * rect_height(known) + SHADE_SLACK) * sizeof(float));
    if (!populations)
        return fail_memory(error);
    if (columns && !universe_read_blocks(universe, known, level, populations, error))
        return false;
    memset(populations + columns * rect_height(known), 0, SHADE_SLACK * sizeof(float));

    struct exposure exposure = exposure_for(mosaic, level);
    for (int64_t y = mosaic->blocks.top; y < mosaic->blocks.bottom; y++) {
        uint8_t *shades = mosaic_row(mosaic, y, 0);
        size_t count = y >= known.top && y < known.bottom ? columns : 0;
        memset(shades, 0, before);
        mosaic->ops->expose(populations, exposure, shades + before, count);
        memset(shades + before + count, 0, mosaic->stride - before - count);
        populations += count;
        if (mosaic->plane_count > 1)
            tint_row(mosaic, y);
    }
    return true;
}

static bool read_cells(struct mosaic *mosaic, struct source source, struct lifegen_error *error)
{
    size_t columns = rect_width(mosaic->blocks);
    if (!source_read(source, mosaic->blocks, mosaic->shades, mosaic->stride * mosaic->plane_count, error))
        return false;
    uint8_t channels[MOSAIC_MAX_PLANES][RULE_MAX_STATES] = {0};
    for (int tone = 0; tone < mosaic->scheme->tone_count; tone++) {
        for (int plane = 0; plane < MOSAIC_MAX_PLANES; plane++)
            channels[plane][tone] = channel_of(mosaic->scheme->tones[tone], plane);
    }
    for (int64_t y = mosaic->blocks.top; y < mosaic->blocks.bottom; y++) {
        uint8_t *tones = mosaic_row(mosaic, y, 0);
        if (mosaic->plane_count == 1) {
            mosaic->ops->saturate(tones, columns);
            continue;
        }
        for (int plane = MOSAIC_MAX_PLANES - 1; plane >= 0; plane--)
            mosaic->tables->translate(channels[plane], mosaic->scheme->tone_count, tones, mosaic_row(mosaic, y, plane),
                                      columns);
    }
    return true;
}

static inline bool is_empty(const uint8_t *stretch)
{
    uint64_t any = 0;
#pragma GCC unroll 8
    for (int x = 0; x < STRETCH_CELLS; x += 8)
        any |= load_eight(stretch + x);
    return !any;
}

/* Adds a stretch of cells to their blocks' sums. */
static inline void add_cells(const uint8_t *restrict tones, int level, const uint64_t *restrict terms,
                             uint64_t *restrict sums)
{
    for (size_t start = 0; start < STRETCH_CELLS; start += 8) {
        const uint8_t *cell = tones + start;
        uint64_t pairs[] = {terms[cell[0]] + terms[cell[1]], terms[cell[2]] + terms[cell[3]],
                            terms[cell[4]] + terms[cell[5]], terms[cell[6]] + terms[cell[7]]};
        uint64_t *sum = sums + (start >> level);
        if (level == 1) {
            for (size_t i = 0; i < COUNT_OF(pairs); i++)
                sum[i] += pairs[i];
        } else if (level == 2) {
            sum[0] += pairs[0] + pairs[1];
            sum[1] += pairs[2] + pairs[3];
        } else {
            sum[0] += pairs[0] + pairs[1] + pairs[2] + pairs[3];
        }
    }
}

/* A block gets the mean colour of its live cells, as strongly as its population's shade says. */
static void color_blocks(const struct mosaic *mosaic, int64_t y, const uint64_t *sums, const float *per_cell)
{
    uint8_t *rows[MOSAIC_MAX_PLANES];
    int grounds[MOSAIC_MAX_PLANES];
    size_t columns = rect_width(mosaic->blocks);
    for (int plane = 0; plane < MOSAIC_MAX_PLANES; plane++) {
        grounds[plane] = channel_of(mosaic->scheme->tones[0], plane);
        rows[plane] = memset(mosaic_row(mosaic, y, plane), grounds[plane], columns);
    }
    for (size_t x = 0; x < columns; x++) {
        /* Empty space is skipped by fours, since a test of each block would often be guessed wrong. */
        while (x % 4 == 0 && x + 4 < columns && !(sums[x] | sums[x + 1] | sums[x + 2] | sums[x + 3]))
            x += 4;
        uint64_t sum = sums[x];
        int population = (int)(sum >> MOSAIC_MAX_PLANES * LANE_BITS);
#pragma GCC unroll 3
        for (int plane = 0; plane < MOSAIC_MAX_PLANES; plane++) {
            int above_ground = (uint16_t)(sum >> plane * LANE_BITS) - grounds[plane] * population;
            rows[plane][x] = (int)((float)grounds[plane] + 0.5F + (float)above_ground * per_cell[population]);
        }
    }
}

/* One addition a cell sums red, green, blue and the population, in four lanes of a word. */
static bool read_toned_blocks(struct mosaic *mosaic, struct source source, int level, struct lifegen_error *error)
{
    uint64_t terms[RULE_MAX_STATES] = {0};
    for (int tone = 1; tone < mosaic->scheme->tone_count; tone++) {
        terms[tone] = UINT64_C(1) << MOSAIC_MAX_PLANES * LANE_BITS;
        for (int plane = 0; plane < MOSAIC_MAX_PLANES; plane++)
            terms[tone] |= (uint64_t)channel_of(mosaic->scheme->tones[tone], plane) << plane * LANE_BITS;
    }
    float populations[MAX_TONED_CELLS + SHADE_SLACK] = {0};
    uint8_t shade_of[MAX_TONED_CELLS + SHADE_SLACK];
    for (int population = 0; population <= MAX_TONED_CELLS; population++)
        populations[population] = (float)population;
    mosaic->ops->expose(populations, exposure_for(mosaic, level), shade_of, MAX_TONED_CELLS + 1);
    float per_cell[MAX_TONED_CELLS + 1] = {0};
    for (int population = 1; population <= MAX_TONED_CELLS; population++)
        per_cell[population] = (float)shade_of[population] / (float)(UINT8_MAX * population);

    struct rect cells = cells_of_blocks(mosaic->blocks, level);
    size_t sum_bytes = mosaic->stride * sizeof(uint64_t);
    size_t stride = ceiling_divide((int64_t)rect_width(cells), STRETCH_CELLS) * STRETCH_CELLS;
    uint64_t *sums = (uint64_t *)buffer_room(&mosaic->cell_room, sum_bytes + stride * rect_height(cells));
    if (!sums)
        return fail_memory(error);
    uint8_t *tones = (uint8_t *)sums + sum_bytes;
    if (!source_read(source, cells, tones, stride, error))
        return false;
    for (int64_t y = mosaic->blocks.top; y < mosaic->blocks.bottom; y++) {
        memset(sums, 0, sum_bytes);
        for (int row = 0; row < 1 << level; row++, tones += stride) {
            memset(tones + rect_width(cells), 0, stride - rect_width(cells));
            for (size_t x = 0; x < stride; x += STRETCH_CELLS) {
                if (!is_empty(tones + x))
                    add_cells(tones + x, level, terms, sums + (x >> level));
            }
        }
        color_blocks(mosaic, y, sums, per_cell);
    }
    return true;
}

bool mosaic_read(struct mosaic *mosaic, struct source source, struct rect blocks, int level, bool toned,
                 struct lifegen_error *error)
{
    mosaic->blocks = blocks;
    mosaic->stride = rect_width(blocks) + SHADE_SLACK;
    mosaic->shades = buffer_room(&mosaic->shade_room, mosaic->stride * mosaic->plane_count * rect_height(blocks));
    if (!mosaic->shades)
        return fail_memory(error);
    /* Taps of no weight reach past a row's end, and a memory checker cannot tell that they add nothing. */
    for (size_t row = 0; row < mosaic->plane_count * rect_height(blocks); row++)
        memset(mosaic->shades + row * mosaic->stride + rect_width(blocks), 0, SHADE_SLACK);
    if (level == 0)
        return read_cells(mosaic, source, error);
    bool is_inside = rect_contains(blocks_of_cells(RECT_EVERYWHERE, level), blocks);
    if (toned && is_inside && mosaic->plane_count > 1 && level <= MOSAIC_MAX_TONED_LEVEL)
        return read_toned_blocks(mosaic, source, level, error);
    return read_populations(mosaic, source.universe, level, error);
}

void mosaic_fade(struct mosaic *mosaic, const struct mosaic *coarser, double share)
{
    for (int64_t y = mosaic->blocks.top; y < mosaic->blocks.bottom; y++) {
        for (int plane = 0; plane < mosaic->plane_count; plane++)
            mosaic->ops->fade(mosaic_row(mosaic, y, plane), mosaic_row(coarser, floor_divide(y, 2), plane),
                              (int)lround(share * WHOLE_SHARE), rect_width(mosaic->blocks));
    }
}
