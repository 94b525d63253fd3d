/* Stepping, and when to change engines. */
#include <math.h>

#include "universe/adaptive.h"

enum {
    LEAST_STAKE = 400000,
    CONVERSION_WORK = 150, /* a leaf */
    FIRST_STRIDE = 16,
    PROBE_GENERATIONS = 16,
    LONG_STEP = 32,
    LARGE_TILES = 8192,
    CHAOS_SAMPLE_LEAVES = 250,
    CHAOS_STRIDE = 128, /* past this, a trial is no longer at its start */
};

/* What the caller asked for, and how much of that is still to do. */
struct request {
    int64_t step, left;
};

/* HashLife seldom loses by much in long steps. In short ones it seldom wins, unless the pattern is large: those tend to
 * be built of many like parts. */
static bool is_promising(const struct adaptive *self, struct request request)
{
    return request.step >= LONG_STEP || self->is_large;
}

static double allowance(const struct adaptive *self, struct request request)
{
    int64_t ahead = max_int64(request.left, self->universe.planned_generation - self->universe.generation);
    return (self->all_work + self->tile_rate * ahead) / (is_promising(self, request) ? 4 : 16) - self->loss;
}

/* Since the last call. It includes censuses, whose cost differs between the engines too. */
static double take_work(struct adaptive *self)
{
    uint64_t *counter = adaptive_is_on_tiles(self) ? &((struct tiles *)self->current)->work : &self->store->work;
    double work = *counter;
    *counter = 0;
    self->all_work += work;
    return work;
}

/* Of moving this many tiles one way. Where leaves are smaller than tiles, about half of them hold cells. */
static double conversion_work(const struct adaptive *self, double tiles)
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
    take_work(self);
    return true;
}

bool adaptive_move_to_hashlife(struct adaptive *self, struct lifegen_error *error)
{
    if (!adaptive_is_on_tiles(self))
        return true;
    self->stay = (struct stay){.stride = FIRST_STRIDE, .first_loss = self->loss};
    return replace_current(self, hashlife_from_tiles(self->store, (struct tiles *)self->current, error));
}

static bool move_to_tiles(struct adaptive *self, struct lifegen_error *error)
{
    const struct hashlife *source = (struct hashlife *)self->current;
    return replace_current(self, (struct universe *)tiles_from_hashlife(source, source->has_census, error));
}

