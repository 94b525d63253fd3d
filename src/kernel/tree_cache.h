/* A rule tree is costly to apply, and small squares of cells recur, so drivers remember what became of them. */
#pragma once

#include <stdint.h>
#include <string.h>

/* Four squares of 2x2 bytes in row order, and the one at their centre a generation on. Zeroed, it is true. */
struct tree_cache_entry {
    uint32_t squares[4], centre;
};

enum { FIRST_CACHE_ENTRIES = 1 << 9, MOST_CACHE_BITS = 17, MOST_CACHE_ENTRIES = 1 << MOST_CACHE_BITS };

/* It starts small, so that a short run touches little memory, and grows as it misses. */
struct tree_cache {
    uint32_t count;  /* the entries in use */
    uint32_t misses; /* since it last grew */
    struct tree_cache_entry entries[MOST_CACHE_ENTRIES];
};

static inline void tree_cache_note_miss(struct tree_cache *cache)
{
    if (++cache->misses > cache->count && cache->count < MOST_CACHE_ENTRIES) {
        memset(&cache->entries[cache->count], 0, 3 * sizeof *cache->entries * cache->count);
        cache->count *= 4;
        cache->misses = 0;
    }
}
