#include "universe/hashlife_memo.h"

#include <stdlib.h>

#include "base/memory.h"
#include "universe/hashlife_pool.h"

static bool is_free(const struct memo_entry *entry)
{
    const uint32_t *words = entry->key.words;
    return !(words[0] | words[1] | words[2] | words[3]);
}

static struct memo_entry *find_entry(const struct memo *memo, struct memo_key key)
{
    for (size_t i = hash_key(&key, sizeof key);; i++) {
        struct memo_entry *entry = &memo->entries[i & (memo->capacity - 1)];
        if (!memcmp(&entry->key, &key, sizeof key) || is_free(entry))
            return entry;
    }
}

const cell_count *memo_find(const struct memo *memo, struct memo_key key)
{
    const struct memo_entry *entry = memo->count ? find_entry(memo, key) : NULL;
    return entry && !is_free(entry) ? &entry->value : NULL;
}

static bool grow(struct memo *memo, struct lifegen_error *error)
{
    struct memo larger = {.count = memo->count, .capacity = memo->capacity ? 2 * memo->capacity : 64};
    larger.entries = allocate_aligned(larger.capacity, sizeof *larger.entries, error);
    if (!larger.entries)
        return false;
    for (size_t i = 0; i < memo->capacity; i++)
        if (!is_free(&memo->entries[i]))
            *find_entry(&larger, memo->entries[i].key) = memo->entries[i];
    free(memo->entries);
    *memo = larger;
    return true;
}

bool memo_add(struct memo *memo, struct memo_key key, cell_count value, struct lifegen_error *error)
{
    if (3 * memo->count >= 2 * memo->capacity && !grow(memo, error))
        return false;
    *find_entry(memo, key) = (struct memo_entry){key, value};
    memo->count++;
    return true;
}

void memo_free(struct memo *memo)
{
    free(memo->entries);
    *memo = (struct memo){0};
}
