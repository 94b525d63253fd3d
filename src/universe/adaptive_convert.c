/* A universe of one engine from the other, with its last census, so that births and deaths carry across. */
#include "universe/adaptive.h"

struct universe *hashlife_from_tiles(struct store *store, const struct tiles *tiles, struct lifegen_error *error)
{
    store_tidy(store);
    struct hashlife *copy = hashlife_create_in(store, &tiles->base.universe, error);
    if (!copy)
        return NULL;
    copy->tree = tree_from_tiles(store, tiles, false, error);
    copy->has_census = tiles->has_census;
    if (copy->has_census && copy->tree.root != NO_NODE)
        copy->counted = tree_from_tiles(store, tiles, true, error);
    if (copy->tree.root != NO_NODE && copy->counted.root != NO_NODE)
        return &copy->base.universe;
    hashlife_engine.free(&copy->base.universe);
    return NULL;
}

static bool put_block(void *context, int64_t left, int64_t top, const void *block, struct lifegen_error *error)
{
    struct tiles *tiles = context;
    void *place = tiles_edit(tiles, left >> tiles->format.level, top >> tiles->format.level, error);
    return place && memcpy(place, block, tiles->format.bytes);
}

/* A leaf that is smaller than a tile: see block_format_for_leaves. */
static bool put_small_block(void *context, int64_t left, int64_t top, const void *block, struct lifegen_error *error)
{
    struct tiles *tiles = context;
    const struct block_format *format = &tiles->format;
    void *place = tiles_edit(tiles, left >> format->level, top >> format->level, error);
    uint64_t bits = 0;
    for (int y = 0; y < 8; y++)
        bits |= (uint64_t)gather_bits(load_eight((const uint8_t *)block + 8 * y)) << 8 * y;
    if (place)
        block_add_bits(format, place, left & (format->side - 1), top & (format->side - 1), bits);
    return place;
}

static bool put_tree(struct tiles *tiles, struct store *store, struct tree tree, struct lifegen_error *error)
{
    bool are_small = store->format.level < tiles->format.level;
    return tree_walk(store, tree, RECT_EVERYWHERE,
                     (struct block_visitor){are_small ? put_small_block : put_block, tiles}, error);
}

/* Leaves the tiles empty again. */
static bool replay_census(struct tiles *tiles, const struct hashlife *source, struct lifegen_error *error)
{
    struct census census;
    if (!put_tree(tiles, source->store, source->counted, error) || !tiles_census(&tiles->base.universe, &census, error))
        return false;
    for (uint32_t i = 1; i < tiles->count; i++) {
        tile_prepare_write(tiles, i, tiles_parity(tiles));
        memset(tile_block(tiles, i, tiles_parity(tiles)), 0, tiles->format.bytes);
    }
    return true;
}

struct tiles *tiles_from_hashlife(const struct hashlife *source, bool with_census, struct lifegen_error *error)
{
    struct tiles *tiles = (struct tiles *)tiles_engine.create(&source->base.universe, error);
    if (!tiles)
        return NULL;
    if ((!with_census || replay_census(tiles, source, error)) && put_tree(tiles, source->store, source->tree, error))
        return tiles;
    tiles_engine.free(&tiles->base.universe);
    return NULL;
}
