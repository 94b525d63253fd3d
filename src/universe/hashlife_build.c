/* New trees from old: resized, moved and overlaid. Each meets a distinct node once, so none expands a tree. */
#include "universe/hashlife.h"

struct tree tree_expanded(struct store *store, struct tree tree, int level, struct lifegen_error *error)
{
    if (tree.root == EMPTY_NODE || tree.root == NO_NODE || tree.level >= level)
        return (struct tree){tree.root, max_int(tree.level, level), tree.drop};
    struct quad children = node_of(store, tree.root)->children;
    for (int i = 0; i < 4; i++)
        for (int next = tree.level; next < level && children.at[i] != NO_NODE; next++) {
            struct quad around = {{EMPTY_NODE}};
            around.at[3 - i] = children.at[i];
            children.at[i] = store_add_node(store, around, error);
        }
    return (struct tree){store_add_node(store, children, error), level, tree.drop};
}

struct tree tree_shrunk(struct store *store, struct tree tree, struct lifegen_error *error)
{
    int least = store->format.level + 1;
    if (tree.root == EMPTY_NODE || tree.root == NO_NODE)
        return (struct tree){tree.root, least, tree.drop};
    struct quad children = node_of(store, tree.root)->children;
    for (; tree.level > least; tree.level--) {
        struct grandchildren grid = grandchildren_of(store, children);
        node_id rim = 0;
        for (int i = 0; i < 4; i++)
            rim |= grid.at[0][i] | grid.at[3][i] | grid.at[i][0] | grid.at[i][3];
        if (rim)
            break;
        children = quad_at(&grid, 1, 1);
    }
    return (struct tree){store_add_node(store, children, error), tree.level, tree.drop};
}

struct building {
    struct store *store;
    struct memo memo;
    uint64_t left, top; /* for moving: modulo a node's side, where the square to cut out starts */
    struct lifegen_error *error;
};

static node_id remember(struct building *building, struct memo_key key, node_id id)
{
    struct store *store = building->store;
    if (id == NO_NODE || !memo_add(&building->memo, key, id, building->error))
        return NO_NODE;
    if (building->memo.count % 4096)
        return id;
    bool fits = store_can_afford(store, building->memo.capacity * sizeof *building->memo.entries) ||
                store_fail_exhausted(store, building->error);
    return fits && host_poll(store->host, store->universes->base.universe.generation, building->error) ? id : NO_NODE;
}

static node_id cut_leaf(struct building *building, struct quad leaves)
{
    const struct block_format *format = &building->store->format;
    const void *quarters[4];
    for (int i = 0; i < 4; i++)
        quarters[i] = leaf_of(building->store, leaves.at[i]);
    struct block block;
    block_cut(format, quarters, building->left % format->side, building->top % format->side, &block);
    return store_add_leaf(building->store, &block, building->error);
}

/* From four nodes of this level, the square of the same size that starts within the first. */
static node_id cut(struct building *building, struct quad quad, int level)
{
    struct store *store = building->store;
    uint64_t offsets = building->left | building->top;
    if (quad_is_empty(quad) || !offsets || __builtin_ctzll(offsets) >= level)
        return quad.at[0];
    struct memo_key key = {{quad.at[0], quad.at[1], quad.at[2], quad.at[3]}};
    const cell_count *known = memo_find(&building->memo, key);
    if (known)
        return *known;
    if (level == store->format.level)
        return remember(building, key, cut_leaf(building, quad));
    struct grandchildren grid = grandchildren_of(store, quad);
    /* Above 64 bits the offsets continue with their sign. */
    int bit = min_int(level - 1, 63), x = building->left >> bit & 1, y = building->top >> bit & 1;
    struct quad children;
    for (int i = 0; i < 4; i++) {
        children.at[i] = cut(building, quad_at(&grid, x + i % 2, y + i / 2), level - 1);
        if (children.at[i] == NO_NODE)
            return NO_NODE;
    }
    return remember(building, key, store_add_node(store, children, building->error));
}

struct tree tree_moved(struct store *store, struct tree tree, int64_t dx, int64_t dy, struct lifegen_error *error)
{
    uint64_t distance = (dx < 0 ? -(uint64_t)dx : (uint64_t)dx) | (dy < 0 ? -(uint64_t)dy : (uint64_t)dy);
    if (!distance)
        return tree;
    int level = max_int(tree.level + 1, 66 - __builtin_clzll(distance));
    tree = tree_expanded(store, tree, level, error);
    if (tree.root == NO_NODE)
        return tree;
    /* Moving right is cutting from the left, where the square starts in an empty neighbour. */
    struct quad around = {{EMPTY_NODE}};
    around.at[2 * (dy > 0) + (dx > 0)] = tree.root;
    struct building building = {store, {0}, -(uint64_t)dx, -(uint64_t)dy, error};
    tree.root = cut(&building, around, level);
    memo_free(&building.memo);
    return tree_shrunk(store, tree, error);
}

struct tree tree_dropped(struct store *store, struct tree tree, int drop, struct lifegen_error *error)
{
    tree = tree_moved(store, tree, 0, tree.drop - drop, error);
    tree.drop = drop;
    return tree;
}

static node_id overlay_leaves(struct building *building, node_id under, node_id over)
{
    struct store *store = building->store;
    uint8_t states[MAX_BLOCK_SIDE * MAX_BLOCK_SIDE];
    struct block block;
    memcpy(&block, leaf_of(store, under), store->format.bytes);
    block_unpack(&store->format, leaf_of(store, over), states, MAX_BLOCK_SIDE);
    block_pack(&store->format, &block, states, MAX_BLOCK_SIDE);
    return store_add_leaf(store, &block, building->error);
}

static node_id overlay(struct building *building, node_id under, node_id over)
{
    struct store *store = building->store;
    if (under == EMPTY_NODE || over == EMPTY_NODE || under == over)
        return under | over;
    struct memo_key key = {{under, over}};
    const cell_count *known = memo_find(&building->memo, key);
    if (known)
        return *known;
    if (under & LEAF_FLAG)
        return remember(building, key, overlay_leaves(building, under, over));
    struct quad children;
    for (int i = 0; i < 4; i++) {
        children.at[i] = overlay(building, node_of(store, under)->children.at[i], node_of(store, over)->children.at[i]);
        if (children.at[i] == NO_NODE)
            return NO_NODE;
    }
    return remember(building, key, store_add_node(store, children, building->error));
}

struct tree tree_overlaid(struct store *store, struct tree under, struct tree over, struct lifegen_error *error)
{
    if (under.root == EMPTY_NODE)
        return over;
    over = tree_expanded(store, tree_dropped(store, over, under.drop, error), under.level, error);
    under = over.root == NO_NODE ? over : tree_expanded(store, under, over.level, error);
    if (under.root == NO_NODE)
        return under;
    struct building building = {.store = store, .error = error};
    under.root = overlay(&building, under.root, over.root);
    memo_free(&building.memo);
    return under;
}
