/* Trees from tiles, and to and from the quadtrees of pattern files, whose leaves are smaller. */
#include <stdlib.h>

#include "base/memory.h"
#include "universe/hashlife.h"
#include "universe/tiles.h"

/* ---- From tiles ---- */

struct placed_leaf {
    uint64_t position[2]; /* in leaves, from the root's corner */
    node_id id;
};

/* Puts first the leaves in which this bit of one coordinate is clear, and counts them. */
static size_t partition(struct placed_leaf *leaves, size_t count, int axis, int bit)
{
    size_t clear = 0;
    for (size_t i = 0; i < count; i++) {
        struct placed_leaf leaf = leaves[i];
        leaves[i] = leaves[clear];
        leaves[clear] = leaf;
        clear += !(leaf.position[axis] >> bit & 1);
    }
    return clear;
}

/* A node that is 2^height leaves wide. */
static node_id gather(struct store *store, struct placed_leaf *leaves, size_t count, int height,
                      struct lifegen_error *error)
{
    if (!count || !height)
        return count ? leaves->id : EMPTY_NODE;
    size_t north = partition(leaves, count, 1, height - 1);
    size_t starts[5] = {0, partition(leaves, north, 0, height - 1), north,
                        north + partition(leaves + north, count - north, 0, height - 1), count};
    struct quad children;
    for (int i = 0; i < 4; i++) {
        children.at[i] = gather(store, leaves + starts[i], starts[i + 1] - starts[i], height - 1, error);
        if (children.at[i] == NO_NODE)
            return NO_NODE;
    }
    return store_add_node(store, children, error);
}

/* From a byte a cell, in rows MAX_BLOCK_SIDE apart. */
static node_id add_states(struct store *store, const uint8_t *states, int level, struct lifegen_error *error)
{
    if (level == store->format.level) {
        struct block block;
        block_pack(&store->format, memset(&block, 0, store->format.bytes), states, MAX_BLOCK_SIDE);
        return store_add_leaf(store, &block, error);
    }
    struct quad children;
    for (int i = 0; i < 4; i++)
        children.at[i] =
            add_states(store, states + ((i / 2 * MAX_BLOCK_SIDE + i % 2) << (level - 1)), level - 1, error);
    return store_add_node(store, children, error);
}

static node_id add_tile(struct store *store, const void *block, struct lifegen_error *error)
{
    const struct block_format *format = &store->tile_format;
    if (format->level == store->format.level || block_is_empty(format, block))
        return store_add_leaf(store, block, error);
    uint8_t states[MAX_BLOCK_SIDE * MAX_BLOCK_SIDE];
    block_unpack(format, block, states, MAX_BLOCK_SIDE);
    return add_states(store, states, format->level, error);
}

struct tree tree_from_tiles(struct store *store, const struct tiles *tiles, bool counted, struct lifegen_error *error)
{
    uint64_t magnitudes = 0;
    for (const struct tile *tile = tiles->tiles; tile < tiles->tiles + tiles->count; tile++)
        magnitudes |= (tile->x < 0 ? ~tile->x : tile->x) | (tile->y < 0 ? ~tile->y : tile->y);
    int height = magnitudes ? 65 - __builtin_clzll(magnitudes) : 1;
    uint64_t half = UINT64_C(1) << (height - 1);

    struct placed_leaf *leaves = allocate(tiles->count, sizeof *leaves, error);
    size_t count = 0;
    node_id id = leaves ? EMPTY_NODE : NO_NODE;
    for (uint32_t i = 1; id != NO_NODE && i < tiles->count; i++) {
        id = add_tile(store, counted ? tile_counted_block(tiles, i) : tile_block(tiles, i, tiles_parity(tiles)), error);
        if (id != EMPTY_NODE)
            leaves[count++] = (struct placed_leaf){{half + tiles->tiles[i].x, half + tiles->tiles[i].y}, id};
    }
    if (id != NO_NODE)
        id = gather(store, leaves, count, height, error);
    free(leaves);
    return tree_shrunk(store, (struct tree){.root = id, .level = store->tile_format.level + height}, error);
}

