/* Proves that a pattern has come apart for good: into parts that repeat where they stand, guns, and ships that can
 * never meet anything again. Such a pattern never repeats as a whole. */
#pragma once

#include "analysis/parts.h"

/* Something that stays inside `box` for one span, and is then (dx, dy) further on. */
struct course {
    struct rect box;
    int64_t dx, dy;
    int64_t trail; /* for the head of a gun's stream, the spans' worth of stream behind it; otherwise 0 */
};

/* A zeroed escape proves nothing. */
struct escape {
    bool proved;
    bool has_gun; /* without the proof, one whose stream is not clear of everything yet */
    int64_t generation, span;
    struct parts parts;
    struct course *courses;
    size_t course_count, course_capacity;
    struct rect body; /* the stationary cells at `generation`, without the guns' streams */
};

/* Tries with a span that may be a multiple of every part's period. Free the result even after a failure. */
bool escape_prove(struct escape *escape, struct universe *universe, int64_t span, struct lifegen_error *error);

/* That of the stationary parts and guns; where there are only ships, the least that suits them all. */
bool escape_period(const struct escape *escape, const struct universe *relative, int64_t *period,
                   struct lifegen_error *error);

/* A universe of just the stationary parts and the guns, with their streams. */
struct universe *escape_isolate_body(const struct escape *escape, const struct universe *relative,
                                     struct lifegen_error *error);

/* Whether an earlier generation of the run is just the same parts, wound back. */
bool escape_explains(const struct escape *escape, struct universe *earlier, bool *explains,
                     struct lifegen_error *error);

/* A generation, not before `earliest`, from which every ship and every stream's head stays out of the window. */
int64_t escape_clears(const struct escape *escape, struct rect window, int64_t earliest);

void escape_free(struct escape *escape);
