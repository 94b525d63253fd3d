/* Populations, births and deaths, at a cost that follows the tiles written since they were last asked for. */
#include <string.h>

#include "universe/tiles.h"

enum { TALLY_WORK = 7, BATCH_TILES = 64 };

const void *tile_counted_block(const struct tiles *self, uint32_t index)
{
    return tile_block(self, index,
                      tile_is_on(&self->tiles[index], TILES_UNCOUNTED) ? COUNTED_BLOCK : self->counted_parity);
}

/* Comes before writing over the block that the last census saw. */
static void keep_counted_block(struct tiles *self, uint32_t index)
{
    if (tile_is_on(&self->tiles[index], TILES_UNCOUNTED))
        return;
    memcpy(tile_block(self, index, COUNTED_BLOCK), tile_block(self, index, self->counted_parity), self->format.bytes);
    tile_enlist(self, index, TILES_UNCOUNTED);
}

void tile_prepare_write(struct tiles *self, uint32_t index, int parity)
{
    if (self->has_census && parity == self->counted_parity)
        keep_counted_block(self, index);
    tile_note_writes(self, index, 1U << parity);
}

void tiles_prepare_step(struct tiles *self)
{
    while (self->has_census && self->counted_parity != tiles_parity(self) && self->awake_kept < self->awake.count)
        keep_counted_block(self, self->awake.items[self->awake_kept++]);
}

void tiles_note_writes(struct tiles *self)
{
    for (size_t i = 0; self->unnoted_writes && i < self->awake.count; i++)
        tile_note_writes(self, self->awake.items[i], self->unnoted_writes);
    self->unnoted_writes = 0;
}

static void measure_batch(struct tiles *self, struct block_batch batch)
{
    struct tally tallies[BATCH_TILES];
    int parity = tiles_parity(self);
    uint8_t *const blocks[2] = {self->blocks[self->is_linked ? 0 : parity], self->blocks[self->is_linked ? 1 : parity]};
    self->format.kernel->tally(&self->format, blocks, batch, tallies);
    for (size_t i = 0; !self->is_linked && i < batch.count; i++)
        tallies[i].populations[!parity] = tallies[i].shared = 0;
    int64_t even = 0, odd = 0, shared = 0;
    for (size_t i = 0; i < batch.count; i++) {
        struct tile *tile = &self->tiles[batch.indexes[i]];
        even += tallies[i].populations[0] - tile->tally.populations[0];
        odd += tallies[i].populations[1] - tile->tally.populations[1];
        shared += tallies[i].shared - tile->tally.shared;
        tile->tally = tallies[i];
        if (self->has_bounds)
            tile_enlist(self, batch.indexes[i], TILES_RESTLESS);
        tile->stale = 0;
        tile_delist(tile, TILES_UNMEASURED);
    }
    self->populations[0] += even;
    self->populations[1] += odd;
    self->shared += shared;
}

void tiles_measure(struct tiles *self)
{
    tiles_note_writes(self);
    struct tile_list *list = &self->lists[TILES_UNMEASURED];
    for (size_t first = 0; first < list->count; first += BATCH_TILES)
        measure_batch(self, (struct block_batch){list->items + first, min_int64(BATCH_TILES, list->count - first)});
    self->work += TALLY_WORK * list->count;
    list->count = 0;
}

bool tiles_population(struct universe *universe, cell_count *population, struct lifegen_error *error)
{
    (void)error;
    struct tiles *self = (struct tiles *)universe;
    tiles_measure(self);
    *population = self->populations[tiles_parity(self)];
    return true;
}

/* While the block that was counted stands, a tile's tally gives its births. */
static uint64_t count_births(struct tiles *self)
{
    int parity = tiles_parity(self);
    bool has_flipped = parity != self->counted_parity;
    uint64_t births = has_flipped ? self->populations[parity] - self->shared : 0;
    const struct tile_list *list = &self->lists[TILES_UNCOUNTED];
    for (size_t i = 0; i < list->count; i++) {
        uint32_t index = list->items[i];
        struct tally tally = self->tiles[index].tally;
        births -= has_flipped ? tally.populations[parity] - tally.shared : 0;
        births += self->format.kernel->count_births(&self->format, tile_block(self, index, COUNTED_BLOCK),
                                                    tile_block(self, index, parity));
    }
    self->work += 2 * TALLY_WORK * list->count;
    return births;
}

bool tiles_census(struct universe *universe, struct census *census, struct lifegen_error *error)
{
    struct tiles *self = (struct tiles *)universe;
    if (!tiles_bounds(universe, &census->bounds, error))
        return false;
    uint64_t population = self->populations[tiles_parity(self)], births = self->has_census ? count_births(self) : 0;
    census->generation = universe->generation;
    census->population = population;
    census->births = births;
    census->deaths = self->has_census ? self->counted_population + births - population : 0;
    tiles_clear_list(self, TILES_UNCOUNTED);
    self->awake_kept = 0;
    self->has_census = true;
    self->counted_parity = tiles_parity(self);
    self->counted_population = population;
    return true;
}
