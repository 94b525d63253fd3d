/* What becomes of a pattern. Populations may suggest a repeat, but only comparing cells confirms one. */
#pragma once

#include "universe/universe.h"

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
    int64_t settled_at; /* the first generation of the final cycle */
    /* At settled_at, or at the cap if it is unsettled. */
    cell_count final_population;
    /* Up to one period past settled_at, or up to the cap. */
    cell_count peak_population;
};

/* Runs clones of `start` for about `cap` generations at most, and finds any cycle that closes within the cap. */
bool fate_find(struct universe *start, int64_t cap, struct fate *fate, struct lifegen_error *error);

const char *fate_kind_name(enum fate_kind kind);
