/* Looking at a board. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "universe/board.h"

enum { BATCH_RUNS = 256 };

/* Of a board on bytes. */
static struct planes rows_of(const struct board *board, struct rect area)
{
    struct planes rows = board->planes;
    rows.cells = planes_row(&rows, (int)area.top);
    rows.rows = rows.height = (int)rect_height(area);
    return rows;
}

struct survey board_survey_rows(struct board *board, struct rect area)
{
    struct planes rows = rows_of(board, area);
    struct survey survey =
        board->kernel->survey(&rows, board->columns, board->seen + area.top * whole_vectors(rows.width));
    survey.bounds = rect_moved(survey.bounds, 0, survey.population ? area.top : 0);
    return survey;
}

bool board_population(struct universe *universe, cell_count *population, struct lifegen_error *error)
{
    (void)error;
    struct board *board = as_board(universe);
    if (!board->knows_bounds) {
        *population = board->kernel->population(&board->planes);
        return true;
    }
    struct planes rows = rows_of(board, board->bounds);
    *population = board->kernel->population(&rows);
    return true;
}

bool board_bounds(struct universe *universe, struct rect *bounds, struct lifegen_error *error)
{
    (void)error;
    struct board *board = as_board(universe);
    *bounds = board->knows_bounds ? board->bounds : board->kernel->survey(&board->planes, board->columns, NULL).bounds;
    return true;
}

bool board_start_census(struct board *board, struct lifegen_error *error)
{
    /* The extra row lets a window be read from the last one. */
    board->seen = allocate(board->planes.rows + 1, whole_vectors(board->planes.width), error);
    return board->seen != NULL;
}

bool board_census(struct universe *universe, struct census *census, struct lifegen_error *error)
{
    struct board *board = as_board(universe);
    bool is_first = !board->seen;
    if (is_first && !board_start_census(board, error))
        return false;
    struct survey survey = board->knows_bounds
                               ? board_survey_rows(board, rect_union(board->bounds, board->last_census.bounds))
                               : board->kernel->survey(&board->planes, board->columns, board->seen);
    *census = (struct census){.generation = universe->generation,
                              .population = survey.population,
                              .births = is_first ? 0 : survey.births,
                              .deaths = board->last_census.population + survey.births - survey.population,
                              .bounds = survey.bounds};
    board->last_census = *census;
    return true;
}

bool board_identical(struct universe *a, struct universe *b, bool *identical, struct lifegen_error *error)
{
    (void)error;
    const struct board *first = as_board(a), *second = as_board(b);
    *identical = first->newest_row == second->newest_row && first->kernel->identical(&first->planes, &second->planes);
    return true;
}

void board_read_at(struct board *board, struct rect frame, struct rect window, uint8_t *states, size_t stride)
{
    struct rect inside = rect_intersection(window, frame);
    if (!rect_equal(inside, window))
        for (uint64_t y = 0; y < rect_height(window); y++)
            memset(states + y * stride, 0, rect_width(window));
    if (!rect_is_empty(inside))
        board->kernel->read(&board->planes, rect_moved(inside, -frame.left, -frame.top),
                            states + (inside.top - window.top) * stride + (inside.left - window.left), stride);
}

bool board_read(struct universe *universe, struct rect window, uint8_t *states, size_t stride,
                struct lifegen_error *error)
{
    (void)error;
    board_read_at(as_board(universe), grid_area(&universe->grid), window, states, stride);
    return true;
}

/* Where a block starts, as a distance into the frame that is at most `size`. */
static int64_t block_start(int64_t block, int shift, int64_t frame_start, int64_t size)
{
    wide_int start = block * ((wide_int)1 << shift) - frame_start;
    return start < 0 ? 0 : start > size ? size : (int64_t)start;
}

