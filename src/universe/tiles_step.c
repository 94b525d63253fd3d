/* Advancing tiles, in rounds of a few generations: wake those near a change, compute them, then write them back. */
#include <string.h>

#include "base/memory.h"
#include "universe/tiles.h"

enum { POLL_WORK = 1 << 22, POLL_TILES = 1 << 12, GATHER_WORK = 40 };

/* Longer rounds spread the cost of gathering a tile, but wake more tiles and compute a wider halo. */
static int longest_round(const struct tiles *self)
{
    if (self->base.universe.grid.edge != EDGE_OPEN || !self->format.planes)
        return 1;
    return 8;
}

/* After an edit, every cell counts as changed and has no past. */
static void forget_past(struct tiles *self)
{
    int parity = tiles_parity(self);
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
static void join_seam(const struct block_format *format, struct rim rim, const void *around[9], struct block copies[6])
{
    for (int i = 0; i < 3; i++) {
        const void **line = &around[i * rim.across];
        if (rim.is_first) {
            memcpy(&copies[i], line[0], format->bytes);
            rim.copy_line(format, &copies[i], format->side - 1, line[0], rim.last_lines - 1);
            line[0] = &copies[i];
        }
        if (rim.is_last) {
            memcpy(&copies[3 + i], line[rim.along], format->bytes);
            rim.copy_line(format, &copies[3 + i], rim.last_lines, line[2 * rim.along], 0);
            line[rim.along] = &copies[3 + i];
        }
    }
}

static bool advance_on_rim(struct tiles *self, const struct tile *tile, const void *around[9], int generations,
                           void *const latest[3], struct lifegen_error *error)
{
    const struct block_format *format = &self->format;
    struct rim rim = rim_of(self, tile);
    struct block copies[6];
    if (self->base.universe.grid.edge == EDGE_TORUS && rim.last_lines)
        join_seam(format, rim, around, copies);
    format->kernel->advance_middle(format, around, tiles_parity(self), generations, latest);
    for (int line = rim.last_lines; rim.is_last && line < min_int(rim.last_lines + 2, format->side); line++)
        rim.copy_line(format, latest[0], line, &empty_block, 0);
    struct rect bounds = extent_bounds(format->kernel->measure(format, latest[0]).extent, tile->x * format->side,
                                       tile->y * format->side);
    return rect_contains(RECT_EVERYWHERE, bounds) || fail_outgrown_space(error);
}

/* Puts the tile's last state in `results`, and then the one before unless that is the present. Notes its changes. */
static bool advance_tile(struct tiles *self, uint32_t index, int generations, uint8_t *results,
                         struct lifegen_error *error)
{
    const struct block_format *format = &self->format;
    struct tile *tile = &self->tiles[index];
    int parity = tiles_parity(self);
    const void *around[9];
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++)
        around[i] = tile_block(self, tile->around[i], parity);
    struct block earlier;
    void *const latest[3] = {results, results + format->bytes, &earlier};
    if (!tile->is_on_rim)
        format->kernel->advance_middle(format, around, parity, generations, latest);
    else if (!advance_on_rim(self, tile, around, generations, latest, error))
        return false;

    const void *two_before = generations > 2 ? &earlier : tile_block(self, index, parity ^ (generations & 1));
    tile->changes = format->kernel->differences(format, results, two_before);
    if (self->is_edited && generations == 1) {
        tile->changes.columns |= tile->measures[parity].extent.columns;
        tile->changes.rows |= tile->measures[parity].extent.rows;
    }
    if (tile->changes.rows)
        tile_enlist(self, index, TILES_CHANGED);
    return true;
}

static void write_back(struct tiles *self, uint32_t index, int generations, const uint8_t *results)
{
    size_t bytes = self->format.bytes;
    int parity = tiles_parity(self) ^ (generations & 1);
    tile_prepare_write(self, index, generations > 1 ? 3 : 1 << parity);
    memcpy(tile_block(self, index, parity), results, bytes);
    if (generations > 1)
        memcpy(tile_block(self, index, !parity), results + bytes, bytes);
}

static bool advance_awake(struct tiles *self, int generations, struct lifegen_error *error)
{
    const struct universe *universe = &self->base.universe;
    const struct tile_list *awake = &self->lists[TILES_AWAKE];
    /* A single generation writes only the parity that no neighbour reads, so it need not wait for the others. */
    size_t stride = generations > 1 ? 2 * self->format.bytes : 0;
    if (!reserve(&self->results, &self->result_capacity, stride ? awake->count : 1, 2 * self->format.bytes, error))
        return false;
    for (size_t i = 0; i < awake->count; i++) {
        uint32_t index = awake->items[i];
        if (!advance_tile(self, index, generations, self->results + i * stride, error))
            return false;
        if (!stride && self->tiles[index].changes.rows)
            write_back(self, index, generations, self->results);
        if (i % POLL_TILES == POLL_TILES - 1 && !host_poll(universe->host, universe->generation, error))
            return false;
    }
    for (size_t i = 0; stride && i < awake->count; i++)
        write_back(self, awake->items[i], generations, self->results + i * stride);
    return true;
}

static bool run_round(struct tiles *self, int generations, struct lifegen_error *error)
{
    for (size_t i = 0; i < self->lists[TILES_CHANGED].count; i++)
        if (!wake_around(self, self->lists[TILES_CHANGED].items[i], generations, error))
            return false;
    tiles_clear_list(self, TILES_CHANGED);
    if (!advance_awake(self, generations, error))
        return false;
    self->work += self->lists[TILES_AWAKE].count * (GATHER_WORK + generations * block_generation_work(&self->format));
    tiles_clear_list(self, TILES_AWAKE);
    self->base.universe.generation += generations;
    self->is_edited = false;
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
