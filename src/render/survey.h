/* What the first frame says about how a whole run should be shaded. Every engine gives the same answers. */
#pragma once

#include "render/scheme.h"

/* Over at least `least_cells`: a small seed says nothing of what it will grow into, so it counts as sparse. */
bool survey_density(struct universe *universe, double least_cells, double *density, struct lifegen_error *error);

/* Sets the scheme's live colour to the mean of the states in a crowded part of the universe, if anything lives. */
bool survey_live_color(struct universe *universe, struct scheme *scheme, struct lifegen_error *error);
