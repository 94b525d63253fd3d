/* A board's memory, and laying cells on it. */
#include "universe/board.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "universe/board_halo.h"

enum { MEGABYTE = 1000 * 1000, WIDE_BOARD = 4096 };

static struct planes shape_of(const struct universe *model)
{
    const struct rule *rule = model->rule;
    struct planes shape = {.width = (int)model->grid.width, .height = (int)model->grid.height};
    shape.is_banded = rule_runs_on_bits(rule) && model->type != &spacetime_engine;
    shape.rows = shape.is_banded ? (shape.height + BANDS - 1) / BANDS : shape.height;
    shape.last_band = (shape.height - 1) / shape.rows;
    shape.last_row = (shape.height - 1) % shape.rows;
    shape.age_planes = shape.is_banded ? age_plane_count(rule->states) : 0;
    /* Two rows' side halos share the gap between them. An odd number of cache lines spreads a column over the cache,
     * and a wide board, which is stepped in panels, can afford to spread those too. */
    shape.stride = (ptrdiff_t)(whole_vectors(shape.width) + whole_vectors(2 * rule->range));
    shape.stride |= (ptrdiff_t)(shape.width > WIDE_BOARD ? 3 : 1) * CACHE_LINE_BYTES;
    shape.plane_stride = (shape.rows + 2 * rule->range + 1) * shape.stride;
    return shape;
}

static size_t buffer_bytes(const struct planes *shape)
{
    return (shape->age_planes + 1) * (size_t)shape->plane_stride;
}

bool board_check_size(const struct universe *model, struct lifegen_error *error)
{
    const struct grid *grid = &model->grid;
    if (grid->width > BOARD_MAX_SIDE || grid->height > BOARD_MAX_SIDE)
        return fail_input(error, "a %" PRId64 "x%" PRId64 " board is too large: a side may have up to %d cells",
                          grid->width, grid->height, BOARD_MAX_SIDE);
    struct planes shape = shape_of(model);
    uint64_t bytes = 2 * buffer_bytes(&shape) + halo_link_count(grid, model->rule->range) * sizeof(struct halo_link);
    if (bytes > model->host->max_memory_bytes)
        return fail_input(error,
                          "a %" PRId64 "x%" PRId64 " board needs %" PRIu64 " MB, over the limit of %" PRIu64
                          " MB; make it smaller or raise --max-memory",
                          grid->width, grid->height, bytes / MEGABYTE + 1, model->host->max_memory_bytes / MEGABYTE);
    return true;
}

static uint8_t *aligned_up(uint8_t *address, size_t alignment)
{
    return address + -(uintptr_t)address % alignment;
}

struct universe *board_create(const struct universe *model, struct lifegen_error *error)
{
    struct board *board = board_check_size(model, error) ? allocate(1, sizeof *board, error) : NULL;
    if (!board)
        return NULL;
    *board = (struct board){.universe = *model,
                            .kernel = PICK_VARIANT(plane_kernel, model->host->cpu),
                            .halo = model->rule->range,
                            .planes = shape_of(model)};
    size_t bytes = buffer_bytes(&board->planes), stride = board->planes.stride;
    /* Each row of a wide board would be a small page of its own. */
    size_t alignment = bytes < HUGE_PAGE_BYTES / 2 ? CACHE_LINE_BYTES : HUGE_PAGE_BYTES;
    size_t used = 2 * bytes + 2 * stride, padded = (used + alignment - 1) / alignment * alignment;
    board->memory = allocate(padded + alignment, 1, error);
    if (!board->memory) {
        free(board);
        return NULL;
    }
    uint8_t *start = aligned_up(board->memory, alignment);
    ask_for_large_pages(start, padded);
    board->planes.cells = start + (board->halo + 1) * stride;
    board->spare = board->planes.cells + bytes;
    board->columns = start + used - stride;
    return &board->universe;
}

struct universe *board_clone(struct universe *universe, struct lifegen_error *error)
{
    const struct board *board = as_board(universe);
    const struct planes *planes = &board->planes;
    struct board *clone = as_board(board_create(universe, error));
    if (!clone)
        return NULL;
    memcpy(clone->planes.cells, planes->cells,
           planes->age_planes * planes->plane_stride + planes->rows * planes->stride);
    clone->knows_bounds = board->knows_bounds;
    clone->bounds = board->bounds;
    clone->newest_row = board->newest_row;
    clone->last_given_row = board->last_given_row;
    return &clone->universe;
}

void board_free(struct universe *universe)
{
    struct board *board = as_board(universe);
    stepper_free(board->stepper);
    free(board->seen);
    free(board->memory);
    free(board);
}

/* A word at a time, so that a short run seldom costs a mispredicted branch. */
static void set_bits(uint8_t *row, size_t left, size_t right, int band, bool value)
{
    uint64_t bits = EACH_BYTE << band, mask = bits << left % 8 * 8;
    for (size_t x = left - left % 8; x < right; x += 8, mask = bits) {
        uint64_t word;
        memcpy(&word, row + x, sizeof word);
        mask &= UINT64_MAX >> 8 * max_int64(0, (int64_t)(x + 8 - right));
        word = value ? word | mask : word & ~mask;
        memcpy(row + x, &word, sizeof word);
    }
}

void board_add_runs_at(struct board *board, struct rect frame, const struct run *runs, size_t count)
{
    const struct planes planes = board->planes;
    int64_t y = frame.top;
    uint8_t *row = planes.cells;
    int band = 0;
    board->has_stepped = board->knows_bounds = false;
    for (const struct run *run = runs; run < runs + count; run++) {
        if (run->y != y) {
            y = run->y;
            row = planes_row(&planes, (int)(y - frame.top) % planes.rows);
            band = (int)(y - frame.top) / planes.rows;
        }
        size_t left = run->x - frame.left, right = left + run->length;
        if (!planes.is_banded) {
            memset(row + left, run->state, run->length);
            continue;
        }
        unsigned bits = (run->state - 1) << 1 | (run->state == 1);
        for (int plane = 0; plane <= planes.age_planes; plane++)
            set_bits(row + plane * planes.plane_stride, left, right, band, bits >> plane & 1);
    }
}

bool board_add_runs(struct universe *universe, const struct run *runs, size_t count, struct lifegen_error *error)
{
    (void)error;
    board_add_runs_at(as_board(universe), grid_area(&universe->grid), runs, count);
    return true;
}

bool board_add_window(struct universe *universe, struct rect window, const uint8_t *states, size_t stride,
                      struct lifegen_error *error)
{
    (void)error;
    struct board *board = as_board(universe);
    board->has_stepped = board->knows_bounds = false;
    board->kernel->add(&board->planes, window, states, stride);
    return true;
}

const struct engine_type board_engine = {
    .create = board_create,
    .clone = board_clone,
    .free = board_free,
    .add_runs = board_add_runs,
    .add_window = board_add_window,
    .step = board_step,
    .population = board_population,
    .bounds = board_bounds,
    .census = board_census,
    .read = board_read,
    .read_blocks = board_read_blocks,
    .visit = board_visit,
    .identical = board_identical,
};
