/* Tiles as an engine: making one, adding cells and reading them. */
#include "universe/tiles.h"

#include <stdlib.h>
#include <string.h>

#include "base/inline.h"
#include "base/memory.h"

/* The tiles that meet a window that is not empty. */
static struct rect tiles_under(const struct tiles *self, struct rect window)
{
    int level = self->format.level;
    return (struct rect){window.left >> level, window.top >> level, ((window.right - 1) >> level) + 1,
                         ((window.bottom - 1) >> level) + 1};
}

typedef bool tile_visitor(struct tiles *self, uint32_t index, void *context, struct lifegen_error *error);

/* Those that meet the window and are not empty. */
ALWAYS_INLINE bool visit_tiles(struct tiles *self, struct rect window, tile_visitor *visit, void *context,
                               struct lifegen_error *error)
{
    enum { FINDING_WORK = 16, PASSING_WORK = 4 };
    if (rect_is_empty(window))
        return true;
    tiles_measure(self);
    int parity = tiles_parity(self);
    struct rect area = tiles_under(self, window);
    if (rect_cell_count(area) * FINDING_WORK < self->count * PASSING_WORK) {
        self->work += rect_cell_count(area) * FINDING_WORK;
        for (int64_t y = area.top; y < area.bottom; y++)
            for (int64_t x = area.left; x < area.right; x++) {
                uint32_t index = tiles_find(self, x, y);
                if (self->tiles[index].tally.populations[parity] && !visit(self, index, context, error))
                    return false;
            }
        return true;
    }
    self->work += self->count * PASSING_WORK;
    for (uint32_t i = 1; i < self->count; i++) {
        const struct tile *tile = &self->tiles[i];
        bool is_inside = tile->x >= area.left && tile->x < area.right && tile->y >= area.top && tile->y < area.bottom;
        if (is_inside && tile->tally.populations[parity] && !visit(self, i, context, error))
            return false;
    }
    return true;
}

static bool visit_block(struct tiles *self, uint32_t index, void *context, struct lifegen_error *error)
{
    const struct block_visitor *visitor = context;
    const struct tile *tile = &self->tiles[index];
    return visitor->visit(visitor->context, tile->x * self->format.side, tile->y * self->format.side,
                          tile_block(self, index, tiles_parity(self)), error);
}

static bool walk(struct universe *universe, struct rect window, struct block_visitor visitor,
                 struct lifegen_error *error)
{
    return visit_tiles((struct tiles *)universe, window, visit_block, &visitor, error);
}

/* `model` has everything but a format and arrays of its own. */
static struct universe *copy_tiles(const struct tiles *model, size_t capacity, struct lifegen_error *error)
{
    struct tiles *self = allocate(1, sizeof *self, error);
    if (!self)
        return NULL;
    *self = *model;
    self->base.format = &self->format;
    const struct universe *universe = &model->base.universe;
    if (block_format_prepare(&self->format, universe->rule, universe->host->cpu, error) &&
        tiles_copy_arrays(self, capacity, error)) {
        self->tile_work = tile_step_work(&self->format);
        return &self->base.universe;
    }
    block_format_free(&self->format);
    free(self);
    return NULL;
}

static struct universe *create(const struct universe *model, struct lifegen_error *error)
{
    struct tiles empty = {.base = {.universe = *model, .walk = walk}, .count = 1};
    empty.base.universe.type = &tiles_engine;
    tiles_forget_outposts(&empty);
    return copy_tiles(&empty, FIRST_TILES, error);
}

static struct universe *duplicate(struct universe *universe, struct lifegen_error *error)
{
    const struct tiles *self = (struct tiles *)universe;
    struct tiles *copy = (struct tiles *)copy_tiles(self, self->capacity, error);
    if (copy) {
        copy->has_census = false;
        copy->awake_kept = 0;
        tiles_clear_list(copy, TILES_UNCOUNTED);
    }
    return (struct universe *)copy;
}

static void destroy(struct universe *universe)
{
    struct tiles *self = (struct tiles *)universe;
    block_format_free(&self->format);
    free(self->memory);
    free(self);
}

/* Inline for add_runs. Nearly every run lands in the tile last edited in its column, which is already prepared. */
static inline void *edit(struct tiles *self, int64_t x, int64_t y, struct lifegen_error *error)
{
    uint32_t *edited = &self->edited[x & (EDITED_COLUMNS - 1)], index = *edited;
    if (!index || index >= self->count || self->tiles[index].x != x || self->tiles[index].y != y)
        index = *edited = tiles_obtain(self, x, y, error);
    if (!index)
        return NULL;
    int parity = tiles_parity(self);
    self->is_edited = true;
    if (self->has_census || !(self->tiles[index].stale >> parity & 1))
        tile_prepare_write(self, index, parity);
    return tile_block(self, index, parity);
}

void *tiles_edit(struct tiles *self, int64_t x, int64_t y, struct lifegen_error *error)
{
    return edit(self, x, y, error);
}

