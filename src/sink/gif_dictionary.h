/* An LZW dictionary that matches a whole run of one index in one step.
 *
 * The strings that add one, two, three... of the same index to a string form a chain, whose codes lie side by side. */
#pragma once

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "sink/gif_runs.h"

enum { LZW_MAX_CODES = 4096, CHAIN_FIRST_ROOM = 8 };

/* codes[start + n] is the string with n pixels added, for n from 1 to `length`. */
struct chain {
    uint16_t start, length;
};

struct dictionary {
    int index_count; /* one more index, which starts no chain, marks the end of the runs */
    int clear_code;  /* also stands for the empty string */
    int next_code;
    int code_count, used_count;
    /* A full chain moves to twice the room, so one of length n has taken less than max(8, 4n). */
    uint16_t codes[1 + CHAIN_FIRST_ROOM * LZW_MAX_CODES];
    struct chain *used[LZW_MAX_CODES];
    struct chain (*chains)[LZW_MAX_CODES]; /* by index and then by string, so that rare indexes stay out of the cache */
};

/* The longest known string at some place. It ends inside `run`, or just before it. */
struct match {
    const struct pixel_run *run;
    uint32_t start, taken; /* where it enters that run, and how many pixels it has of it */
    struct chain *chain;
    int stem; /* the string up to `start` */
};

/* It must be zeroed before, and cleared after. */
static inline bool dictionary_init(struct dictionary *dictionary, int index_count, int index_bits,
                                   struct lifegen_error *error)
{
    dictionary->index_count = index_count;
    dictionary->clear_code = 1 << index_bits;
    dictionary->chains = allocate((size_t)index_count + 1, sizeof *dictionary->chains, error);
    return dictionary->chains != NULL;
}

static inline void dictionary_free(struct dictionary *dictionary)
{
    free(dictionary->chains);
}

static inline struct match dictionary_match(const struct dictionary *dictionary, const struct pixel_run *run,
                                            uint32_t position)
{
    for (int stem = dictionary->clear_code;; position = run++->end) {
        struct chain *chain = &dictionary->chains[run->index][stem];
        if (chain->length < run->end - position)
            return (struct match){run, position, chain->length, chain, stem};
        stem = dictionary->codes[chain->start + run->end - position];
    }
}

static inline int dictionary_code(const struct dictionary *dictionary, const struct match *match)
{
    int code = dictionary->codes[match->chain->start + match->taken];
    return match->taken ? code : match->stem;
}

static inline void dictionary_extend(struct dictionary *dictionary, struct chain *chain, int code)
{
    int length = chain->length;
    if (length == 0) {
        dictionary->used[dictionary->used_count++] = chain;
        chain->start = (uint16_t)dictionary->code_count;
        dictionary->code_count += CHAIN_FIRST_ROOM;
    } else if (length >= CHAIN_FIRST_ROOM && !(length & (length - 1))) {
        memcpy(dictionary->codes + dictionary->code_count + 1, dictionary->codes + chain->start + 1,
               (size_t)length * sizeof(uint16_t));
        chain->start = (uint16_t)dictionary->code_count;
        dictionary->code_count += 2 * length;
    }
    dictionary->codes[chain->start + ++chain->length] = (uint16_t)code;
}

static inline void dictionary_clear(struct dictionary *dictionary)
{
    for (int i = 0; i < dictionary->used_count; i++)
        *dictionary->used[i] = (struct chain){0};
    dictionary->used_count = dictionary->code_count = 0;
    for (int index = 0; index < dictionary->index_count; index++)
        dictionary_extend(dictionary, &dictionary->chains[index][dictionary->clear_code], index);
    dictionary->next_code = dictionary->clear_code + 2;
}
