/* Advancing a tree by any number of generations in one pass.
 *
 * A node's span is done in two halves. If it is at least half the longest, the first half is a full one and the second
 * takes the rest; otherwise the first takes it all. So at each level only two spans occur, the longest and the step's
 * remainder, and a node has room for the result of each. The first is good for ever, whatever later steps are.
 *
 * Many look-ups miss the cache, and one node's look-ups depend on each other. So nodes of a level go through
 * each stage in batches, and their misses overlap. */
#include "universe/hashlife_lookup.h"

enum { POLL_WORK = 1 << 22, NODE_WORK = 85, LEAF_WORK = 40 };

enum { BATCH = 128 };
_Static_assert((int)MOST_LOOKUPS <= STORE_ROOM, "a round of look-ups does not ask for room");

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

/* The centres of up to LEAVES_AT_ONCE quads of leaves. It needs room. */
static void advance_leaves(struct stepping *stepping, const struct quad *quads, int count, int generations,
                           node_id *ids)
{
    struct store *store = stepping->store;
    struct leaf_windows windows;
    windows.count = 0;
    for (int i = 0; i < count; windows.count += !quad_is_empty(quads[i++]))
#pragma GCC unroll 4
        for (int corner = 0; corner < 4; corner++)
            prefetch_leaf(windows.quarters[windows.count][corner] = leaf_of(store, quads[i].at[corner]));
    struct block centres[LEAVES_AT_ONCE];
    store->work += store->format.leaf_kernel->advance(&store->format, &windows, stepping->parity, generations, centres);
    uint32_t spare = store->leaves.spare;
    node_id found[LEAVES_AT_ONCE];
    store_intern_leaves(store, centres, windows.count, found);
    for (int i = 0, next = 0; i < count; i++)
        ids[i] = quad_is_empty(quads[i]) ? EMPTY_NODE : found[next++];
    store->leaves_computed += windows.count;
    store->leaves_new += spare - store->leaves.spare;
    store->work += LEAF_WORK * windows.count + store->format.bytes / 2 * (spare - store->leaves.spare);
}

/* Nodes of one level that are advanced together, and what has been made of them so far. */
struct batch {
    int count, level;
    uint64_t span;
    uint32_t tag;
    node_id nodes[BATCH];

    /* The places, among the parts of the batch above, where one of these nodes stands in for its result. */
    int waiting_count;
    uint16_t waiting[9 * BATCH];

    struct held_nodes held; /* the parts that are in use */
    node_id parts[9 * BATCH];
};

static inline void start_batch(const struct stepping *stepping, struct batch *batch, int level, uint64_t span)
{
    batch->count = batch->waiting_count = 0;
    batch->level = level;
    batch->span = span;
    batch->tag = span_tag(stepping, span);
}

/* Gives a node's result, or else has it wait at `place` for the batch to work that out. */
ALWAYS_INLINE node_id enlist(const struct store *store, struct batch *batch, enum wish wish, node_id id, int place)
{
    struct node *node = node_of(store, id);
    if (wish == PARTIAL_RESULT && node->span != batch->tag) {
        node->partial = id ? NO_NODE : EMPTY_NODE;
        node->span = batch->tag;
    }
    node_id *result = result_of(node, wish), known = *result;
    batch->nodes[batch->count] = id;
    batch->count += known == NO_NODE;
    batch->waiting[batch->waiting_count] = place;
    batch->waiting_count += known >= PENDING_NODE;
    *result = known - (known == NO_NODE) * (NO_NODE - PENDING_NODE);
    return known >= PENDING_NODE ? id : known;
}

static bool compute_batch(struct stepping *stepping, struct batch *batch);

/* Puts results in place of the nodes that wait among `parts`, which the caller holds, and empties the batch. */
ALWAYS_INLINE bool run_batch(struct stepping *stepping, struct batch *batch, enum wish wish, node_id *parts)
{
    struct store *store = stepping->store;
    batch->held = (struct held_nodes){store->held, batch->parts, 0};
    store->held = &batch->held;
    bool done = compute_batch(stepping, batch);
    store->held = batch->held.outer;
    for (int i = 0; i < batch->count; i++)
        *result_of(node_of(store, batch->nodes[i]), wish) = done ? batch->parts[i] : NO_NODE;
    for (int i = 0; done && i < batch->waiting_count; i++)
        parts[batch->waiting[i]] = *result_of(node_of(store, parts[batch->waiting[i]]), wish);
    batch->count = batch->waiting_count = 0;
    return done;
}

/* Makes the new parts of these nodes of the batch. It needs room. */
ALWAYS_INLINE void look_up_parts(struct store *store, struct batch *batch, int first, int end, int width,
                                 enum wish wish, struct batch *lower)
{
    struct lookups lookups;
    lookups.nodes = store->nodes;
    lookups.count = 0;
    for (int i = first; i < end; i++)
        if (width == 9)
            lookups_ask_for_nine(&lookups, batch->nodes[i]);
        else if (width == 4)
            lookups_ask_for_four(&lookups, &batch->parts[9 * i], wish == THE_NODE);
        else
            lookups_ask(&lookups, load_quad(&batch->parts[4 * i]));
    uint32_t tag = wish == PARTIAL_RESULT ? lower->tag : 0;
    uint64_t open = lookups_answer(&lookups, width, wish, tag, &batch->parts[width * first]);
    for (; open; open &= open - 1) {
        int index = lookups.count - 1 - __builtin_ctzll(open), place = width * first + index;
        node_id id = lookups_settle(&lookups, store, width, index);
        batch->parts[place] = wish == THE_NODE ? id : enlist(store, lower, wish, id, place);
    }
}