/* ---- From a quadtree ---- */

/* Paints the part of a square at (x, y) that falls in a block. */
static void paint(const struct quadtree *quadtree, uint32_t index, int x, int y, const struct block_format *format,
                  void *block)
{
    const struct quadnode *node = &quadtree->nodes[index];
    int half = index ? 1 << (node->level - 1) : 0, side = format->side;
    if (!index || x >= side || y >= side || x + 2 * half <= 0 || y + 2 * half <= 0)
        return;
    if (node->level == quadtree->leaf_level && node->level == QUADTREE_BIT_LEAF_LEVEL) {
        block_add_bits(format, block, x, y, node->bits);
        return;
    }
    for (int i = 0; i < 4; i++) {
        int left = x + i % 2 * half, top = y + i / 2 * half;
        if (node->level > quadtree->leaf_level)
            paint(quadtree, node->children[i], left, top, format, block);
        else if (node->children[i] && left >= 0 && left < side && top >= 0 && top < side)
            block_set_run(format, block, left, top, 1, node->children[i]);
    }
}

static node_id import_leaf(struct store *store, const struct quadtree *quadtree, uint32_t index, int x, int y,
                           struct lifegen_error *error)
{
    struct block block;
    memset(&block, 0, store->format.bytes);
    paint(quadtree, index, x, y, &store->format, &block);
    return store_add_leaf(store, &block, error);
}

/* In the order of the file, in which children come first. `ids` has room for every node up to the root. */
static node_id import_nodes(struct store *store, const struct quadtree *quadtree, node_id *ids,
                            struct lifegen_error *error)
{
    for (uint32_t i = 1; i <= quadtree->root; i++) {
        const struct quadnode *node = &quadtree->nodes[i];
        const uint32_t *at = node->children;
        if (node->level > store->format.level)
            ids[i] = store_add_node(store, (struct quad){{ids[at[0]], ids[at[1]], ids[at[2]], ids[at[3]]}}, error);
        else if (node->level == store->format.level)
            ids[i] = import_leaf(store, quadtree, i, 0, 0, error);
        if (ids[i] == NO_NODE)
            return NO_NODE;
    }
    return ids[quadtree->root];
}

/* For a root that is no larger than a leaf, and so straddles four. */
static node_id import_small_root(struct store *store, const struct quadtree *quadtree, int level,
                                 struct lifegen_error *error)
{
    int side = store->format.side, corner = side - (1 << level) / 2;
    struct quad children;
    for (int i = 0; i < 4; i++)
        children.at[i] =
            import_leaf(store, quadtree, quadtree->root, corner - i % 2 * side, corner - i / 2 * side, error);
    return store_add_node(store, children, error);
}

struct tree tree_from_quadtree(struct store *store, const struct quadtree *quadtree, struct lifegen_error *error)
{
    struct tree tree = {NO_NODE, quadtree->root ? quadtree->nodes[quadtree->root].level : 0, quadtree->centre_y == 1};
    if (tree.level <= store->format.level) {
        tree.root = quadtree->root ? import_small_root(store, quadtree, tree.level, error) : EMPTY_NODE;
        tree.level = store->format.level + 1;
    } else {
        node_id *ids = allocate((size_t)quadtree->root + 1, sizeof *ids, error);
        tree.root = ids ? import_nodes(store, quadtree, ids, error) : NO_NODE;
        free(ids);
    }
    return tree_moved(store, tree_shrunk(store, tree, error), quadtree->centre_x, quadtree->centre_y - tree.drop,
                      error);
}

/* ---- To a quadtree ---- */

struct exporting {
    const struct store *store;
    struct quadtree *quadtree;
    uint32_t *indexes[2];                    /* of each node and of each leaf; 0 at first */
    struct memo by_content[BIT_BLOCK_LEVEL]; /* for each level below that of a leaf */
    struct lifegen_error *error;
};

