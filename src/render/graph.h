/* The population plot under the board. It is drawn whole before the run, and each frame uncovers more of it. */
#pragma once

#include "render/easel.h"
#include "render/layout.h"
#include "render/renderer.h"

struct graph;

/* Runs a clone of the scene's start, since the axes must be known from the first frame on. */
struct graph *graph_open(const struct look *look, const struct scene *scene, const struct layout *layout,
                         const struct palette *palette, struct lifegen_error *error);
void graph_free(struct graph *graph);

void graph_paint(const struct graph *graph, int64_t generation, struct easel *easel);
