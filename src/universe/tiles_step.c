/* Advancing tiles, in rounds of a few generations: wake those near a change, then step those together. */
#include <string.h>

#include "universe/tiles.h"

enum { POLL_WORK = 1 << 22, POLL_TILES = 1 << 12, ROUND_WORK = 40, ROUND_GENERATIONS = 4 };

static bool skips_rows(const struct block_format *format)
{
    return is_costly_circuit(format->circuits[0].kind) || is_costly_circuit(format->circuits[1].kind);
}

/* Longer rounds spread the cost of looking for changes, but wake more tiles. */
static int longest_round(const struct tiles *self)
{
    const struct grid *grid = &self->base.universe.grid;
    int side = self->format.side;
    if (!self->format.planes || skips_rows(&self->format) || block_generation_work(&self->format) > 2 * ROUND_WORK)
        return 1;
    /* A change must not cross the whole of a narrow last tile unseen. */
    return min_int(ROUND_GENERATIONS,
                   1 + min_int(floor_modulo(grid->width - 1, side), floor_modulo(grid->height - 1, side)));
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
    uint32_t changed = tile->changes.rows;
    const uint32_t adjacent_rows[3] = {UINT32_C(1) << 31, changed << 1 | changed | changed >> 1, 1};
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
        self->tiles[neighbour].awake_rows |= adjacent_rows[direction / 3];
    }
    return true;
}

/* Writes a tile's next state over that of two generations ago, if they differ, and notes where. */
static void write_changes(struct tiles *self, uint32_t index, const void *next)
{
    const struct block_format *format = &self->format;
    struct tile *tile = &self->tiles[index];
    int parity = tiles_parity(self);
    tile->changes = format->kernel->differences(format, next, tile_block(self, index, !parity));
    tile->awake_rows = 0;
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
    size_t stride = format->bytes;
    bool has_sleeping_rows = notes_changes && skips_rows(format);
    for (size_t i = 0; i < awake.count; i++) {
        const struct tile *tile = &self->tiles[awake.items[i]];
        struct block scratch;
        void *next = notes_changes ? (uint8_t *)&scratch : future + awake.items[i] * stride;
        if (has_sleeping_rows)
            memcpy(&scratch, future + awake.items[i] * stride, PLANE_BYTES);
        if (!tile->is_on_rim)
            step(format, parity, present, stride, tile->around, tile->awake_rows, next);
        else if (!tile_step_on_rim(self, tile, step, next, error))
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
