/* Nodes and leaves, the memory that they may take, and garbage collection. */
#include <stdlib.h>

#include "base/memory.h"
#include "universe/hashlife.h"

/* Garbage may be useful again, so it is kept for some thousands of steps if that fits in `roomy_bytes`. */
enum { SMALL_BYTES = 16 << 20, FIRST_ROOMY_BYTES = 128 << 20, REMEMBERED_STEPS = 10000 };

struct store *store_create(const struct rule *rule, const struct host *host, struct lifegen_error *error)
{
    struct store *store = allocate(1, sizeof *store, error);
    if (!store)
        return NULL;
    if (!block_format_prepare(&store->tile_format, rule, host->cpu, error)) {
        free(store);
        return NULL;
    }
    store->format = block_format_for_leaves(&store->tile_format);
    store->host = host;
    store->references = 1;
    store->nodes = (struct pool){.item_bytes = sizeof(struct node), .key_bytes = sizeof(struct quad)};
    store->leaves = (struct pool){.item_bytes = store->format.bytes, .key_bytes = store->format.bytes};
    store->roomy_bytes = FIRST_ROOMY_BYTES;
    return store;
}

void store_release(struct store *store)
{
    if (--store->references)
        return;
    block_format_free(&store->tile_format);
    pool_free(&store->nodes);
    pool_free(&store->leaves);
    memo_free(&store->answers);
    free(store);
}

static uint64_t derived_bytes(const struct store *store)
{
    return store->answers.capacity * sizeof *store->answers.entries;
}

static uint64_t allocated_bytes(const struct store *store)
{
    return pool_bytes(&store->nodes, store->nodes.capacity) + pool_bytes(&store->leaves, store->leaves.capacity) +
           derived_bytes(store);
}

static uint64_t used_bytes(const struct store *store)
{
    const struct pool *nodes = &store->nodes, *leaves = &store->leaves;
    return pool_bytes(nodes, nodes->capacity - nodes->spare) + pool_bytes(leaves, leaves->capacity - leaves->spare) +
           derived_bytes(store);
}

bool store_can_afford(const struct store *store, uint64_t bytes)
{
    return allocated_bytes(store) + bytes <= store->host->max_memory_bytes;
}

bool store_fail_exhausted(struct store *store, struct lifegen_error *error)
{
    store->is_exhausted = true;
    return fail_outgrown_memory(store->host, error);
}

static void mark(struct store *store, node_id id, bool with_results)
{
    if (id >= PENDING_NODE)
        return;
    if (id & LEAF_FLAG) {
        pool_mark(&store->leaves, id ^ LEAF_FLAG);
    } else if (!pool_is_marked(&store->nodes, id)) {
        pool_mark(&store->nodes, id);
        struct node *node = node_of(store, id);
        if (!with_results)
            node->full = node->partial = NO_NODE;
        for (int i = 0; i < 4; i++)
            mark(store, node->children.at[i], with_results);
        mark(store, node->full, with_results);
        mark(store, node->partial, with_results);
    }
}

static void collect(struct store *store, bool with_results)
{
    if (!store->nodes.capacity || !store->leaves.capacity)
        return;
    pool_unmark_all(&store->nodes);
    pool_unmark_all(&store->leaves);
    for (const struct hashlife *universe = store->universes; universe; universe = universe->next) {
        mark(store, universe->tree.root, with_results);
        mark(store, universe->counted.root, with_results);
    }
    for (const struct held_nodes *held = store->held; held; held = held->outer)
        for (int i = 0; i < held->count; i++)
            mark(store, held->ids[i], with_results);
    pool_sweep(&store->nodes);
    pool_sweep(&store->leaves);
    memo_free(&store->answers);
    store->kept_bytes = used_bytes(store);
    store->steps_since_collection = 0;
    store->work += store->kept_bytes / 2;
}

void store_forget_results(struct store *store)
{
    collect(store, false);
}

static struct pool *pool_short_of_room(struct store *store)
{
    return store->nodes.spare < STORE_ROOM ? &store->nodes : &store->leaves;
}

/* `reserved_bytes` of the limit are left alone. */
static bool can_grow(const struct store *store, const struct pool *pool, uint64_t reserved_bytes)
{
    uint32_t capacity = pool_next_capacity(pool);
    return capacity <= POOL_MAX_ITEMS &&
           store_can_afford(store, pool_bytes(pool, capacity) - pool_bytes(pool, pool->capacity) + reserved_bytes);
}

