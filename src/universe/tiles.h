/* The sparse universe: a hash table of blocks, each holding its state at the latest even and odd generation.
 *
 * If no cell in or next to a tile differs from two generations ago, the tile's next state is its last. So only tiles
 * near a change are awake, and the rest, be they empty, still or of period 2, are never looked at: a sleeping tile
 * shows one block or the other by the generation's parity. The totals that a census needs are kept for both
 * parities, and mended only for tiles that were awake.
 *
 * Either side of the grid may be bounded, with any topology. */
#pragma once

#include "kernel/tile.h"
#include "universe/blocks.h"

/* A tile's blocks: one for each parity, then what the last census saw, while the tile is on TILES_UNCOUNTED. */
enum { COUNTED_BLOCK = 2, BLOCKS_PER_TILE };

enum { SIDE_COUNT = 4, FIRST_TILES = 64, EDITED_COLUMNS = 2048 };

enum tile_list_name {
    TILES_UNMEASURED, /* written since the totals were mended */
    TILES_UNCOUNTED,  /* written over since the last census */
    TILES_RESTLESS,   /* see tiles_bounds.c */
    TILE_LIST_COUNT
};

struct tile {
    uint16_t lists; /* a bit for each list that it is on */
    uint16_t stale; /* while on TILES_UNMEASURED: a bit for each parity that was written */
    struct tally tally;
    int64_t x, y; /* in tiles */
};

struct tile_list {
    uint32_t *items;
    size_t count;
};

/* Of the tiles that are not restless, on one side of the bounds. */
struct outpost {
    int64_t reach; /* none has a cell further out */
    uint32_t tile; /* one that had a cell so far out, or 0 */
};

struct tiles {
    struct block_universe base;
    struct block_format format;

    size_t count, capacity;
    size_t count_after_pruning;
    void *memory; /* holds all of the arrays below */
    uint8_t *blocks[BLOCKS_PER_TILE];
    struct tile *tiles;
    struct tile_links *links;
    uint32_t *slots; /* twice the capacity */
    struct tile_list lists[TILE_LIST_COUNT];
    struct tile_list awake; /* those with any awake_rows */
    struct tile_report *reports;
    size_t report_count;

    int until_review;        /* see tiles_step.c */
    unsigned unnoted_writes; /* a bit for each parity at which all awake tiles have been written */
    size_t awake_kept;       /* this many of them are known to be on TILES_UNCOUNTED */

    bool is_linked;                  /* `links` and the other parity are set only when stepping starts */
    bool has_rim;                    /* some tile has been on the rim */
    uint32_t edited[EDITED_COLUMNS]; /* in each column, the tile last edited: cells tend to come row by row */
    bool is_edited;                  /* cells were added, so the other parity is no longer their past */
    uint64_t work, tile_work;        /* in all and for one step of a tile, roughly in nanoseconds */

    uint64_t populations[2], shared; /* the sum of the tallies */
    bool has_bounds;                 /* until they are asked for, no tile is listed as restless */
    struct outpost outposts[2][SIDE_COUNT];
    bool has_census;
    int counted_parity;
    uint64_t counted_population;
};

static inline int tiles_parity(const struct tiles *self)
{
    return self->base.universe.generation & 1;
}

static inline void *tile_block(const struct tiles *self, uint32_t index, int which)
{
    return self->blocks[which] + index * self->format.bytes;
}

static inline bool tile_is_on(const struct tile *tile, enum tile_list_name name)
{
    return tile->lists >> name & 1;
}

static inline void tile_enlist(struct tiles *self, uint32_t index, enum tile_list_name name)
{
    /* Without a branch, which could not be predicted. A list has room for one more than every tile. */
    struct tile_list *list = &self->lists[name];
    list->items[list->count] = index;
    list->count += !tile_is_on(&self->tiles[index], name);
    self->tiles[index].lists |= 1 << name;
}

/* The caller then empties the list itself. */
static inline void tile_delist(struct tile *tile, enum tile_list_name name)
{
    tile->lists &= ~(1 << name);
}

