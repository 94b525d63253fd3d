/* Where tiles are kept and how they are found. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "universe/tiles.h"

enum { MAX_TILES = 1 << 30, SMALL_CAPACITY = 1 << 12, LARGE_ARRAY_BYTES = 4 * HUGE_PAGE_BYTES };

static uint32_t *find_slot(const struct tiles *self, int64_t x, int64_t y)
{
    uint64_t hash = (uint64_t)x * UINT64_C(0x9E3779B97F4A7C15) + (uint64_t)y * UINT64_C(0xC2B2AE3D27D4EB4F);
    hash = (hash ^ hash >> 32) * UINT64_C(0xD6E8FEB86659FD93);
    size_t slot_count = 2 * self->capacity;
    for (size_t i = (hash >> 32) * slot_count >> 32;; i = i + 1 < slot_count ? i + 1 : 0) {
        const struct tile *tile = &self->tiles[self->slots[i]];
        if (!self->slots[i] || (tile->x == x && tile->y == y))
            return &self->slots[i];
    }
}

uint32_t tiles_find(const struct tiles *self, int64_t x, int64_t y)
{
    return *find_slot(self, x, y);
}

static void fill_slots(struct tiles *self)
{
    for (uint32_t i = 1; i < self->count; i++)
        *find_slot(self, self->tiles[i].x, self->tiles[i].y) = i;
}

static size_t bytes_per_tile(const struct block_format *format)
{
    return BLOCKS_PER_TILE * format->bytes + sizeof(struct tile) + sizeof(struct tile_links) +
           sizeof(struct tile_report) + (3 + TILE_LIST_COUNT) * sizeof(uint32_t);
}

double tiles_peak_bytes(const struct block_format *format, double count)
{
    return 2 * count * (double)bytes_per_tile(format);
}

/* Takes the next part of an allocation, and starts it with what `old` holds. */
static void *carve(char **cursor, const void *old, size_t count, size_t capacity, size_t size)
{
    void *part = *cursor;
    *cursor += capacity * size;
    return old ? memcpy(part, old, count * size) : memset(part, 0, count * size);
}

bool tiles_copy_arrays(struct tiles *self, size_t capacity, struct lifegen_error *error)
{
    char *memory = allocate_unset(capacity * bytes_per_tile(&self->format) + CACHE_LINE_BYTES, 1, error);
    if (!memory)
        return false;
    self->memory = memory;
    if (capacity * self->format.bytes >= LARGE_ARRAY_BYTES)
        ask_for_large_pages(memory, capacity * bytes_per_tile(&self->format));
    char *cursor = memory + -(uintptr_t)memory % CACHE_LINE_BYTES;
    for (int which = 0; which < BLOCKS_PER_TILE; which++) {
        bool is_in_use = which == COUNTED_BLOCK ? self->has_census : self->is_linked || which == tiles_parity(self);
        self->blocks[which] =
            carve(&cursor, self->blocks[which], is_in_use ? self->count : 0, capacity, self->format.bytes);
    }
    self->tiles = carve(&cursor, self->tiles, self->count, capacity, sizeof *self->tiles);
    self->links = carve(&cursor, self->links, self->is_linked ? self->count : 0, capacity, sizeof *self->links);
    self->reports = carve(&cursor, self->reports, self->report_count, capacity, sizeof *self->reports);
    self->awake.items = carve(&cursor, self->awake.items, self->awake.count, capacity, sizeof *self->awake.items);
    for (struct tile_list *list = self->lists; list < self->lists + TILE_LIST_COUNT; list++)
        list->items = carve(&cursor, list->items, list->count, capacity, sizeof *list->items);
    bool is_same_size = capacity == self->capacity;
    self->slots = carve(&cursor, is_same_size ? self->slots : NULL, 2 * capacity, 2 * capacity, sizeof *self->slots);
    self->capacity = capacity;
    if (!is_same_size)
        fill_slots(self);
    return true;
}

/* Half of the limit is for the old copy, while they move. */
static size_t affordable_capacity(const struct tiles *self)
{
    uint64_t count = self->base.universe.host->max_memory_bytes / (2 * bytes_per_tile(&self->format));
    return min_int64(MAX_TILES, count & -FIRST_TILES);
}

static bool resize(struct tiles *self, size_t capacity, struct lifegen_error *error)
{
    void *old = self->memory;
    if (!tiles_copy_arrays(self, capacity, error))
        return false;
    free(old);
    return true;
}

static bool grow(struct tiles *self, struct lifegen_error *error)
{
    size_t capacity = min_int64((self->capacity < SMALL_CAPACITY ? 4 : 2) * self->capacity, affordable_capacity(self));
    return capacity > self->capacity ? resize(self, capacity, error)
                                     : fail_outgrown_memory(self->base.universe.host, error);
}

bool tiles_reserve(struct tiles *self, cell_count count, struct lifegen_error *error)
{
    cell_count capacity = (count / FIRST_TILES + 2) * FIRST_TILES;
    if (capacity <= self->capacity || capacity > affordable_capacity(self) / 4)
        return true;
    return resize(self, (size_t)capacity, error);
}