/* Gives each node of the batch `width` new parts: nine from the node, four from those, or one from those. Results that
 * are not known are worked out in `lower`. */
ALWAYS_INLINE bool take_stage(struct stepping *stepping, struct batch *batch, int width, enum wish wish,
                              struct batch *lower)
{
    struct store *store = stepping->store;
    for (int first = 0, end; first < batch->count; first = end) {
        if (!can_go_on(stepping)) {
            for (int i = 0; wish != THE_NODE && i < lower->count; i++)
                *result_of(node_of(store, lower->nodes[i]), wish) = NO_NODE;
            return false;
        }
        end = min_int(first + MOST_LOOKUPS / width, batch->count);
        look_up_parts(store, batch, first, end, width, wish, lower);
        if (width == 9)
            batch->held.count = 9 * end;
        if (wish != THE_NODE && lower->count > (end < batch->count ? BATCH - MOST_LOOKUPS : 0) &&
            !run_batch(stepping, lower, wish, batch->parts))
            return false;
    }
    batch->held.count = width * batch->count;
    return true;
}

ALWAYS_INLINE bool advance_parts(struct stepping *stepping, struct batch *batch, int width, uint64_t span)
{
    struct batch lower;
    start_batch(stepping, &lower, batch->level - 1, span);
    return span == FULL_SPAN ? take_stage(stepping, batch, width, FULL_RESULT, &lower)
                             : take_stage(stepping, batch, width, PARTIAL_RESULT, &lower);
}

/* Like a stage of width four, where the nine parts are leaves. */
static bool cut_leaf_centres(struct stepping *stepping, struct batch *batch)
{
    for (int i = 0; i < batch->count; i++) {
        if (!can_go_on(stepping))
            return false;
        struct quad quads[4];
        for (int corner = 0; corner < 4; corner++)
            quads[corner] = quad_among_nine(&batch->parts[9 * i], corner);
        advance_leaves(stepping, quads, 4, 0, &batch->parts[4 * i]);
    }
    return true;
}

static bool compute_leaves(struct stepping *stepping, struct batch *batch)
{
    struct store *store = stepping->store;
    int generations = batch->span == FULL_SPAN ? store->format.side / 2 : (int)batch->span;
    while (batch->held.count < batch->count) {
        if (!can_go_on(stepping))
            return false;
        int first = batch->held.count, count = min_int(LEAVES_AT_ONCE, batch->count - first);
        struct quad quads[LEAVES_AT_ONCE];
        for (int i = 0; i < count; i++)
            quads[i] = node_of(store, batch->nodes[first + i])->children;
        advance_leaves(stepping, quads, count, generations, &batch->parts[first]);
        batch->held.count += count;
    }
    return true;
}

/* Leaves each node's result at the start of `parts`. */
static bool compute_batch(struct stepping *stepping, struct batch *batch)
{
    struct store *store = stepping->store;
    int level = batch->level;
    uint64_t span = batch->span;
    if (level == store->format.level + 1)
        return compute_leaves(stepping, batch);
    store->work += NODE_WORK * batch->count;
    bool is_long = span == FULL_SPAN || (level - 3 < 64 && span >> (level - 3));
    uint64_t rest = span == FULL_SPAN || !is_long ? 0 : span - (UINT64_C(1) << (level - 3));
    return advance_parts(stepping, batch, 9, is_long ? FULL_SPAN : span) &&
           (span == FULL_SPAN || rest          ? advance_parts(stepping, batch, 4, rest)
            : level == store->format.level + 2 ? cut_leaf_centres(stepping, batch)
                                               : take_stage(stepping, batch, 4, THE_NODE, NULL)) &&
           take_stage(stepping, batch, 1, THE_NODE, NULL);
}

/* Replaces a node, which the caller holds, with its centre `span` generations on: less than the longest. */
static bool advance_root(struct stepping *stepping, node_id *root, int level, uint64_t span)
{
    struct batch batch;
    start_batch(stepping, &batch, level, span);
    *root = enlist(stepping->store, &batch, PARTIAL_RESULT, *root, 0);
    return !batch.count || run_batch(stepping, &batch, PARTIAL_RESULT, root);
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
    bool done = root != NO_NODE && advance_root(stepping, &root, level, generations);
    store->held = NULL;
    if (!done)
        return stepping->has_given_up;
    struct tree tree = tree_shrunk(store, (struct tree){root, level - 1, self->tree.drop}, stepping->error);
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
    if (generations && universe->generation & 1 && store->tile_format.planes && universe->rule->phase_count > 1) {
        stepping.parity = 1;
        if (!advance_tree(&stepping, self, 1))
            return false;
        stepping.parity = 0;
        generations--;
    }
    return !generations || stepping.has_given_up || advance_tree(&stepping, self, generations);
}
