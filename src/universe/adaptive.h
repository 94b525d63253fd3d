/* Tiles or HashLife, whichever is faster at the time.
 *
 * What tiles cost a generation is steady and quick to measure. What HashLife will cost cannot be known without trying.
 * So a small share of the work that tiles do is saved up for a trial of HashLife, which stays for as long as its
 * reviews find it the cheaper. Trials and reviews grow geometrically, which bounds their cost. Work is counted, not
 * timed, so the same run makes the same choices. */
#pragma once

#include "universe/hashlife.h"
#include "universe/tiles.h"

/* All work is in the engines' unit, of about a nanosecond. */
struct adaptive {
    struct universe universe;
    struct universe *current;
    struct store *store; /* outlives each trial, so that the next starts with what the last learnt */

    double tile_rate; /* work a generation */
    double savings;   /* towards the next trial */
    double stake;     /* the least that it needs */

    struct stay {
        bool is_trial;      /* tile_rate has just been measured */
        int64_t stride;     /* the most generations to try at once */
        double review_work; /* the next review comes when `work` reaches this */
        double work, generations; /* since the last review */
        double earlier_work;
    } stay; /* on HashLife */
};

static inline bool adaptive_is_on_tiles(const struct adaptive *self)
{
    return self->current->type == &tiles_engine;
}

/* ---- adaptive_step.c ---- */

/* Starts a stay, if it is not on HashLife already. */
bool adaptive_move_to_hashlife(struct adaptive *self, struct lifegen_error *error);

/* Whether tiles can take many more cells within the memory allowed. */
bool adaptive_tiles_have_room(const struct adaptive *self);

bool adaptive_step(struct universe *universe, int64_t generations, struct lifegen_error *error);

/* ---- adaptive_convert.c ---- */

struct universe *hashlife_from_tiles(struct store *store, const struct tiles *tiles, struct lifegen_error *error);
struct tiles *tiles_from_hashlife(const struct hashlife *source, bool with_census, struct lifegen_error *error);
