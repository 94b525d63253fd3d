/* The bounds of the cells, at a cost that follows the tiles that change at the very edge of the pattern.
 *
 * Each side of the bounds has a list of the tiles near it, and for each parity an outpost: a tile that reaches as far
 * as any. Only when an outpost falls back is the list searched, and only when that is empty is every tile.
 * Positions here count outwards, so those of the left and the top are complemented. */
#include "universe/tiles.h"

enum { LEFT, TOP, RIGHT, BOTTOM };
enum { EXTENT_WORK = 8 };

#define NOWHERE INT64_MIN

static const struct outpost unknown_outpost = {.reach = INT64_MAX};

static int64_t outward(int64_t position, int side)
{
    return side < RIGHT ? ~position : position;
}

static int64_t line_of(const struct tile *tile, int side)
{
    return outward(side & 1 ? tile->y : tile->x, side);
}

static inline int64_t reach_of(struct tiles *self, uint32_t index, int side, int parity)
{
    struct tile *tile = &self->tiles[index];
    if (!tile->tally.populations[parity])
        return NOWHERE;
    if (!tile->extents[parity].rows) {
        tile->extents[parity] = self->format.kernel->extent(&self->format, tile_block(self, index, parity));
        self->work += EXTENT_WORK;
    }
    struct extent extent = tile->extents[parity];
    uint32_t lines = side & 1 ? extent.rows : extent.columns;
    int within = side < RIGHT ? self->format.side - 1 - __builtin_ctz(lines) : 31 - __builtin_clz(lines);
    return line_of(tile, side) * self->format.side + within;
}

static inline __attribute__((always_inline)) void consider(struct tiles *self, uint32_t index, int side, int parity)
{
    struct outpost *outpost = &self->sides[side].outposts[parity];
    if (line_of(&self->tiles[index], side) < outpost->reach >> self->format.level)
        return;
    int64_t reach = reach_of(self, index, side, parity);
    if (reach > outpost->reach || (reach == outpost->reach && reach != NOWHERE && !outpost->tile))
        *outpost = (struct outpost){reach, index};
    else if (reach < outpost->reach && outpost->tile == index)
        outpost->tile = 0;
}

void tiles_forget_bounds(struct tiles *self)
{
    for (int side = 0; side < SIDE_COUNT; side++) {
        tiles_clear_list(self, TILES_NEAR_SIDE + side);
        self->sides[side] = (struct tile_side){INT64_MAX, 0, {unknown_outpost, unknown_outpost}};
    }
}

void tile_join_sides(struct tiles *self, uint32_t index)
{
    for (int side = 0; side < SIDE_COUNT; side++)
        if (line_of(&self->tiles[index], side) >= self->sides[side].first_line)
            tile_enlist(self, index, TILES_NEAR_SIDE + side);
}

void tile_mend_bounds(struct tiles *self, uint32_t index)
{
    /* By then it is cheaper to start afresh, should they ever be asked for again. */
    if (++self->unasked_mends > 2 * SIDE_COUNT * self->count)
        tiles_forget_bounds(self);
    const struct tile *tile = &self->tiles[index];
    for (unsigned parities = tile->stale; parities; parities &= parities - 1)
#pragma GCC unroll 4
        for (int side = 0; side < SIDE_COUNT; side++)
            if (tile_is_on(tile, TILES_NEAR_SIDE + side))
                consider(self, index, side, __builtin_ctz(parities));
}

/* The newest first, since they tend to lie furthest out. */
static void search_list(struct tiles *self, int side, int parity)
{
    const struct tile_list *list = &self->lists[TILES_NEAR_SIDE + side];
    struct outpost *outpost = &self->sides[side].outposts[parity];
    int64_t most = outpost->reach;
    outpost->reach = NOWHERE;
    size_t left = list->count;
    while (left && outpost->reach < most)
        consider(self, list->items[--left], side, parity);
    self->work += 2 * (list->count - left);
}

/* Keeps the outpost's line of tiles and the one behind it, so that a spark at the edge cannot empty the list. */
static void narrow_list(struct tiles *self, int side, int parity)
{
    struct tile_side *own = &self->sides[side];
    struct tile_list *list = &self->lists[TILES_NEAR_SIDE + side];
    size_t count = list->count;
    tiles_clear_list(self, TILES_NEAR_SIDE + side);
    own->first_line = max_int64(own->first_line, (own->outposts[parity].reach >> self->format.level) - 1);
    for (size_t i = 0; i < count; i++)
        if (line_of(&self->tiles[list->items[i]], side) >= own->first_line)
            tile_enlist(self, list->items[i], TILES_NEAR_SIDE + side);
    own->crowd = 2 * list->count + 4;
    own->outposts[!parity] = unknown_outpost;
}

/* There is some cell. */
static void find_outpost(struct tiles *self, int side, int parity)
{
    struct tile_side *own = &self->sides[side];
    search_list(self, side, parity);
    if (!own->outposts[parity].tile) {
        *own = (struct tile_side){NOWHERE, 0, {unknown_outpost, unknown_outpost}};
        for (uint32_t i = 1; i < self->count; i++)
            tile_enlist(self, i, TILES_NEAR_SIDE + side);
        search_list(self, side, parity);
    }
    if (self->lists[TILES_NEAR_SIDE + side].count > own->crowd)
        narrow_list(self, side, parity);
}

bool tiles_bounds(struct universe *universe, struct rect *bounds, struct lifegen_error *error)
{
    (void)error;
    struct tiles *self = (struct tiles *)universe;
    int parity = tiles_parity(self);
    tiles_measure(self);
    self->unasked_mends = 0;
    *bounds = (struct rect){0};
    if (!self->populations[parity])
        return true;
    int64_t edges[SIDE_COUNT];
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (!self->sides[side].outposts[parity].tile)
            find_outpost(self, side, parity);
        edges[side] = outward(self->sides[side].outposts[parity].reach, side);
    }
    *bounds = (struct rect){edges[LEFT], edges[TOP], edges[RIGHT] + 1, edges[BOTTOM] + 1};
    return true;
}