static bool can_hold_tiles(const struct adaptive *self, double count)
{
    return tiles_peak_bytes(&self->store->tile_format, count) <= (double)self->universe.host->max_memory_bytes;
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

/* When memory is too short for both, tiles go on alone for a good while. */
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

static bool start_trial(struct adaptive *self, double stake, double conversion, struct lifegen_error *error)
{
    self->stake = 1.5 * stake;
    self->loss += 2 * conversion;
    if (!adaptive_move_to_hashlife(self, error))
        return self->store->is_exhausted && renew_store(self, error);
    self->stay.is_trial = true;
    self->store->leaves_computed = self->store->leaves_new = 0;
    self->stay.most_work = 4 * stake;
    return true;
}

/* Since the last call. A soup does so for as long as it burns, and meanwhile is no work for HashLife. */
static bool has_thinned(struct adaptive *self)
{
    struct tiles *tiles = (struct tiles *)self->current;
    tiles_measure(tiles);
    double before = self->population;
    self->population = tiles->populations[tiles_parity(tiles)];
    return self->population < 0.92 * before;
}

/* Whether a good part of an even sample of the tiles have a twin in it. */
static bool has_like_tiles(const struct tiles *tiles)
{
    enum { SAMPLE = 64 };
    const void *blocks[SAMPLE];
    int twins = 0;
    for (int i = 0; i < SAMPLE; i++) {
        blocks[i] = tile_block(tiles, 1 + i * (tiles->count - 1) / SAMPLE, tiles_parity(tiles));
        int earlier = 0;
        while (memcmp(blocks[earlier], blocks[i], tiles->format.bytes) != 0)
            earlier++;
        twins += earlier < i;
    }
    return twins >= SAMPLE / 4;
}

/* Many patterns settle early, and new tiles are all awake, so the rate is not trusted at once. On a large and
 * regular pattern, though, waking them all costs more than a trial of long steps does. */
static void start_afresh(struct adaptive *self, struct request request, double stake)
{
    const struct tiles *tiles = (struct tiles *)self->current;
    has_thinned(self);
    if (!self->all_work && self->is_large && request.step >= LONG_STEP && has_like_tiles(tiles)) {
        self->tile_rate = (double)tiles->count * tiles->tile_work;
        return;
    }
    self->trusted_work = self->all_work + stake / (is_promising(self, request) ? 8 : 1);
    self->awake_generations = 3;
}

static bool step_on_tiles(struct adaptive *self, struct request request, struct lifegen_error *error)
{
    struct tiles *tiles = (struct tiles *)self->current;
    if (!adaptive_tiles_have_room(self))
        return adaptive_move_to_hashlife(self, error);
    if (self->store->nodes.capacity && !store_can_afford(self->store, tiles_peak_bytes(&tiles->format, tiles->count)))
        return renew_store(self, error);
    self->is_large = tiles->count >= LARGE_TILES;
    double conversion = conversion_work(self, tiles->count);
    double stake = fmax(fmax(self->stake, LEAST_STAKE), 4 * conversion);
    if (tiles->is_edited)
        start_afresh(self, request, stake);
    bool is_calm = self->tile_rate < self->calm_rate || self->all_work >= self->calm_work;
    if (self->all_work >= self->trusted_work && self->awake_generations <= 0 && is_calm &&
        allowance(self, request) >= stake) {
        if (!has_thinned(self))
            return start_trial(self, stake, conversion, error);
        self->trusted_work = 1.5 * self->all_work;
    }
    /* Short runs keep the rate fresh, and notice a shortage of memory in time. */
    int64_t start = self->current->generation;
    if (!tiles_advance(tiles, request.left, stake / 16, error))
        return false;
    int64_t done = self->current->generation - start;
    self->tile_rate = take_work(self) / done;
    self->awake_generations -= min_int64(done, self->awake_generations);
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

static bool review(struct adaptive *self, struct request request, struct lifegen_error *error)
{
    struct stay *stay = &self->stay;
    struct hashlife *hashlife = (struct hashlife *)self->current;
    double leaves;
    if (!tree_count_leaves(self->store, hashlife->tree, &leaves, error))
        return false;
    double busy_rate = leaves * tile_step_work(&self->store->tile_format), old_rate = self->tile_rate;
    double probe_work =
        2 * conversion_work(self, leaves) + 4 * busy_rate + PROBE_GENERATIONS * old_rate + LEAST_STAKE / 16.0;
    bool can_leave = can_hold_leaves(self, leaves) && hashlife->tree.level < 64;
    self->is_large = leaves >= LARGE_TILES;
    bool is_spent = allowance(self, request) <= 0;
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
    return allowance(self, request) > 0 || move_to_tiles(self, error);
}

static bool fall_back_on_tiles(struct adaptive *self, struct lifegen_error *error)
{
    double leaves;
    store_forget_results(self->store);
    return tree_count_leaves(self->store, ((struct hashlife *)self->current)->tree, &leaves, error) &&
           can_hold_leaves(self, leaves) && move_to_tiles(self, error) && renew_store(self, error);
}

/* Whether a trial has lost from the start, and hardly met one leaf twice. */
static bool is_in_chaos(const struct adaptive *self)
{
    const struct store *store = self->store;
    const struct stay *stay = &self->stay;
    return stay->is_trial && stay->stride <= CHAOS_STRIDE && stay->work > self->tile_rate * stay->generations &&
           store->leaves_computed >= CHAOS_SAMPLE_LEAVES && store->leaves_new > store->leaves_computed / 10 * 9;
}

static bool step_on_hashlife(struct adaptive *self, struct request request, struct lifegen_error *error)
{
    struct stay *stay = &self->stay;
    if (is_in_chaos(self)) {
        self->calm_rate = self->tile_rate / 3;
        self->calm_work = 32 * self->all_work;
        return move_to_tiles(self, error);
    }
    double spare = fmax(allowance(self, request), stay->least_work - stay->work);
    if (spare <= 0 || stay->work >= stay->most_work)
        return review(self, request, error);
    /* Stopping at powers of two, it works out just the squares that one long step would. */
    int64_t start = self->current->generation, passed = request.step - request.left;
    int64_t span = min_int64(request.left, stay->stride - passed % stay->stride);
    double budget = fmin(spare + self->tile_rate * span + 1, 0x1p63);
    if (!hashlife_advance((struct hashlife *)self->current, span, budget, error))
        return self->store->is_exhausted && fall_back_on_tiles(self, error);
    double work = take_work(self);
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

bool adaptive_step(struct universe *universe, int64_t generations, struct lifegen_error *error)
{
    struct adaptive *self = (struct adaptive *)universe;
    int64_t end = universe->generation + generations;
    while (universe->generation < end) {
        struct request request = {generations, end - universe->generation};
        self->store->is_exhausted = false;
        if (!(adaptive_is_on_tiles(self) ? step_on_tiles : step_on_hashlife)(self, request, error))
            return false;
        universe->generation = self->current->generation;
        /* Each piece may be too short to poll for itself. */
        if (universe->generation < end && !host_poll(universe->host, universe->generation, error))
            return false;
    }
    return true;
}
