/* An elementary rule's history as a picture: each generation adds a row below the newest, and once the board is full
 * the oldest row scrolls off the top. The picture slides through both of a board's buffers, so scrolling is cheap. */
#include <string.h>

#include "kernel/elementary.h"
#include "universe/board.h"
#include "universe/board_cycle.h"
#include "universe/board_halo.h"

enum { POLL_CELLS = 1 << 24 };

static void join_ends(const struct board *board, uint8_t *row)
{
    bool wraps = board->universe.grid.edge == EDGE_TORUS;
    row[-1] = wraps && row[board->planes.width - 1];
    row[board->planes.width] = wraps && row[0];
}

/* The newest row is the last one given. Only where the rule leaves the rows below it empty may the picture be a saved
 * one that had got further, and then its generation says how far. */
static void find_newest_row(struct board *board)
{
    const struct universe *universe = &board->universe;
    const struct planes *planes = &board->planes;
    int given = board->last_given_row, reached = (int)min_int64(universe->generation, planes->height - 1);
    board->unseen_rows = planes->height;
    board->newest_row = given;
    if (reached <= given || (reached > given + 1 && !rule_keeps_space_empty(universe->rule)))
        return;
    uint8_t *last = planes_row(planes, given), *next = planes_row(planes, given + 1);
    join_ends(board, last);
    PICK_VARIANT(elementary_kernel, universe->host->cpu)->step(universe->rule->number, last, next, planes->width);
    if (!memchr(next, 1, (size_t)planes->width))
        board->newest_row = reached;
    memset(next, 0, (size_t)planes->width);
}

static struct universe *create(const struct universe *model, struct lifegen_error *error)
{
    const struct grid *grid = &model->grid;
    if (!grid_joins_plainly(grid)) {
        fail_input(error, "%s runs along a row, whose ends can only be joined or dead; use --edge torus or --edge dead",
                   model->rule->text);
        return NULL;
    }
    struct universe *universe = board_create(model, error);
    if (universe)
        find_newest_row(as_board(universe));
    return universe;
}

static bool add_runs(struct universe *universe, const struct run *runs, size_t count, struct lifegen_error *error)
{
    struct board *board = as_board(universe);
    for (size_t i = 0; i < count; i++)
        board->last_given_row = max_int(board->last_given_row, (int)runs[i].y);
    bool is_added = board_add_runs(universe, runs, count, error);
    find_newest_row(board);
    return is_added;
}

static bool add_window(struct universe *universe, struct rect window, const uint8_t *states, size_t stride,
                       struct lifegen_error *error)
{
    struct board *board = as_board(universe);
    board->last_given_row = max_int(board->last_given_row, (int)window.bottom - 1);
    bool is_added = board_add_window(universe, window, states, stride, error);
    find_newest_row(board);
    return is_added;
}

static void scroll(struct board *board)
{
    struct planes *planes = &board->planes;
    board->unseen_rows = planes->height;
    planes->cells += planes->stride;
    if (planes->cells == board->spare) {
        planes->cells = board->spare - planes->plane_stride;
        memcpy(planes->cells, board->spare, (planes->height - 1) * planes->stride);
    }
}

static bool run(struct universe *universe, int64_t generations, struct lifegen_error *error)
{
    struct board *board = as_board(universe);
    const struct planes *planes = &board->planes;
    const struct elementary_kernel *kernel = PICK_VARIANT(elementary_kernel, universe->host->cpu);
    int64_t poll_mask = (POLL_CELLS - 1) >> (63 - __builtin_clzll(planes->stride));
    for (; generations > 0; generations--) {
        uint8_t *newest = planes_row(planes, board->newest_row);
        join_ends(board, newest);
        board->unseen_rows = min_int(board->unseen_rows + 1, planes->height);
        if (board->newest_row + 1 < planes->height)
            board->newest_row++;
        else
            scroll(board);
        kernel->step(universe->rule->number, newest, planes_row(planes, board->newest_row), planes->width);
        universe->generation++;
        if (!(universe->generation & poll_mask) && !host_poll(universe->host, universe->generation, error))
            return false;
    }
    return true;
}

/* A generation is only a row, so the picture is compared far less often than a board is. */
static bool step(struct universe *universe, int64_t generations, struct lifegen_error *error)
{
    return cycle_step(universe, generations, run, CYCLE_CHECK_GENERATIONS * universe->grid.height, error);
}

/* While the board fills, only the new rows need looking at. */
static bool take_census(struct universe *universe, struct census *census, struct lifegen_error *error)
{
    struct board *board = as_board(universe);
    int rows = board->unseen_rows, top = board->newest_row + 1 - rows;
    board->unseen_rows = 0;
    if (!board->seen || top <= 0)
        return board_census(universe, census, error);
    struct survey survey = board_survey_rows(board, (struct rect){0, top, board->planes.width, top + rows});
    *census = board->last_census = (struct census){
        .generation = universe->generation,
        .population = board->last_census.population + survey.population,
        .births = survey.births,
        .bounds = rect_union(board->last_census.bounds, survey.bounds),
    };
    return true;
}

const struct engine_type spacetime_engine = {
    .create = create,
    .clone = board_clone,
    .free = board_free,
    .add_runs = add_runs,
    .add_window = add_window,
    .step = step,
    .population = board_population,
    .bounds = board_bounds,
    .census = take_census,
    .read = board_read,
    .read_blocks = board_read_blocks,
    .visit = board_visit,
    .identical = board_identical,
};
