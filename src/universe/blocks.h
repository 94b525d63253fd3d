/* What tiles and HashLife share: both hold their cells in aligned blocks, and are read by walking over those. */
#pragma once

#include "kernel/block.h"
#include "universe/engine.h"

/* Gets each block with the position of its top-left cell. */
struct block_visitor {
    bool (*visit)(void *context, int64_t left, int64_t top, const void *block, struct lifegen_error *error);
    void *context;
};

/* The start of both engines' structs. */
struct block_universe {
    struct universe universe;
    const struct block_format *format;
    /* Every block that meets the window and is not empty, in no particular order. */
    bool (*walk)(struct universe *universe, struct rect window, struct block_visitor visitor,
                 struct lifegen_error *error);
};

/* These two are engine functions, for any block_universe. */
bool blocks_read(struct universe *universe, struct rect window, uint8_t *states, size_t stride,
                 struct lifegen_error *error);
bool blocks_visit(struct universe *universe, struct rect window, struct run_visitor visitor,
                  struct lifegen_error *error);

/* The arguments of universe_read_blocks, whose "blocks" are called squares here. */
struct square_counts {
    const struct block_format *format;
    struct rect squares;
    int shift;
    float *populations;
};

/* The cells under the squares, as far as cells may be. */
struct rect square_counts_window(const struct square_counts *counts);

static inline size_t square_counts_index(const struct square_counts *counts, int64_t x, int64_t y)
{
    return (y - counts->squares.top) * rect_width(counts->squares) + (x - counts->squares.left);
}

/* For squares no larger than a block. */
void square_counts_set_block(const struct square_counts *counts, int64_t left, int64_t top, const void *block);

static inline struct rect extent_bounds(struct extent extent, int64_t left, int64_t top)
{
    if (!extent.rows)
        return (struct rect){0};
    return (struct rect){left + __builtin_ctz(extent.columns), top + __builtin_ctz(extent.rows),
                         left + 32 - __builtin_clz(extent.columns), top + 32 - __builtin_clz(extent.rows)};
}

/* The two limits of an open universe. Both return false. */
bool fail_outgrown_memory(const struct host *host, struct lifegen_error *error);
bool fail_outgrown_space(struct lifegen_error *error);
