/* Advancing tiles: step those that are awake, and wake those that their changes will reach.
 *
 * Under a cheap rule, finding who is awake costs more than the step. So that is reviewed only now and then. In between
 * no tile goes to sleep, and each watches only for changes that touch a sleeping neighbour. */
#include <string.h>

#include "base/inline.h"
#include "universe/tiles.h"

enum { REVIEW_GENERATIONS = 16, POLL_TILES = 1 << 12, CACHED_TILES = 1 << 15 };
enum { POLL_WORK = 1 << 22, GENERATION_WORK = 20, MISS_WORK = 20 };

/* A costly circuit needs to know each generation which rows are awake. */
static bool is_cheap(const struct block_format *format)
{
    return format->planes == 1 && !is_costly_circuit(format->circuits[0].kind) &&
           !is_costly_circuit(format->circuits[1].kind);
}

int tile_step_work(const struct block_format *format)
{
    enum { BYTES_WORK = 44, MAP_WORK = 90, ISOTROPIC_WORK = 33, COUNTS_WORK = 11, LIFE_WORK = 8, AGE_WORK = 14 };
    enum circuit_kind kind = max_int(format->circuits[0].kind, format->circuits[1].kind);
    int work = kind == CIRCUIT_MAP         ? MAP_WORK
               : kind == CIRCUIT_ISOTROPIC ? ISOTROPIC_WORK
               : kind == CIRCUIT_LIFE      ? LIFE_WORK
                                           : COUNTS_WORK;
    return format->planes ? work + AGE_WORK * (format->planes - 1) : BYTES_WORK;
}

/* Three bits, for the tiles before, at and after this one along an axis: those that its changes touch. */
static inline unsigned touched_tiles(uint32_t changes, int last_line)
{
    return (changes & 1) | 2 | (changes >> last_line & 1) << 2;
}

ALWAYS_INLINE bool wake_neighbours(struct tiles *self, struct tile_report report, int last_column, int last_row,
                                   struct lifegen_error *error)
{
    uint32_t changed = report.changes.rows;
    const uint32_t adjacent_rows[3] = {UINT32_C(1) << 31, changed << 1 | changed | changed >> 1, 1};
    unsigned columns = touched_tiles(report.changes.columns, last_column), rows = touched_tiles(changed, last_row);
    tile_wake(self, report.index, adjacent_rows[1]);
    unsigned directions = columns * ((rows & 1) | 8 | (rows & 4) << 4) & ~(1U << TILE_ITSELF);
    for (; directions; directions &= directions - 1) {
        unsigned direction = __builtin_ctz(directions);
        uint32_t neighbour = self->links[report.index].around[direction];
        if (__builtin_expect(!neighbour, 0)) {
            int64_t x, y;
            if (!tiles_locate_neighbour(self, &self->tiles[report.index], direction, &x, &y))
                continue;
            neighbour = tiles_obtain(self, x, y, error);
            if (!neighbour)
                return false;
        }
        tile_wake(self, neighbour, adjacent_rows[direction / 3]);
    }
    return true;
}

static bool wake_from_rim(struct tiles *self, struct tile_report report, struct lifegen_error *error)
{
    struct rect area = tile_area(self, &self->tiles[report.index]);
    return !report.changes.rows || (wake_neighbours(self, report, rect_width(area) - 1, rect_height(area) - 1, error) &&
                                    tile_wake_across_edges(self, report.index, report.changes, error));
}

ALWAYS_INLINE bool wake_around(struct tiles *self, struct tile_report report, struct lifegen_error *error)
{
    int last = self->format.side - 1;
    return self->links[report.index].is_on_rim ? wake_from_rim(self, report, error)
                                               : wake_neighbours(self, report, last, last, error);
}

/* The cells of a row that touch those of three tiles in a row that are asleep. */
static inline uint32_t cells_by_sleepers(const struct tile_links *links, const uint32_t three[3], uint32_t by_middle)
{
    return (uint32_t)!links[three[0]].awake_rows | (links[three[1]].awake_rows ? 0 : by_middle) |
           (uint32_t)!links[three[2]].awake_rows << 31;
}

static inline void watch_sleepers(struct tile_links *links, uint32_t index)
{
    const uint32_t *around = links[index].around;
    links[index].watch =
        (struct tile_watch){cells_by_sleepers(links, &around[3], 0), cells_by_sleepers(links, &around[0], UINT32_MAX),
                            cells_by_sleepers(links, &around[6], UINT32_MAX)};
}

