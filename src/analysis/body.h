/* The body of a pattern: what is worth framing once the ships that have left it are set aside. */
#pragma once

#include "universe/universe.h"

enum { BODY_MAX_CELLS = 1 << 17 }; /* past this, strays are told by distance alone */

struct body {
    struct rect box;       /* all of the pattern, where it is only ships */
    struct rect outskirts; /* the box, and the leaving ships that are still near it */
    bool only_ships;
    bool one_pace; /* only ships, which stay together */
};

/* Takes the pattern apart if it has at most `max_cells`; otherwise the cost follows a fixed number of blocks. */
bool body_find(struct universe *universe, cell_count max_cells, struct body *body, struct lifegen_error *error);

static inline double rect_longer_side(struct rect rect)
{
    return (double)(rect_width(rect) > rect_height(rect) ? rect_width(rect) : rect_height(rect));
}

/* Stops at the edge of the universe, however large the pad. */
struct rect rect_grown(struct rect rect, double pad_x, double pad_y);
