/* Tiles whose surroundings are not simply the eight next to them: at the ends of an axis whose size is no multiple of
 * theirs, along edges that join with a twist or a shift, and past the coordinate limit. */
#include <string.h>

#include "base/memory.h"
#include "universe/tiles.h"

/* A tile's place along one axis. */
struct rim {
    void (*copy_line)(const struct block_format *format, void *to, int to_line, const void *from, int from_line);
    int along, across; /* strides in an array of nine neighbours */
    int last_lines;    /* how many of the last tile's lines are inside the grid */
    bool is_first, is_last;
};

static bool is_twisted(const struct grid *grid)
{
    return grid_is_bounded(grid) && !grid_joins_plainly(grid);
}

static bool ends_axis(const struct tiles *self, int64_t size, int64_t position)
{
    int64_t first = position * self->format.side;
    if (!size)
        return first < -COORDINATE_LIMIT || first >= COORDINATE_LIMIT;
    return (size % self->format.side || is_twisted(&self->base.universe.grid)) &&
           (!first || first + self->format.side >= size);
}

bool tiles_is_on_rim(const struct tiles *self, int64_t x, int64_t y)
{
    const struct grid *grid = &self->base.universe.grid;
    return ends_axis(self, grid->width, x) || ends_axis(self, grid->height, y);
}

struct rect tile_area(const struct tiles *self, const struct tile *tile)
{
    const struct grid *grid = &self->base.universe.grid;
    int64_t side = self->format.side, left = tile->x * side, top = tile->y * side;
    return (struct rect){left, top, grid->width ? min_int64(left + side, grid->width) : left + side,
                         grid->height ? min_int64(top + side, grid->height) : top + side};
}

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
static void join_seam(const struct block_format *format, struct rim rim, uint8_t *around)
{
    size_t along = rim.along * format->bytes;
    for (int i = 0; i < 3; i++) {
        uint8_t *before = around + i * rim.across * format->bytes, *middle = before + along, *after = middle + along;
        if (rim.is_first)
            rim.copy_line(format, before, format->side - 1, before, rim.last_lines - 1);
        if (rim.is_last)
            rim.copy_line(format, middle, rim.last_lines, after, 0);
    }
}

/* A point outside a twisted grid, and the cell that it stands for. */
struct crossing {
    struct point outside, source;
};

enum { MAX_CROSSINGS = 4 * (MAX_BLOCK_SIDE + 1), CROSSING_WORK = 8 };

/* Those that touch some cells of a tile. */
static int find_crossings(struct tiles *self, struct rect cells, struct crossing crossings[MAX_CROSSINGS])
{
    const struct grid *grid = &self->base.universe.grid;
    struct rect padded = rect_padded(cells, 1);
    int count = 0;
    for (struct point at = {0, padded.top}; is_twisted(grid) && at.y < padded.bottom; at.y++)
        for (at.x = padded.left; at.x < padded.right; at.x++)
            if (at.x < 0 || at.x >= grid->width || at.y < 0 || at.y >= grid->height)
                crossings[count++] = (struct crossing){at, grid_source_of(grid, at)};
            else
                at.x = grid->width - 1;
    self->work += count * CROSSING_WORK;
    return count;
}

static void fill_crossings(struct tiles *self, struct rect area, uint8_t *around)
{
    const struct block_format *format = &self->format;
    int level = format->level, mask = format->side - 1;
    struct crossing crossings[MAX_CROSSINGS];
    for (int i = find_crossings(self, area, crossings); i--;) {
        struct point from = crossings[i].source, to = crossings[i].outside;
        uint32_t source = tiles_find(self, from.x >> level, from.y >> level);
        int state = block_state(format, tile_block(self, source, tiles_parity(self)), from.x & mask, from.y & mask);
        int64_t direction = TILE_ITSELF + 3 * ((to.y - area.top) >> level) + ((to.x - area.left) >> level);
        if (state)
            block_set_run(format, around + direction * format->bytes, to.x & mask, to.y & mask, 1, state);
    }
}

bool tile_wake_across_edges(struct tiles *self, uint32_t index, struct extent changes, struct lifegen_error *error)
{
    struct rect area = tile_area(self, &self->tiles[index]);
    struct crossing crossings[MAX_CROSSINGS];
    for (int i = find_crossings(self, extent_bounds(changes, area.left, area.top), crossings); i--;) {
        struct point source = crossings[i].source;
        uint32_t woken = tiles_obtain(self, source.x >> self->format.level, source.y >> self->format.level, error);
        if (!woken)
            return false;
        tile_wake(self, woken, UINT32_MAX);
    }
    return true;
}

/* Empties the lines outside the grid that had a live neighbour. */
static void clip(const struct block_format *format, struct rim rim, void *block)
{
    const int outside[3] = {rim.last_lines, min_int(rim.last_lines + 1, format->side - 1), format->side - 1};
    for (int i = 0; rim.is_last && i < 3; i++)
        rim.copy_line(format, block, outside[i], &empty_block, 0);
}

bool tile_step_on_rim(struct tiles *self, struct tile_report *report, struct lifegen_error *error)
{
    enum { RIM_WORK = 60 };
    const struct block_format *format = &self->format;
    const struct tile *tile = &self->tiles[report->index];
    const struct rim rims[2] = {rim_of(self, tile, false), rim_of(self, tile, true)};
    struct rect area = tile_area(self, tile);
    int parity = tiles_parity(self);
    _Alignas(CACHE_LINE_BYTES) uint8_t around[9 * MAX_BLOCK_BYTES], next[MAX_BLOCK_BYTES];
    for (int i = 0; i < 9; i++)
        memcpy(around + i * format->bytes, tile_block(self, self->links[report->index].around[i], parity),
               format->bytes);
    for (int axis = 0; axis < 2 && tiles_wrap_round(self); axis++)
        join_seam(format, rims[axis], around);
    fill_crossings(self, area, around);

    void *past = tile_block(self, report->index, !parity);
    memcpy(next, past, format->bytes);
    struct tile_links links = {.around = {0, 1, 2, 3, 4, 5, 6, 7, 8}, .awake_rows = UINT32_MAX};
    format->tile_kernel->step(&(struct tile_step){format, &links, around, next, parity, false},
                              (struct block_batch){(uint32_t[]){0}, 1}, &(struct tile_report){0});
    for (int axis = 0; axis < 2; axis++)
        clip(format, rims[axis], next);
    report->changes = format->kernel->differences(format, past, next);
    memcpy(past, next, format->bytes);
    self->work += RIM_WORK;
    return rect_contains(RECT_EVERYWHERE, extent_bounds(format->kernel->extent(format, next), area.left, area.top)) ||
           fail_outgrown_space(error);
}
