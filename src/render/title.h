/* The line of text above the board. */
#pragma once

#include "render/easel.h"
#include "render/layout.h"
#include "render/renderer.h"

struct title;

/* Picks a size at which every title of the run fits. With no room in the layout, it only makes the text. */
struct title *title_open(const struct look *look, const struct scene *scene, const struct layout *layout,
                         const struct palette *palette, struct lifegen_error *error);
void title_free(struct title *title);

/* Sets the frame's title, and paints it in at most as many rows as the layout gives it. */
bool title_paint(struct title *title, struct universe *universe, struct easel *easel, struct lifegen_error *error);
