#include "universe/hashlife_pool.h"

#include <stdlib.h>

#include "base/memory.h"
#include "universe/blocks.h"

enum { LEAST_GROWTH = 128 };

static void *allocate_pages(size_t bytes, bool is_huge, struct lifegen_error *error)
{
    void *memory = aligned_alloc(is_huge ? HUGE_PAGE_BYTES : CACHE_LINE_BYTES, bytes);
    if (!memory)
        fail_memory(error);
    else if (is_huge)
        ask_for_large_pages(memory, bytes);
    return memory;
}

struct pool pool_new(size_t item_bytes, size_t key_bytes)
{
    struct pool pool = {.item_bytes = item_bytes, .key_bytes = key_bytes};
    while (item_bytes << (pool.chunk_shift + 1) <= HUGE_PAGE_BYTES)
        pool.chunk_shift++;
    return pool;
}

static size_t chunk_count(const struct pool *pool, uint32_t capacity)
{
    return ceiling_divide(capacity, 1 << pool->chunk_shift);
}

void pool_free(struct pool *pool)
{
    for (size_t i = 0; i < chunk_count(pool, pool->capacity); i++)
        free(pool->chunks[i]);
    free(pool->chunks);
    free(pool->used);
    free(pool->slots);
}

uint32_t pool_next_capacity(const struct pool *pool)
{
    uint32_t chunk_end = (pool->capacity | ((1U << pool->chunk_shift) - 1)) + 1;
    return min_int64(chunk_end, pool->capacity + (pool->capacity / 8 & -64) + LEAST_GROWTH);
}

/* A power of two that keeps the table at most five eighths full. */
static size_t slots_for(uint32_t capacity)
{
    return capacity ? (size_t)2 << (63 - __builtin_clzll((uint64_t)capacity * 8 / 5 - 1)) : 0;
}

uint64_t pool_bytes(const struct pool *pool, uint32_t capacity)
{
    return capacity * pool->item_bytes + capacity / 8 + slots_for(capacity) * sizeof *pool->slots;
}

static void fill_slots(struct pool *pool)
{
    uint32_t mask = pool->slot_mask, *slots = memset(pool->slots, 0, ((size_t)mask + 1) * sizeof *slots);
    for (uint32_t word = 0; word < pool->capacity / 64; word++) {
        uint64_t hashes[64], items = pool->used[word] & (word ? UINT64_MAX : UINT64_MAX << 1);
        for (uint64_t left = items; left; left &= left - 1) {
            int bit = __builtin_ctzll(left);
            hashes[bit] = hash_key(pool_item(pool, word * 64 + bit), pool->key_bytes);
            __builtin_prefetch(&slots[hashes[bit] & mask]);
        }
        for (; items; items &= items - 1) {
            int bit = __builtin_ctzll(items);
            uint32_t slot = hashes[bit] & mask;
            while (slots[slot])
                slot = (slot + 1) & mask;
            slots[slot] = pool_fingerprint(pool, hashes[bit]) | (word * 64 + bit);
        }
    }
}

static bool resize_slots(struct pool *pool, size_t count, struct lifegen_error *error)
{
    if (count <= (size_t)pool->slot_mask + 1)
        return true;
    uint32_t *slots = allocate_pages(count * sizeof *slots, count * sizeof *slots >= HUGE_PAGE_BYTES, error);
    if (!slots)
        return false;
    free(pool->slots);
    pool->slots = slots;
    pool->slot_mask = count - 1;
    fill_slots(pool);
    return true;
}

bool pool_grow(struct pool *pool, struct lifegen_error *error)
{
    uint32_t capacity = pool_next_capacity(pool);
    size_t words = pool->capacity / 64, chunks = chunk_count(pool, pool->capacity);
    size_t word_room = words, chunk_room = chunks;
    if (!resize_slots(pool, slots_for(capacity), error) ||
        !reserve(&pool->used, &word_room, capacity / 64, sizeof *pool->used, error))
        return false;
    if (chunk_count(pool, capacity) > chunks) {
        if (!reserve(&pool->chunks, &chunk_room, chunks + 1, sizeof *pool->chunks, error))
            return false;
        pool->chunks[chunks] = allocate_pages(HUGE_PAGE_BYTES, chunks > 0, error);
        if (!pool->chunks[chunks])
            return false;
    }
    memset(pool->used + words, 0, (capacity / 64 - words) * sizeof *pool->used);
    pool->spare += capacity - max_int(pool->capacity, 1);
    pool->capacity = capacity;
    pool_mark(pool, 0);
    return true;
}

void pool_unmark_all(struct pool *pool)
{
    memset(pool->used, 0, pool->capacity / 8);
    pool_mark(pool, 0);
}

void pool_sweep(struct pool *pool)
{
    pool->cursor = 0;
    pool->spare = pool->capacity;
    for (uint32_t word = 0; word < pool->capacity / 64; word++)
        pool->spare -= __builtin_popcountll(pool->used[word]);
    fill_slots(pool);
}
