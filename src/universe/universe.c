#include "universe/universe.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "universe/engine.h"

/* From this size, skipping empty space can save more than it costs. */
enum { LARGE_GRID_CELLS = 1 << 18, SOUP_PIECE_CELLS = 1 << 16 };

static bool is_long_range(const struct rule *rule)
{
    return rule->range > 1 || rule->family == RULE_LARGER;
}

static bool suits_tiles(const struct rule *rule, const struct grid *grid)
{
    return !is_long_range(rule) &&
           (!grid_is_bounded(grid) || (rule->family != RULE_ELEMENTARY && rule_keeps_space_empty(rule)));
}

static const struct engine_type *bounded_engine(const struct rule *rule, const struct grid *grid, enum engine engine)
{
    if (engine == ENGINE_TILES)
        return &tiles_engine;
    if (rule->family == RULE_ELEMENTARY)
        return &spacetime_engine;
    bool is_large = (wide_int)grid->width * grid->height >= LARGE_GRID_CELLS;
    if (engine != ENGINE_AUTO || !is_large || !rule_keeps_space_empty(rule))
        return &board_engine;
    return is_long_range(rule) ? &growing_engine : &sparse_start_engine;
}

static const struct engine_type *unbounded_engine(const struct rule *rule, const struct grid *grid, enum engine engine)
{
    if (engine == ENGINE_BOARD || is_long_range(rule))
        return &growing_engine;
    if (engine == ENGINE_HASHLIFE)
        return &hashlife_engine;
    return engine == ENGINE_TILES || grid->width || grid->height ? &tiles_engine : &adaptive_engine;
}

static bool check_engine(enum engine engine, const struct rule *rule, const struct grid *grid,
                         struct lifegen_error *error)
{
    if (!grid_is_bounded(grid) && !rule_keeps_space_empty(rule))
        return fail_input(error, "%s fills empty space, so it needs a bounded board; give --size", rule->text);
    if (engine != ENGINE_TILES && engine != ENGINE_HASHLIFE)
        return true;
    const char *name = engine == ENGINE_TILES ? "tiles" : "hashlife";
    if (is_long_range(rule))
        return fail_input(error, "the %s engine cannot run the long-range rule %s; use --engine auto", name,
                          rule->text);
    if (engine == ENGINE_HASHLIFE && (grid->width || grid->height))
        return fail_input(error, "the hashlife engine cannot run a bounded grid; use --engine auto or --edge open");
    if (!suits_tiles(rule, grid))
        return fail_input(error, "the tiles engine cannot run %s on this grid; use --engine auto", rule->text);
    return true;
}

struct universe *universe_create(enum engine engine, const struct rule *rule, const struct grid *grid,
                                 int64_t generation, const struct host *host, struct lifegen_error *error)
{
    if (!check_engine(engine, rule, grid, error))
        return NULL;
    struct universe model = {
        .type = grid_is_bounded(grid) ? bounded_engine(rule, grid, engine) : unbounded_engine(rule, grid, engine),
        .rule = rule,
        .host = host,
        .grid = *grid,
        .generation = generation,
    };
    return model.type->create(&model, error);
}

struct universe *universe_clone(struct universe *universe, struct lifegen_error *error)
{
    return universe->type->clone(universe, error);
}

void universe_free(struct universe *universe)
{
    if (universe)
        universe->type->free(universe);
}

static bool prepare_to_add(struct universe *universe, struct rect area, cell_count population, int highest_state,
                           struct lifegen_error *error)
{
    if (!rect_contains(grid_area(&universe->grid), area))
        return fail_input(error, "some cells lie outside the grid; move them or use a larger one");
    if (highest_state >= universe->rule->states)
        return fail_input(error, "%s has no state %d", universe->rule->text, highest_state);
    return rect_is_empty(area) || !universe->type->expect || universe->type->expect(universe, area, population, error);
}

static bool add_runs(void *context, const struct run *runs, size_t count, struct lifegen_error *error)
{
    struct universe *universe = context;
    return universe->type->add_runs(universe, runs, count, error);
}

bool universe_add_pattern(struct universe *universe, const struct pattern *pattern, struct lifegen_error *error)
{
    if (!prepare_to_add(universe, pattern->bounds, pattern->population, pattern->highest_state, error))
        return false;
    if (pattern->tree.count && universe->type->add_tree)
        return universe->type->add_tree(universe, &pattern->tree, error);
    return pattern_visit(pattern, (struct run_visitor){add_runs, universe}, error);
}

/* Whole rows while they fit the buffer, and otherwise parts of one row. */
static bool add_pieces(struct universe *universe, struct soup *soup, struct rect area, uint8_t *states,
                       struct lifegen_error *error)
{
    int64_t rows = max_int64(1, (int64_t)(SOUP_PIECE_CELLS / rect_width(area)));
    for (int64_t y = area.top; y < area.bottom; y += rows) {
        for (int64_t x = area.left; x < area.right; x += SOUP_PIECE_CELLS) {
            struct rect piece = rect_intersection(area, (struct rect){x, y, x + SOUP_PIECE_CELLS, y + rows});
            soup_draw(soup, states, rect_width(piece) * rect_height(piece));
            if (!universe->type->add_window(universe, piece, states, rect_width(piece), error))
                return false;
        }
        if (y + rows < area.bottom && !host_poll(universe->host, universe->generation, error))
            return false;
    }
    return true;
}

