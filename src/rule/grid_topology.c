/* Where the joined edges of a grid lead. */
#include "rule/grid.h"

/* One step towards the grid. Top joins left and bottom joins right, and a corner is its own diagonal neighbour. */
static struct point fold_sphere(struct point at, int64_t side)
{
    struct point mirrored = {at.x < 0      ? -1 - at.x
                             : at.x < side ? at.x
                                           : 2 * side - 1 - at.x,
                             at.y < 0      ? -1 - at.y
                             : at.y < side ? at.y
                                           : 2 * side - 1 - at.y};
    return mirrored.x != at.x && mirrored.y != at.y ? mirrored : (struct point){mirrored.y, mirrored.x};
}

/* Crosses one pair of edges. `across` is the coordinate that is outside, and `along` the other. */
static void cross_edges(int64_t *across, int64_t across_size, int64_t *along, int64_t along_size, bool mirrors,
                        int64_t shift)
{
    int direction = *across < 0 ? 1 : -1;
    *across += direction * across_size;
    *along = mirrors ? along_size - 1 - *along - shift : *along - direction * shift;
}

struct point grid_source_of(const struct grid *grid, struct point at)
{
    bool is_cross = grid->edge == EDGE_CROSS, is_klein = grid->edge == EDGE_KLEIN;
    for (;;) {
        bool is_beside = at.x < 0 || at.x >= grid->width, is_beyond = at.y < 0 || at.y >= grid->height;
        if (!is_beside && !is_beyond)
            return at;
        if (grid->edge == EDGE_SPHERE)
            at = fold_sphere(at, grid->width);
        else if (is_beside)
            cross_edges(&at.x, grid->width, &at.y, grid->height, is_cross || (is_klein && !grid->mirrors_x),
                        grid->shift_y % grid->height);
        else
            cross_edges(&at.y, grid->height, &at.x, grid->width, is_cross || (is_klein && grid->mirrors_x),
                        grid->shift_x % grid->width);
    }
}
