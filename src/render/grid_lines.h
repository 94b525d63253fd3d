/* Lines between cells, over a board that has been painted. They take one more row. */
#pragma once

#include "render/easel.h"
#include "render/projection.h"

enum { MIN_GRID_CELL_PX = 3 };

void grid_lines_paint(const struct projection *projection, struct easel *easel);
