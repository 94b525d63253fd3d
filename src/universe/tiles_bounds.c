/* The bounds of the cells, at a cost that follows the tiles that change.
 *
 * Restless tiles, which were written and may be again, are looked at afresh each time. Of the others, each side has an
 * outpost: one that reaches as far as any. They are all searched only when an outpost is lost, and no restless tile
 * reaches as far as it did. Positions here count outwards, so those of the left and the top are complemented. */
#include "universe/tiles.h"

enum { LEFT, TOP, RIGHT, BOTTOM };
enum { LOOK_WORK = 2, EXTENT_WORK = 6 };

#define NOWHERE INT64_MIN

static inline int64_t outward(int64_t position, int side)
{
    return side < RIGHT ? ~position : position;
}

static inline int64_t line_of(const struct tile *tile, int side)
{
    return outward(side & 1 ? tile->y : tile->x, side);
}

static inline int64_t reach_of(const struct tiles *self, const struct tile *tile, struct extent extent, int side)
{
    uint32_t lines = side & 1 ? extent.rows : extent.columns;
    int within = side < RIGHT ? self->format.side - 1 - __builtin_ctz(lines) : 31 - __builtin_clz(lines);
    return line_of(tile, side) * self->format.side + within;
}

static struct extent extent_of(struct tiles *self, uint32_t index, int parity)
{
    self->work += EXTENT_WORK;
    return self->format.kernel->extent(&self->format, tile_block(self, index, parity));
}

static inline void offer_as_outpost(struct tiles *self, uint32_t index, int parity)
{
    const struct tile *tile = &self->tiles[index];
    struct outpost *outposts = self->outposts[parity];
    bool is_near = false;
#pragma GCC unroll 4
    for (int side = 0; side < SIDE_COUNT; side++) {
        outposts[side].tile = outposts[side].tile == index ? 0 : outposts[side].tile;
        is_near |= line_of(tile, side) >= outposts[side].reach >> self->format.level;
    }
    if (!is_near || !tile->tally.populations[parity])
        return;
    struct extent extent = extent_of(self, index, parity);
#pragma GCC unroll 4
    for (int side = 0; side < SIDE_COUNT; side++) {
        int64_t reach = reach_of(self, tile, extent, side);
        if (reach > outposts[side].reach || (reach == outposts[side].reach && !outposts[side].tile))
            outposts[side] = (struct outpost){reach, index};
    }
}

static void reset_outposts(struct tiles *self, int parity, int64_t reach)
{
    for (int side = 0; side < SIDE_COUNT; side++)
        self->outposts[parity][side] = (struct outpost){.reach = reach};
}

void tiles_forget_outposts(struct tiles *self)
{
    reset_outposts(self, 0, INT64_MAX);
    reset_outposts(self, 1, INT64_MAX);
}

/* The newest first, since they tend to lie furthest out. */
static void find_outposts(struct tiles *self, int parity)
{
    reset_outposts(self, parity, NOWHERE);
    for (uint32_t i = self->count; --i;)
        if (!tile_is_on(&self->tiles[i], TILES_RESTLESS))
            offer_as_outpost(self, i, parity);
    self->work += LOOK_WORK * self->count;
}

/* Those that have gone to sleep leave the list. Gives the furthest line of tiles in which the rest have cells. */
static void review_restless(struct tiles *self, int parity, int64_t lines[SIDE_COUNT])
{
    struct tile_list *list = &self->lists[TILES_RESTLESS];
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        uint32_t index = list->items[i];
        struct tile *tile = &self->tiles[index];
        if (self->is_linked && self->links[index].awake_rows) {
            list->items[kept++] = index;
#pragma GCC unroll 4
            for (int side = 0; side < SIDE_COUNT; side++)
                lines[side] = max_int64(lines[side], tile->tally.populations[parity] ? line_of(tile, side) : NOWHERE);
        } else {
            tile_delist(tile, TILES_RESTLESS);
            offer_as_outpost(self, index, 0);
            offer_as_outpost(self, index, 1);
        }
    }
    self->work += LOOK_WORK * list->count;
    list->count = kept;
}

static void reach_restless(struct tiles *self, int parity, int64_t reaches[SIDE_COUNT])
{
    int64_t lines[SIDE_COUNT] = {NOWHERE, NOWHERE, NOWHERE, NOWHERE};
    review_restless(self, parity, lines);
    const struct tile_list *list = &self->lists[TILES_RESTLESS];
    for (size_t i = 0; i < list->count; i++) {
        const struct tile *tile = &self->tiles[list->items[i]];
        bool is_furthest = false;
#pragma GCC unroll 4
        for (int side = 0; side < SIDE_COUNT; side++)
            is_furthest |= line_of(tile, side) == lines[side];
        if (is_furthest && tile->tally.populations[parity]) {
            struct extent extent = extent_of(self, list->items[i], parity);
#pragma GCC unroll 4
            for (int side = 0; side < SIDE_COUNT; side++)
                reaches[side] = max_int64(reaches[side], reach_of(self, tile, extent, side));
        }
    }
}

bool tiles_bounds(struct universe *universe, struct rect *bounds, struct lifegen_error *error)
{
    (void)error;
    struct tiles *self = (struct tiles *)universe;
    int parity = tiles_parity(self);
    tiles_measure(self);
    self->has_bounds = true;
    *bounds = (struct rect){0};
    if (!self->populations[parity])
        return true;
    int64_t reaches[SIDE_COUNT] = {NOWHERE, NOWHERE, NOWHERE, NOWHERE};
    reach_restless(self, parity, reaches);
    for (int side = 0; side < SIDE_COUNT; side++) {
        const struct outpost *outpost = &self->outposts[parity][side];
        if (outpost->reach > reaches[side] &&
            (!outpost->tile || tile_is_on(&self->tiles[outpost->tile], TILES_RESTLESS)))
            find_outposts(self, parity);
        reaches[side] = outward(max_int64(reaches[side], outpost->reach), side);
    }
    *bounds = (struct rect){reaches[LEFT], reaches[TOP], reaches[RIGHT] + 1, reaches[BOTTOM] + 1};
    return true;
}