/* Along one axis of `size` cells, which is 0 if it is unbounded. */
static bool wrap(const struct tiles *self, int64_t size, int64_t *position)
{
    int64_t count = ceiling_divide(size, self->format.side);
    if (!size || (*position >= 0 && *position < count))
        return true;
    *position = *position < 0 ? count - 1 : 0;
    return tiles_wrap_round(self);
}

bool tiles_locate_neighbour(const struct tiles *self, const struct tile *tile, int direction, int64_t *x, int64_t *y)
{
    const struct grid *grid = &self->base.universe.grid;
    *x = tile->x + direction % 3 - 1;
    *y = tile->y + direction / 3 - 1;
    return grid->edge == EDGE_OPEN || (wrap(self, grid->width, x) && wrap(self, grid->height, y));
}

static void link_neighbours(struct tiles *self, uint32_t index, int directions)
{
    const struct tile *tile = &self->tiles[index];
    self->links[index].is_on_rim = tiles_is_on_rim(self, tile->x, tile->y);
    self->has_rim |= self->links[index].is_on_rim;
    for (int direction = 0; direction < directions; direction++) {
        int64_t x, y;
        uint32_t neighbour = tiles_locate_neighbour(self, tile, direction, &x, &y) ? tiles_find(self, x, y) : 0;
        self->links[index].around[direction] = neighbour;
        if (neighbour)
            self->links[neighbour].around[8 - direction] = index;
    }
}

void tiles_link_all(struct tiles *self)
{
    if (self->is_linked)
        return;
    memset(self->blocks[!tiles_parity(self)], 0, self->count * self->format.bytes);
    memset(self->links, 0, self->count * sizeof *self->links);
    /* Each link is made from both ends, so the later directions need no search. */
    for (uint32_t i = 1; i < self->count; i++)
        link_neighbours(self, i, TILE_ITSELF + 1);
    self->is_linked = true;
}

uint32_t tiles_obtain(struct tiles *self, int64_t x, int64_t y, struct lifegen_error *error)
{
    uint32_t index = tiles_find(self, x, y);
    if (index)
        return index;
    if (self->count == self->capacity && !grow(self, error))
        return 0;
    index = self->count++;
    self->tiles[index] = (struct tile){.x = x, .y = y};
    *find_slot(self, x, y) = index;
    memset(tile_block(self, index, tiles_parity(self)), 0, self->format.bytes);
    if (self->is_linked) {
        memset(tile_block(self, index, !tiles_parity(self)), 0, self->format.bytes);
        self->links[index] = (struct tile_links){0};
        link_neighbours(self, index, 9);
    }
    return index;
}

void tiles_clear_list(struct tiles *self, enum tile_list_name name)
{
    struct tile_list *list = &self->lists[name];
    for (size_t i = 0; i < list->count; i++)
        tile_delist(&self->tiles[list->items[i]], name);
    list->count = 0;
}

static bool is_needed(const struct tiles *self, uint32_t index)
{
    const struct tile *tile = &self->tiles[index];
    return tile->tally.populations[0] || tile->tally.populations[1] || self->links[index].awake_rows ||
           (tile_is_on(tile, TILES_UNCOUNTED) && !block_is_empty(&self->format, tile_counted_block(self, index)));
}

static void renumber(struct tiles *self, uint32_t index, const uint32_t *new_indexes)
{
    struct tile *tile = &self->tiles[index];
    struct tile_links *links = &self->links[index];
    for (int direction = 0; direction < 9; direction++)
        links->around[direction] = new_indexes[links->around[direction]];
    if (links->awake_rows)
        self->awake.items[self->awake.count++] = index;
    for (int name = 0; name < TILE_LIST_COUNT; name++)
        if (tile_is_on(tile, name))
            self->lists[name].items[self->lists[name].count++] = index;
}

void tiles_prune(struct tiles *self)
{
    if (self->count < 2 * self->count_after_pruning + FIRST_TILES - 8)
        return;
    tiles_measure(self);
    tiles_forget_outposts(self);
    uint32_t *new_indexes = self->slots; /* which are filled afresh below */
    uint32_t kept = 1;
    new_indexes[0] = 0;
    for (uint32_t i = 1; i < self->count; i++) {
        new_indexes[i] = is_needed(self, i) ? kept++ : 0;
        if (new_indexes[i] && new_indexes[i] != i) {
            self->tiles[new_indexes[i]] = self->tiles[i];
            self->links[new_indexes[i]] = self->links[i];
            for (int which = 0; which < COUNTED_BLOCK + self->has_census; which++)
                memcpy(tile_block(self, new_indexes[i], which), tile_block(self, i, which), self->format.bytes);
        }
    }
    self->count = self->count_after_pruning = kept;
    self->awake.count = 0;
    for (int name = 0; name < TILE_LIST_COUNT; name++)
        self->lists[name].count = 0;
    for (uint32_t i = 1; i < kept; i++)
        renumber(self, i, new_indexes);
    memset(self->slots, 0, 2 * self->capacity * sizeof *self->slots);
    fill_slots(self);
}