static inline void tile_wake(struct tiles *self, uint32_t index, uint32_t rows)
{
    self->awake.items[self->awake.count] = index;
    self->awake.count += !self->links[index].awake_rows;
    self->links[index].awake_rows |= rows;
}

static inline void tile_note_writes(struct tiles *self, uint32_t index, unsigned parities)
{
    tile_enlist(self, index, TILES_UNMEASURED);
    self->tiles[index].stale |= parities;
}

/* Whether the first and last tiles of a bounded axis are neighbours. */
static inline bool tiles_wrap_round(const struct tiles *self)
{
    return self->base.universe.grid.edge == EDGE_TORUS && grid_joins_plainly(&self->base.universe.grid);
}

/* ---- tiles.c ---- */

/* The present block of a tile, ready to have cells added. */
void *tiles_edit(struct tiles *self, int64_t x, int64_t y, struct lifegen_error *error);

/* ---- tiles_table.c ---- */

/* 0 if it is absent. */
uint32_t tiles_find(const struct tiles *self, int64_t x, int64_t y);

/* Finds or adds a tile, which may move all of them. 0 on failure. */
uint32_t tiles_obtain(struct tiles *self, int64_t x, int64_t y, struct lifegen_error *error);

/* Makes room at once for tiles that are about to be filled, if they leave plenty of the memory limit. */
bool tiles_reserve(struct tiles *self, cell_count count, struct lifegen_error *error);

/* Where neighbour `direction` lies, round a torus if need be. False beyond any other edge. */
bool tiles_locate_neighbour(const struct tiles *self, const struct tile *tile, int direction, int64_t *x, int64_t *y);

/* Gives `self` arrays of its own, with the content of those it points to. It then no longer points to those. */
bool tiles_copy_arrays(struct tiles *self, size_t capacity, struct lifegen_error *error);

void tiles_link_all(struct tiles *self);

void tiles_clear_list(struct tiles *self, enum tile_list_name name);

/* Drops empty tiles once there may be many, and renumbers the rest. */
void tiles_prune(struct tiles *self);

/* What a universe of this many tiles takes, at most, while it grows. */
double tiles_peak_bytes(const struct block_format *format, double count);

/* ---- tiles_step.c ---- */

/* Roughly the nanoseconds that a generation of an awake tile takes. */
int tile_step_work(const struct block_format *format);

/* Stops short of `generations` once it has done `budget` more work. */
bool tiles_advance(struct tiles *self, int64_t generations, uint64_t budget, struct lifegen_error *error);

/* ---- tiles_rim.c ---- */

bool tiles_is_on_rim(const struct tiles *self, int64_t x, int64_t y);

/* Its cells, as far as a bounded side lets them go. */
struct rect tile_area(const struct tiles *self, const struct tile *tile);

/* Fills in the report's changes. */
bool tile_step_on_rim(struct tiles *self, struct tile_report *report, struct lifegen_error *error);

/* Wakes the tiles that its changes touch through a twisted edge, which may move all of them. */
bool tile_wake_across_edges(struct tiles *self, uint32_t index, struct extent changes, struct lifegen_error *error);

/* ---- tiles_bounds.c ---- */

void tiles_forget_outposts(struct tiles *self);
bool tiles_bounds(struct universe *universe, struct rect *bounds, struct lifegen_error *error);

/* ---- tiles_census.c ---- */

/* Comes before editing a block. */
void tile_prepare_write(struct tiles *self, uint32_t index, int parity);

/* Comes before stepping the awake tiles. */
void tiles_prepare_step(struct tiles *self);

/* Lists the unnoted writes. It comes before any tile is put to sleep. */
void tiles_note_writes(struct tiles *self);

/* Brings every tile's tally, and the totals, up to date. */
void tiles_measure(struct tiles *self);

/* What the last census saw in a tile. */
const void *tile_counted_block(const struct tiles *self, uint32_t index);

bool tiles_population(struct universe *universe, cell_count *population, struct lifegen_error *error);
bool tiles_census(struct universe *universe, struct census *census, struct lifegen_error *error);
