/* Stepping on tiles, and when to give HashLife a trial. */
#include <math.h>

#include "universe/adaptive.h"

static bool start_trial(struct adaptive *self, double stake, double conversion, struct lifegen_error *error)
{
    self->stake = 1.5 * stake;
    self->loss += 2 * conversion;
    if (!adaptive_move_to_hashlife(self, error))
        return self->store->is_exhausted && adaptive_renew_store(self, error);
    self->stay.is_trial = true;
    self->store->leaves_computed = self->store->leaves_new = 0;
    self->stay.most_work = 4 * stake;
    return true;
}

static void note_population(struct adaptive *self)
{
    struct tiles *tiles = (struct tiles *)self->current;
    tiles_measure(tiles);
    self->population = tiles->populations[tiles_parity(tiles)];
}

/* A soup thins for as long as it burns, and until then HashLife can only lose on it. */
static bool has_thinned(struct adaptive *self)
{
    double before = self->population;
    note_population(self);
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
    note_population(self);
    if (!self->all_work && self->is_large && request.step >= LONG_STEP && has_like_tiles(tiles)) {
        self->tile_rate = (double)tiles->count * tiles->tile_work;
        return;
    }
    self->trusted_work = self->all_work + stake / (adaptive_is_promising(self, request) ? 8 : 1);
    self->awake_generations = 3;
}

bool adaptive_step_on_tiles(struct adaptive *self, struct request request, struct lifegen_error *error)
{
    struct tiles *tiles = (struct tiles *)self->current;
    if (!adaptive_tiles_have_room(self))
        return adaptive_move_to_hashlife(self, error);
    if (self->store->nodes.capacity && !store_can_afford(self->store, tiles_peak_bytes(&tiles->format, tiles->count)))
        return adaptive_renew_store(self, error);
    self->is_large = tiles->count >= LARGE_TILES;
    double conversion = adaptive_conversion_work(self, tiles->count);
    double stake = fmax(fmax(self->stake, LEAST_STAKE), 4 * conversion);
    if (tiles->is_edited)
        start_afresh(self, request, stake);
    bool is_calm = self->tile_rate < self->calm_rate || self->all_work >= self->calm_work;
    if (self->all_work >= self->trusted_work && self->awake_generations <= 0 && is_calm &&
        adaptive_allowance(self, request) >= stake) {
        if (!has_thinned(self))
            return start_trial(self, stake, conversion, error);
        self->trusted_work = 1.5 * self->all_work;
    }
    /* Short runs keep the rate fresh, and notice a shortage of memory in time. */
    int64_t start = self->current->generation;
    if (!tiles_advance(tiles, request.left, stake / 16, error))
        return false;
    int64_t done = self->current->generation - start;
    self->tile_rate = adaptive_take_work(self) / done;
    self->awake_generations -= min_int64(done, self->awake_generations);
    return true;
}
