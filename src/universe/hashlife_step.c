/* Advancing a tree by any number of generations in one pass.
 *
 * A node's span is done in two halves. If it is at least half the longest, the first half is a full one and the second
 * takes the rest; otherwise the first takes it all. So at each level only two spans occur, the longest and the step's
 * remainder, and a node has room for the result of each. The first is good for ever, whatever later steps are.
 *
 * Nearly every look-up misses the cache, and one node's look-ups depend on each other. So nodes of a level go through
 * each stage in batches, and their misses overlap. */
#include "universe/hashlife.h"

enum { POLL_WORK = 1 << 22, NODE_WORK = 250 };

/* A batch's look-ups are made a group of nodes at a time. */
enum { BATCH = 128, GROUP = STORE_ROOM / 5 };

#define FIRST_LONG_TAG (UINT32_C(1) << 31)

struct stepping {
    struct store *store;
    const struct universe *universe;
    int parity; /* 1 only for a single generation, since every full span is even */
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
        stepping->next_check =
            stepping->last_work - store->work < POLL_WORK ? stepping->last_work : store->work + POLL_WORK;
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
    store->work += store->format.leaf_kernel->advance(&store->format, quarters, stepping->parity, generations, &centre);
    uint32_t spare = store->leaves.spare;
    node_id id = store_intern_leaf(store, &centre);
    store->leaves_computed++;
    store->leaves_new += spare - store->leaves.spare;
    return id;
}

static inline void intern_all(struct store *store, const struct quad *quads, int count, node_id *ids)
{
    const struct pool *nodes = &store->nodes;
    uint64_t hashes[STORE_ROOM];
    for (int i = 0; i < count; i++) {
        hashes[i] = hash_key(&quads[i], sizeof quads[i]);
        __builtin_prefetch(&nodes->slots[hashes[i] & nodes->slot_mask]);
    }
    for (int i = 0; i < count; i++)
        __builtin_prefetch(node_of(store, pool_guess(nodes, hashes[i])));
    for (int i = 0; i < count; i++)
        ids[i] = quad_is_empty(quads[i]) ? EMPTY_NODE : store_intern_hashed(store, &quads[i], hashes[i]);
}

/* Nodes of one level that are advanced together, and what has been made of them so far. */
struct batch {
    int count, level;
    node_id nodes[BATCH];
    struct held_nodes held; /* the part of `parts` that is in use */
    node_id parts[9 * BATCH];
};

static void prefetch_nodes(const struct store *store, const node_id *ids, int count)
{
    for (int i = 0; i < count; i++)
        __builtin_prefetch(node_of(store, ids[i]));
}

/* The nine overlapping squares of half the side: the four children, then the five between them. */
static bool split_in_nine(struct stepping *stepping, struct batch *batch)
{
    struct store *store = stepping->store;
    node_id *corners = batch->parts, *others = corners + 4 * batch->count;
    for (int i = 0; i < batch->count; i++)
        memcpy(&corners[4 * i], node_of(store, batch->nodes[i]), sizeof(struct quad));
    prefetch_nodes(store, corners, 4 * batch->count);
    for (int first = 0; first < batch->count; first += GROUP) {
        int count = min_int(GROUP, batch->count - first);
        batch->held.count = 4 * batch->count + 5 * first;
        if (!can_go_on(stepping))
            return false;
        struct quad quads[STORE_ROOM], *quad = quads;
        for (const node_id *four = &corners[4 * first]; four < &corners[4 * (first + count)]; four += 4) {
            const node_id *nw = node_of(store, four[0])->children.at, *ne = node_of(store, four[1])->children.at;
            const node_id *sw = node_of(store, four[2])->children.at, *se = node_of(store, four[3])->children.at;
            *quad++ = (struct quad){{nw[1], ne[0], nw[3], ne[2]}};
            *quad++ = (struct quad){{nw[2], nw[3], sw[0], sw[1]}};
            *quad++ = (struct quad){{nw[3], ne[2], sw[1], se[0]}};
            *quad++ = (struct quad){{ne[2], ne[3], se[0], se[1]}};
            *quad++ = (struct quad){{sw[1], se[0], sw[3], se[2]}};
        }
        intern_all(store, quads, 5 * count, &others[5 * first]);
    }
    batch->held.count = 9 * batch->count;
    return true;
}

/* Instead of nodes with these children, which are of this level, makes their centres. */
static void intern_centres(struct stepping *stepping, struct quad *quads, int count, int level, node_id *ids)
{
    struct store *store = stepping->store;
    if (level == store->format.level) {
        for (int i = 0; i < count; i++)
            ids[i] = quad_is_empty(quads[i]) ? EMPTY_NODE : advance_leaves(stepping, quads[i], 0);
        return;
    }
    for (int i = 0; i < count; i++)
#pragma GCC unroll 4
        for (int corner = 0; corner < 4; corner++)
            quads[i].at[corner] = node_of(store, quads[i].at[corner])->children.at[3 - corner];
    intern_all(store, quads, count, ids);
}

