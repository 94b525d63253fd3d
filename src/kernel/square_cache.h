/* Trees and maps are costly to apply, and the same small squares of cells recur, so drivers remember what became of
 * them. An entry holds two rows of two squares, and the later square at their centre. Zeroed, it is true. */
#pragma once

#include <stdint.h>
#include <string.h>

/* Squares of 2x2 bytes, one generation on. */
struct tree_cache_entry {
    uint32_t squares[4], centre;
};

/* Squares of 8x8 bits. */
struct map_cache_entry {
    uint64_t squares[4], centre;
    uint32_t digest; /* of the centre, to find the entries that it leads to */
    uint32_t span;   /* twice the generations, plus the parity of the first */
};

/* It starts small, so that a short run touches little memory, and grows as it misses. */
struct square_cache {
    uint32_t entry_bytes;
    uint32_t count;  /* the entries in use */
    uint32_t misses; /* since it last grew */
    _Alignas(16) unsigned char entries[];
};

enum { FIRST_CACHE_ENTRIES = 1 << 9, MOST_CACHE_BITS = 17, MOST_CACHE_ENTRIES = 1 << MOST_CACHE_BITS };

static inline void square_cache_note_misses(struct square_cache *cache, int misses)
{
    cache->misses += misses;
    if (cache->misses > cache->count && cache->count < MOST_CACHE_ENTRIES) {
        size_t bytes = (size_t)cache->count * cache->entry_bytes;
        memset(cache->entries + bytes, 0, 3 * bytes);
        cache->count *= 4;
        cache->misses = 0;
    }
}
