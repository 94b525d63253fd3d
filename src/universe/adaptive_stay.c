/* Stepping on HashLife, and when to go back to tiles. */
#include <math.h>

#include "universe/adaptive.h"

enum {
    PROBE_GENERATIONS = 16,
    CHAOS_SAMPLE_LEAVES = 250,
    CHAOS_STRIDE = 128, /* past this, a trial is no longer at its start */
};

/* Tiles surround the leaves of a sparse pattern. The margin also keeps them from being given up at once. */
static bool can_hold_leaves(const struct adaptive *self, double leaves)
{
    return adaptive_can_hold_tiles(self, 6 * leaves);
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

static bool review(struct adaptive *self, struct request request, struct lifegen_error *error)
{
    struct stay *stay = &self->stay;
    struct hashlife *hashlife = (struct hashlife *)self->current;
    double leaves;
    if (!tree_count_leaves(self->store, hashlife->tree, &leaves, error))
        return false;
    double busy_rate = leaves * tile_step_work(&self->store->tile_format), old_rate = self->tile_rate;
    double probe_work =
        2 * adaptive_conversion_work(self, leaves) + 4 * busy_rate + PROBE_GENERATIONS * old_rate + LEAST_STAKE / 16.0;
    bool can_leave = can_hold_leaves(self, leaves) && hashlife->tree.level < 64;
    self->is_large = leaves >= LARGE_TILES;
    bool is_spent = adaptive_allowance(self, request) <= 0;
    double needed_work = (is_spent ? 2 : 24) * probe_work;
    if (can_leave && stay->work >= needed_work) {
        if (!probe_tile_rate(self, request.step, error))
            return false;
        /* The rate presumably changed gradually. */
        self->loss = fmax(0, stay->first_loss + stay->work - (self->tile_rate + old_rate) / 2 * stay->generations);
        *stay = (struct stay){.stride = stay->stride, .is_trial = true, .most_work = self->all_work / 2};
        stay->first_loss = self->loss;
    } else if (!can_leave || !is_spent || !stay->is_trial) {
        /* A probe would cost too much beside the work so far. */
        self->tile_rate = can_leave && old_rate ? old_rate : busy_rate;
        stay->is_trial &= busy_rate < 4 * old_rate;
        stay->most_work = 1.5 * stay->work + LEAST_STAKE;
        stay->least_work = is_spent ? stay->most_work : 0;
        self->loss = can_leave ? self->loss : 0;
        return true;
    }
    return adaptive_allowance(self, request) > 0 || adaptive_move_to_tiles(self, error);
}

static bool fall_back_on_tiles(struct adaptive *self, struct lifegen_error *error)
{
    double leaves;
    store_forget_results(self->store);
    return tree_count_leaves(self->store, ((struct hashlife *)self->current)->tree, &leaves, error) &&
           can_hold_leaves(self, leaves) && adaptive_move_to_tiles(self, error) && adaptive_renew_store(self, error);
}

/* Whether a trial has lost from the start, and hardly met one leaf twice. */
static bool is_in_chaos(const struct adaptive *self)
{
    const struct store *store = self->store;
    const struct stay *stay = &self->stay;
    return stay->is_trial && stay->stride <= CHAOS_STRIDE && stay->work > self->tile_rate * stay->generations &&
           store->leaves_computed >= CHAOS_SAMPLE_LEAVES && store->leaves_new > store->leaves_computed / 10 * 9;
}

bool adaptive_step_on_hashlife(struct adaptive *self, struct request request, struct lifegen_error *error)
{
    struct stay *stay = &self->stay;
    if (is_in_chaos(self)) {
        self->calm_rate = self->tile_rate / 3;
        self->calm_work = 32 * self->all_work;
        return adaptive_move_to_tiles(self, error);
    }
    double spare = fmax(adaptive_allowance(self, request), stay->least_work - stay->work);
    if (spare <= 0 || stay->work >= stay->most_work)
        return review(self, request, error);
    /* Stopping at powers of two, it works out just the squares that one long step would. */
    int64_t start = self->current->generation, passed = request.step - request.left;
    int64_t span = min_int64(request.left, stay->stride - passed % stay->stride);
    double budget = fmin(spare + self->tile_rate * span + 1, 0x1p63);
    if (!hashlife_advance((struct hashlife *)self->current, span, budget, error))
        return self->store->is_exhausted && fall_back_on_tiles(self, error);
    double work = adaptive_take_work(self);
    int64_t done = self->current->generation - start;
    self->loss = fmax(0, self->loss + work - self->tile_rate * done);
    stay->work += work;
    stay->generations += done;
    bool can_double = done == request.left || (passed + done) / stay->stride % 2 == 0;
    /* A stride that has to be given up is all loss. */
    bool can_afford = 2 * (work - self->tile_rate * done) < spare;
    if (done == span && can_double && can_afford && stay->stride <= request.step && stay->stride < INT64_C(1) << 62)
        stay->stride *= 2;
    return true;
}
