/* Populations, bounds, births and deaths, at a cost that follows the tiles written since they were last asked for. */
#include <string.h>

#include "universe/tiles.h"

const void *tile_counted_block(const struct tiles *self, uint32_t index)
{
    return tile_block(self, index,
                      tile_is_on(&self->tiles[index], TILES_UNCOUNTED) ? COUNTED_BLOCK : self->counted_parity);
}

void tile_prepare_write(struct tiles *self, uint32_t index, int parities)
{
    struct tile *tile = &self->tiles[index];
    tile->stale |= parities;
    tile_enlist(self, index, TILES_UNMEASURED);
    /* While the block that was counted stands, the tile's own measures give its births. */
    if (self->has_census && parities >> self->counted_parity & 1 && !tile_is_on(tile, TILES_UNCOUNTED)) {
        memcpy(tile_block(self, index, COUNTED_BLOCK), tile_counted_block(self, index), self->format.bytes);
        tile_enlist(self, index, TILES_UNCOUNTED);
    }
}

static struct rect tile_bounds(const struct tiles *self, const struct tile *tile, int parity)
{
    return extent_bounds(tile->measures[parity].extent, tile->x * self->format.side, tile->y * self->format.side);
}

static void measure_block(struct tiles *self, uint32_t index, int parity)
{
    struct tile *tile = &self->tiles[index];
    struct block_measure measure = self->format.kernel->measure(&self->format, tile_block(self, index, parity));
    self->populations[parity] += (uint64_t)measure.population - tile->measures[parity].population;
    struct rect old = tile_bounds(self, tile, parity);
    tile->measures[parity] = measure;
    struct rect new = tile_bounds(self, tile, parity);

    struct tile_group *group = &self->groups[index / TILES_PER_GROUP];
    struct rect all = group->bounds[parity];
    /* The group can shrink only where this tile stood at its edge, and no longer does. */
    bool has_left = (old.left == all.left) & (new.left > old.left), is_gone = !measure.population;
    has_left |= (old.top == all.top) & (new.top > old.top);
    has_left |= (old.right == all.right) & (new.right < old.right);
    has_left |= (old.bottom == all.bottom) & (new.bottom < old.bottom);
    group->is_loose[parity] |= (old.left != old.right) & (has_left | is_gone);
    group->bounds[parity] = rect_union(all, new);
}

void tiles_measure(struct tiles *self)
{
    const struct tile_list *list = &self->lists[TILES_UNMEASURED];
    for (size_t i = 0; i < list->count; i++) {
        uint32_t index = list->items[i];
        struct tile *tile = &self->tiles[index];
        for (int parity = 0; parity < 2; parity++)
            if (tile->stale >> parity & 1)
                measure_block(self, index, parity);
        tile->stale = 0;
        uint32_t only_odd = tile->measures[1].population;
        if (only_odd && tile->measures[0].population)
            only_odd = self->format.kernel->count_births(&self->format, tile_block(self, index, 0),
                                                         tile_block(self, index, 1));
        self->only_odd += (uint64_t)only_odd - tile->only_odd;
        tile->only_odd = only_odd;
    }
    self->work += 45 * list->count;
    tiles_clear_list(self, TILES_UNMEASURED);
}

bool tiles_population(struct universe *universe, cell_count *population, struct lifegen_error *error)
{
    (void)error;
    struct tiles *self = (struct tiles *)universe;
    tiles_measure(self);
    *population = self->populations[tiles_parity(self)];
    return true;
}

static struct rect group_bounds(const struct tiles *self, size_t first, int parity)
{
    struct tile_group *group = &self->groups[first / TILES_PER_GROUP];
    if (group->is_loose[parity]) {
        struct rect bounds = {0};
        for (size_t i = first; i < first + TILES_PER_GROUP && i < self->count; i++)
            bounds = rect_union(bounds, tile_bounds(self, &self->tiles[i], parity));
        group->bounds[parity] = bounds;
        group->is_loose[parity] = false;
    }
    return group->bounds[parity];
}

bool tiles_bounds(struct universe *universe, struct rect *bounds, struct lifegen_error *error)
{
    (void)error;
    struct tiles *self = (struct tiles *)universe;
    tiles_measure(self);
    *bounds = (struct rect){0};
    for (size_t first = 0; first < self->count; first += TILES_PER_GROUP)
        *bounds = rect_union(*bounds, group_bounds(self, first, tiles_parity(self)));
    return true;
}

/* The births since the last census in cells whose block of that parity has not been written since. */
static uint64_t births_by_parity(const struct tiles *self, uint64_t only_odd, uint64_t even, uint64_t odd)
{
    if (tiles_parity(self) == self->counted_parity)
        return 0;
    return tiles_parity(self) ? only_odd : only_odd + even - odd;
}

static uint64_t count_births(const struct tiles *self)
{
    uint64_t births = births_by_parity(self, self->only_odd, self->populations[0], self->populations[1]);
    const struct tile_list *list = &self->lists[TILES_UNCOUNTED];
    for (size_t i = 0; i < list->count; i++) {
        uint32_t index = list->items[i];
        const struct tile *tile = &self->tiles[index];
        births -= births_by_parity(self, tile->only_odd, tile->measures[0].population, tile->measures[1].population);
        births += self->format.kernel->count_births(&self->format, tile_block(self, index, COUNTED_BLOCK),
                                                    tile_block(self, index, tiles_parity(self)));
    }
    return births;
}

bool tiles_census(struct universe *universe, struct census *census, struct lifegen_error *error)
{
    struct tiles *self = (struct tiles *)universe;
    *census = (struct census){.generation = universe->generation};
    if (!tiles_population(universe, &census->population, error) || !tiles_bounds(universe, &census->bounds, error))
        return false;
    if (self->has_census) {
        census->births = count_births(self);
        census->deaths = self->counted_population + census->births - census->population;
    }
    tiles_clear_list(self, TILES_UNCOUNTED);
    self->has_census = true;
    self->counted_parity = tiles_parity(self);
    self->counted_population = census->population;
    return true;
}