bool universe_add_soup(struct universe *universe, const struct soup_recipe *recipe, struct rect area,
                       struct lifegen_error *error)
{
    if (rect_is_empty(area))
        return true;
    cell_count cells = (cell_count)rect_width(area) * rect_height(area);
    if (cells / 4 > universe->host->max_memory_bytes)
        return fail_input(
            error, "a %" PRIu64 "x%" PRIu64 " soup does not fit in memory; make it smaller or raise --max-memory",
            rect_width(area), rect_height(area));
    if (!prepare_to_add(universe, area, (uint64_t)((double)cells * recipe->density), recipe->states - 1, error))
        return false;
    uint8_t *states = allocate(cells < SOUP_PIECE_CELLS ? cells : SOUP_PIECE_CELLS, 1, error);
    struct soup *soup = states ? soup_open(recipe, universe->host->cpu, error) : NULL;
    bool added = soup && add_pieces(universe, soup, area, states, error);
    soup_free(soup);
    free(states);
    return added;
}

bool universe_step(struct universe *universe, int64_t generations, struct lifegen_error *error)
{
    if ((wide_int)universe->generation + generations > COORDINATE_LIMIT)
        return fail_input(error, "the run would pass generation %" PRId64 ", the last there can be", COORDINATE_LIMIT);
    return generations <= 0 || universe->type->step(universe, generations, error);
}

static struct universe *holder_of(struct universe *universe)
{
    return universe->type->holder ? universe->type->holder(universe) : universe;
}

bool universe_population(struct universe *universe, cell_count *population, struct lifegen_error *error)
{
    universe = holder_of(universe);
    return universe->type->population(universe, population, error);
}

bool universe_bounds(struct universe *universe, struct rect *bounds, struct lifegen_error *error)
{
    universe = holder_of(universe);
    return universe->type->bounds(universe, bounds, error);
}

bool universe_census(struct universe *universe, struct census *census, struct lifegen_error *error)
{
    universe = holder_of(universe);
    return universe->type->census(universe, census, error);
}

bool universe_read(struct universe *universe, struct rect window, uint8_t *states, size_t stride,
                   struct lifegen_error *error)
{
    universe = holder_of(universe);
    return rect_is_empty(window) || universe->type->read(universe, window, states, stride, error);
}

bool universe_read_blocks(struct universe *universe, struct rect blocks, int shift, float *populations,
                          struct lifegen_error *error)
{
    universe = holder_of(universe);
    return rect_is_empty(blocks) || universe->type->read_blocks(universe, blocks, shift, populations, error);
}

bool universe_visit(struct universe *universe, struct rect window, struct run_visitor visitor,
                    struct lifegen_error *error)
{
    universe = holder_of(universe);
    return rect_is_empty(window) || universe->type->visit(universe, window, visitor, error);
}

bool universe_equal(struct universe *a, struct universe *b, struct rect window, int64_t dx, int64_t dy, bool *equal,
                    struct lifegen_error *error)
{
    a = holder_of(a);
    b = holder_of(b);
    if (!dx && !dy && a->type == b->type && a->type->identical && rect_contains(window, grid_area(&a->grid)))
        return a->type->identical(a, b, equal, error);
    return universe_compare_cells(a, b, window, dx, dy, equal, error);
}

/* The open universe is what builds trees, and for that it needs only the number of states. */
static bool export_through_open(struct universe *universe, struct quadtree *tree, struct lifegen_error *error)
{
    const struct rule inert = {.states = universe->rule->states, .range = 1, .phase_count = 1};
    struct universe *builder = universe_create(ENGINE_AUTO, &inert, &(struct grid){0}, 0, universe->host, error);
    bool exported = builder &&
                    universe_visit(universe, RECT_EVERYWHERE, (struct run_visitor){add_runs, builder}, error) &&
                    builder->type->export_tree(builder, tree, error);
    universe_free(builder);
    return exported;
}

static bool append_runs(void *pattern, const struct run *runs, size_t count, struct lifegen_error *error)
{
    return pattern_add_runs(pattern, runs, count, error);
}

bool universe_export(struct universe *universe, bool as_tree, struct pattern *pattern, struct lifegen_error *error)
{
    pattern->generation = universe->generation;
    bool exported;
    if (universe->type->export_tree)
        exported = universe->type->export_tree(universe, &pattern->tree, error);
    else if (as_tree)
        exported = export_through_open(universe, &pattern->tree, error);
    else
        exported = universe_visit(universe, RECT_EVERYWHERE, (struct run_visitor){append_runs, pattern}, error);
    return exported && pattern_measure(pattern, error);
}