/* From the nine results, the four overlapping squares that they make up, or only the centres of those. */
static bool regroup_in_four(struct stepping *stepping, struct batch *batch, bool as_centres)
{
    for (int first = 0; first < batch->count; first += GROUP) {
        int count = min_int(GROUP, batch->count - first);
        if (!can_go_on(stepping))
            return false;
        struct quad quads[STORE_ROOM], *quad = quads;
        for (int i = first; i < first + count; i++) {
            const node_id *corner = &batch->parts[4 * i], *other = &batch->parts[4 * batch->count + 5 * i];
            node_id north = other[0], west = other[1], middle = other[2], east = other[3], south = other[4];
            *quad++ = (struct quad){{corner[0], north, west, middle}};
            *quad++ = (struct quad){{north, corner[1], middle, east}};
            *quad++ = (struct quad){{west, middle, corner[2], south}};
            *quad++ = (struct quad){{middle, east, south, corner[3]}};
        }
        if (as_centres)
            intern_centres(stepping, quads, 4 * count, batch->level - 2, &batch->parts[4 * first]);
        else
            intern_all(stepping->store, quads, 4 * count, &batch->parts[4 * first]);
    }
    batch->held.count = 4 * batch->count;
    return true;
}

static bool join_in_one(struct stepping *stepping, struct batch *batch)
{
    for (int first = 0; first < batch->count; first += STORE_ROOM) {
        int count = min_int(STORE_ROOM, batch->count - first);
        if (!can_go_on(stepping))
            return false;
        struct quad quads[STORE_ROOM];
        for (int i = 0; i < count; i++)
            memcpy(&quads[i], &batch->parts[4 * (first + i)], sizeof quads[i]);
        intern_all(stepping->store, quads, count, &batch->parts[first]);
    }
    return true;
}

static bool advance_all(struct stepping *stepping, node_id *ids, int count, int level, uint64_t span);

/* Leaves each node's result at the start of `parts`. */
static bool compute_batch(struct stepping *stepping, struct batch *batch, uint64_t span)
{
    struct store *store = stepping->store;
    int level = batch->level, count = batch->count;
    if (level == store->format.level + 1) {
        for (int i = 0; i < count; batch->held.count = ++i) {
            if (!can_go_on(stepping))
                return false;
            batch->parts[i] = advance_leaves(stepping, node_of(store, batch->nodes[i])->children,
                                             span == FULL_SPAN ? store->format.side / 2 : (int)span);
        }
        return true;
    }
    store->work += NODE_WORK * count;
    bool is_long = span == FULL_SPAN || (level - 3 < 64 && span >> (level - 3));
    uint64_t rest = span == FULL_SPAN || !is_long ? 0 : span - (UINT64_C(1) << (level - 3));
    bool is_halfway = span == FULL_SPAN || rest;
    return split_in_nine(stepping, batch) &&
           advance_all(stepping, batch->parts, 9 * count, level - 1, is_long ? FULL_SPAN : span) &&
           regroup_in_four(stepping, batch, !is_halfway) &&
           (!is_halfway || advance_all(stepping, batch->parts, 4 * count, level - 1, rest)) &&
           join_in_one(stepping, batch);
}

static node_id *result_of(struct node *node, uint64_t span)
{
    return span == FULL_SPAN ? &node->full : &node->partial;
}

static bool run_batch(struct stepping *stepping, struct batch *batch, uint64_t span)
{
    struct store *store = stepping->store;
    batch->held = (struct held_nodes){store->held, batch->parts, 0};
    store->held = &batch->held;
    bool done = compute_batch(stepping, batch, span);
    store->held = batch->held.outer;
    for (int i = 0; i < batch->count; i++)
        *result_of(node_of(store, batch->nodes[i]), span) = done ? batch->parts[i] : NO_NODE;
    return done;
}

/* Replaces each node, which the caller holds, with its centre `span` generations on. */
static bool advance_all(struct stepping *stepping, node_id *ids, int count, int level, uint64_t span)
{
    const struct store *store = stepping->store;
    uint32_t tag = span_tag(stepping, span);
    struct batch batch;
    batch.level = level;
    for (int next = 0; next < count;) {
        uint16_t waiting[9 * BATCH];
        int waiting_count = 0;
        for (batch.count = 0; next < count && batch.count < BATCH; next++) {
            node_id id = ids[next];
            struct node *node = node_of(store, id);
            if (span != FULL_SPAN && node->span != tag) {
                node->partial = id ? NO_NODE : EMPTY_NODE;
                node->span = tag;
            }
            /* Without branches, which could not be predicted. A node that occurs again is found pending. */
            node_id *place = result_of(node, span), result = *place;
            batch.nodes[batch.count] = id;
            batch.count += result == NO_NODE;
            waiting[waiting_count] = next;
            waiting_count += result >= PENDING_NODE;
            if (result == NO_NODE)
                *place = PENDING_NODE;
            ids[next] = result >= PENDING_NODE ? id : result;
        }
        if (batch.count && !run_batch(stepping, &batch, span))
            return false;
        for (int i = 0; i < waiting_count; i++)
            ids[waiting[i]] = *result_of(node_of(store, ids[waiting[i]]), span);
    }
    return true;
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
    node_id root = tree_expanded(store, self->tree, level, stepping->error).root;
    store->held = &(struct held_nodes){NULL, &root, 1};
    bool done = root != NO_NODE && advance_all(stepping, &root, 1, level, generations);
    store->held = NULL;
    if (!done)
        return stepping->has_given_up;
    struct tree tree = tree_shrunk(store, (struct tree){root, level - 1}, stepping->error);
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
        .next_check = store->work + (budget < POLL_WORK ? budget : POLL_WORK),
        .last_work = budget < UINT64_MAX - store->work ? store->work + budget : UINT64_MAX,
        .error = error,
    };
    store->steps_since_collection++;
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