bool store_grow(struct store *store, struct lifegen_error *error)
{
    while (!store_has_room(store)) {
        struct pool *pool = pool_short_of_room(store);
        if (!can_grow(store, pool, 0))
            return store_fail_exhausted(store, error);
        if (!pool_grow(pool, error))
            return false;
    }
    return true;
}

static bool collect_if_due(struct store *store)
{
    uint64_t used = used_bytes(store);
    bool is_stale = store->steps_since_collection >= REMEMBERED_STEPS;
    if (used < (is_stale ? SMALL_BYTES : store->roomy_bytes) || used < 2 * store->kept_bytes)
        return false;
    /* Work that fills the store quickly is likely to need again what is thrown away. */
    if (!is_stale)
        store->roomy_bytes += store->roomy_bytes / 2;
    collect(store, true);
    return true;
}

bool store_grow_or_collect(struct store *store, struct lifegen_error *error)
{
    struct pool *pool = pool_short_of_room(store);
    /* Garbage leaves pools no smaller, so they stop short of the limit: reading and building need memory too. */
    if (!can_grow(store, pool, store->host->max_memory_bytes / 4)) {
        collect(store, true);
        if (pool->spare < pool->capacity / 2)
            collect(store, false);
        while (pool->spare < pool->capacity / 4) {
            if (!can_grow(store, pool, 0))
                return store_fail_exhausted(store, error);
            if (!pool_grow(pool, error))
                return false;
        }
    } else {
        collect_if_due(store);
    }
    return store_grow(store, error);
}

void store_tidy(struct store *store)
{
    uint64_t limit = store->host->max_memory_bytes;
    if (!collect_if_due(store) && !store_can_afford(store, limit / 8 + derived_bytes(store)) &&
        used_bytes(store) > store->kept_bytes + limit / 16)
        collect(store, store->kept_bytes < limit / 4);
}

/* In passes, so that their cache misses overlap. The blocks are a struct block apart. */
ALWAYS_INLINE void intern_leaves(struct pool *leaves, const uint8_t *blocks, int count, size_t bytes, node_id *ids)
{
    uint32_t hashes[LEAVES_AT_ONCE];
    for (int i = 0; i < count; i++) {
        hashes[i] = hash_key(blocks + i * sizeof(struct block), bytes);
        __builtin_prefetch(&leaves->slots[hashes[i] & leaves->slot_mask]);
    }
    for (int i = 0; i < count; i++)
        prefetch_leaf((const char *)leaves->items + pool_guess(leaves, hashes[i]) * bytes);
    for (int i = 0; i < count; i++, blocks += sizeof(struct block)) {
        bool is_new = false;
        ids[i] = !keys_differ(blocks, &empty_block, bytes)
                     ? EMPTY_NODE
                     : pool_obtain(leaves, blocks, bytes, bytes, hashes[i], &is_new) | LEAF_FLAG;
        if (is_new)
            memcpy(pool_item(leaves, ids[i] ^ LEAF_FLAG), blocks, bytes);
    }
}

void store_intern_leaves(struct store *store, const void *blocks, int count, node_id *ids)
{
    if (store->format.planes == 1)
        intern_leaves(&store->leaves, blocks, count, PLANE_BYTES, ids);
    else if (!store->format.planes)
        intern_leaves(&store->leaves, blocks, count, 1 << 2 * BYTE_BLOCK_LEVEL, ids);
    else
        intern_leaves(&store->leaves, blocks, count, store->format.bytes, ids);
}

node_id store_add_node(struct store *store, struct quad children, struct lifegen_error *error)
{
    if ((children.at[0] | children.at[1] | children.at[2] | children.at[3]) & NOT_A_NODE_BIT)
        return NO_NODE;
    store->work += 30;
    if (!store_has_room(store) && !store_grow(store, error))
        return NO_NODE;
    return quad_is_empty(children) ? EMPTY_NODE
                                   : store_intern_node(store, &children, hash_key(&children, sizeof children));
}

node_id store_add_leaf(struct store *store, const void *block, struct lifegen_error *error)
{
    store->work += 60;
    node_id id = NO_NODE;
    if (store_has_room(store) || store_grow(store, error))
        store_intern_leaves(store, block, 1, &id);
    return id;
}
