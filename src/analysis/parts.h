/* Splits a pattern into parts that stay out of each other's reach for a span of generations. Each therefore ran as it
 * would have alone, and one that came back as it was would do so for ever. */
#pragma once

#include "analysis/cell_set.h"

enum part_kind {
    PART_CHANGES,
    PART_REPEATS, /* moved by (dx, dy), if at all */
    PART_GROWS,   /* has all its cells again, and more */
};

struct part {
    enum part_kind kind;
    int64_t dx, dy;
    struct rect box;               /* holds every cell that it affects during the span */
    struct cell_set before, after; /* borrowed from the sets below */
};

struct parts {
    struct part *items;
    size_t count;
    struct cell_set before, after; /* sorted; a cell's part is an index into `items` */
};

/* Runs a clone. Parts are not joined across the edges of a bounded board. Free the result even after a failure. */
bool parts_find(struct parts *parts, struct universe *universe, int64_t span, struct lifegen_error *error);

void parts_free(struct parts *parts);

static inline bool part_is_ship(const struct part *part)
{
    return part->kind == PART_REPEATS && (part->dx || part->dy);
}
