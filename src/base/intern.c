#include "base/intern.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { FIRST_SLOT_COUNT = 64 };

static uint32_t hash_words(uint32_t kind, const uint32_t *words, size_t length)
{
    const uint64_t golden = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = (kind + 1) * golden;
    for (size_t i = 0; i < length; i += 2) {
        uint64_t pair = words[i] | (uint64_t)(i + 1 < length ? words[i + 1] : 0) << 32;
        hash = (hash ^ hash >> 32 ^ pair) * golden;
    }
    return (uint32_t)((hash ^ hash >> 32) * golden >> 32);
}

static bool grow(struct interner *interner, struct lifegen_error *error)
{
    size_t slot_count = interner->slot_count ? 2 * interner->slot_count : FIRST_SLOT_COUNT;
    struct interned *slots = allocate_aligned(slot_count, sizeof *slots, error);
    if (!slots)
        return false;
    for (size_t old = 0; old < interner->slot_count; old++) {
        if (!interner->slots[old].is_used)
            continue;
        size_t index = interner->slots[old].hash;
        while (slots[index & (slot_count - 1)].is_used)
            index++;
        slots[index & (slot_count - 1)] = interner->slots[old];
    }
    free(interner->slots);
    interner->slots = slots;
    interner->slot_count = slot_count;
    return true;
}

struct interned *intern(struct interner *interner, uint32_t kind, const uint32_t *words, size_t length,
                        struct lifegen_error *error)
{
    size_t offset = interner->word_count;
    if (offset + length >= UINT32_MAX) {
        fail_memory(error);
        return NULL;
    }
    if ((4 * interner->count >= 3 * interner->slot_count && !grow(interner, error)) ||
        !reserve(&interner->words, &interner->word_capacity, offset + length + 1, sizeof *words, error))
        return NULL;
    uint32_t hash = hash_words(kind, words, length);
    for (size_t index = hash;; index++) {
        struct interned *slot = &interner->slots[index & (interner->slot_count - 1)];
        if (!slot->is_used) {
            *slot = (struct interned){(uint32_t)offset, 0, (uint32_t)length, kind, hash, true};
            memcpy(interner->words + offset, words, length * sizeof *words);
            interner->word_count += length;
            interner->count++;
            return slot;
        }
        if (slot->hash == hash && slot->kind == kind && slot->length == length &&
            memcmp(interner->words + slot->offset, words, length * sizeof *words) == 0)
            return slot;
    }
}

size_t interner_bytes(const struct interner *interner)
{
    return interner->word_count * sizeof *interner->words + interner->slot_count * sizeof *interner->slots;
}

void interner_free(struct interner *interner)
{
    free(interner->words);
    free(interner->slots);
    *interner = (struct interner){0};
}
