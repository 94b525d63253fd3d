/* A universe made from a few words, for the tests of what analyses it. */
#pragma once

#include "universe/universe.h"

struct specimen {
    struct host host;
    struct rule *rule;
    struct universe *universe;
    char notice[512]; /* the last one */
};

/* Empty. The rule may have a grid suffix. */
struct specimen *specimen_create(const char *rule, enum engine engine);

/* A built-in pattern or RLE text, with the top-left corner of its bounds at (left, top). */
void specimen_place(struct specimen *specimen, const char *source, enum transform transform, int64_t left, int64_t top);

/* One pattern at the origin. */
struct specimen *specimen_of(const char *rule, const char *source);

void specimen_step(struct specimen *specimen, int64_t generations);
void specimen_free(struct specimen *specimen);
