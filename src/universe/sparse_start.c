/* A large bounded grid that starts on tiles, where empty space and ash are free, and moves to a board for good once
 * enough of it is busy for that to be faster. */
#include <stdlib.h>

#include "base/memory.h"
#include "universe/board.h"
#include "universe/board_cycle.h"
#include "universe/tiles.h"

enum {
    BOARD_SPEEDUP = 4,     /* over tiles that are all awake */
    DENSE_CELLS_EACH = 64, /* a start with a live cell in this many goes straight to the board */
    REVIEW_GENERATIONS = 16,
};

struct sparse_start {
    struct universe universe;
    struct universe *current;
    int64_t reviewed_generation;
    uint64_t reviewed_work;
};

static struct sparse_start *as_sparse_start(struct universe *universe)
{
    return (struct sparse_start *)universe;
}

static struct universe *holder(struct universe *universe)
{
    return as_sparse_start(universe)->current;
}

/* NULL once it has moved. */
static struct tiles *tiles_of(const struct sparse_start *self)
{
    return self->current->type == &tiles_engine ? (struct tiles *)self->current : NULL;
}

static struct universe *wrap(struct sparse_start model, struct lifegen_error *error)
{
    struct sparse_start *self = model.current ? allocate(1, sizeof *self, error) : NULL;
    if (!self) {
        universe_free(model.current);
        return NULL;
    }
    *self = model;
    return &self->universe;
}

static struct universe *create(const struct universe *model, struct lifegen_error *error)
{
    if (!board_check_size(model, error))
        return NULL;
    return wrap((struct sparse_start){*model, tiles_engine.create(model, error), model->generation, 0}, error);
}

static struct universe *duplicate(struct universe *universe, struct lifegen_error *error)
{
    struct sparse_start copy = *as_sparse_start(universe);
    copy.current = universe_clone(copy.current, error);
    return wrap(copy, error);
}

static void destroy(struct universe *universe)
{
    universe_free(holder(universe));
    free(universe);
}

static void lay_tiles(struct board *board, const struct tiles *tiles, bool as_last_counted)
{
    int side = tiles->format.side;
    for (uint32_t i = 1; i < tiles->count; i++) {
        uint8_t states[MAX_BLOCK_SIDE * MAX_BLOCK_SIDE];
        const void *block = as_last_counted ? tile_counted_block(tiles, i) : tile_block(tiles, i, tiles_parity(tiles));
        struct rect area =
            rect_moved((struct rect){0, 0, side, side}, tiles->tiles[i].x * side, tiles->tiles[i].y * side);
        block_unpack(&tiles->format, block, states, side);
        board->kernel->add(&board->planes, rect_intersection(area, grid_area(&board->universe.grid)), states, side);
    }
}

static bool move_to_board(struct sparse_start *self, struct lifegen_error *error)
{
    const struct tiles *tiles = tiles_of(self);
    struct universe model = self->universe;
    model.generation = self->current->generation;
    model.type = &board_engine;
    struct board *board = as_board(board_create(&model, error));
    if (!board)
        return false;
    bool moved = true;
    if (tiles->has_census) {
        /* The last census is taken again in one buffer, and the cells then go in the other, which is still empty. */
        uint8_t *counted = board->planes.cells;
        lay_tiles(board, tiles, true);
        moved = board_census(&board->universe, &(struct census){0}, error);
        board->planes.cells = board->spare;
        board->spare = counted;
    }
    lay_tiles(board, tiles, false);
    universe_free(self->current);
    self->current = &board->universe;
    return moved;
}

static bool is_short_of_memory(const struct tiles *tiles)
{
    return tiles_peak_bytes(&tiles->format, 16.0 * (double)tiles->count) >
           (double)tiles->base.universe.host->max_memory_bytes;
}

static bool expect(struct universe *universe, struct rect area, cell_count population, struct lifegen_error *error)
{
    (void)area;
    struct sparse_start *self = as_sparse_start(universe);
    cell_count cells = (cell_count)universe->grid.width * universe->grid.height;
    bool stays = !tiles_of(self) || (population < cells / DENSE_CELLS_EACH && !is_short_of_memory(tiles_of(self)));
    return stays || move_to_board(self, error);
}

static bool add_runs(struct universe *universe, const struct run *runs, size_t count, struct lifegen_error *error)
{
    return expect(universe, (struct rect){0}, 0, error) &&
           holder(universe)->type->add_runs(holder(universe), runs, count, error);
}

static bool add_window(struct universe *universe, struct rect window, const uint8_t *states, size_t stride,
                       struct lifegen_error *error)
{
    return expect(universe, window, 0, error) &&
           holder(universe)->type->add_window(holder(universe), window, states, stride, error);
}

/* Advances tiles by at most the work that a board would need for REVIEW_GENERATIONS, and moves if they fell short. */
static bool step_tiles(struct sparse_start *self, struct tiles *tiles, int64_t generations, struct lifegen_error *error)
{
    const struct grid *grid = &self->universe.grid;
    uint64_t all_tiles = grid->width * grid->height >> 2 * tiles->format.level;
    uint64_t allowed = REVIEW_GENERATIONS * all_tiles * tiles->tile_work / BOARD_SPEEDUP;
    if (!tiles_advance(tiles, generations, allowed < 1 << 22 ? allowed : 1 << 22, error))
        return false;
    int64_t generation = self->current->generation;
    if (is_short_of_memory(tiles))
        return move_to_board(self, error);
    if (tiles->work - self->reviewed_work < allowed)
        return true;
    bool is_slower = generation - self->reviewed_generation < REVIEW_GENERATIONS;
    self->reviewed_generation = generation;
    self->reviewed_work = tiles->work;
    return !is_slower || move_to_board(self, error);
}

static bool run(struct universe *universe, int64_t generations, struct lifegen_error *error)
{
    struct sparse_start *self = as_sparse_start(universe);
    self->current->generation = universe->generation;
    for (int64_t end = universe->generation + generations; universe->generation < end;) {
        struct tiles *tiles = tiles_of(self);
        int64_t left = end - universe->generation;
        if (!(tiles ? step_tiles(self, tiles, left, error) : board_step(self->current, left, error)))
            return false;
        universe->generation = self->current->generation;
        if (!host_poll(universe->host, universe->generation, error))
            return false;
    }
    return true;
}

/* Comparing tiles costs by all of them, and stepping only by those awake, so a larger grid is compared more seldom. */
static bool step(struct universe *universe, int64_t generations, struct lifegen_error *error)
{
    enum { CELLS_FOR_EACH_INTERVAL = 1 << 20 };
    int64_t intervals = ceiling_divide(universe->grid.width * universe->grid.height, CELLS_FOR_EACH_INTERVAL);
    return tiles_of(as_sparse_start(universe))
               ? cycle_step(universe, generations, run, intervals * CYCLE_CHECK_GENERATIONS, error)
               : run(universe, generations, error);
}

const struct engine_type sparse_start_engine = {
    .create = create,
    .clone = duplicate,
    .free = destroy,
    .add_runs = add_runs,
    .add_window = add_window,
    .step = step,
    .holder = holder,
    .expect = expect,
};
