/* The colours of a run. A cell's tone is its state, or the level of its history; tone 0 is empty space. */
#pragma once

#include "analysis/history.h"
#include "render/look.h"

enum { DENSITY_STEPS = 31 };

struct scheme {
    struct color tones[RULE_MAX_STATES];
    int tone_count;
    bool is_live[RULE_MAX_STATES];             /* by tone; of many states, only the first */
    struct color live;                         /* stands for every live cell where they are too many to tell apart */
    struct color densities[DENSITY_STEPS + 1]; /* for two tones: from one to the other, by way of the colormap */
    struct color margin, text, grid, curve;
};

bool scheme_choose(struct scheme *scheme, const struct look *look, const struct rule *rule,
                   struct lifegen_error *error);

/* For any colouring but COLOR_BY_STATE. */
static inline enum history_kind history_kind_for(enum color_by color_by)
{
    static const enum history_kind kinds[] = {[COLOR_BY_AGE] = HISTORY_AGE,
                                              [COLOR_BY_TRAIL] = HISTORY_TRAIL,
                                              [COLOR_BY_CHANGE] = HISTORY_CHANGE,
                                              [COLOR_BY_HEAT] = HISTORY_HEAT};
    return kinds[color_by];
}
