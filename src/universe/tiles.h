/* The sparse universe: a hash table of blocks, each holding its state at the latest even and odd generation.
 *
 * If no cell within k of a tile differs from two generations ago, the tile repeats itself for k more. So only tiles
 * near a change are awake, and the rest, be they empty, still or of period 2, are never looked at: a sleeping tile
 * shows one block or the other by the generation's parity. The totals that a census needs are kept for both
 * parities, and mended only for tiles that were awake.
 *
 * Either side of the grid may be bounded, by dead edges or as a torus with no shift. */
#pragma once

#include "universe/blocks.h"

/* A tile's blocks: one for each parity, then what the last census saw, while the tile is on TILES_UNCOUNTED. */
enum { COUNTED_BLOCK = 2, BLOCKS_PER_TILE, BOTH_PARITIES = 3 };

enum tile_list_name {
    TILES_CHANGED,    /* differ from two generations ago */
    TILES_AWAKE,      /* being advanced */
    TILES_UNMEASURED, /* written since the totals were mended */
    TILES_UNCOUNTED,  /* written since the last census */
    TILE_LIST_COUNT
};

enum { TILE_ITSELF = 4, TILES_PER_GROUP = 64, EDITED_COLUMNS = 2048 };

struct tile {
    uint32_t around[9];    /* in row order; tile 0, which stays empty, stands for one that is absent */
    uint8_t lists;         /* a bit for each list that it is on */
    uint8_t stale;         /* a bit for each parity whose measure is out of date */
    bool is_on_rim;        /* see tiles_rim.c */
    struct extent changes; /* while on TILES_CHANGED */
    uint32_t only_odd;     /* cells that are in state 0 at even generations alone */
    uint32_t awake_rows;   /* while on TILES_AWAKE: those next to a change */
    int64_t x, y;          /* in tiles */
    struct block_measure measures[2];
};

struct tile_list {
    uint32_t *items;
    size_t count;
};

/* The bounds of consecutive tiles at each parity. */
struct tile_group {
    struct rect bounds[2];
    bool is_loose[2]; /* they may have shrunk */
};

struct tiles {
    struct block_universe base;
    struct block_format format;

    size_t count, capacity;
    size_t count_after_pruning;
    void *memory;                     /* holds all of the arrays below */
    uint8_t *blocks[BLOCKS_PER_TILE]; /* the parities are zero past `count` */
    struct tile *tiles;
    struct tile_group *groups;
    uint32_t *slots; /* twice the capacity */
    struct tile_list lists[TILE_LIST_COUNT];

    bool is_linked;                  /* `around` is filled in only when stepping starts */
    uint32_t edited[EDITED_COLUMNS]; /* in each column, the tile last edited: cells tend to come row by row */
    bool is_edited;                  /* cells were added, so the other parity is no longer their past */
    uint64_t work;                   /* roughly in nanoseconds */

    uint64_t populations[2], only_odd;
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

/* Where neighbour `direction` lies, round a torus if need be. False beyond a dead edge. */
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

/* Stops short of `generations` once it has done `budget` more work. */
bool tiles_advance(struct tiles *self, int64_t generations, uint64_t budget, struct lifegen_error *error);

/* ---- tiles_rim.c ---- */

bool tile_step_on_rim(const struct tiles *self, const struct tile *tile, tile_stepper *step, void *next,
                      struct lifegen_error *error);

/* ---- tiles_census.c ---- */

/* Comes before writing to a tile. `parities` has a bit for each block that will change. */
void tile_prepare_write(struct tiles *self, uint32_t index, int parities);

/* Brings every tile's measures, and the totals, up to date. */
void tiles_measure(struct tiles *self);

/* What the last census saw in a tile. */
const void *tile_counted_block(const struct tiles *self, uint32_t index);

bool tiles_population(struct universe *universe, cell_count *population, struct lifegen_error *error);
bool tiles_bounds(struct universe *universe, struct rect *bounds, struct lifegen_error *error);
bool tiles_census(struct universe *universe, struct census *census, struct lifegen_error *error);
