/* Items of one size, stored once each, so that a 32-bit index can stand for the content. Growing may move them. */
#pragma once

#include <stdint.h>
#include <string.h>

#include "base/error.h"
#include "base/inline.h"
#include "base/number.h"

enum { POOL_MAX_ITEMS = 1 << 30 };

struct pool {
    size_t item_bytes;
    size_t key_bytes; /* an item starts with its key, a multiple of 16 bytes */

    void *items;
    size_t items_room, slots_room; /* in bytes */
    uint32_t capacity;             /* item 0 is all zero, and is never handed out */
    uint32_t spare;
    uint64_t *used;  /* a bit an item */
    uint32_t cursor; /* no word of `used` before this has a free bit */

    /* An index in the bits of `slot_mask`, and the rest of its key's hash above them; 0 is free. Probing is linear, and
     * the item last sought is moved to where its search starts. */
    uint32_t *slots;
    uint32_t slot_mask;
};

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
    return (char *)pool->items + index * pool->item_bytes;
}

/* A key of 16 bytes is four small numbers, which need less mixing than cells do. */
ALWAYS_INLINE uint32_t hash_key(const void *key, size_t key_bytes)
{
    uint64_t hash = 0, salt = UINT64_C(0x9E3779B97F4A7C15), words[2];
    if (key_bytes == sizeof words) {
        memcpy(words, key, sizeof words);
        return (words[0] * salt + words[1] * UINT64_C(0xC2B2AE3D27D4EB4F)) >> 32;
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < key_bytes; i += sizeof words, salt += UINT64_C(0xA0761D6478BD642F)) {
        memcpy(words, (const char *)key + i, sizeof words);
        cell_count product = (cell_count)(words[0] ^ salt) * (words[1] ^ UINT64_C(0xE7037ED1A0B428DB));
        hash += (uint64_t)product ^ (uint64_t)(product >> 64);
    }
    return hash ^ hash >> 32;
}

/* The item that a search is most likely to end at, or 0. */
static inline uint32_t pool_guess(const struct pool *pool, uint32_t hash)
{
    uint32_t first = hash & pool->slot_mask, index = pool->slots[first] ^ hash ^ first;
    return index & -(uint32_t)(index <= pool->slot_mask);
}

ALWAYS_INLINE bool keys_differ(const void *a, const void *b, size_t key_bytes)
{
    uint64_t any = 0;
#pragma GCC unroll 16
    for (size_t i = 0; i < key_bytes; i += sizeof any)
        any |= load_eight((const uint8_t *)a + i) ^ load_eight((const uint8_t *)b + i);
    return any;
}

/* The index of the item with this key. If `is_new`, it was spare, and must be filled at once. The sizes are the pool's
 * own, for the caller to give as constants. */
ALWAYS_INLINE uint32_t pool_obtain(struct pool *pool, const void *key, size_t key_bytes, size_t item_bytes,
                                   uint32_t hash, bool *is_new)
{
    uint32_t *slots = pool->slots, mask = pool->slot_mask, fingerprint = hash & ~mask, slot = hash & mask, index;
    for (;; slot = (slot + 1) & mask) {
        index = slots[slot] ^ fingerprint;
        *is_new = !slots[slot];
        if (*is_new || (index <= mask && !keys_differ((char *)pool->items + index * item_bytes, key, key_bytes)))
            break;
    }
    if (*is_new) {
        while (pool->used[pool->cursor] == UINT64_MAX)
            pool->cursor++;
        uint64_t *word = &pool->used[pool->cursor];
        index = pool->cursor * 64 + __builtin_ctzll(~*word);
        *word |= *word + 1;
        pool->spare--;
    }
    slots[slot] = slots[hash & mask];
    slots[hash & mask] = fingerprint | index;
    return index;
}
