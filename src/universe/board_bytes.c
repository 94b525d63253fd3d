/* A board on bytes goes a generation at a time. Under a long range only the cells within reach of a live one are
 * stepped, so a small pattern costs its own size whatever the board's. */
#include "base/memory.h"
#include "universe/board_stepper.h"

static bool advance_slab(void *context, int slab, int worker)
{
    const struct stepper *stepper = context;
    const struct board *board = stepper->board;
    const struct planes *to = &stepper->buffers[1];
    const struct byte_kernel *kernel = PICK_VARIANT(byte_kernel, board->universe.host->cpu);
    struct rect window = stepper->window;
    int top = (int)(window.top + rect_height(window) * slab / stepper->slab_count);
    int bottom = (int)(window.top + rect_height(window) * (slab + 1) / stepper->slab_count);
    struct byte_block block = {planes_row(&stepper->buffers[0], top) + window.left,
                               to->stride,
                               planes_row(to, top) + window.left,
                               to->stride,
                               (int)rect_width(window),
                               bottom - top};
    struct row_span occupied = {stepper->occupied.top - top, stepper->occupied.bottom - top};
    if (stepper->scratch)
        stepper->range_kernel->step(&stepper->range, &block, occupied,
                                    stepper->scratch + worker * stepper->scratch_bytes_each);
    else if (board->has_stepped)
        kernel->step_over_previous(board->universe.rule, &block);
    else
        kernel->step(board->universe.rule, &block);
    if (window.left < board->halo || window.right > to->width - board->halo)
        halo_fill_sides(&stepper->halo, to, top, bottom);
    return stepper_poll(stepper, worker);
}

static bool advance_window(struct stepper *stepper, struct rect window)
{
    const struct board *board = stepper->board;
    const struct planes *from = &stepper->buffers[0];
    double work = (double)stepper->work * rect_cell_count(window) / ((double)from->width * from->height);
    int64_t worthwhile =
        min_int64((int64_t)work / THREAD_WORK, (window.bottom - window.top) / (2 * (int64_t)board->halo));
    stepper->window = window;
    stepper->slab_count = (int)max_int64(1, min_int64(worthwhile, stepper->max_slabs));
    bool sees_past_ends =
        board->universe.grid.edge != EDGE_DEAD &&
        (window.top < board->halo || window.bottom > from->height - board->halo || stepper->halo.links);
    if (sees_past_ends)
        halo_fill_rest(&stepper->halo, from);
    stepper->occupied = board->knows_bounds && !sees_past_ends
                            ? (struct row_span){(int)board->bounds.top, (int)board->bounds.bottom}
                            : (struct row_span){-board->halo, from->height + board->halo};
    return stepper_share_out(stepper, advance_slab);
}

static bool advance_whole(struct stepper *stepper)
{
    return advance_window(stepper, grid_area(&stepper->board->universe.grid));
}

/* Where anything may live next, given the bounds now. Across a joined edge, that is the whole way round. */
static struct rect within_reach(const struct board *board, struct rect bounds)
{
    const struct grid *grid = &board->universe.grid;
    struct rect whole = grid_area(grid), reach = rect_is_empty(bounds) ? bounds : rect_padded(bounds, board->halo);
    if (grid->edge == EDGE_DEAD || rect_contains(whole, reach))
        return rect_intersection(whole, reach);
    if (!grid_joins_plainly(grid))
        return whole;
    if (reach.left < 0 || reach.right > grid->width)
        reach.left = 0, reach.right = grid->width;
    if (reach.top < 0 || reach.bottom > grid->height)
        reach.top = 0, reach.bottom = grid->height;
    return reach;
}

/* The kernel writes whole vectors, so the window takes in what they cover, short of running into the next row. */
static struct rect in_whole_vectors(struct rect window, int board_width, int vector_bytes)
{
    int64_t width = ceiling_divide((int64_t)rect_width(window), vector_bytes) * vector_bytes;
    window.left = max_int64(0, min_int64(window.left, board_width - width));
    window.right = min_int64(window.left + width, board_width);
    return window;
}

static bool advance_near_life(struct stepper *stepper)
{
    struct board *board = stepper->board;
    if (!board->knows_bounds)
        board->bounds = board->kernel->bounds_within(&board->planes, grid_area(&board->universe.grid));
    board->knows_bounds = true;
    /* What is left in the other buffer must be written over too. */
    struct rect window = rect_union(within_reach(board, board->bounds), stepper->spare_bounds);
    if (rect_is_empty(window))
        return true;
    stepper->range_kernel = range_kernel_for(board->universe.rule, board->universe.host->cpu, (int)rect_width(window));
    window = in_whole_vectors(window, board->planes.width, stepper->range_kernel->vector_bytes);
    if (!advance_window(stepper, window))
        return false;
    stepper->spare_bounds = board->bounds;
    board->bounds = board->kernel->bounds_within(&stepper->buffers[1], window);
    return true;
}

bool bytes_prepare(struct stepper *stepper, struct lifegen_error *error)
{
    struct board *board = stepper->board;
    const struct rule *rule = board->universe.rule;
    stepper->advance = rule_runs_on_counts(rule) && rule_keeps_space_empty(rule) ? advance_near_life : advance_whole;
    stepper->max_depth = 1;
    stepper->max_slabs = stepper_count_slabs(stepper, 4 * board->halo);
    if (!rule_runs_on_counts(rule))
        return true;
    range_prepare(&stepper->range, rule);
    stepper->range_kernel = range_kernel_for(rule, board->universe.host->cpu, board->planes.width);
    stepper->scratch_bytes_each = range_scratch_bytes(rule, board->planes.width, board->planes.height);
    stepper->scratch =
        allocate_aligned(min_int(stepper->threads, stepper->max_slabs), stepper->scratch_bytes_each, error);
    return stepper->scratch != NULL;
}