/* After an edit no cell has a past, so all count as changed for two generations. */
static bool wake_all_cells(struct tiles *self, int parity, struct lifegen_error *error)
{
    for (uint32_t i = 1, count = self->count; i < count; i++) {
        struct extent extent = self->format.kernel->extent(&self->format, tile_block(self, i, parity));
        if (extent.rows && !wake_around(self, (struct tile_report){i, extent}, error))
            return false;
    }
    return true;
}

static bool forget_past(struct tiles *self, struct lifegen_error *error)
{
    int parity = tiles_parity(self);
    tiles_measure(self);
    for (uint32_t i = 1; i < self->count; i++)
        if (self->tiles[i].tally.populations[!parity]) {
            tile_prepare_write(self, i, !parity);
            memset(tile_block(self, i, !parity), 0, self->format.bytes);
        }
    self->until_review = 0;
    return wake_all_cells(self, parity, error);
}

/* Tiles read one parity and write the other, so the order does not matter. */
static bool step_awake(struct tiles *self, bool is_review, struct lifegen_error *error)
{
    const struct universe *universe = &self->base.universe;
    int parity = tiles_parity(self);
    const struct tile_step step = {&self->format,         self->links, self->blocks[parity],
                                   self->blocks[!parity], parity,      is_review};
    tiles_prepare_step(self);
    self->report_count = 0;
    for (size_t first = 0; first < self->awake.count; first += POLL_TILES) {
        if (first && !host_poll(universe->host, universe->generation, error))
            return false;
        struct block_batch batch = {self->awake.items + first, min_int64(POLL_TILES, self->awake.count - first)};
        self->report_count += self->format.tile_kernel->step(&step, batch, self->reports + self->report_count);
    }
    for (size_t i = 0; self->has_rim && i < self->report_count; i++)
        if (self->links[self->reports[i].index].is_on_rim && !tile_step_on_rim(self, &self->reports[i], error))
            return false;
    bool is_in_cache = self->awake.count < CACHED_TILES;
    self->work += GENERATION_WORK + self->awake.count * (self->tile_work + (is_in_cache ? 0 : MISS_WORK));
    return true;
}

static bool keep_watch(struct tiles *self, struct lifegen_error *error)
{
    size_t known = self->awake.count;
    for (size_t i = 0; i < self->report_count; i++) {
        if (!wake_around(self, self->reports[i], error))
            return false;
        watch_sleepers(self->links, self->reports[i].index);
    }
    while (known < self->awake.count)
        watch_sleepers(self->links, self->awake.items[known++]);
    self->unnoted_writes |= 1U << !tiles_parity(self);
    self->until_review--;
    return true;
}

static bool review(struct tiles *self, struct lifegen_error *error)
{
    int parity = tiles_parity(self);
    tiles_note_writes(self);
    for (size_t i = 0; i < self->awake.count; i++)
        self->links[self->awake.items[i]].awake_rows = 0;
    self->awake.count = self->awake_kept = 0;
    for (size_t i = 0; i < self->report_count; i++) {
        tile_note_writes(self, self->reports[i].index, 1U << !parity);
        if (!wake_around(self, self->reports[i], error))
            return false;
    }
    if (self->is_edited && !wake_all_cells(self, parity, error))
        return false;
    tiles_prune(self);
    self->until_review = is_cheap(&self->format) && !self->is_edited ? REVIEW_GENERATIONS - 1 : 0;
    for (size_t i = 0; self->until_review && i < self->awake.count; i++)
        watch_sleepers(self->links, self->awake.items[i]);
    self->is_edited = false;
    return true;
}

bool tiles_advance(struct tiles *self, int64_t generations, uint64_t budget, struct lifegen_error *error)
{
    struct universe *universe = &self->base.universe;
    int64_t end = universe->generation + generations;
    uint64_t start = self->work, polled = start;
    if (!generations)
        return true;
    tiles_link_all(self);
    if (self->is_edited && !forget_past(self, error))
        return false;
    while (universe->generation < end && self->work - start <= budget) {
        if (!self->awake.count) {
            universe->generation = end;
            self->is_edited = false;
            break;
        }
        bool is_review = !self->until_review;
        if (!step_awake(self, is_review, error) || !(is_review ? review(self, error) : keep_watch(self, error)))
            return false;
        universe->generation++;
        if (self->work - polled >= POLL_WORK) {
            polled = self->work;
            if (!host_poll(universe->host, universe->generation, error))
                return false;
        }
    }
    return true;
}
