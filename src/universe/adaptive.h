/* Tiles or HashLife, whichever is faster at the time.
 *
 * What tiles cost a generation is steady and quick to measure. What HashLife will cost cannot be known without trying,
 * and it starts slowly. So it is allowed to lose, against what tiles would have cost, a small share of the whole run's
 * work, including what is known to be ahead. It is tried whenever enough of that allowance is unspent, and dropped
 * when none is left. Work is counted, not timed, so the same run makes the same choices. */
#pragma once

#include "universe/hashlife.h"
#include "universe/tiles.h"

enum {
    LEAST_STAKE = 400000, /* a trial's first use of memory alone costs about this much work */
    FIRST_STRIDE = 16,
    LONG_STEP = 32,
    LARGE_TILES = 8192,
};

/* All work is in the engines' unit, of about a nanosecond. */
struct adaptive {
    struct universe universe;
    struct universe *current;
    struct store *store; /* outlives each trial, so that the next starts with what the last learnt */

    double tile_rate; /* work a generation */
    /* That rate says little until all_work has reached this, and new tiles have had their first generations. */
    double trusted_work;
    int awake_generations;
    double population; /* when a trial was last thought of */
    bool is_large;
    double all_work;
    double loss;  /* HashLife's, less what it has won since */
    double stake; /* the allowance that the next trial needs */

    /* After chaos, in which nothing repeats, trials wait until the rate has fallen or the work has grown to these. */
    double calm_rate, calm_work;

    struct stay {
        bool is_trial;                /* tile_rate was measured just before */
        int64_t stride;               /* the most generations to try at once */
        double work, generations;     /* since tile_rate was measured */
        double first_loss;            /* at that time */
        double least_work, most_work; /* the next review comes between these */
    } stay;                           /* on HashLife */
};

static inline bool adaptive_is_on_tiles(const struct adaptive *self)
{
    return self->current->type == &tiles_engine;
}

/* What the caller asked for, and how much of that is still to do. */
struct request {
    int64_t step, left;
};

/* ---- adaptive_trial.c and adaptive_stay.c: each does a part of the request, or changes engine ---- */

bool adaptive_step_on_tiles(struct adaptive *self, struct request request, struct lifegen_error *error);
bool adaptive_step_on_hashlife(struct adaptive *self, struct request request, struct lifegen_error *error);

/* ---- adaptive_ledger.c ---- */

/* HashLife seldom loses by much in long steps. In short ones it seldom wins, unless the pattern is large: those tend to
 * be built of many like parts. */
bool adaptive_is_promising(const struct adaptive *self, struct request request);

/* What HashLife may still lose. */
double adaptive_allowance(const struct adaptive *self, struct request request);

/* Since the last call. It includes censuses, whose cost differs between the engines too. */
double adaptive_take_work(struct adaptive *self);

/* Of moving this many tiles one way. Where leaves are smaller than tiles, about half of them hold cells. */
double adaptive_conversion_work(const struct adaptive *self, double tiles);

bool adaptive_move_to_tiles(struct adaptive *self, struct lifegen_error *error);

bool adaptive_can_hold_tiles(const struct adaptive *self, double count);

/* When memory is too short for both, tiles go on alone for a good while. */
bool adaptive_renew_store(struct adaptive *self, struct lifegen_error *error);

/* Starts a stay, if it is not on HashLife already. */
bool adaptive_move_to_hashlife(struct adaptive *self, struct lifegen_error *error);

/* Whether tiles can take many more cells within the memory allowed. */
bool adaptive_tiles_have_room(const struct adaptive *self);

/* ---- adaptive_convert.c ---- */

struct universe *hashlife_from_tiles(struct store *store, const struct tiles *tiles, struct lifegen_error *error);
struct tiles *tiles_from_hashlife(const struct hashlife *source, bool with_census, struct lifegen_error *error);
