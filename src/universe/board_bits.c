/* The order in which a board on bits is advanced.
 *
 * A small board goes a generation at a time. On a large one a pass takes each slab through many generations while it is
 * in the cache: a slab loses a row at each end a generation, since it cannot see its neighbours, and the seams are made
 * up afterwards. */
#include "base/inline.h"
#include "universe/board_stepper.h"

enum {
    BLOCK_ROWS = 16,       /* of a wide board, that a kernel walks down before it moves right */
    BLOCK_BYTES = 8 << 10, /* the same for a narrow one */
    PASS_GENERATIONS = 32,
    LEAST_PASS_GENERATIONS = 8,
    PANEL_BYTES = 1024, /* a panel's share of a block, twice, should fit the first-level cache */
    PANEL_SLOPE = WIDEST_VECTOR_BYTES,
    FIRST_PANEL_BYTES = 2 * PASS_GENERATIONS * PANEL_SLOPE,
};

static inline const struct circuit *circuit_for(const struct stepper *stepper, int generation)
{
    const struct universe *universe = &stepper->board->universe;
    return &stepper->circuits[((uint64_t)universe->generation + generation) & (universe->rule->phase_count - 1)];
}

ALWAYS_INLINE void advance_block(const struct stepper *stepper, int generation, int row, int rows, int left, int right)
{
    const struct universe *universe = &stepper->board->universe;
    const struct planes *from = &stepper->buffers[generation & 1], *to = &stepper->buffers[~generation & 1];
    const struct circuit *circuit = circuit_for(stepper, generation);
    struct band_block block = {planes_row(from, row) + left, planes_row(to, row) + left, rows, right - left};
    stepper->halo.kernel->step[circuit->kind](circuit, from, block);
    if (from->age_planes)
        stepper->halo.kernel->age(universe->rule->states, from, block);
    if (right == from->width)
        halo_fill_sides(&stepper->halo, to, row, row + rows);
}

ALWAYS_INLINE void advance_bits(const struct stepper *stepper, int generation, int first_row, int end_row)
{
    for (int row = first_row; row < end_row; row += stepper->block_rows)
        advance_block(stepper, generation, row, min_int(stepper->block_rows, end_row - row), 0,
                      stepper->buffers[0].width);
}

/* A pass of many generations leaves the rows where the last band ends, and so the halo lies, to the first seam. */
static int slab_top(const struct stepper *stepper, int slab)
{
    int64_t rows = stepper->buffers[0].rows - (stepper->depth > 1 ? BANDS : 0);
    return (int)(rows * slab / stepper->slab_count);
}

/* Generations take turns to go down and up, so that each starts on what the last left in the cache. */
static bool advance_slab_once(void *context, int slab, int worker)
{
    const struct stepper *stepper = context;
    int top = slab_top(stepper, slab), bottom = slab_top(stepper, slab + 1);
    if (stepper->board->universe.generation % 2)
        advance_bits(stepper, 0, top, bottom);
    else
        for (; bottom > top; bottom -= stepper->block_rows)
            advance_bits(stepper, 0, max_int(top, bottom - stepper->block_rows), bottom);
    return stepper_poll(stepper, worker);
}

/* Takes part of a block of rows through every generation, moving up a row and left a vector each time. The first panel
 * cannot see round the board, so it also loses a vector at the left, which the last makes up. */
static void advance_panel(const struct stepper *stepper, int top, int row, int end_row, int left, int right)
{
    bool is_last = right == stepper->buffers[0].width;
    for (int generation = 0; generation < stepper->depth; generation++) {
        int first = max_int(row - generation, top + generation), rows = end_row - generation - first;
        int slope = left || !is_last ? generation * PANEL_SLOPE : 0;
        if (rows <= 0)
            return;
        if (left && is_last)
            advance_block(stepper, generation, first, rows, 0, slope);
        advance_block(stepper, generation, first, rows, left ? left - slope : slope, is_last ? right : right - slope);
    }
}

static int panel_end(int left, int width)
{
    int right = left ? left + PANEL_BYTES : FIRST_PANEL_BYTES;
    return width - right < PANEL_BYTES / 2 ? width : right;
}

