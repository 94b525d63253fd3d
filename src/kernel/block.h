/* Small squares of cells, and the drivers that advance them: the tiles of one open universe and the leaves of the
 * other. A block of all zero bytes is empty, and equal blocks have equal bytes. */
#pragma once

#include <string.h>

#include <stddef.h>

#include "base/number.h"
#include "base/variant.h"
#include "kernel/bytes.h"
#include "kernel/circuit.h"
#include "kernel/tree_cache.h"

/* Rules on bits have a plane of 32 rows for live cells, cell x at bit x, then the planes of their ages. The others
 * have a byte a cell, and a small side, since each of their cells is costly to advance. */
enum {
    BIT_BLOCK_LEVEL = 5,
    BYTE_BLOCK_LEVEL = 3,
    MAX_BLOCK_SIDE = 1 << BIT_BLOCK_LEVEL,
    PLANE_BYTES = MAX_BLOCK_SIDE * MAX_BLOCK_SIDE / 8,
    MAX_BLOCK_BYTES = (1 + MAX_AGE_PLANES) * PLANE_BYTES,
};

/* Room for a block of any format. */
struct block {
    _Alignas(32) uint32_t words[MAX_BLOCK_BYTES / 4];
};

extern const struct block empty_block;

struct block_format {
    const struct rule *rule;
    const struct block_kernel *kernel;
    const struct tile_kernel *tile_kernel;
    const struct leaf_kernel *leaf_kernel;
    const struct byte_kernel *byte_kernel;
    int level, side; /* the side is 2^level */
    int planes;      /* 0 for a byte a cell */
    size_t bytes;
    struct tree_cache *tree_cache; /* NULL for other rules */
    struct circuit circuits[2];    /* for even and odd generations */
};

/* A bit for each column and each row that holds something. */
struct extent {
    uint32_t columns, rows;
};

/* Cells not in state 0: in each of two blocks, and in both. */
struct tally {
    uint16_t populations[2], shared;
};

/* Some blocks of an array. Taking many at a time keeps a driver's loop tight. */
struct block_batch {
    const uint32_t *indexes;
    size_t count;
};

/* Whether it pays to skip the parts of a block that cannot change. */
static inline bool is_costly_circuit(enum circuit_kind kind)
{
    return kind >= CIRCUIT_ISOTROPIC;
}

enum { LEAVES_AT_ONCE = 8 }; /* at most */

/* Squares of four blocks in row order. */
struct leaf_windows {
    int count;
    const void *quarters[LEAVES_AT_ONCE][4];
};

struct leaf_kernel {
    /* The block at the centre of each window, from 0 to half a side of generations on. Returns roughly the nanoseconds
     * that it took. */
    int (*advance)(const struct block_format *format, const struct leaf_windows *windows, int parity, int generations,
                   struct block *centres);
};

struct block_kernel {
    struct extent (*extent)(const struct block_format *format, const void *block);
    struct extent (*differences)(const struct block_format *format, const void *a, const void *b);
    void (*tally)(const struct block_format *format, uint8_t *const blocks[2], struct block_batch batch,
                  struct tally *tallies);
    /* Cells in state 0 before, and in another after. */
    uint32_t (*count_births)(const struct block_format *format, const void *before, const void *after);
    /* The population of each square of side 2^shift, which is at most the block's, with rows `stride` apart. */
    void (*count_squares)(const struct block_format *format, const void *block, int shift, float *counts,
                          size_t stride);
};

DECLARE_VARIANTS(struct leaf_kernel, leaf_kernel);
DECLARE_VARIANTS(struct block_kernel, block_kernel);

/* For any rule of range 1 that keeps space empty. Stepping writes to the cache, so a format is for one thread. */
bool block_format_prepare(struct block_format *format, const struct rule *rule, enum cpu_level cpu,
                          struct lifegen_error *error);
void block_format_free(struct block_format *format);

/* HashLife's leaves are tiles, except that under a costly two-state rule they are small blocks of bytes: looking up
 * what became of those is quicker than stepping them. It shares any cache, and is not to be freed. */
struct block_format block_format_for_leaves(const struct block_format *tiles);

bool block_is_empty(const struct block_format *format, const void *block);

/* A bit for each cell not in state 0, in 32 rows whatever the side. They are in `room`, or in the block itself. */
const uint32_t *block_occupied_rows(const struct block_format *format, const void *block,
                                    uint32_t room[MAX_BLOCK_SIDE]);

/* To and from a byte a cell, with rows `stride` apart. In packing, state 0 leaves what is there. */
void block_unpack(const struct block_format *format, const void *block, uint8_t *states, size_t stride);
void block_pack(const struct block_format *format, void *block, const uint8_t *states, size_t stride);

int block_state(const struct block_format *format, const void *block, int x, int y);

static inline void block_set_run(const struct block_format *format, void *block, int x, int y, int length, int state)
{
    if (!format->planes)
        memset((uint8_t *)block + y * format->side + x, state, length);
    uint32_t *row = (uint32_t *)block + y, mask = UINT32_MAX >> (32 - length) << x;
    int plane_bits = state == 1 ? 1 : (state - 1) << 1;
    for (int plane = 0; plane < format->planes; plane++) {
        uint32_t *word = &row[plane * MAX_BLOCK_SIDE];
        *word = plane_bits >> plane & 1 ? *word | mask : *word & ~mask;
    }
}

/* Adds live cells to an empty part: cell (x + i % 8, y + i / 8) for each bit i. Those outside are left out. */
void block_add_bits(const struct block_format *format, void *block, int x, int y, uint64_t bits);

/* From four blocks in row order, the one that starts at (x, y) in the first. */
void block_cut(const struct block_format *format, const void *const quarters[4], int x, int y, void *block);

void block_copy_column(const struct block_format *format, void *to, int to_x, const void *from, int from_x);
void block_copy_row(const struct block_format *format, void *to, int to_y, const void *from, int from_y);
