#include "analysis/class.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"

#define CHAOTIC_ENTROPY 0.6
#define PERIODIC_RECURRENCE 0.95
#define COMPLEX_RECURRENCE 0.35

enum { LONG_LEAD_IN = 256 };

enum { SKIPPED_ROWS = 32, EARLY_ROWS = 64, SAMPLE_ROWS = 320, SAMPLE_COLUMNS = 256 };

/* A few generations apart, even chaotic rows resemble each other. A shorter period has a multiple in this range. */
enum { LEAST_DELAY = 7, MOST_DELAY = 16 };

struct sample {
    int width;
    uint8_t rows[SAMPLE_ROWS][SAMPLE_COLUMNS];
};

enum wolfram_class class_of_run(const struct fate *fate, int64_t first_generation, cell_count population,
                                double entropy)
{
    bool has_settled = fate->kind != FATE_UNSETTLED;
    if (!population || (entropy == 0 && has_settled && fate->period == 1))
        return CLASS_UNIFORM;
    if (entropy >= CHAOTIC_ENTROPY)
        return has_settled ? CLASS_PERIODIC : CLASS_CHAOTIC;
    return has_settled && fate->settled_at - first_generation <= LONG_LEAD_IN ? CLASS_PERIODIC : CLASS_COMPLEX;
}

static bool take_sample(struct universe *universe, struct sample *sample, struct lifegen_error *error)
{
    struct rect bounds, area = grid_area(&universe->grid);
    if (!universe_bounds(universe, &bounds, error) || !universe_step(universe, SKIPPED_ROWS - 1, error))
        return false;
    struct rect span = universe->grid.width ? area : rect_padded(bounds, SKIPPED_ROWS);
    sample->width = rect_width(span) < SAMPLE_COLUMNS ? (int)rect_width(span) : SAMPLE_COLUMNS;
    int64_t left = span.left + (int64_t)((rect_width(span) - (uint64_t)sample->width) / 2);
    int64_t first_row = rect_is_empty(bounds) ? 0 : bounds.bottom - 1;
    for (int i = 0; i < SAMPLE_ROWS; i++) {
        int64_t y = min_int64(first_row + SKIPPED_ROWS + i, area.bottom - 1);
        if (!universe_step(universe, 1, error) ||
            !universe_read(universe, (struct rect){left, y, left + sample->width, y + 1}, sample->rows[i],
                           SAMPLE_COLUMNS, error))
            return false;
    }
    return true;
}

static double live_share(const struct sample *sample, int first_row, int end_row)
{
    int count = 0;
    for (int y = first_row; y < end_row; y++)
        for (int x = 0; x < sample->width; x++)
            count += sample->rows[y][x];
    return (double)count / (sample->width * (end_row - first_row));
}

/* The share of cells that differ from the one `delay` rows above and `shift` columns along. */
static double differing_share(const struct sample *sample, int rows, int delay, int shift)
{
    int width = sample->width - abs(shift), count = 0;
    for (int y = delay; y < rows; y++) {
        const uint8_t *earlier = sample->rows[y - delay] + max_int(shift, 0);
        const uint8_t *later = sample->rows[y] + max_int(-shift, 0);
        int x = 0;
        for (uint64_t a, b; x + (int)sizeof a <= width; x += sizeof a) {
            memcpy(&a, earlier + x, sizeof a);
            memcpy(&b, later + x, sizeof b);
            count += (int)((a ^ b) * EACH_BYTE >> 56); /* the sum of the bytes */
        }
        for (; x < width; x++)
            count += earlier[x] ^ later[x];
    }
    return (double)count / (width * (rows - delay));
}

/* How well the first rows match themselves moved down and sideways, at best: 1 for exactly, 0 for by chance alone. */
static double recurrence(const struct sample *sample, int rows)
{
    double live = live_share(sample, 0, rows), least = 1;
    for (int delay = LEAST_DELAY; delay <= MOST_DELAY; delay++)
        for (int reach = min_int(delay, sample->width / 2), shift = -reach; shift <= reach && least > 0; shift++)
            least = fmin(least, differing_share(sample, rows, delay, shift));
    return 1 - least / (2 * live * (1 - live));
}

bool class_of_elementary(struct universe *start, enum wolfram_class *class, struct lifegen_error *error)
{
    struct sample sample;
    if (!take_sample(start, &sample, error))
        return false;
    double live = live_share(&sample, EARLY_ROWS - 2, EARLY_ROWS);
    if (live == 0 || live == 1)
        *class = CLASS_UNIFORM;
    else if (recurrence(&sample, EARLY_ROWS) >= PERIODIC_RECURRENCE)
        *class = CLASS_PERIODIC;
    else
        *class = recurrence(&sample, SAMPLE_ROWS) >= COMPLEX_RECURRENCE ? CLASS_COMPLEX : CLASS_CHAOTIC;
    return true;
}

const char *class_name(enum wolfram_class class)
{
    static const char *const names[] = {
        [CLASS_UNIFORM] = "uniform",
        [CLASS_PERIODIC] = "periodic",
        [CLASS_CHAOTIC] = "chaotic",
        [CLASS_COMPLEX] = "complex",
    };
    return names[class];
}
