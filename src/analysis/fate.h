/* What becomes of a pattern. Populations may suggest a repeat, but only comparing cells confirms one. */
#pragma once

#include "analysis/escape.h"

enum fate_kind {
    FATE_UNSETTLED,
    FATE_STILL, /* this and the next two repeat from the very start */
    FATE_OSCILLATOR,
    FATE_SPACESHIP,
    FATE_GUN,
    FATE_DIES,
    FATE_SETTLES, /* repeats after a lead-in, escaping ships allowed for */
};

struct fate {
    enum fate_kind kind;
    /* These are known unless it is unsettled. */
    int64_t period;
    int64_t dx, dy;
    int64_t settled_at; /* the first generation of the final cycle, counted as the universe counts */
    /* Where it is unsettled: the cap's generation, or an earlier one if the pattern grew too large to follow. */
    int64_t followed_to;
    /* At settled_at, or at followed_to if it is unsettled. */
    cell_count final_population;
    /* Up to one period past settled_at, or up to followed_to. */
    cell_count peak_population;
};

/* Runs clones of `start` for about `cap` generations at most, and finds any cycle that closes within the cap. */
bool fate_find(struct universe *start, int64_t cap, struct fate *fate, struct lifegen_error *error);

/* The same, and hands over a clone: at followed_to if it is unsettled, else at some generation from settled_at on. */
bool fate_find_ending(struct universe *start, int64_t cap, struct fate *fate, struct universe **reached,
                      struct lifegen_error *error);

/* The same, with the proof where ships escape. Free that even after a failure. */
bool fate_explain(struct universe *start, int64_t cap, struct fate *fate, struct escape *escape,
                  struct lifegen_error *error);

const char *fate_kind_name(enum fate_kind kind);