/* Adds each column's count to its block's total. The first block may be cut short. */
static void add_to_blocks(const uint8_t *counts, int width, int first_width, int side, int64_t *totals)
{
    for (int x = 0, end = first_width; x < width; end = min_int(end + side, width), totals++) {
        int64_t total = *totals;
        for (; x + 8 <= end; x += 8) {
            const uint64_t even_bytes = 0x00FF00FF00FF00FF;
            uint64_t eight;
            memcpy(&eight, counts + x, sizeof eight);
            total += (int64_t)(((eight & even_bytes) + (eight >> 8 & even_bytes)) * 0x0001000100010001 >> 48);
        }
        for (; x < end; x++)
            total += counts[x];
        *totals = total;
    }
}

bool board_read_blocks_at(struct board *board, struct rect frame, struct rect blocks, int shift, float *populations,
                          struct lifegen_error *error)
{
    memset(populations, 0, rect_width(blocks) * rect_height(blocks) * sizeof *populations);
    shift = min_int(shift, 63);
    struct rect inside =
        rect_intersection(blocks, (struct rect){frame.left >> shift, frame.top >> shift,
                                                ((frame.right - 1) >> shift) + 1, ((frame.bottom - 1) >> shift) + 1});
    int64_t *totals = allocate(rect_width(inside), sizeof *totals, error);
    if (!totals)
        return false;
    int width = board->planes.width, height = board->planes.height;
    struct rect strip = {.left = block_start(inside.left, shift, frame.left, width),
                         .right = block_start(inside.right, shift, frame.left, width)};
    int first_width = (int)(block_start(inside.left + 1, shift, frame.left, width) - strip.left);
    /* Rows of blocks a band apart are in the same bytes, so they are taken together, while those are in the cache. */
    int64_t band_blocks = max_int64(min_int64((int64_t)board->planes.rows >> shift, (int64_t)rect_height(inside)), 1);
    for (int64_t i = 0, y = inside.top; i < (int64_t)rect_height(inside); i++) {
        int64_t bottom = block_start(y + 1, shift, frame.top, height);
        for (strip.top = block_start(y, shift, frame.top, height); strip.top < bottom; strip.top = strip.bottom) {
            strip.bottom = min_int64(strip.top + UINT8_MAX, bottom);
            board->kernel->count_columns(&board->planes, strip, board->columns);
            add_to_blocks(board->columns, (int)rect_width(strip), first_width, 1 << min_int(shift, 30), totals);
        }
        float *row = populations + (y - blocks.top) * rect_width(blocks) + (inside.left - blocks.left);
        for (uint64_t x = 0; x < rect_width(inside); x++) {
            row[x] = (float)totals[x];
            totals[x] = 0;
        }
        y = y + band_blocks < inside.bottom ? y + band_blocks : inside.top + (y - inside.top) % band_blocks + 1;
    }
    free(totals);
    return true;
}

bool board_read_blocks(struct universe *universe, struct rect blocks, int shift, float *populations,
                       struct lifegen_error *error)
{
    return board_read_blocks_at(as_board(universe), grid_area(&universe->grid), blocks, shift, populations, error);
}

/* The index of the first byte from `x` that is not `state`. One must come. */
static int end_of_run(const uint8_t *states, int x, uint8_t state)
{
    for (;; x += 8) {
        uint64_t eight;
        memcpy(&eight, states + x, sizeof eight);
        eight ^= state * EACH_BYTE;
        if (eight)
            return x + __builtin_ctzll(eight) / 8;
    }
}

bool board_visit_at(struct board *board, struct rect frame, struct rect window, struct run_visitor visitor,
                    struct lifegen_error *error)
{
    window = rect_intersection(window, frame);
    int width = (int)rect_width(window);
    uint8_t *states = board->columns;
    struct run runs[BATCH_RUNS];
    size_t count = 0;
    for (int64_t y = window.top; y < window.bottom; y++) {
        board_read_at(board, frame, (struct rect){window.left, y, window.right, y + 1}, states, 0);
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

bool board_visit(struct universe *universe, struct rect window, struct run_visitor visitor, struct lifegen_error *error)
{
    return board_visit_at(as_board(universe), grid_area(&universe->grid), window, visitor, error);
}
