/* Advancing tiles, in rounds of a few generations: wake those near a change, then step those together. */
#include <string.h>

#include "universe/tiles.h"

enum { POLL_WORK = 1 << 22, POLL_TILES = 1 << 12, ROUND_WORK = 40, ROUND_GENERATIONS = 4 };

/* Longer rounds spread the cost of looking for changes, but wake more tiles. */
static int longest_round(const struct tiles *self)
{
    const struct grid *grid = &self->base.universe.grid;
    int last_lines = (grid->width | grid->height) % self->format.side;
    if (block_generation_work(&self->format) > 2 * ROUND_WORK || !self->format.planes)
        return 1;
    /* A change must not cross the whole of a narrow last tile unseen. */
    return last_lines ? min_int(last_lines, ROUND_GENERATIONS) : ROUND_GENERATIONS;
}

/* After an edit, every cell counts as changed and has no past. */
static void forget_past(struct tiles *self)
{
    int parity = tiles_parity(self);
    tiles_link_all(self);
    tiles_measure(self);
    tiles_clear_list(self, TILES_CHANGED);
    for (uint32_t i = 1; i < self->count; i++) {
        struct tile *tile = &self->tiles[i];
        if (tile->measures[!parity].population) {
            tile_prepare_write(self, i, 1 << !parity);
            memset(tile_block(self, i, !parity), 0, self->format.bytes);
        }
        tile->changes = tile->measures[parity].extent;
        if (tile->changes.rows)
            tile_enlist(self, i, TILES_CHANGED);
    }
}

/* Three bits, for the tiles before, at and after this one along an axis: those within reach of its changes. */
static unsigned reached_tiles(const struct tiles *self, uint32_t changes, int64_t size, int64_t position, int reach)
{
    int side = size ? min_int64(self->format.side, size - position * self->format.side) : self->format.side;
    return (changes << (32 - reach) != 0) | 2 | (changes >> (side - reach) != 0) << 2;
}

static bool wake_around(struct tiles *self, uint32_t index, int reach, struct lifegen_error *error)
{
    const struct grid *grid = &self->base.universe.grid;
    const struct tile *tile = &self->tiles[index];
    unsigned columns = reached_tiles(self, tile->changes.columns, grid->width, tile->x, reach);
    unsigned rows = reached_tiles(self, tile->changes.rows, grid->height, tile->y, reach);
    for (unsigned directions = columns * ((rows & 1) | 8 | (rows & 4) << 4); directions; directions &= directions - 1) {
        int direction = __builtin_ctz(directions);
        uint32_t neighbour = self->tiles[index].around[direction];
        if (!neighbour) {
            int64_t x, y;
            if (!tiles_locate_neighbour(self, &self->tiles[index], direction, &x, &y))
                continue;
            neighbour = tiles_obtain(self, x, y, error);
            if (!neighbour)
                return false;
        }
        tile_enlist(self, neighbour, TILES_AWAKE);
    }
    return true;
}

/* The bounded axis of a tube or a strip, and a tile's place along it. */
struct rim {
    void (*copy_line)(const struct block_format *format, void *to, int to_line, const void *from, int from_line);
    int along, across; /* strides in an array of nine neighbours */
    int last_lines;    /* how many of the last tile's lines are inside the grid */
    bool is_first, is_last;
};

static struct rim rim_of(const struct tiles *self, const struct tile *tile)
{
    const struct grid *grid = &self->base.universe.grid;
    int64_t size = grid->width | grid->height, position = grid->width ? tile->x : tile->y;
    return (struct rim){
        .copy_line = grid->width ? block_copy_column : block_copy_row,
        .along = grid->width ? 1 : 3,
        .across = grid->width ? 3 : 1,
        .last_lines = size % self->format.side,
        .is_first = size && !position,
        .is_last = size % self->format.side && position == size / self->format.side,
    };
}

/* A tube's last tiles are only partly inside it, so the lines that meet at its seam are moved next to each other. */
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

