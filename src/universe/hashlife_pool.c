#include "universe/hashlife_pool.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "base/memory.h"
#include "universe/blocks.h"

enum { LEAST_GROWTH = 128, MOST_GROWTH = 1 << 16 };

/* An array starts on the heap. Once one large page costs less than the small ones ahead, it moves to a mapping, which
 * grows without being copied. Room that is not yet used takes no memory. */
enum { HEAP_ROOM = 256 << 10 };

static void free_room(void *array, size_t room)
{
    if (room > HEAP_ROOM)
        munmap(array, room);
    else
        free(array);
}

/* NULL on failure, and the old array then stays. */
static void *with_room(void *array, size_t *room, size_t bytes)
{
    if (bytes <= *room)
        return array;
    if (!array) {
        array = aligned_alloc(CACHE_LINE_BYTES, HEAP_ROOM);
        *room = array ? HEAP_ROOM : 0;
        return array;
    }
    bool is_mapped = *room > HEAP_ROOM;
    size_t next_room = is_mapped ? 2 * *room : HUGE_PAGE_BYTES;
    void *next = is_mapped ? mremap(array, *room, next_room, MREMAP_MAYMOVE)
                           : mmap(NULL, next_room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (next == MAP_FAILED)
        return NULL;
    if (!is_mapped) {
        madvise(next, next_room, MADV_HUGEPAGE);
        memcpy(next, array, *room);
        free(array);
    }
    *room = next_room;
    return next;
}

void pool_free(struct pool *pool)
{
    free_room(pool->items, pool->items_room);
    free_room(pool->slots, pool->slots_room);
    free(pool->used);
}

uint32_t pool_next_capacity(const struct pool *pool)
{
    return pool->capacity + (min_int(pool->capacity / 8, MOST_GROWTH) & -64) + LEAST_GROWTH;
}

/* A power of two that keeps the table at most half full. */
static size_t slots_for(uint32_t capacity)
{
    return capacity ? (size_t)2 << (63 - __builtin_clzll((uint64_t)capacity * 2 - 1)) : 0;
}

uint64_t pool_bytes(const struct pool *pool, uint32_t capacity)
{
    return capacity * pool->item_bytes + capacity / 8 + slots_for(capacity) * sizeof *pool->slots;
}

ALWAYS_INLINE void fill_slots_with(struct pool *pool, size_t key_bytes)
{
    uint32_t mask = pool->slot_mask, *slots = memset(pool->slots, 0, ((size_t)mask + 1) * sizeof *slots);
    for (uint32_t word = 0; word < pool->capacity / 64; word++) {
        uint32_t hashes[64];
        uint64_t items = pool->used[word] & (word ? UINT64_MAX : UINT64_MAX << 1);
        for (uint64_t left = items; left; left &= left - 1) {
            int bit = __builtin_ctzll(left);
            hashes[bit] = hash_key(pool_item(pool, word * 64 + bit), key_bytes);
            __builtin_prefetch(&slots[hashes[bit] & mask]);
        }
        for (; items; items &= items - 1) {
            int bit = __builtin_ctzll(items);
            uint32_t first = hashes[bit] & mask, slot = (first + !!slots[first]) & mask;
            while (slots[slot])
                slot = (slot + 1) & mask;
            slots[slot] = slots[first];
            slots[first] = (hashes[bit] & ~mask) | (word * 64 + bit);
        }
    }
}

static void fill_slots(struct pool *pool)
{
    if (pool->key_bytes == 16)
        fill_slots_with(pool, 16);
    else
        fill_slots_with(pool, pool->key_bytes);
}

static bool resize_slots(struct pool *pool, size_t count, struct lifegen_error *error)
{
    if (count <= (size_t)pool->slot_mask + 1)
        return true;
    uint32_t *slots = with_room(pool->slots, &pool->slots_room, count * sizeof *slots);
    if (!slots)
        return fail_memory(error);
    pool->slots = slots;
    pool->slot_mask = count - 1;
    fill_slots(pool);
    return true;
}

bool pool_grow(struct pool *pool, struct lifegen_error *error)
{
    uint32_t capacity = pool_next_capacity(pool);
    size_t words = pool->capacity / 64, word_room = words;
    void *items = with_room(pool->items, &pool->items_room, capacity * pool->item_bytes);
    if (!items)
        return fail_memory(error);
    pool->items = pool->capacity ? items : memset(items, 0, pool->item_bytes);
    if (!resize_slots(pool, slots_for(capacity), error) ||
        !reserve(&pool->used, &word_room, capacity / 64, sizeof *pool->used, error))
        return false;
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
