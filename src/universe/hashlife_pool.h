/* Items of one size that are stored once each and never move, so that a 32-bit index can stand for the content. */
#pragma once

#include <stdint.h>
#include <string.h>

#include "base/error.h"
#include "base/number.h"

enum { POOL_MAX_ITEMS = 1 << 30 };

struct pool {
    size_t item_bytes;
    size_t key_bytes; /* an item starts with its key, a multiple of 16 bytes */
    int chunk_shift;

    uint8_t **chunks;
    uint32_t capacity; /* item 0 is never handed out */
    uint32_t spare;
    uint64_t *used;  /* a bit an item */
    uint32_t cursor; /* no word of `used` before this has a free bit */

    /* An index in the bits of `slot_mask`, and more of its key's hash above them. Linear probing; 0 is free. */
    uint32_t *slots;
    uint32_t slot_mask;
};

struct pool pool_new(size_t item_bytes, size_t key_bytes);
void pool_free(struct pool *pool);

/* The capacity that pool_grow gives. */
uint32_t pool_next_capacity(const struct pool *pool);
uint64_t pool_bytes(const struct pool *pool, uint32_t capacity);
bool pool_grow(struct pool *pool, struct lifegen_error *error);

/* To collect garbage: unmark all, mark what must stay, sweep. */
void pool_unmark_all(struct pool *pool);
void pool_sweep(struct pool *pool);

static inline bool pool_is_marked(const struct pool *pool, uint32_t index)
{
    return pool->used[index / 64] >> index % 64 & 1;
}

static inline void pool_mark(struct pool *pool, uint32_t index)
{
    pool->used[index / 64] |= UINT64_C(1) << index % 64;
}

static inline void *pool_item(const struct pool *pool, uint32_t index)
{
    return pool->chunks[index >> pool->chunk_shift] + (index & ((1U << pool->chunk_shift) - 1)) * pool->item_bytes;
}

static inline uint64_t hash_key(const void *key, size_t key_bytes)
{
    uint64_t hash = 0, salt = UINT64_C(0x9E3779B97F4A7C15);
    for (size_t i = 0; i < key_bytes; i += 16, salt += UINT64_C(0xA0761D6478BD642F)) {
        uint64_t words[2];
        memcpy(words, (const char *)key + i, sizeof words);
        cell_count product = (cell_count)(words[0] ^ salt) * (words[1] ^ UINT64_C(0xE7037ED1A0B428DB));
        hash += (uint64_t)product ^ (uint64_t)(product >> 64);
    }
    return hash;
}

static inline uint32_t pool_fingerprint(const struct pool *pool, uint64_t hash)
{
    return hash >> 32 & ~pool->slot_mask;
}

/* The item that a search is most likely to end at, or 0. */
static inline uint32_t pool_guess(const struct pool *pool, uint64_t hash)
{
    uint32_t mask = pool->slot_mask, fingerprint = pool_fingerprint(pool, hash);
    uint32_t first = pool->slots[hash & mask] ^ fingerprint, second = pool->slots[(hash + 1) & mask] ^ fingerprint;
    uint32_t index = first < second ? first : second;
    return index & -(uint32_t)(index < pool->capacity);
}

/* Takes a spare item, to be filled at once, for the free slot at which the search for its key ended. */
static inline uint32_t pool_take(struct pool *pool, uint32_t slot, uint64_t hash)
{
    while (pool->used[pool->cursor] == UINT64_MAX)
        pool->cursor++;
    uint32_t index = pool->cursor * 64 + __builtin_ctzll(~pool->used[pool->cursor]);
    pool_mark(pool, index);
    pool->spare--;
    pool->slots[slot] = pool_fingerprint(pool, hash) | index;
    return index;
}

/* The index of the item with this key, or 0 with `slot` ready for pool_take. A constant `key_bytes` makes it quick. */
static inline __attribute__((always_inline)) uint32_t pool_find(const struct pool *pool, const void *key,
                                                                size_t key_bytes, uint64_t hash, uint32_t *slot)
{
    uint32_t mask = pool->slot_mask, fingerprint = pool_fingerprint(pool, hash);
    for (*slot = hash & mask; pool->slots[*slot]; *slot = (*slot + 1) & mask) {
        uint32_t index = pool->slots[*slot] ^ fingerprint;
        if (index <= mask && !memcmp(pool_item(pool, index), key, key_bytes))
            return index;
    }
    return 0;
}
