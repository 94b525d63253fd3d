/* What each cell of a window has been through, as a small level that a picture can colour. Alive means not state 0. */
#pragma once

#include "universe/universe.h"

enum history_kind {
    HISTORY_AGE,    /* 0 is dead; then rising with the logarithm of the time alive */
    HISTORY_TRAIL,  /* the top level is alive; the dead lose a level each time */
    HISTORY_CHANGE, /* an enum change */
    HISTORY_HEAT,   /* the top level is alive; the dead rise with the square root of their number of changes */
};

enum change { CHANGE_EMPTY, CHANGE_BORN, CHANGE_DIED, CHANGE_SURVIVED };

enum {
    HISTORY_MAX_STEP = 64, /* a longer step is watched at its end only, and counts as one generation */
    HISTORY_MAX_CELLS = 1 << 26,
};

struct history;

int history_level_count(enum history_kind kind);

/* Generations after which a level no longer depends on where the history began; 0 for heat, which never forgets. */
int history_depth(enum history_kind kind);

/* It covers no cells at first. `hottest` is the number of changes that gives the most heat. */
struct history *history_create(enum history_kind kind, int64_t hottest, struct lifegen_error *error);
void history_free(struct history *history);

struct rect history_window(const struct history *history);

/* Moves the window, which may be empty. Cells that stay in it keep their past; the others begin theirs now. */
bool history_cover(struct history *history, struct universe *universe, struct rect window, struct lifegen_error *error);

/* Steps the universe and watches it. */
bool history_step(struct history *history, struct universe *universe, int64_t generations, struct lifegen_error *error);

/* Moves the window together with its past. */
void history_shift(struct history *history, int64_t dx, int64_t dy);

/* From now on, heat stays as it is. */
void history_freeze_heat(struct history *history);

/* Like universe_read; 0 outside the window. */
void history_read(const struct history *history, struct rect window, uint8_t *levels, size_t stride);
