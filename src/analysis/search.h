/* The search for a cycle, which fate.c directs. */
#pragma once

#include "analysis/fate.h"
#include "analysis/trace.h"

struct snapshot {
    struct universe *universe;
    cell_count population;
    struct rect bounds; /* in an unbounded universe, once it has been needed */
};

struct search {
    struct universe *start;
    int64_t first_comparable, last_generation;
    int64_t phases; /* a B0 rule alternates between two, so equal cells repeat only an even time apart */
    bool bounded;
    cell_count weight, first_weight; /* what a generation costs to run, reckoned alike for every engine */
    cell_count budget;               /* the weight left to watch before leaping */

    struct snapshot now, recent, old;
    int64_t next_recent, next_old;
    struct trace trace;
    int attempts;
    int64_t next_attempt;
    int64_t gun_span; /* of the last attempt that met a gun, or 0 */

    struct fate *fate; /* has a period once a cycle is found */
    struct escape *escape;
    int64_t in_cycle; /* a generation that is known to be in it */
};

/* Steps, records the population, and notes a death. */
bool search_advance(struct search *search, int64_t generations, struct lifegen_error *error);

/* Notes a cycle if the two hold the same cells, moved or not. */
bool search_compare(struct search *search, struct snapshot *then, struct snapshot *now, struct lifegen_error *error);

bool search_take_snapshot(struct search *search, struct snapshot *snapshot, struct lifegen_error *error);
void search_drop_snapshots(struct search *search);
bool search_has_outgrown(const struct search *search);

/* The stages, in order. Each ends at a cycle, and does nothing once there is one. Watching also ends with the budget.
 */
bool search_watch(struct search *search, int64_t until, struct lifegen_error *error);
bool search_wait_for_gun(struct search *search, int64_t last_generation, struct lifegen_error *error);
bool search_leap(struct search *search, struct lifegen_error *error);
bool search_past_cap(struct search *search, struct lifegen_error *error);
