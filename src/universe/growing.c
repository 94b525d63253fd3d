/* A board that covers only its pattern and a margin, and is replaced as the pattern grows, shrinks or moves. It runs
 * long ranges on unbounded grids, and makes a small pattern on a large grid cost only its own size. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "universe/blocks.h"
#include "universe/board.h"
#include "universe/board_cycle.h"
#include "universe/board_halo.h"

/* A board and the part of the grid that it covers. */
struct framed {
    struct universe *board;
    struct rect frame;
};

struct growing {
    struct universe universe;
    struct framed now;
    struct framed censused;   /* the board that took the last census, if it has since been replaced */
    int64_t safe_generations; /* before the pattern could reach the frame */
};

static struct growing *as_growing(struct universe *universe)
{
    return (struct growing *)universe;
}

/* A window in the board's own coordinates. */
static struct rect within(const struct framed *framed, struct rect window)
{
    return rect_moved(window, -framed->frame.left, -framed->frame.top);
}

/* Under a long range the board steps only the cells near live ones, so its margin costs nothing but memory. */
static int64_t margin_for(const struct rule *rule, uint64_t side)
{
    int64_t least = rule_runs_on_bits(rule) ? 40 : rule_runs_on_counts(rule) ? 96 + 2 * rule->range : 8;
    return rule->range + max_int64(least, (int64_t)(side / 16));
}

/* A pattern that nears a joined edge needs the whole way round. */
static struct rect frame_for(const struct universe *universe, struct rect bounds)
{
    const struct grid *grid = &universe->grid;
    int64_t across = margin_for(universe->rule, rect_width(bounds)),
            down = margin_for(universe->rule, rect_height(bounds));
    struct rect whole = grid_area(grid);
    struct rect frame = rect_intersection(
        whole, (struct rect){bounds.left - across, bounds.top - down, bounds.right + across, bounds.bottom + down});
    bool meets_side = grid->width && grid->edge != EDGE_DEAD && (frame.left == 0 || frame.right == grid->width);
    bool meets_end = grid->height && grid->edge != EDGE_DEAD && (frame.top == 0 || frame.bottom == grid->height);
    if ((meets_side || meets_end) && !grid_joins_plainly(grid))
        return whole;
    return (struct rect){meets_side ? 0 : frame.left, meets_end ? 0 : frame.top, meets_side ? grid->width : frame.right,
                         meets_end ? grid->height : frame.bottom};
}

/* The cells between the bounds and the nearest side of the frame that is not a true edge. */
static int64_t clearance(const struct grid *grid, struct rect frame, struct rect bounds)
{
    bool is_dead = grid->edge == EDGE_DEAD;
    bool left = grid->width && frame.left == 0, right = grid->width && frame.right == grid->width;
    bool top = grid->height && frame.top == 0, bottom = grid->height && frame.bottom == grid->height;
    int64_t least = INT64_MAX;
    if (!(left && (right || is_dead)))
        least = min_int64(least, bounds.left - frame.left);
    if (!(right && (left || is_dead)))
        least = min_int64(least, frame.right - bounds.right);
    if (!(top && (bottom || is_dead)))
        least = min_int64(least, bounds.top - frame.top);
    if (!(bottom && (top || is_dead)))
        least = min_int64(least, frame.bottom - bounds.bottom);
    return least;
}

/* Copies the cells of one board's planes that lie in the other's frame. */
static void transfer(const struct framed *from, const struct planes *source, const struct framed *to,
                     const struct planes *target, struct rect window)
{
    const struct board *board = as_board(to->board);
    window = rect_intersection(window, to->frame);
    for (struct rect row = window; row.top < window.bottom; row.top++) {
        row.bottom = row.top + 1;
        board->kernel->read(source, within(from, row), board->columns, 0);
        board->kernel->add(target, within(to, row), board->columns, 0);
    }
}

static struct universe *create_board(const struct universe *universe, struct rect frame, struct lifegen_error *error)
{
    struct universe model = *universe;
    model.type = &board_engine;
    if (!rect_equal(frame, grid_area(&universe->grid)))
        model.grid = (struct grid){.edge = universe->grid.edge == EDGE_TORUS ? EDGE_TORUS : EDGE_DEAD,
                                   .width = (int64_t)rect_width(frame),
                                   .height = (int64_t)rect_height(frame)};
    if (rect_width(frame) <= BOARD_MAX_SIDE && rect_height(frame) <= BOARD_MAX_SIDE && board_check_size(&model, error))
        return board_create(&model, error);
    fail_outgrown_memory(universe->host, error);
    return NULL;
}

