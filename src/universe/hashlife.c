/* HashLife as an engine. */
#include "universe/hashlife.h"

#include <stdlib.h>

#include "base/memory.h"
#include "universe/tiles.h"

static bool walk(struct universe *universe, struct rect window, struct block_visitor visitor,
                 struct lifegen_error *error)
{
    const struct hashlife *self = (struct hashlife *)universe;
    return tree_walk(self->store, self->tree, window, visitor, error);
}

struct hashlife *hashlife_create_in(struct store *store, const struct universe *model, struct lifegen_error *error)
{
    struct hashlife *self = allocate(1, sizeof *self, error);
    if (!self)
        return NULL;
    struct tree empty = {.root = EMPTY_NODE, .level = store->format.level + 1};
    *self = (struct hashlife){{*model, &store->format, walk}, store, store->universes, empty, false, empty};
    self->base.universe.type = &hashlife_engine;
    store->universes = self;
    store->references++;
    return self;
}

static struct universe *create(const struct universe *model, struct lifegen_error *error)
{
    struct store *store = store_create(model->rule, model->host, error);
    if (!store)
        return NULL;
    struct hashlife *self = hashlife_create_in(store, model, error);
    store_release(store);
    return (struct universe *)self;
}

static struct universe *duplicate(struct universe *universe, struct lifegen_error *error)
{
    const struct hashlife *self = (struct hashlife *)universe;
    struct hashlife *copy = hashlife_create_in(self->store, universe, error);
    if (copy)
        copy->tree = self->tree;
    return (struct universe *)copy;
}

static void destroy(struct universe *universe)
{
    struct hashlife *self = (struct hashlife *)universe, **link = &self->store->universes;
    while (*link != self)
        link = &(*link)->next;
    *link = self->next;
    store_release(self->store);
    free(self);
}

static bool lay_over(struct hashlife *self, struct tree over, struct lifegen_error *error)
{
    struct tree tree = tree_overlaid(self->store, self->tree, over, error);
    if (tree.root == NO_NODE || !tree_check_bounds(self->store, tree, error))
        return false;
    self->tree = tree;
    return true;
}

/* Loose cells are gathered in tiles first, so that no node is made for a half-filled leaf. This frees the tiles. */
static bool lay_tiles_over(struct hashlife *self, struct universe *tiles, bool are_filled, struct lifegen_error *error)
{
    store_tidy(self->store);
    bool done = are_filled && lay_over(self, tree_from_tiles(self->store, (struct tiles *)tiles, false, error), error);
    tiles_engine.free(tiles);
    return done;
}

static bool add_runs(struct universe *universe, const struct run *runs, size_t count, struct lifegen_error *error)
{
    struct universe *tiles = tiles_engine.create(universe, error);
    return tiles &&
           lay_tiles_over((struct hashlife *)universe, tiles, tiles_engine.add_runs(tiles, runs, count, error), error);
}

static bool add_window(struct universe *universe, struct rect window, const uint8_t *states, size_t stride,
                       struct lifegen_error *error)
{
    struct universe *tiles = tiles_engine.create(universe, error);
    return tiles && lay_tiles_over((struct hashlife *)universe, tiles,
                                   tiles_engine.add_window(tiles, window, states, stride, error), error);
}

static bool add_tree(struct universe *universe, const struct quadtree *quadtree, struct lifegen_error *error)
{
    struct hashlife *self = (struct hashlife *)universe;
    store_tidy(self->store);
    return lay_over(self, tree_from_quadtree(self->store, quadtree, error), error);
}

static bool export_tree(struct universe *universe, struct quadtree *quadtree, struct lifegen_error *error)
{
    struct hashlife *self = (struct hashlife *)universe;
    /* Leaves are quicker to cut than a file's small nodes, if there is room. */
    self->store->is_exhausted = false;
    struct tree tree = tree_dropped(self->store, self->tree, 1, error);
    if (tree.root == NO_NODE && !self->store->is_exhausted)
        return false;
    return tree_to_quadtree(self->store, tree.root == NO_NODE ? self->tree : tree, quadtree, error);
}

static bool step(struct universe *universe, int64_t generations, struct lifegen_error *error)
{
    return hashlife_advance((struct hashlife *)universe, generations, UINT64_MAX, error);
}

static bool population(struct universe *universe, cell_count *count, struct lifegen_error *error)
{
    struct hashlife *self = (struct hashlife *)universe;
    return tree_population(self->store, self->tree, count, error);
}

static bool bounds(struct universe *universe, struct rect *rect, struct lifegen_error *error)
{
    struct hashlife *self = (struct hashlife *)universe;
    return tree_bounds(self->store, self->tree, rect, error);
}

static bool take_census(struct universe *universe, struct census *census, struct lifegen_error *error)
{
    struct hashlife *self = (struct hashlife *)universe;
    *census = (struct census){.generation = universe->generation};
    if (!population(universe, &census->population, error) || !bounds(universe, &census->bounds, error))
        return false;
    if (self->has_census) {
        cell_count before;
        if (!tree_population(self->store, self->counted, &before, error) ||
            !tree_count_births(self->store, self->counted, self->tree, &census->births, error))
            return false;
        census->deaths = before + census->births - census->population;
    }
    self->has_census = true;
    self->counted = self->tree;
    return true;
}

static bool read_blocks(struct universe *universe, struct rect blocks, int shift, float *populations,
                        struct lifegen_error *error)
{
    struct hashlife *self = (struct hashlife *)universe;
    struct square_counts counts = {&self->store->format, blocks, shift, populations};
    return tree_count_squares(self->store, self->tree, &counts, error);
}

static bool identical(struct universe *a, struct universe *b, bool *are_identical, struct lifegen_error *error)
{
    const struct hashlife *one = (struct hashlife *)a, *other = (struct hashlife *)b;
    struct tree twin = other->tree;
    if (other->store != one->store) {
        struct quadtree quadtree;
        bool is_exported = tree_to_quadtree(other->store, twin, &quadtree, error);
        twin = is_exported ? tree_from_quadtree(one->store, &quadtree, error) : (struct tree){.root = NO_NODE};
        quadtree_free(&quadtree);
    }
    twin = tree_dropped(one->store, twin, one->tree.drop, error);
    *are_identical = twin.root == one->tree.root;
    return twin.root != NO_NODE;
}

const struct engine_type hashlife_engine = {
    .create = create,
    .clone = duplicate,
    .free = destroy,
    .add_runs = add_runs,
    .add_window = add_window,
    .step = step,
    .population = population,
    .bounds = bounds,
    .census = take_census,
    .read = blocks_read,
    .read_blocks = read_blocks,
    .visit = blocks_visit,
    .add_tree = add_tree,
    .export_tree = export_tree,
    .identical = identical,
};
