/* Advancing tiles, a batch at a time: step those that are awake, and wake those that their changes will reach. */
#include <string.h>

#include "base/memory.h"
#include "universe/tiles.h"

enum { POLL_WORK = 1 << 22, BATCH_WORK = 25 };

/* Three bits, for the tiles before, at and after this one along an axis: those that its changes touch. */
static inline unsigned touched_tiles(uint32_t changes, int last_line)
{
    return (changes & 1) | 2 | (changes >> last_line & 1) << 2;
}

/* For the step from a generation of this parity. */
static inline __attribute__((always_inline)) bool wake_around(struct tiles *self, uint32_t index, struct extent changes,
                                                              struct extent last, int parity,
                                                              struct lifegen_error *error)
{
    unsigned columns = touched_tiles(changes.columns, last.columns), rows = touched_tiles(changes.rows, last.rows);
    const uint32_t adjacent_rows[3] = {UINT32_C(1) << 31, changes.rows << 1 | changes.rows | changes.rows >> 1, 1};
    tile_wake(self, index, adjacent_rows[1], parity);
    unsigned directions = columns * ((rows & 1) | 8 | (rows & 4) << 4) & ~(1U << TILE_ITSELF);
    for (; directions; directions &= directions - 1) {
        unsigned direction = __builtin_ctz(directions);
        uint32_t neighbour = self->tiles[index].around[direction];
        if (__builtin_expect(!neighbour, 0)) {
            int64_t x, y;
            if (!tiles_locate_neighbour(self, &self->tiles[index], direction, &x, &y))
                continue;
            neighbour = tiles_obtain(self, x, y, error);
            if (!neighbour)
                return false;
        }
        tile_wake(self, neighbour, adjacent_rows[direction / 3], parity);
    }
    return true;
}

static bool wake_from_anywhere(struct tiles *self, uint32_t index, struct extent changes, int parity,
                               struct lifegen_error *error)
{
    struct rect area = tile_area(self, &self->tiles[index]);
    return wake_around(self, index, changes, (struct extent){rect_width(area) - 1, rect_height(area) - 1}, parity,
                       error) &&
           tile_wake_across_edges(self, index, changes, parity, error);
}

/* After an edit no cell has a past, so all count as changed for two generations. */
static bool forget_past(struct tiles *self, struct lifegen_error *error)
{
    int parity = tiles_parity(self);
    tiles_link_all(self);
    tiles_measure(self);
    for (uint32_t i = 1; i < self->count; i++) {
        if (self->tiles[i].tally.populations[!parity]) {
            tile_prepare_write(self, i, !parity);
            memset(tile_block(self, i, !parity), 0, self->format.bytes);
        }
        if (!self->tiles[i].tally.populations[parity])
            continue;
        struct extent extent = self->format.kernel->extent(&self->format, tile_block(self, i, parity));
        if (!wake_from_anywhere(self, i, extent, 0, error) || !wake_from_anywhere(self, i, extent, 1, error))
            return false;
    }
    self->is_edited = false;
    return true;
}

/* Puts each tile's next block over that of two generations ago, which no other tile reads. */
static bool step_batch(struct tiles *self, struct block_batch batch, struct extent *changes,
                       struct lifegen_error *error)
{
    const struct block_format *format = &self->format;
    int parity = tiles_parity(self);
    struct tile_task tasks[BATCH_BLOCKS];
    bool meets_rim = false;
    if (!batch.count)
        __builtin_unreachable();
    for (size_t i = 0; i < batch.count; i++) {
        struct tile *tile = &self->tiles[batch.indexes[i]];
        tasks[i] = (struct tile_task){tile->around, tile->awake_rows[parity]};
        tile->awake_rows[parity] = 0;
        tile_delist(tile, TILES_AWAKE + parity);
        meets_rim |= tile->is_on_rim;
    }
    _Alignas(CACHE_LINE_BYTES) uint8_t next[BATCH_BLOCKS * MAX_BLOCK_BYTES];
    format->tile_kernel->step(format, self->blocks, parity, tasks, batch.count, next);
    for (size_t i = 0; meets_rim && i < batch.count; i++)
        if (self->tiles[batch.indexes[i]].is_on_rim &&
            !tile_step_on_rim(self, &self->tiles[batch.indexes[i]], next + i * format->bytes, error))
            return false;
    for (size_t i = 0; self->has_census && self->counted_parity != parity && i < batch.count; i++)
        tile_keep_counted_block(self, batch.indexes[i]);
    format->kernel->overwrite(format, self->blocks[!parity], batch, next, changes);
    return true;
}

static bool spread_changes(struct tiles *self, size_t first, size_t count, const struct extent *changes,
                           struct lifegen_error *error)
{
    int parity = tiles_parity(self), next_parity = !parity;
    const struct extent last = {self->format.side - 1, self->format.side - 1};
    for (size_t i = 0; i < count; i++) {
        if (!changes[i].rows)
            continue;
        /* Waking may add tiles, and so move the list. */
        uint32_t index = self->lists[TILES_AWAKE + parity].items[first + i];
        tile_note_write(self, index, next_parity);
        if (!(self->tiles[index].is_on_rim ? wake_from_anywhere(self, index, changes[i], next_parity, error)
                                           : wake_around(self, index, changes[i], last, next_parity, error)))
            return false;
    }
    return true;
}

static bool step_awake(struct tiles *self, uint64_t *next_poll, struct lifegen_error *error)
{
    struct universe *universe = &self->base.universe;
    struct tile_list *awake = &self->lists[TILES_AWAKE + tiles_parity(self)];
    for (size_t first = 0; first < awake->count; first += BATCH_BLOCKS) {
        struct block_batch batch = {awake->items + first, min_int64(BATCH_BLOCKS, awake->count - first)};
        struct extent changes[BATCH_BLOCKS];
        if (!step_batch(self, batch, changes, error) || !spread_changes(self, first, batch.count, changes, error))
            return false;
        self->work += BATCH_WORK + batch.count * self->tile_work;
        if (self->work >= *next_poll) {
            *next_poll = self->work + POLL_WORK;
            if (!host_poll(universe->host, universe->generation, error))
                return false;
        }
    }
    awake->count = 0;
    universe->generation++;
    tiles_prune(self);
    return true;
}

bool tiles_advance(struct tiles *self, int64_t generations, uint64_t budget, struct lifegen_error *error)
{
    struct universe *universe = &self->base.universe;
    int64_t end = universe->generation + generations;
    uint64_t start = self->work, next_poll = start + POLL_WORK;
    if (self->is_edited && generations && !forget_past(self, error))
        return false;
    while (universe->generation < end && self->work - start <= budget) {
        if (!self->lists[TILES_AWAKE + tiles_parity(self)].count)
            universe->generation = end;
        else if (!step_awake(self, &next_poll, error))
            return false;
    }
    return true;
}