static bool expect(struct universe *universe, struct rect area, cell_count population, struct lifegen_error *error)
{
    enum { CELLS_THAT_FILL_A_TILE = 8 };
    struct tiles *self = (struct tiles *)universe;
    struct rect under = tiles_under(self, area);
    cell_count count = (cell_count)rect_width(under) * rect_height(under);
    return population / CELLS_THAT_FILL_A_TILE < count || tiles_reserve(self, count, error);
}

static bool add_runs(struct universe *universe, const struct run *runs, size_t count, struct lifegen_error *error)
{
    struct tiles *self = (struct tiles *)universe;
    int level = self->format.level, mask = self->format.side - 1;
    for (const struct run *run = runs; run < runs + count; run++)
        for (int64_t x = run->x, end = x + run->length, length; x < end; x += length) {
            void *block = edit(self, x >> level, run->y >> level, error);
            if (!block)
                return false;
            length = min_int64(end, (x | mask) + 1) - x;
            block_set_run(&self->format, block, x & mask, run->y & mask, length, run->state);
        }
    return true;
}

static bool add_window(struct universe *universe, struct rect window, const uint8_t *states, size_t stride,
                       struct lifegen_error *error)
{
    struct tiles *self = (struct tiles *)universe;
    int side = self->format.side;
    struct rect area = rect_is_empty(window) ? (struct rect){0} : tiles_under(self, window);
    for (int64_t y = area.top; y < area.bottom; y++)
        for (int64_t x = area.left; x < area.right; x++) {
            struct rect part =
                rect_intersection(window, rect_moved((struct rect){0, 0, side, side}, x * side, y * side));
            uint8_t cells[MAX_BLOCK_SIDE][MAX_BLOCK_SIDE] = {0};
            for (int64_t row = part.top; row < part.bottom; row++)
                memcpy(&cells[row - y * side][part.left - x * side],
                       states + (row - window.top) * stride + (part.left - window.left), rect_width(part));
            if (!memcmp(cells, &empty_block, sizeof cells))
                continue;
            void *block = tiles_edit(self, x, y, error);
            if (!block)
                return false;
            block_pack(&self->format, block, &cells[0][0], MAX_BLOCK_SIDE);
        }
    return true;
}

static bool step(struct universe *universe, int64_t generations, struct lifegen_error *error)
{
    return tiles_advance((struct tiles *)universe, generations, UINT64_MAX, error);
}

struct counting {
    struct square_counts counts;
    uint64_t *sums; /* for squares of so many cells that adding floats would round */
};

static inline bool count_tile(struct tiles *self, uint32_t index, void *context, struct lifegen_error *error)
{
    (void)error;
    const struct counting *counting = context;
    const struct square_counts *counts = &counting->counts;
    const struct tile *tile = &self->tiles[index];
    int64_t left = tile->x * self->format.side, top = tile->y * self->format.side;
    if (counts->shift < self->format.level) {
        square_counts_set_block(counts, left, top, tile_block(self, index, tiles_parity(self)));
        return true;
    }
    uint32_t population = tile->tally.populations[tiles_parity(self)];
    size_t square = square_counts_index(counts, left >> counts->shift, top >> counts->shift);
    if (counting->sums)
        counts->populations[square] = counting->sums[square] += population;
    else
        counts->populations[square] += population;
    return true;
}

static bool read_blocks(struct universe *universe, struct rect blocks, int shift, float *populations,
                        struct lifegen_error *error)
{
    enum { EXACT_FLOAT_SHIFT = 12 };
    struct counting counting = {{&((struct tiles *)universe)->format, blocks, shift, populations}, NULL};
    size_t count = rect_width(blocks) * rect_height(blocks);
    if (shift > EXACT_FLOAT_SHIFT) {
        counting.sums = allocate(count, sizeof *counting.sums, error);
        if (!counting.sums)
            return false;
    }
    memset(populations, 0, count * sizeof *populations);
    bool done =
        visit_tiles((struct tiles *)universe, square_counts_window(&counting.counts), count_tile, &counting, error);
    free(counting.sums);
    return done;
}

static bool identical(struct universe *a, struct universe *b, bool *are_identical, struct lifegen_error *error)
{
    struct tiles *one = (struct tiles *)a, *other = (struct tiles *)b;
    cell_count populations[2];
    if (!tiles_population(a, &populations[0], error) || !tiles_population(b, &populations[1], error))
        return false;
    /* With equal populations, the other can have no cells in tiles that this one lacks. */
    *are_identical = populations[0] == populations[1];
    for (uint32_t i = 1; *are_identical && i < one->count; i++) {
        uint32_t twin = tiles_find(other, one->tiles[i].x, one->tiles[i].y);
        *are_identical = !memcmp(tile_block(one, i, tiles_parity(one)), tile_block(other, twin, tiles_parity(other)),
                                 one->format.bytes);
    }
    return true;
}

const struct engine_type tiles_engine = {
    .create = create,
    .clone = duplicate,
    .free = destroy,
    .expect = expect,
    .add_runs = add_runs,
    .add_window = add_window,
    .step = step,
    .population = tiles_population,
    .bounds = tiles_bounds,
    .census = tiles_census,
    .read = blocks_read,
    .read_blocks = read_blocks,
    .visit = blocks_visit,
    .identical = identical,
};
