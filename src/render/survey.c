#include "render/survey.h"

#include <math.h>

#include "render/projection.h"

enum { SAMPLE_LEVEL = 7, SAMPLE_SIDE = 1 << SAMPLE_LEVEL, MAX_BLOCKS_ACROSS = 32 };

bool survey_density(struct universe *universe, double least_cells, double *density, struct lifegen_error *error)
{
    cell_count population = 0;
    struct rect bounds = {0};
    if (!universe_population(universe, &population, error) || !universe_bounds(universe, &bounds, error))
        return false;
    *density = (double)population / fmax(rect_cell_count(bounds), least_cells);
    return true;
}

/* Narrows the cells to their fullest block, again and again, until that is one sample. */
static bool find_crowd(struct universe *universe, struct rect *cells, struct lifegen_error *error)
{
    int level = 0;
    do {
        struct rect blocks = blocks_of_cells(*cells, level = SAMPLE_LEVEL);
        while (rect_width(blocks) > MAX_BLOCKS_ACROSS || rect_height(blocks) > MAX_BLOCKS_ACROSS)
            blocks = blocks_of_cells(*cells, ++level);
        float populations[MAX_BLOCKS_ACROSS * MAX_BLOCKS_ACROSS];
        if (!universe_read_blocks(universe, blocks, level, populations, error))
            return false;
        int64_t columns = (int64_t)rect_width(blocks);
        int64_t fullest = 0;
        for (int64_t i = 1; i < columns * (int64_t)rect_height(blocks); i++)
            fullest = populations[i] > populations[fullest] ? i : fullest;
        struct rect block = {blocks.left, blocks.top, blocks.left + 1, blocks.top + 1};
        *cells = cells_of_blocks(rect_moved(block, fullest % columns, fullest / columns), level);
    } while (level > SAMPLE_LEVEL);
    return true;
}

bool survey_live_color(struct universe *universe, struct scheme *scheme, struct lifegen_error *error)
{
    struct rect cells = {0};
    if (!universe_bounds(universe, &cells, error))
        return false;
    uint8_t states[SAMPLE_SIDE * SAMPLE_SIDE] = {0};
    if (!rect_is_empty(cells) &&
        !(find_crowd(universe, &cells, error) && universe_read(universe, cells, states, SAMPLE_SIDE, error)))
        return false;
    int count = 0;
    int sums[3] = {0};
    for (size_t i = 0; i < sizeof states; i++) {
        struct color color = states[i] ? scheme->tones[states[i]] : (struct color){0};
        count += states[i] != 0;
        sums[0] += color.red;
        sums[1] += color.green;
        sums[2] += color.blue;
    }
    if (count)
        scheme->live = (struct color){sums[0] / count, sums[1] / count, sums[2] / count};
    return true;
}
