/* What the two engines have cost and may cost, in work and in memory, and the moves between them. */
#include "universe/adaptive.h"

enum { CONVERSION_WORK = 150 }; /* for a leaf */

bool adaptive_is_promising(const struct adaptive *self, struct request request)
{
    return request.step >= LONG_STEP || self->is_large;
}

double adaptive_allowance(const struct adaptive *self, struct request request)
{
    int64_t ahead = max_int64(request.left, self->universe.planned_generation - self->universe.generation);
    return (self->all_work + self->tile_rate * ahead) / (adaptive_is_promising(self, request) ? 4 : 16) - self->loss;
}

double adaptive_take_work(struct adaptive *self)
{
    uint64_t *counter = adaptive_is_on_tiles(self) ? &((struct tiles *)self->current)->work : &self->store->work;
    double work = *counter;
    *counter = 0;
    self->all_work += work;
    return work;
}

double adaptive_conversion_work(const struct adaptive *self, double tiles)
{
    int leaves_each = 1 << 2 * (self->store->tile_format.level - self->store->format.level);
    return CONVERSION_WORK * tiles * (leaves_each + 1) / 2;
}

static bool replace_current(struct adaptive *self, struct universe *next)
{
    if (!next)
        return false;
    self->current->type->free(self->current);
    self->current = next;
    adaptive_take_work(self);
    return true;
}

bool adaptive_move_to_hashlife(struct adaptive *self, struct lifegen_error *error)
{
    if (!adaptive_is_on_tiles(self))
        return true;
    self->stay = (struct stay){.stride = FIRST_STRIDE, .first_loss = self->loss};
    return replace_current(self, hashlife_from_tiles(self->store, (struct tiles *)self->current, error));
}

bool adaptive_move_to_tiles(struct adaptive *self, struct lifegen_error *error)
{
    const struct hashlife *source = (struct hashlife *)self->current;
    return replace_current(self, (struct universe *)tiles_from_hashlife(source, source->has_census, error));
}

bool adaptive_can_hold_tiles(const struct adaptive *self, double count)
{
    return tiles_peak_bytes(&self->store->tile_format, count) <= (double)self->universe.host->max_memory_bytes;
}

bool adaptive_tiles_have_room(const struct adaptive *self)
{
    return adaptive_can_hold_tiles(self, 1.25 * ((struct tiles *)self->current)->count);
}

bool adaptive_renew_store(struct adaptive *self, struct lifegen_error *error)
{
    struct store *store = store_create(self->universe.rule, self->universe.host, error);
    if (!store)
        return false;
    store_release(self->store);
    self->store = store;
    self->stake *= 8;
    return true;
}
