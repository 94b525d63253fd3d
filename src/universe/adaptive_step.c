/* Stepping, and when to change engines. */
#include <math.h>

#include "universe/adaptive.h"

enum {
    LEAST_STAKE = 200000,
    CONVERSION_WORK = 250, /* a tile, one way */
    FIRST_STRIDE = 64,
    PROBE_GENERATIONS = 16,
};

/* Since the last call. It includes censuses, whose cost differs between the engines too. */
static double take_work(struct adaptive *self)
{
    uint64_t *counter = adaptive_is_on_tiles(self) ? &((struct tiles *)self->current)->work : &self->store->work;
    double work = *counter;
    *counter = 0;
    return work;
}

static bool replace_current(struct adaptive *self, struct universe *next)
{
    if (!next)
        return false;
    self->current->type->free(self->current);
    self->current = next;
    take_work(self);
    return true;
}

bool adaptive_move_to_hashlife(struct adaptive *self, struct lifegen_error *error)
{
    if (!adaptive_is_on_tiles(self))
        return true;
    self->stay = (struct stay){.stride = FIRST_STRIDE};
    return replace_current(self, hashlife_from_tiles(self->store, (struct tiles *)self->current, error));
}

static bool move_to_tiles(struct adaptive *self, struct lifegen_error *error)
{
    const struct hashlife *source = (struct hashlife *)self->current;
    self->savings = 0;
    return replace_current(self, (struct universe *)tiles_from_hashlife(source, source->has_census, error));
}

static bool can_hold_tiles(const struct adaptive *self, double count)
{
    return tiles_peak_bytes(&self->store->format, count) <= (double)self->universe.host->max_memory_bytes;
}

bool adaptive_tiles_have_room(const struct adaptive *self)
{
    return can_hold_tiles(self, 1.25 * ((struct tiles *)self->current)->count);
}

/* Tiles surround the leaves of a sparse pattern. The margin also keeps them from being given up at once. */
static bool can_hold_leaves(const struct adaptive *self, double leaves)
{
    return can_hold_tiles(self, 6 * leaves);
}

/* After HashLife has run out of memory, tiles go on alone for a good while. */
static bool renew_store(struct adaptive *self, struct lifegen_error *error)
{
    struct store *store = store_create(self->universe.rule, self->universe.host, error);
    if (!store)
        return false;
    store_release(self->store);
    self->store = store;
    self->stake *= 8;
    return true;
}

static bool step_on_tiles(struct adaptive *self, int64_t generations, struct lifegen_error *error)
{
    struct tiles *tiles = (struct tiles *)self->current;
    if (!adaptive_tiles_have_room(self))
        return adaptive_move_to_hashlife(self, error);
    double stake = fmax(fmax(self->stake, LEAST_STAKE), 4.0 * CONVERSION_WORK * tiles->count);
    if (self->savings >= stake) {
        self->stake = 1.5 * stake;
        if (!adaptive_move_to_hashlife(self, error))
            return self->store->is_exhausted && renew_store(self, error);
        self->stay.is_trial = true;
        self->stay.review_work = 0.75 * stake;
        return true;
    }
    /* Short runs keep the rate fresh, and notice a shortage of memory in time. */
    int64_t start = self->current->generation;
    if (!tiles_advance(tiles, generations, fmin(stake, 2.0 * CONVERSION_WORK * tiles->count + LEAST_STAKE), error))
        return false;
    double work = take_work(self), done = self->current->generation - start;
    self->tile_rate = work / done;
    /* With far to go there is more to gain, so more is saved. */
    bool is_far = self->tile_rate * (generations - done) > 1024 * stake;
    self->savings += work / (is_far ? 2 : 12);
    return true;
}