static bool step_on_rim(struct tiles *self, const struct tile *tile, tile_stepper *step, void *next,
                        struct lifegen_error *error)
{
    const struct block_format *format = &self->format;
    struct rim rim = rim_of(self, tile);
    struct block around[9];
    for (int i = 0; i < 9; i++)
        memcpy(&around[i], tile_block(self, tile->around[i], tiles_parity(self)), format->bytes);
    if (self->base.universe.grid.edge == EDGE_TORUS && rim.last_lines)
        join_seam(format, rim, around);
    static const uint32_t in_order[9] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    step(format, tiles_parity(self), (const uint8_t *)around, sizeof *around, in_order, next);
    /* The lines outside the grid that had a live neighbour. */
    const int outside[3] = {rim.last_lines, min_int(rim.last_lines + 1, format->side - 1), format->side - 1};
    for (int i = 0; rim.is_last && i < 3; i++)
        rim.copy_line(format, next, outside[i], &empty_block, 0);
    struct rect bounds =
        extent_bounds(format->kernel->measure(format, next).extent, tile->x * format->side, tile->y * format->side);
    return rect_contains(RECT_EVERYWHERE, bounds) || fail_outgrown_space(error);
}

/* Writes a tile's next state over that of two generations ago, if they differ, and notes where. */
static void write_changes(struct tiles *self, uint32_t index, const void *next)
{
    const struct block_format *format = &self->format;
    struct tile *tile = &self->tiles[index];
    int parity = tiles_parity(self);
    tile->changes = format->kernel->differences(format, next, tile_block(self, index, !parity));
    if (self->is_edited) {
        tile->changes.columns |= tile->measures[parity].extent.columns;
        tile->changes.rows |= tile->measures[parity].extent.rows;
    }
    if (tile->changes.rows) {
        tile_enlist(self, index, TILES_CHANGED);
        tile_prepare_write(self, index, 1 << !parity);
        memcpy(tile_block(self, index, !parity), next, format->bytes);
    }
}

/* Tiles read one parity and write the other, so the order does not matter. */
static inline __attribute__((always_inline)) bool step_awake(struct tiles *self, bool notes_changes,
                                                             struct lifegen_error *error)
{
    struct universe *universe = &self->base.universe;
    const struct block_format *format = &self->format;
    const struct tile_list awake = self->lists[TILES_AWAKE];
    int parity = tiles_parity(self);
    tile_stepper *step = format->tile_kernel->stepper(format, parity);
    uint8_t *present = tile_block(self, 0, parity), *future = tile_block(self, 0, !parity);
    size_t stride = BLOCKS_PER_TILE * format->bytes;
    for (size_t i = 0; i < awake.count; i++) {
        const struct tile *tile = &self->tiles[awake.items[i]];
        struct block scratch;
        void *next = notes_changes ? (uint8_t *)&scratch : future + awake.items[i] * stride;
        if (!tile->is_on_rim)
            step(format, parity, present, stride, tile->around, next);
        else if (!step_on_rim(self, tile, step, next, error))
            return false;
        if (notes_changes)
            write_changes(self, awake.items[i], next);
        if (i % POLL_TILES == POLL_TILES - 1 && !host_poll(universe->host, universe->generation, error))
            return false;
    }
    universe->generation++;
    self->is_edited = false;
    return true;
}

static bool run_round(struct tiles *self, int generations, struct lifegen_error *error)
{
    for (size_t i = 0; i < self->lists[TILES_CHANGED].count; i++)
        if (!wake_around(self, self->lists[TILES_CHANGED].items[i], generations, error))
            return false;
    tiles_clear_list(self, TILES_CHANGED);
    const struct tile_list *awake = &self->lists[TILES_AWAKE];
    for (size_t i = 0; generations > 1 && i < awake->count; i++)
        tile_prepare_write(self, awake->items[i], BOTH_PARITIES);
    for (int i = 1; i < generations; i++)
        if (!step_awake(self, false, error))
            return false;
    if (!step_awake(self, true, error))
        return false;
    self->work += awake->count * (ROUND_WORK + generations * block_generation_work(&self->format));
    tiles_clear_list(self, TILES_AWAKE);
    tiles_prune(self);
    return true;
}

bool tiles_advance(struct tiles *self, int64_t generations, uint64_t budget, struct lifegen_error *error)
{
    struct universe *universe = &self->base.universe;
    int64_t end = universe->generation + generations;
    uint64_t start = self->work, polled = start;
    if (self->is_edited && generations)
        forget_past(self);
    while (universe->generation < end && self->work - start <= budget) {
        if (!self->lists[TILES_CHANGED].count)
            universe->generation = end;
        else if (!run_round(self, min_int64(end - universe->generation, longest_round(self)), error))
            return false;
        if (self->work - polled >= POLL_WORK) {
            polled = self->work;
            if (!host_poll(universe->host, universe->generation, error))
                return false;
        }
    }
    return true;
}
