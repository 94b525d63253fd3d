/* The order in which a board's rows are advanced.
 *
 * Generations alternate between two buffers. A small board goes a generation at a time. A large one is cut into slabs
 * of rows for the threads, and on bits a pass takes each slab through many generations while it is in the cache: a slab
 * loses a row at each end a generation, since it cannot see its neighbours, and the seams are made up afterwards. */
#include <stdlib.h>

#include "base/memory.h"
#include "universe/board.h"
#include "universe/board_crew.h"
#include "universe/board_cycle.h"
#include "universe/board_halo.h"

enum {
    BLOCK_ROWS = 16,       /* of a wide board, that a kernel walks down before it moves right */
    BLOCK_BYTES = 8 << 10, /* the same for a narrow one */
    PASS_GENERATIONS = 32,
    LEAST_PASS_GENERATIONS = 8,
    PANEL_BYTES = 1024, /* a panel's share of a block, twice, should fit the first-level cache */
    PANEL_SLOPE = WIDEST_VECTOR_BYTES,
    FIRST_PANEL_BYTES = 2 * PASS_GENERATIONS * PANEL_SLOPE,
};

/* In bytes of Life, of which a core does ten to fifty million in a millisecond. */
enum { THREAD_WORK = 96 << 10, POLL_WORK = 1 << 24, MAX_SLAB_WORK = INT32_MAX };

struct stepper {
    struct board *board;
    struct halo halo;
    struct circuit circuits[2];
    struct range_rule range;
    uint8_t *scratch; /* for the range kernel, if that is used */
    size_t scratch_bytes_each;

    int64_t work; /* of a generation */
    int64_t unpolled_work;
    int block_rows, slab_count;
    bool is_small, is_narrow;
    struct narrow_rows narrow;
    int max_depth; /* generations a pass */
    struct crew *crew;

    /* The pass under way. Its generation g is in buffers[g % 2]. */
    struct planes buffers[2];
    int depth;
    struct lifegen_error *error;
};

static inline const struct circuit *circuit_for(const struct stepper *stepper, int generation)
{
    const struct universe *universe = &stepper->board->universe;
    return &stepper->circuits[((uint64_t)universe->generation + generation) & (universe->rule->phase_count - 1)];
}

static inline __attribute__((always_inline)) void advance_block(const struct stepper *stepper, int generation, int row,
                                                                int rows, int left, int right)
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

static inline __attribute__((always_inline)) void advance_bits(const struct stepper *stepper, int generation,
                                                               int first_row, int end_row)
{
    for (int row = first_row; row < end_row; row += stepper->block_rows)
        advance_block(stepper, generation, row, min_int(stepper->block_rows, end_row - row), 0,
                      stepper->buffers[0].width);
}

static void advance_bytes(const struct stepper *stepper, int worker, int first_row, int end_row)
{
    const struct universe *universe = &stepper->board->universe;
    const struct planes *from = &stepper->buffers[0], *to = &stepper->buffers[1];
    struct byte_block block = {
        planes_row(from, first_row), from->stride, planes_row(to, first_row), to->stride, from->width,
        end_row - first_row};
    const struct byte_kernel *kernel = PICK_VARIANT(byte_kernel, universe->host->cpu);
    if (stepper->scratch)
        stepper->range.kernel->step(&stepper->range, &block, stepper->scratch + worker * stepper->scratch_bytes_each);
    else if (stepper->board->has_stepped)
        kernel->step_over_previous(universe->rule, &block);
    else
        kernel->step(universe->rule, &block);
    halo_fill_sides(&stepper->halo, to, first_row, end_row);
}

/* A pass of many generations leaves the rows where the last band ends, and so the halo lies, to the first seam. */
static int slab_top(const struct stepper *stepper, int slab)
{
    int64_t rows = stepper->buffers[0].rows - (stepper->depth > 1 ? BANDS : 0);
    return (int)(rows * slab / stepper->slab_count);
}

static bool poll_from(const struct stepper *stepper, int worker)
{
    const struct universe *universe = &stepper->board->universe;
    return worker || stepper->work * stepper->depth < POLL_WORK ||
           host_poll(universe->host, universe->generation, stepper->error);
}

/* Generations take turns to go down and up, so that each starts on what the last left in the cache. */
static bool advance_slab_once(void *context, int slab, int worker)
{
    const struct stepper *stepper = context;
    int top = slab_top(stepper, slab), bottom = slab_top(stepper, slab + 1);
    if (!stepper->buffers[0].is_banded)
        advance_bytes(stepper, worker, top, bottom);
    else if (stepper->board->universe.generation % 2)
        advance_bits(stepper, 0, top, bottom);
    else
        for (; bottom > top; bottom -= stepper->block_rows)
            advance_bits(stepper, 0, max_int(top, bottom - stepper->block_rows), bottom);
    return poll_from(stepper, worker);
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
    return poll_from(stepper, worker);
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
    return poll_from(stepper, worker);
}

static bool share_out(struct stepper *stepper, crew_task *task)
{
    if (stepper->crew)
        return crew_run(stepper->crew, task, stepper, stepper->slab_count);
    for (int slab = 0; slab < stepper->slab_count; slab++)
        if (!task(stepper, slab, 0))
            return false;
    return true;
}

/* A small board's generation is a few dozen vectors, so nothing more than this is done round each. */
static void advance_whole(struct stepper *stepper)
{
    const struct board *board = stepper->board;
    for (int generation = 0; generation < stepper->depth; generation++) {
        halo_fill_rest(&stepper->halo, &stepper->buffers[generation & 1]);
        advance_bits(stepper, generation, 0, board->planes.rows);
    }
}

