/* Keeps one copy of each distinct sequence of words: the heart of every shared tree. A zeroed interner is empty. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

struct interned {
    uint32_t offset; /* of the copy, in `words`; it serves as the sequence's name */
    uint32_t value;  /* the caller's; 0 at first */
    uint32_t length, kind, hash;
    bool is_used;
};

struct interner {
    uint32_t *words;
    size_t word_count, word_capacity;
    struct interned *slots;
    size_t count, slot_count;
};

/* Equal words of different kinds are different sequences. The entry is valid until the next call. */
struct interned *intern(struct interner *interner, uint32_t kind, const uint32_t *words, size_t length,
                        struct lifegen_error *error);

size_t interner_bytes(const struct interner *interner);
void interner_free(struct interner *interner);