/* Runs a copy as tiles, in steps like the caller's, until those that can sleep do. */
static bool probe_tile_rate(struct adaptive *self, int64_t step, struct lifegen_error *error)
{
    struct tiles *tiles = tiles_from_hashlife((struct hashlife *)self->current, false, error);
    if (!tiles)
        return false;
    /* A copy that is close to a limit must not run past it. */
    step = min_int64(min_int64(step, PROBE_GENERATIONS), (COORDINATE_LIMIT - self->current->generation) / 4);
    bool done = tiles_advance(tiles, step ? 2 : 0, UINT64_MAX, error);
    tiles_measure(tiles);
    uint64_t work = tiles->work;
    done = done && tiles_advance(tiles, step, UINT64_MAX, error);
    tiles_measure(tiles);
    self->tile_rate = (double)(tiles->work - work) / max_int64(step, 1);
    tiles_engine.free(&tiles->base.universe);
    return done;
}

static bool is_losing(const struct adaptive *self)
{
    return self->stay.work > self->tile_rate * self->stay.generations;
}

static bool review(struct adaptive *self, int64_t step, struct lifegen_error *error)
{
    struct stay *stay = &self->stay;
    struct hashlife *hashlife = (struct hashlife *)self->current;
    struct summary summary;
    if (!tree_summarise(self->store, hashlife->tree, &summary, error))
        return false;
    double busy_rate = summary.leaves * block_generation_work(&self->store->format);
    double probe_work = 4 * CONVERSION_WORK * summary.leaves + PROBE_GENERATIONS * busy_rate + LEAST_STAKE / 16.0;
    bool can_leave = can_hold_leaves(self, summary.leaves) && hashlife->tree.level < 64;
    if (!stay->is_trial) {
        bool is_worth_probing = can_leave && stay->work >= (is_losing(self) ? 3 : 24) * probe_work;
        if (is_worth_probing && !probe_tile_rate(self, step, error))
            return false;
        if (!is_worth_probing) {
            /* The account stays open until a probe is cheap beside it. */
            self->tile_rate = can_leave && self->tile_rate ? self->tile_rate : busy_rate;
            stay->review_work = fmax(1.5 * stay->work, fmin(3 * probe_work, 4 * stay->work + LEAST_STAKE));
            return true;
        }
    }
    if (can_leave && is_losing(self)) {
        self->stake = fmax(self->stake, stay->work);
        return move_to_tiles(self, error);
    }
    double all_work = stay->earlier_work + stay->work;
    *stay = (struct stay){.stride = stay->stride, .review_work = all_work / 2, .earlier_work = all_work};
    return true;
}

static bool fall_back_on_tiles(struct adaptive *self, struct lifegen_error *error)
{
    struct summary summary;
    store_forget_results(self->store);
    return tree_summarise(self->store, ((struct hashlife *)self->current)->tree, &summary, error) &&
           can_hold_leaves(self, summary.leaves) && move_to_tiles(self, error) && renew_store(self, error);
}

/* `step` is all that the caller asked for, of which `generations` are left. */
static bool step_on_hashlife(struct adaptive *self, int64_t generations, int64_t step, struct lifegen_error *error)
{
    struct stay *stay = &self->stay;
    if (stay->work >= stay->review_work)
        return review(self, step, error);
    int64_t span = min_int64(generations, stay->stride), end = self->current->generation + span;
    double budget = fmin(stay->review_work - stay->work + self->tile_rate * span + 1, 0x1p63);
    if (!hashlife_advance((struct hashlife *)self->current, span, budget, error))
        return self->store->is_exhausted && fall_back_on_tiles(self, error);
    stay->work += take_work(self);
    stay->generations += span;
    if (self->current->generation == end && span == stay->stride && span < INT64_C(1) << 62)
        stay->stride *= 2;
    return true;
}

bool adaptive_step(struct universe *universe, int64_t generations, struct lifegen_error *error)
{
    struct adaptive *self = (struct adaptive *)universe;
    int64_t end = universe->generation + generations;
    while (universe->generation < end) {
        int64_t left = end - universe->generation;
        self->store->is_exhausted = false;
        if (!(adaptive_is_on_tiles(self) ? step_on_tiles(self, left, error)
                                         : step_on_hashlife(self, left, generations, error)))
            return false;
        universe->generation = self->current->generation;
        /* Each piece may be too short to poll for itself. */
        if (universe->generation < end && !host_poll(universe->host, universe->generation, error))
            return false;
    }
    return true;
}