static void advance_narrow(const struct stepper *stepper)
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
}

static bool advance_in_slabs(struct stepper *stepper)
{
    halo_fill_rest(&stepper->halo, &stepper->buffers[0]);
    if (stepper->depth == 1)
        return share_out(stepper, advance_slab_once);
    return share_out(stepper, advance_slab) && share_out(stepper, advance_seam);
}

static bool run_pass(struct stepper *stepper, int depth)
{
    struct board *board = stepper->board;
    stepper->depth = depth;
    stepper->buffers[0].cells = board->planes.cells;
    stepper->buffers[1].cells = board->spare;
    if (stepper->is_narrow)
        advance_narrow(stepper);
    else if (stepper->is_small)
        advance_whole(stepper);
    else if (!advance_in_slabs(stepper))
        return false;
    board->planes.cells = stepper->buffers[depth & 1].cells;
    board->spare = stepper->buffers[~depth & 1].cells;
    board->universe.generation += depth;
    board->has_stepped = true;
    return true;
}

/* Roughly how many times as long as Life a byte of the board takes. */
static int cost_of(const struct rule *rule)
{
    if (rule->family == RULE_TOTALISTIC)
        return 1 + age_plane_count(rule->states);
    if (rule->family == RULE_MAP || rule->family == RULE_TREE)
        return rule->family == RULE_MAP ? 16 : 64;
    int passes = rule->family == RULE_CYCLIC ? min_int(rule->states, rule->range) : 1;
    return passes * (rule->neighbourhood == NEIGHBOURHOOD_CIRCULAR ? 6 + rule->range : 6);
}

static void plan_slabs(struct stepper *stepper)
{
    const struct board *board = stepper->board;
    const struct planes *planes = &board->planes;
    stepper->work = (int64_t)planes->rows * planes->stride * cost_of(board->universe.rule);
    stepper->block_rows = max_int(BLOCK_ROWS, (int)(BLOCK_BYTES / planes->stride));
    stepper->is_small = planes->is_banded && stepper->work < THREAD_WORK;
    int64_t threads = max_int64(1, min_int64(board->universe.host->threads, stepper->work / THREAD_WORK));
    int depth =
        (int)max_int64(LEAST_PASS_GENERATIONS, min_int64(PASS_GENERATIONS, (planes->rows / threads - BANDS) / 2));
    int deep_rows = 2 * depth + BANDS;
    bool goes_deep =
        planes->is_banded && !stepper->halo.links && planes->rows >= 2 * (2 * LEAST_PASS_GENERATIONS + BANDS);
    stepper->max_depth = stepper->is_small ? PASS_GENERATIONS : goes_deep ? depth : 1;
    int64_t rounds = ceiling_divide(stepper->work * stepper->max_depth, threads * MAX_SLAB_WORK);
    int64_t most = planes->rows / (goes_deep ? deep_rows : 4 * board->halo);
    stepper->slab_count = (int)max_int64(1, min_int64(threads * rounds, most));
}

static bool prepare_stepper(struct board *board, struct lifegen_error *error)
{
    const struct rule *rule = board->universe.rule;
    const struct host *host = board->universe.host;
    struct stepper *stepper = board->stepper = allocate(1, sizeof *stepper, error);
    if (!stepper || !halo_prepare(&stepper->halo, &board->universe.grid, &board->planes, board->halo, host->cpu, error))
        return false;
    stepper->board = board;
    stepper->buffers[0] = stepper->buffers[1] = board->planes;
    for (int phase = 0; board->planes.is_banded && phase < rule->phase_count; phase++)
        circuit_prepare(&stepper->circuits[phase], rule, phase);
    plan_slabs(stepper);
    const struct halo *halo = &stepper->halo;
    stepper->is_narrow = stepper->is_small && !halo->links && halo->kernel->prepare_narrow &&
                         halo->kernel->prepare_narrow(&stepper->narrow, &board->planes, halo->wraps);
    int workers = max_int(1, min_int(host->threads, stepper->slab_count));
    if (workers > 1 && !(stepper->crew = crew_create(workers, error)))
        return false;
    if (!rule_runs_on_counts(rule))
        return true;
    range_prepare(&stepper->range, rule, host->cpu);
    stepper->scratch_bytes_each =
        range_scratch_bytes(rule, board->planes.width, board->planes.height / stepper->slab_count + 1);
    stepper->scratch = allocate_aligned(workers, stepper->scratch_bytes_each, error);
    return stepper->scratch != NULL;
}

void stepper_free(struct stepper *stepper)
{
    if (!stepper)
        return;
    crew_free(stepper->crew);
    free(stepper->halo.links);
    free(stepper->scratch);
    free(stepper);
}

bool board_run(struct universe *universe, int64_t generations, struct lifegen_error *error)
{
    struct board *board = as_board(universe);
    if (!board->stepper && !prepare_stepper(board, error))
        return false;
    struct stepper *stepper = board->stepper;
    stepper->error = error;
    if (!board->has_stepped)
        halo_fill_sides(&stepper->halo, &board->planes, 0, board->planes.rows);
    for (; generations > 0; generations -= stepper->depth) {
        if (!run_pass(stepper, (int)min_int64(generations, stepper->max_depth)))
            return false;
        stepper->unpolled_work += stepper->work * stepper->depth;
        if (stepper->unpolled_work < POLL_WORK)
            continue;
        stepper->unpolled_work = 0;
        if (!host_poll(universe->host, universe->generation, error))
            return false;
    }
    return true;
}

bool board_step(struct universe *universe, int64_t generations, struct lifegen_error *error)
{
    return cycle_step(universe, generations, board_run, CYCLE_CHECK_GENERATIONS, error);
}