static bool advance_slab(void *context, int slab, int worker)
{
    const struct stepper *stepper = context;
    int top = slab_top(stepper, slab), bottom = slab_top(stepper, slab + 1), width = stepper->buffers[0].width;
    int rows = max_int(stepper->block_rows, panel_end(0, width) == width ? 2 * BLOCK_ROWS : 0);
    for (int row = top; row < bottom; row += rows)
        for (int left = 0, right; left < width; left = right) {
            right = panel_end(left, width);
            advance_panel(stepper, top, row, min_int(row + rows, bottom), left, right);
        }
    return stepper_poll(stepper, worker);
}

/* The rows round the top of a slab. Those above the first are the board's last, by way of the halo. */
static bool advance_seam(void *context, int slab, int worker)
{
    const struct stepper *stepper = context;
    int top = slab_top(stepper, slab), end = slab_top(stepper, stepper->slab_count);
    for (int generation = 0; generation < stepper->depth; generation++) {
        if (slab == 0) {
            const struct planes *planes = &stepper->buffers[generation & 1];
            if (generation)
                halo_fill_rest(&stepper->halo, planes);
            advance_bits(stepper, generation, end - generation, planes->rows);
        }
        advance_bits(stepper, generation, max_int(top - generation, 0), top + generation);
    }
    return stepper_poll(stepper, worker);
}

/* A small board's generation is a few dozen vectors, so nothing more than this is done round each. */
static bool advance_whole(struct stepper *stepper)
{
    const struct board *board = stepper->board;
    for (int generation = 0; generation < stepper->depth; generation++) {
        halo_fill_rest(&stepper->halo, &stepper->buffers[generation & 1]);
        advance_bits(stepper, generation, 0, board->planes.rows);
    }
    return true;
}

static bool advance_narrow(struct stepper *stepper)
{
    const struct band_kernel *kernel = stepper->halo.kernel;
    const struct rule *rule = stepper->board->universe.rule;
    int at_once = rule->states == 2 && rule->phase_count == 1 ? stepper->depth : 1;
    for (int generation = 0; generation < stepper->depth; generation += at_once) {
        const struct planes *from = &stepper->buffers[generation & 1];
        const struct circuit *circuit = circuit_for(stepper, generation);
        uint8_t *next = stepper->buffers[~generation & 1].cells;
        kernel->step_narrow[circuit->kind](circuit, &stepper->narrow, from, next, at_once);
        if (from->age_planes)
            kernel->age(rule->states, from, (struct band_block){from->cells, next, from->rows, from->width});
    }
    return true;
}

static bool advance_in_slabs(struct stepper *stepper)
{
    halo_fill_rest(&stepper->halo, &stepper->buffers[0]);
    if (stepper->depth == 1)
        return stepper_share_out(stepper, advance_slab_once);
    return stepper_share_out(stepper, advance_slab) && stepper_share_out(stepper, advance_seam);
}

void bits_prepare(struct stepper *stepper)
{
    const struct rule *rule = stepper->board->universe.rule;
    const struct planes *planes = &stepper->board->planes;
    const struct halo *halo = &stepper->halo;
    for (int phase = 0; phase < rule->phase_count; phase++)
        circuit_prepare(&stepper->circuits[phase], rule, phase);
    stepper->block_rows = max_int(BLOCK_ROWS, (int)(BLOCK_BYTES / planes->stride));
    if (stepper->work < THREAD_WORK) {
        bool is_narrow = !halo->links && halo->kernel->prepare_narrow &&
                         halo->kernel->prepare_narrow(&stepper->narrow, planes, halo->wraps);
        stepper->advance = is_narrow ? advance_narrow : advance_whole;
        stepper->max_depth = PASS_GENERATIONS;
        stepper->max_slabs = 1;
        return;
    }
    /* A slab must be tall enough to lose its rows. */
    int depth =
        min_int(PASS_GENERATIONS, max_int(LEAST_PASS_GENERATIONS, (planes->rows / stepper->threads - BANDS) / 2));
    bool goes_deep = !halo->links && planes->rows >= 2 * (2 * LEAST_PASS_GENERATIONS + BANDS);
    stepper->advance = advance_in_slabs;
    stepper->max_depth = goes_deep ? depth : 1;
    stepper->slab_count = stepper->max_slabs = stepper_count_slabs(stepper, goes_deep ? 2 * depth + BANDS : 4);
}
