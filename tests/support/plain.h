/* The oracle for every engine: each rule applied cell by cell, as its definition reads. */
#pragma once

#include "universe/universe.h"

/* A bounded grid. To judge an open universe, give it dead edges that the pattern never reaches. */
struct plain {
    const struct rule *rule;
    struct grid grid;
    int64_t generation;
    uint8_t *cells; /* in row order */
};

/* Empty. Free `cells` afterwards. */
struct plain plain_create(const struct rule *rule, struct grid grid);

void plain_step(struct plain *plain, int generations);

/* Fills the area: that percentage of its cells get a state other than 0. */
void plain_scatter(struct plain *plain, struct rect area, int percent, uint64_t *seed);

/* In these four, the universe's cell (left, top) is the plain board's (0, 0). */
void plain_copy_to(const struct plain *plain, struct universe *universe, int64_t left, int64_t top);

/* Fails unless every cell, the population, the bounds and the generation agree. */
void assert_matches_plain(struct universe *universe, const struct plain *plain, int64_t left, int64_t top);

/* Takes a census, and judges it by the plain board and the cells that that had at the last. */
void assert_census_matches(struct universe *universe, const struct plain *plain, const uint8_t *before, int64_t left,
                           int64_t top);

/* Without births and deaths. */
struct census plain_census(const struct plain *plain, int64_t left, int64_t top);

/* From 0 to limit - 1. */
int random_below(uint64_t *seed, int limit);

/* Must succeed. Takes a format, like printf. */
struct rule *rule_from(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Any rule of that family, Generations included; an elementary one is even. The range is at most `max_range`. */
struct rule *random_rule(enum rule_family family, int max_range, uint64_t *seed);
