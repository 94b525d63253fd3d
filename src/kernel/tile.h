/* Blocks as tiles: each knows its neighbours, and is stepped from one array of blocks into another. */
#pragma once

#include "kernel/block.h"

enum { TILE_ITSELF = 4 };

/* The cells whose changes are reported, as masks for rows. */
struct tile_watch {
    uint32_t every_row, first_row, last_row;
};

static const struct tile_watch watch_on_all = {.every_row = UINT32_MAX};

struct tile_links {
    uint32_t around[9];  /* in row order; tile 0, which stays empty, stands for one that is absent */
    uint32_t awake_rows; /* a bit for each that may change; a costly circuit leaves out the rest */
    struct tile_watch watch;
    bool is_on_rim; /* it is reported, for the caller to step */
};

struct tile_step {
    const struct block_format *format;
    struct tile_links *links;
    /* Both start on a cache line. `next` holds the generation before the present, and changes are from that. */
    const uint8_t *present;
    uint8_t *next;
    int parity;       /* of the present */
    bool watches_all; /* as is always done where there are more than two states */
};

struct tile_report {
    uint32_t index;
    struct extent changes;
};

struct tile_kernel {
    /* Returns the number of reports, which is at most one a tile. */
    size_t (*step)(const struct tile_step *step, struct block_batch batch, struct tile_report *reports);
};

DECLARE_VARIANTS(struct tile_kernel, tile_kernel);
