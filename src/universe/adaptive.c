/* The adaptive engine's functions, most of which pass the question to whichever engine holds the cells. */
#include "universe/adaptive.h"

#include <stdlib.h>

#include "base/memory.h"

static struct universe *current_of(struct universe *universe)
{
    return ((struct adaptive *)universe)->current;
}

static void destroy(struct universe *universe)
{
    struct adaptive *self = (struct adaptive *)universe;
    if (self->current)
        self->current->type->free(self->current);
    if (self->store)
        store_release(self->store);
    free(self);
}

static struct universe *whole_or_null(struct adaptive *self)
{
    if (self->current)
        return &self->universe;
    destroy(&self->universe);
    return NULL;
}

static struct universe *create(const struct universe *model, struct lifegen_error *error)
{
    struct adaptive *self = allocate(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->universe = *model;
    self->universe.type = &adaptive_engine;
    self->store = store_create(model->rule, model->host, error);
    self->current = self->store ? tiles_engine.create(model, error) : NULL;
    return whole_or_null(self);
}

static struct universe *duplicate(struct universe *universe, struct lifegen_error *error)
{
    struct adaptive *copy = allocate(1, sizeof *copy, error);
    if (!copy)
        return NULL;
    *copy = *(struct adaptive *)universe;
    copy->store->references++;
    copy->current = copy->current->type->clone(copy->current, error);
    return whole_or_null(copy);
}

/* A sparse pattern takes a tile for each stray cell, where leaves would be shared. */
static bool make_room(struct universe *universe, struct lifegen_error *error)
{
    struct adaptive *self = (struct adaptive *)universe;
    return !adaptive_is_on_tiles(self) || adaptive_tiles_have_room(self) || adaptive_move_to_hashlife(self, error);
}

static bool expect(struct universe *universe, struct rect area, cell_count population, struct lifegen_error *error)
{
    return !adaptive_is_on_tiles((struct adaptive *)universe) ||
           tiles_engine.expect(current_of(universe), area, population, error);
}

static bool add_runs(struct universe *universe, const struct run *runs, size_t count, struct lifegen_error *error)
{
    return make_room(universe, error) && current_of(universe)->type->add_runs(current_of(universe), runs, count, error);
}

static bool add_window(struct universe *universe, struct rect window, const uint8_t *states, size_t stride,
                       struct lifegen_error *error)
{
    return make_room(universe, error) &&
           current_of(universe)->type->add_window(current_of(universe), window, states, stride, error);
}

static bool add_tree(struct universe *universe, const struct quadtree *tree, struct lifegen_error *error)
{
    return adaptive_move_to_hashlife((struct adaptive *)universe, error) &&
           hashlife_engine.add_tree(current_of(universe), tree, error);
}

/* A HashLife universe with the same cells, to be freed. */
static struct universe *copy_as_hashlife(struct universe *universe, struct lifegen_error *error)
{
    const struct adaptive *self = (struct adaptive *)universe;
    return adaptive_is_on_tiles(self) ? hashlife_from_tiles(self->store, (struct tiles *)self->current, error)
                                      : hashlife_engine.clone(self->current, error);
}

static bool export_tree(struct universe *universe, struct quadtree *tree, struct lifegen_error *error)
{
    struct universe *copy = copy_as_hashlife(universe, error);
    if (!copy)
        return false;
    bool done = hashlife_engine.export_tree(copy, tree, error);
    hashlife_engine.free(copy);
    return done;
}

static bool step(struct universe *universe, int64_t generations, struct lifegen_error *error)
{
    struct adaptive *self = (struct adaptive *)universe;
    int64_t end = universe->generation + generations;
    while (universe->generation < end) {
        struct request request = {generations, end - universe->generation};
        self->store->is_exhausted = false;
        if (!(adaptive_is_on_tiles(self) ? adaptive_step_on_tiles : adaptive_step_on_hashlife)(self, request, error))
            return false;
        universe->generation = self->current->generation;
        /* Each piece may be too short to poll for itself. */
        if (universe->generation < end && !host_poll(universe->host, universe->generation, error))
            return false;
    }
    return true;
}

static bool population(struct universe *universe, cell_count *count, struct lifegen_error *error)
{
    return current_of(universe)->type->population(current_of(universe), count, error);
}

static bool bounds(struct universe *universe, struct rect *rect, struct lifegen_error *error)
{
    return current_of(universe)->type->bounds(current_of(universe), rect, error);
}

static bool take_census(struct universe *universe, struct census *census, struct lifegen_error *error)
{
    return current_of(universe)->type->census(current_of(universe), census, error);
}

static bool read_window(struct universe *universe, struct rect window, uint8_t *states, size_t stride,
                        struct lifegen_error *error)
{
    return blocks_read(current_of(universe), window, states, stride, error);
}

static bool read_blocks(struct universe *universe, struct rect blocks, int shift, float *populations,
                        struct lifegen_error *error)
{
    return current_of(universe)->type->read_blocks(current_of(universe), blocks, shift, populations, error);
}

static bool visit(struct universe *universe, struct rect window, struct run_visitor visitor,
                  struct lifegen_error *error)
{
    return blocks_visit(current_of(universe), window, visitor, error);
}

static bool identical(struct universe *a, struct universe *b, bool *are_identical, struct lifegen_error *error)
{
    if (current_of(a)->type == current_of(b)->type)
        return current_of(a)->type->identical(current_of(a), current_of(b), are_identical, error);
    bool is_a_on_tiles = adaptive_is_on_tiles((struct adaptive *)a);
    struct universe *copy = copy_as_hashlife(is_a_on_tiles ? a : b, error);
    if (!copy)
        return false;
    bool done = hashlife_engine.identical(copy, current_of(is_a_on_tiles ? b : a), are_identical, error);
    hashlife_engine.free(copy);
    return done;
}

const struct engine_type adaptive_engine = {
    .create = create,
    .clone = duplicate,
    .free = destroy,
    .expect = expect,
    .add_runs = add_runs,
    .add_window = add_window,
    .step = step,
    .population = population,
    .bounds = bounds,
    .census = take_census,
    .read = read_window,
    .read_blocks = read_blocks,
    .visit = visit,
    .add_tree = add_tree,
    .export_tree = export_tree,
    .identical = identical,
};