/* `bounds` holds every live cell. */
static bool reframe(struct growing *self, struct rect frame, struct rect bounds, struct lifegen_error *error)
{
    struct framed old = self->now, new = {create_board(&self->universe, frame, error), frame};
    if (!new.board)
        return false;
    self->now = new;
    if (!old.board)
        return true;
    transfer(&old, &as_board(old.board)->planes, &new, &as_board(new.board)->planes, bounds);
    if (as_board(old.board)->seen)
        self->censused = old;
    else
        board_free(old.board);
    return true;
}

static struct rect in_grid(const struct growing *self, struct rect bounds)
{
    return rect_is_empty(bounds) ? bounds : rect_moved(bounds, self->now.frame.left, self->now.frame.top);
}

static bool find_bounds(struct universe *universe, struct rect *bounds, struct lifegen_error *error)
{
    bool found = board_bounds(as_growing(universe)->now.board, bounds, error);
    *bounds = in_grid(as_growing(universe), *bounds);
    return found;
}

static bool cover(struct universe *universe, struct rect area, struct lifegen_error *error)
{
    struct growing *self = as_growing(universe);
    self->safe_generations = 0;
    struct rect bounds;
    return rect_contains(self->now.frame, area) ||
           (find_bounds(universe, &bounds, error) &&
            reframe(self, frame_for(universe, rect_union(bounds, area)), bounds, error));
}

static bool expect(struct universe *universe, struct rect area, cell_count population, struct lifegen_error *error)
{
    (void)population;
    return cover(universe, area, error);
}

static void destroy(struct universe *universe)
{
    struct growing *self = as_growing(universe);
    universe_free(self->now.board);
    universe_free(self->censused.board);
    free(self);
}

