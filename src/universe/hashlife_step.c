/* Advancing a tree by any number of generations in one pass.
 *
 * A node's span is done in two halves. If it is at least half the longest, the first half is a full one and the second
 * takes the rest; otherwise the first takes it all. So at each level only two spans occur, the longest and the step's
 * remainder, and a node has room for the result of each. The first is good for ever, whatever later steps are. */
#include "universe/hashlife.h"

enum { POLL_WORK = 1 << 22, NODE_WORK = 150 };
#define FIRST_LONG_TAG (UINT32_C(1) << 31)

struct stepping {
    struct store *store;
    const struct universe *universe;
    int parity; /* 1 only for a single generation, since every full span is even */
    uint64_t leaf_work;
    uint64_t next_check, last_work;
    bool has_given_up;
    struct lifegen_error *error;
};

/* 0, for the longest span of any node, stands in for a number that may pass 2^63. */
enum { FULL_SPAN = 0 };

static uint32_t span_tag(const struct stepping *stepping, uint64_t span)
{
    return stepping->parity ? 0 : span < FIRST_LONG_TAG ? span : stepping->store->long_step_tag;
}

static bool check_in(struct stepping *stepping)
{
    struct store *store = stepping->store;
    if (store->work >= stepping->next_check) {
        stepping->has_given_up = store->work >= stepping->last_work;
        stepping->next_check = stepping->last_work - store->work < POLL_WORK ? stepping->last_work : store->work + POLL_WORK;
        if (stepping->has_given_up || !host_poll(store->host, stepping->universe->generation, stepping->error))
            return false;
    }
    return store_has_room(store) || store_grow_or_collect(store, stepping->error);
}

/* Comes before adding nodes, at a point where all that is still needed is held. */
static inline bool can_go_on(struct stepping *stepping)
{
    return (stepping->store->work < stepping->next_check && store_has_room(stepping->store)) || check_in(stepping);
}

static node_id advance_leaves(struct stepping *stepping, struct quad leaves, int generations)
{
    struct store *store = stepping->store;
    const void *quarters[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        quarters[i] = leaf_of(store, leaves.at[i]);
    struct block centre;
    store->format.kernel->advance_centre(&store->format, quarters, stepping->parity, generations, &centre);
    store->work += 50 + stepping->leaf_work * generations;
    return store_intern_leaf(store, &centre);
}

/* Of the node of this level that has these children. */
static node_id centre_of(struct stepping *stepping, struct quad children, int level)
{
    struct store *store = stepping->store;
    if (quad_is_empty(children))
        return EMPTY_NODE;
    if (level == store->format.level + 1)
        return advance_leaves(stepping, children, 0);
    struct quad centre;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        centre.at[i] = node_of(store, children.at[i])->children.at[3 - i];
    return store_intern_node(store, centre);
}

/* Each look-up is likely to miss the cache twice, so all of them are started before any is finished. */
static inline __attribute__((always_inline)) void intern_all(struct store *store, const struct quad *quads, int count,
                                                             node_id *ids)
{
    const struct pool *nodes = &store->nodes;
    uint64_t hashes[5];
#pragma GCC unroll 5
    for (int i = 0; i < count; i++) {
        hashes[i] = hash_key(&quads[i], sizeof quads[i]);
        __builtin_prefetch(&nodes->slots[hashes[i] & nodes->slot_mask]);
    }
#pragma GCC unroll 5
    for (int i = 0; i < count; i++)
        __builtin_prefetch(node_of(store, nodes->slots[hashes[i] & nodes->slot_mask] & nodes->slot_mask));
#pragma GCC unroll 5
    for (int i = 0; i < count; i++)
        ids[i] = quad_is_empty(quads[i]) ? EMPTY_NODE : store_intern_hashed(store, &quads[i], hashes[i]);
}

static node_id compute(struct stepping *stepping, struct node *node, int level, uint64_t span);

/* Replaces each node with its centre, `span` generations on. */
static inline __attribute__((always_inline)) bool advance_all(struct stepping *stepping, node_id *ids, int count,
                                                              int level, uint64_t span)
{
    uint32_t tag = span_tag(stepping, span);
    for (int i = 0; i < count; i++) {
        struct node *node = node_of(stepping->store, ids[i]);
        node_id result = span == FULL_SPAN ? node->full : node->span == tag || !ids[i] ? node->partial : NO_NODE;
        if (result == NO_NODE) {
            result = compute(stepping, node, level, span);
            if (result == NO_NODE)
                return false;
            *(span == FULL_SPAN ? &node->full : &node->partial) = result;
            node->span = span == FULL_SPAN ? node->span : tag;
        }
        ids[i] = result;
    }
    return true;
}

static inline node_id compute_from_parts(struct stepping *stepping, struct quad children, int level, uint64_t span,
                                         struct held_nodes *held)
{
    struct store *store = stepping->store;
    node_id *nine = held->ids, *four = held->ids + 9;
    struct grandchildren grid = grandchildren_of(store, children);
    const struct quad between[5] = {quad_at(&grid, 1, 0), quad_at(&grid, 0, 1), quad_at(&grid, 2, 1),
                                    quad_at(&grid, 1, 2), quad_at(&grid, 1, 1)};
    node_id found[5];
    intern_all(store, between, 5, found);
    const node_id *corners = children.at;
    const node_id parts[9] = {corners[0], found[0],   corners[1], found[1],  found[4],
                              found[2],   corners[2], found[3],   corners[3]};
    memcpy(nine, parts, sizeof parts);

    bool is_long = span == FULL_SPAN || (level - 3 < 64 && span >> (level - 3));
    if (!advance_all(stepping, nine, 9, level - 1, is_long ? FULL_SPAN : span) || !can_go_on(stepping))
        return NO_NODE;
    struct quad quads[4], result;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        const node_id *corner = &nine[i / 2 * 3 + i % 2];
        quads[i] = (struct quad){{corner[0], corner[1], corner[3], corner[4]}};
    }
    uint64_t rest = span == FULL_SPAN || !is_long ? 0 : span - (UINT64_C(1) << (level - 3));
    if (span == FULL_SPAN || rest) {
        intern_all(store, quads, 4, four);
        if (!advance_all(stepping, four, 4, level - 1, rest) || !can_go_on(stepping))
            return NO_NODE;
    } else {
        for (int i = 0; i < 4; i++)
            four[i] = centre_of(stepping, quads[i], level - 1);
    }
    memcpy(&result, four, sizeof result);
    return store_intern_node(store, result);
}

