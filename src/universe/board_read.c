/* Looking at a board. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "universe/board.h"

enum { BATCH_RUNS = 256 };

bool board_population(struct universe *universe, cell_count *population, struct lifegen_error *error)
{
    (void)error;
    struct board *board = as_board(universe);
    *population = board->kernel->population(&board->planes);
    return true;
}

bool board_bounds(struct universe *universe, struct rect *bounds, struct lifegen_error *error)
{
    (void)error;
    struct board *board = as_board(universe);
    *bounds = board->kernel->survey(&board->planes, board->columns, NULL).bounds;
    return true;
}

bool board_census(struct universe *universe, struct census *census, struct lifegen_error *error)
{
    struct board *board = as_board(universe);
    bool is_first = !board->seen;
    if (is_first)
        board->seen = allocate(board->planes.rows, whole_vectors(board->planes.width), error);
    if (!board->seen)
        return false;
    struct survey survey = board->kernel->survey(&board->planes, board->columns, board->seen);
    *census = (struct census){.generation = universe->generation,
                              .population = survey.population,
                              .births = is_first ? 0 : survey.births,
                              .deaths = board->seen_population + survey.births - survey.population,
                              .bounds = survey.bounds};
    board->seen_population = survey.population;
    return true;
}

bool board_identical(struct universe *a, struct universe *b, bool *identical, struct lifegen_error *error)
{
    (void)error;
    const struct board *first = as_board(a), *second = as_board(b);
    *identical = first->newest_row == second->newest_row && first->kernel->identical(&first->planes, &second->planes);
    return true;
}

bool board_read(struct universe *universe, struct rect window, uint8_t *states, size_t stride,
                struct lifegen_error *error)
{
    (void)error;
    struct board *board = as_board(universe);
    struct rect inside = rect_intersection(window, grid_area(&universe->grid));
    if (!rect_equal(inside, window))
        for (uint64_t y = 0; y < rect_height(window); y++)
            memset(states + y * stride, 0, rect_width(window));
    if (!rect_is_empty(inside))
        board->kernel->read(&board->planes, inside, states + (inside.top - window.top) * stride + inside.left - window.left,
                            stride);
    return true;
}

/* Adds a strip's cells to the total of each block that it crosses. */
static void count_strip(struct board *board, struct rect strip, int shift, uint64_t *totals)
{
    board->kernel->count_columns(&board->planes, strip, board->columns);
    const uint8_t *counts = board->columns;
    for (int64_t x = strip.left; x < strip.right; totals++) {
        uint64_t total = 0;
        for (int64_t end = min_int64(((x >> shift) + 1) << shift, strip.right); x < end; x++)
            total += *counts++;
        *totals += total;
    }
}

bool board_read_blocks(struct universe *universe, struct rect blocks, int shift, float *populations,
                       struct lifegen_error *error)
{
    struct board *board = as_board(universe);
    memset(populations, 0, rect_width(blocks) * rect_height(blocks) * sizeof *populations);
    shift = min_int(shift, __builtin_ctz(BOARD_MAX_SIDE));
    int64_t side = INT64_C(1) << shift, width = board->planes.width, height = board->planes.height;
    struct rect inside =
        rect_intersection(blocks, (struct rect){0, 0, ceiling_divide(width, side), ceiling_divide(height, side)});
    uint64_t *totals = allocate(rect_width(inside), sizeof *totals, error);
    if (!totals)
        return false;
    for (int64_t y = inside.top; y < inside.bottom; y++) {
        struct rect cells = {inside.left * side, y * side, min_int64(inside.right * side, width),
                             min_int64((y + 1) * side, height)};
        for (struct rect strip = cells; strip.top < cells.bottom; strip.top = strip.bottom) {
            strip.bottom = min_int64(strip.top + UINT8_MAX, cells.bottom);
            count_strip(board, strip, shift, totals);
        }
        float *row = populations + (y - blocks.top) * rect_width(blocks) + (inside.left - blocks.left);
        for (uint64_t x = 0; x < rect_width(inside); x++) {
            row[x] = (float)(int64_t)totals[x];
            totals[x] = 0;
        }
    }
    free(totals);
    return true;
}

/* The index of the first byte from `x` that is not `state`. One must come. */
static int end_of_run(const uint8_t *states, int x, uint8_t state)
{
    for (;; x += 8) {
        uint64_t eight;
        memcpy(&eight, states + x, sizeof eight);
        eight ^= state * UINT64_C(0x0101010101010101);
        if (eight)
            return x + __builtin_ctzll(eight) / 8;
    }
}

bool board_visit(struct universe *universe, struct rect window, struct run_visitor visitor, struct lifegen_error *error)
{
    struct board *board = as_board(universe);
    window = rect_intersection(window, grid_area(&universe->grid));
    int width = (int)rect_width(window);
    uint8_t *states = board->columns;
    struct run runs[BATCH_RUNS];
    size_t count = 0;
    for (int64_t y = window.top; y < window.bottom; y++) {
        board->kernel->read(&board->planes, (struct rect){window.left, y, window.right, y + 1}, states, 0);
        states[width] = states[width - 1] + 1;
        for (int x = 0, end; x < width; x = end) {
            end = end_of_run(states, x, states[x]);
            runs[count] = (struct run){window.left + x, y, end - x, states[x]};
            count += states[x] != 0;
            if (count < BATCH_RUNS)
                continue;
            if (!visitor.visit(visitor.context, runs, count, error))
                return false;
            count = 0;
        }
    }
    return !count || visitor.visit(visitor.context, runs, count, error);
}
