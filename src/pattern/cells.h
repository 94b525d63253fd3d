/* The two ways that cells are held outside a universe: runs and quadtrees. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"
#include "base/rect.h"

/* Neighbouring cells of one row and one state, never 0. */
struct run {
    int64_t x, y;
    uint32_t length;
    uint8_t state;
};

/* Gets runs in batches. Returning false, with the error set, stops the visit. */
struct run_visitor {
    bool (*visit)(void *context, const struct run *runs, size_t count, struct lifegen_error *error);
    void *context;
};

static inline bool fail_past_coordinates(struct lifegen_error *error)
{
    return fail_input(error, "cells lie past the limit of 3 * 2^61 from the origin");
}

/* Into row order, in linear time. */
bool runs_sort(struct run *runs, size_t count, struct lifegen_error *error);

enum { QUADTREE_MAX_LEVEL = 64, QUADTREE_BIT_LEAF_LEVEL = 3, QUADTREE_STATE_LEAF_LEVEL = 1 };

/* A square of side 2^level. */
struct quadnode {
    union {
        uint32_t children[4]; /* NW, NE, SW, SE: earlier nodes, one level down; in a level-1 leaf, four states */
        uint64_t bits;        /* in a level-3 leaf of a two-state tree: cell (x, y) is bit 8y + x */
    };
    int level;
};

struct quadtree {
    struct quadnode *nodes; /* node 0 stands for an empty square of any level, and no other is empty */
    size_t count, capacity;
    uint32_t root;
    int leaf_level;
    int64_t centre_x, centre_y; /* the top-left cell of the root's SE quadrant */
};

/* Makes room for a node, after node 0 if the tree is new. */
bool quadtree_grow(struct quadtree *tree, struct lifegen_error *error);

static inline bool quadtree_add(struct quadtree *tree, struct quadnode node, uint32_t *index,
                                struct lifegen_error *error)
{
    if (tree->count == tree->capacity && !quadtree_grow(tree, error))
        return false;
    *index = (uint32_t)tree->count;
    tree->nodes[tree->count++] = node;
    return true;
}

/* In no particular order and no memory, or in row order and memory that follows the width. */
bool quadtree_visit(const struct quadtree *tree, struct run_visitor visitor, struct lifegen_error *error);
bool quadtree_visit_rows(const struct quadtree *tree, struct run_visitor visitor, struct lifegen_error *error);

struct measurement {
    struct rect bounds; /* all zero when nothing lives */
    cell_count population;
    int highest_state;
};

/* Refuses cells past COORDINATE_LIMIT. */
bool quadtree_measure(const struct quadtree *tree, struct measurement *measured, struct lifegen_error *error);

/* The state of cell (x, y) of a leaf. */
static inline int quadtree_leaf_state(const struct quadnode *leaf, int x, int y)
{
    return (int)(leaf->level == QUADTREE_BIT_LEAF_LEVEL ? leaf->bits >> (8 * y + x) & 1 : leaf->children[2 * y + x]);
}

void quadtree_free(struct quadtree *tree);