/* The index is 0 for an empty node. */
static bool add_unless_known(struct exporting *exporting, struct quadnode node, uint32_t *index)
{
    struct memo *memo = &exporting->by_content[node.level];
    struct memo_key key;
    memcpy(&key, node.children, sizeof key);
    *index = 0;
    if (!(key.words[0] | key.words[1] | key.words[2] | key.words[3]))
        return true;
    const cell_count *known = memo_find(memo, key);
    *index = known ? *known : 0;
    return known || (quadtree_add(exporting->quadtree, node, index, exporting->error) &&
                     memo_add(memo, key, *index, exporting->error));
}

/* A leaf as bits or as states, whichever the quadtree holds. */
struct leaf_cells {
    const uint32_t *rows; /* NULL for states */
    uint8_t states[MAX_BLOCK_SIDE][MAX_BLOCK_SIDE];
};

static bool describe_square(struct exporting *exporting, const struct leaf_cells *cells, int x, int y,
                            struct quadnode *node)
{
    int half = 1 << (node->level - 1);
    if (node->level > exporting->quadtree->leaf_level) {
        for (int i = 0; i < 4; i++) {
            struct quadnode child = {.level = node->level - 1};
            if (!describe_square(exporting, cells, x + i % 2 * half, y + i / 2 * half, &child) ||
                !add_unless_known(exporting, child, &node->children[i]))
                return false;
        }
    } else if (cells->rows) {
        for (int row = 0; row < 8; row++)
            node->bits |= (uint64_t)(cells->rows[y + row] >> x & 0xFF) << 8 * row;
    } else {
        for (int cell = 0; cell < 4; cell++)
            node->children[cell] = cells->states[y + cell / 2][x + cell % 2];
    }
    return true;
}

static bool describe_leaf(struct exporting *exporting, node_id id, struct quadnode *node)
{
    const struct store *store = exporting->store;
    uint32_t room[MAX_BLOCK_SIDE];
    struct leaf_cells cells;
    cells.rows = NULL;
    if (exporting->quadtree->leaf_level == QUADTREE_BIT_LEAF_LEVEL)
        cells.rows = block_occupied_rows(&store->format, leaf_of(store, id), room);
    if (!cells.rows)
        block_unpack(&store->format, leaf_of(store, id), &cells.states[0][0], MAX_BLOCK_SIDE);
    return describe_square(exporting, &cells, 0, 0, node);
}

static bool export_node(struct exporting *exporting, node_id id, int level, uint32_t *index)
{
    uint32_t *known = &exporting->indexes[id >= LEAF_FLAG][id & ~LEAF_FLAG];
    if (!*known && id != EMPTY_NODE) {
        struct quadnode node = {.level = level};
        if (id & LEAF_FLAG && !describe_leaf(exporting, id, &node))
            return false;
        for (int i = 0; i < 4 && !(id & LEAF_FLAG); i++)
            if (!export_node(exporting, node_of(exporting->store, id)->children.at[i], level - 1, &node.children[i]))
                return false;
        if (!quadtree_add(exporting->quadtree, node, known, exporting->error))
            return false;
    }
    *index = *known;
    return true;
}

bool tree_to_quadtree(struct store *store, struct tree tree, struct quadtree *quadtree, struct lifegen_error *error)
{
    *quadtree = (struct quadtree){
        .leaf_level = store->format.rule->states == 2 ? QUADTREE_BIT_LEAF_LEVEL : QUADTREE_STATE_LEAF_LEVEL,
        .centre_y = tree.drop,
    };
    uint32_t *indexes = allocate((size_t)store->nodes.capacity + store->leaves.capacity + 1, sizeof *indexes, error);
    if (!indexes)
        return false;
    struct exporting exporting = {store, quadtree, {indexes, indexes + store->nodes.capacity}, .error = error};
    bool done = export_node(&exporting, tree.root, tree.level, &quadtree->root);
    free(indexes);
    for (size_t i = 0; i < COUNT_OF(exporting.by_content); i++)
        memo_free(&exporting.by_content[i]);
    return done;
}