/* The caller holds the node. */
static node_id compute(struct stepping *stepping, struct node *node, int level, uint64_t span)
{
    struct store *store = stepping->store;
    if (!can_go_on(stepping))
        return NO_NODE;
    if (level == store->format.level + 1)
        return advance_leaves(stepping, node->children, span == FULL_SPAN ? store->format.side / 2 : (int)span);
    struct held_nodes held = {.outer = store->held};
    store->held = &held;
    store->work += NODE_WORK;
    node_id result = compute_from_parts(stepping, node->children, level, span, &held);
    store->held = held.outer;
    return result;
}

static void tag_long_step(struct store *store, int64_t generations)
{
    if (generations < FIRST_LONG_TAG || generations == store->long_step)
        return;
    store->long_step = generations;
    if (store->long_step_tag == UINT32_MAX)
        store_forget_results(store);
    store->long_step_tag = (store->long_step_tag + 1) | FIRST_LONG_TAG;
}

static bool advance_tree(struct stepping *stepping, struct hashlife *self, int64_t generations)
{
    struct store *store = self->store;
    if (!self->tree.root) {
        self->base.universe.generation += generations;
        return true;
    }
    store_tidy(store);
    tag_long_step(store, generations);
    /* The centre of this square has room for whatever the cells can reach. */
    int level = max_int(self->tree.level + 2, 3 + (generations > 1 ? 64 - __builtin_clzll(generations - 1) : 0));
    struct held_nodes held = {.ids = {tree_expanded(store, self->tree, level, stepping->error).root}};
    store->held = &held;
    bool done = held.ids[0] != NO_NODE && advance_all(stepping, held.ids, 1, level, generations);
    store->held = NULL;
    if (!done)
        return stepping->has_given_up;
    struct tree tree = tree_shrunk(store, (struct tree){held.ids[0], level - 1}, stepping->error);
    if (tree.root == NO_NODE || !tree_check_bounds(store, tree, stepping->error))
        return false;
    self->tree = tree;
    self->base.universe.generation += generations;
    return true;
}

bool hashlife_advance(struct hashlife *self, int64_t generations, uint64_t budget, struct lifegen_error *error)
{
    struct store *store = self->store;
    const struct universe *universe = &self->base.universe;
    struct stepping stepping = {
        .store = store,
        .universe = universe,
        .leaf_work = block_generation_work(&store->format),
        .next_check = store->work + (budget < POLL_WORK ? budget : POLL_WORK),
        .last_work = budget < UINT64_MAX - store->work ? store->work + budget : UINT64_MAX,
        .error = error,
    };
    store->collections_in_step = 0;
    /* Results are for a start at an even generation, where the rule alternates. */
    if (generations && universe->generation & 1 && store->format.planes && universe->rule->phase_count > 1) {
        stepping.parity = 1;
        if (!advance_tree(&stepping, self, 1))
            return false;
        stepping.parity = 0;
        generations--;
    }
    return !generations || stepping.has_given_up || advance_tree(&stepping, self, generations);
}