static struct universe *create(const struct universe *model, struct lifegen_error *error)
{
    if (grid_is_bounded(&model->grid) && !board_check_size(model, error))
        return NULL;
    struct growing *self = allocate(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->universe = *model;
    if (reframe(self, (struct rect){0, 0, 1, 1}, (struct rect){0}, error))
        return &self->universe;
    free(self);
    return NULL;
}

static struct universe *duplicate(struct universe *universe, struct lifegen_error *error)
{
    struct growing *clone = allocate(1, sizeof *clone, error);
    if (!clone)
        return NULL;
    *clone = *as_growing(universe);
    clone->censused.board = NULL;
    clone->now.board = board_clone(clone->now.board, error);
    if (clone->now.board)
        return &clone->universe;
    free(clone);
    return NULL;
}

static bool add_runs(struct universe *universe, const struct run *runs, size_t count, struct lifegen_error *error)
{
    const struct framed *now = &as_growing(universe)->now;
    struct rect area = {0};
    for (const struct run *run = runs; run < runs + count; run++)
        area = rect_union(area, (struct rect){run->x, run->y, run->x + run->length, run->y + 1});
    if (!cover(universe, area, error))
        return false;
    board_add_runs_at(as_board(now->board), now->frame, runs, count);
    return true;
}

static bool add_window(struct universe *universe, struct rect window, const uint8_t *states, size_t stride,
                       struct lifegen_error *error)
{
    const struct framed *now = &as_growing(universe)->now;
    return cover(universe, window, error) && board_add_window(now->board, within(now, window), states, stride, error);
}

static wide_int area_of(struct rect rect)
{
    return (wide_int)rect_width(rect) * rect_height(rect);
}

/* Finding the bounds costs a few generations of a rule on bits, but a small part of one on bytes. */
static int64_t longest_unchecked(const struct rule *rule)
{
    return rule_runs_on_bits(rule) ? 512 : 16;
}

/* Keeps the frame unless it is nearly outgrown or much too large. */
static bool make_room(struct growing *self, struct rect bounds, struct lifegen_error *error)
{
    const struct universe *universe = &self->universe;
    const struct grid *grid = &universe->grid;
    int64_t range = universe->rule->range, longest = longest_unchecked(universe->rule);
    struct rect ideal = frame_for(universe, bounds);
    int64_t wanted = max_int64(range, min_int64(clearance(grid, ideal, bounds) / 4, longest));
    if ((clearance(grid, self->now.frame, bounds) < wanted || area_of(self->now.frame) > 2 * area_of(ideal)) &&
        !reframe(self, ideal, bounds, error))
        return false;
    self->safe_generations = min_int64(clearance(grid, self->now.frame, bounds) / range, longest);
    return self->safe_generations || fail_outgrown_space(error);
}

static bool run(struct universe *universe, int64_t generations, struct lifegen_error *error)
{
    struct growing *self = as_growing(universe);
    self->now.board->generation = universe->generation;
    for (int64_t end = universe->generation + generations; universe->generation < end;) {
        struct rect bounds;
        if (!self->safe_generations) {
            if (!find_bounds(universe, &bounds, error))
                return false;
            if (rect_is_empty(bounds)) {
                universe->generation = end;
                return true;
            }
            if (!make_room(self, bounds, error) || !host_poll(universe->host, universe->generation, error))
                return false;
        }
        int64_t count = min_int64(end - universe->generation, self->safe_generations);
        if (!board_run(self->now.board, count, error))
            return false;
        self->safe_generations -= count;
        universe->generation += count;
    }
    return true;
}

static bool step(struct universe *universe, int64_t generations, struct lifegen_error *error)
{
    return cycle_step(universe, generations, run, CYCLE_CHECK_GENERATIONS, error);
}

static bool count_population(struct universe *universe, cell_count *population, struct lifegen_error *error)
{
    return board_population(as_growing(universe)->now.board, population, error);
}

/* What a board's last census saw, as a board of two states. */
static struct planes seen_planes(const struct board *board)
{
    struct planes planes = board->planes;
    planes.cells = board->seen;
    planes.stride = (ptrdiff_t)whole_vectors(planes.width);
    planes.age_planes = 0;
    return planes;
}

static bool take_census(struct universe *universe, struct census *census, struct lifegen_error *error)
{
    struct growing *self = as_growing(universe);
    if (self->censused.board) {
        struct board *old = as_board(self->censused.board), *new = as_board(self->now.board);
        if (!board_start_census(new, error))
            return false;
        struct planes source = seen_planes(old), target = seen_planes(new);
        transfer(&self->censused, &source, &self->now, &target, self->censused.frame);
        new->last_census = old->last_census;
        new->last_census.bounds = grid_area(&new->universe.grid);
        board_free(self->censused.board);
        self->censused.board = NULL;
    }
    if (!board_census(self->now.board, census, error))
        return false;
    census->generation = universe->generation;
    census->bounds = in_grid(self, census->bounds);
    return true;
}

static bool read_window(struct universe *universe, struct rect window, uint8_t *states, size_t stride,
                        struct lifegen_error *error)
{
    (void)error;
    const struct framed *now = &as_growing(universe)->now;
    board_read_at(as_board(now->board), now->frame, window, states, stride);
    return true;
}

static bool read_blocks(struct universe *universe, struct rect blocks, int shift, float *populations,
                        struct lifegen_error *error)
{
    const struct framed *now = &as_growing(universe)->now;
    return board_read_blocks_at(as_board(now->board), now->frame, blocks, shift, populations, error);
}

static bool visit(struct universe *universe, struct rect window, struct run_visitor visitor,
                  struct lifegen_error *error)
{
    const struct framed *now = &as_growing(universe)->now;
    return board_visit_at(as_board(now->board), now->frame, window, visitor, error);
}

static bool identical(struct universe *a, struct universe *b, bool *are_identical, struct lifegen_error *error)
{
    const struct framed *first = &as_growing(a)->now, *second = &as_growing(b)->now;
    if (rect_equal(first->frame, second->frame))
        return board_identical(first->board, second->board, are_identical, error);
    return universe_compare_cells(a, b, RECT_EVERYWHERE, 0, 0, are_identical, error);
}

const struct engine_type growing_engine = {
    .create = create,
    .clone = duplicate,
    .free = destroy,
    .add_runs = add_runs,
    .add_window = add_window,
    .step = step,
    .population = count_population,
    .bounds = find_bounds,
    .census = take_census,
    .read = read_window,
    .read_blocks = read_blocks,
    .visit = visit,
    .expect = expect,
    .identical = identical,
};
