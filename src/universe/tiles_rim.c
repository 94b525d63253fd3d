/* Tiles at the ends of an axis whose size is no multiple of theirs, so that the last is only partly inside the grid,
 * and tiles past the coordinate limit. */
#include <string.h>

#include "universe/tiles.h"

/* A tile's place along one axis. */
struct rim {
    void (*copy_line)(const struct block_format *format, void *to, int to_line, const void *from, int from_line);
    int along, across; /* strides in an array of nine neighbours */
    int last_lines;    /* how many of the last tile's lines are inside the grid */
    bool is_first, is_last;
};

static struct rim rim_of(const struct tiles *self, const struct tile *tile, bool is_vertical)
{
    const struct grid *grid = &self->base.universe.grid;
    int64_t size = is_vertical ? grid->height : grid->width, position = is_vertical ? tile->y : tile->x;
    int last_lines = size & (self->format.side - 1);
    return (struct rim){
        .copy_line = is_vertical ? block_copy_row : block_copy_column,
        .along = is_vertical ? 3 : 1,
        .across = is_vertical ? 1 : 3,
        .last_lines = last_lines,
        .is_first = last_lines && !position,
        .is_last = last_lines && position == size >> self->format.level,
    };
}

/* Moves the lines that meet at the seam of a torus next to each other. */
static void join_seam(const struct block_format *format, struct rim rim, struct block around[9])
{
    for (int i = 0; i < 3; i++) {
        struct block *before = &around[i * rim.across], *middle = before + rim.along, *after = middle + rim.along;
        if (rim.is_first)
            rim.copy_line(format, before, format->side - 1, before, rim.last_lines - 1);
        if (rim.is_last)
            rim.copy_line(format, middle, rim.last_lines, after, 0);
    }
}

/* Empties the lines outside the grid that had a live neighbour. */
static void clip(const struct block_format *format, struct rim rim, void *block)
{
    const int outside[3] = {rim.last_lines, min_int(rim.last_lines + 1, format->side - 1), format->side - 1};
    for (int i = 0; rim.is_last && i < 3; i++)
        rim.copy_line(format, block, outside[i], &empty_block, 0);
}

bool tile_step_on_rim(const struct tiles *self, const struct tile *tile, tile_stepper *step, void *next,
                      struct lifegen_error *error)
{
    static const uint32_t in_order[9] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    const struct block_format *format = &self->format;
    const struct rim rims[2] = {rim_of(self, tile, false), rim_of(self, tile, true)};
    struct block around[9];
    for (int i = 0; i < 9; i++)
        memcpy(&around[i], tile_block(self, tile->around[i], tiles_parity(self)), format->bytes);
    for (int axis = 0; axis < 2 && self->base.universe.grid.edge == EDGE_TORUS; axis++)
        join_seam(format, rims[axis], around);
    step(format, tiles_parity(self), (const uint8_t *)around, sizeof *around, in_order, UINT32_MAX, next);
    for (int axis = 0; axis < 2; axis++)
        clip(format, rims[axis], next);
    struct extent extent = format->kernel->measure(format, next).extent;
    return rect_contains(RECT_EVERYWHERE, extent_bounds(extent, tile->x * format->side, tile->y * format->side)) ||
           fail_outgrown_space(error);
}
