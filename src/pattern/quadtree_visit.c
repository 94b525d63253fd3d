/* A quadtree's cells as runs. Corners are unsigned, since that of a large square may wrap where its cells do not. */
#include <stdlib.h>

#include "base/memory.h"
#include "pattern/cells.h"

enum { BATCH_RUNS = 512, MOST_RUNS_IN_LEAF_ROW = 4 };

struct square {
    uint64_t left;
    uint32_t node;
};

struct walk {
    const struct quadtree *tree;
    struct run_visitor visitor;
    struct run batch[BATCH_RUNS];
    size_t count;
    struct square *squares; /* a stack of bands */
    size_t square_capacity;
};

static bool flush(struct walk *walk, struct lifegen_error *error)
{
    size_t count = walk->count;
    walk->count = 0;
    return !count || walk->visitor.visit(walk->visitor.context, walk->batch, count, error);
}

/* Row by row, across leaves that stand side by side. */
static bool walk_leaves(struct walk *walk, const struct square *leaves, size_t count, uint64_t top,
                        struct lifegen_error *error)
{
    int level = walk->tree->leaf_level;
    for (unsigned y = 0; y < 1U << level; y++)
        for (size_t i = 0; i < count; i++) {
            const struct quadnode *leaf = &walk->tree->nodes[leaves[i].node];
            struct run *run = walk->batch + walk->count;
            if (level == QUADTREE_STATE_LEAF_LEVEL) {
                for (unsigned x = 0; x < 2; x++) {
                    *run = (struct run){(int64_t)(leaves[i].left + x), (int64_t)(top + y), 1,
                                        (uint8_t)leaf->children[2 * y + x]};
                    run += run->state != 0;
                }
            } else {
                for (unsigned row = leaf->bits >> 8 * y & 0xff; row; row &= row + (row & -row)) {
                    unsigned x = (unsigned)__builtin_ctz(row), length = (unsigned)__builtin_ctz(~(row >> x));
                    *run++ = (struct run){(int64_t)(leaves[i].left + x), (int64_t)(top + y), length, 1};
                }
            }
            walk->count = (size_t)(run - walk->batch);
            if (walk->count > BATCH_RUNS - MOST_RUNS_IN_LEAF_ROW && !flush(walk, error))
                return false;
        }
    return true;
}

static bool walk_square(struct walk *walk, struct square square, uint64_t top, struct lifegen_error *error)
{
    const struct quadnode *node = &walk->tree->nodes[square.node];
    if (node->level == walk->tree->leaf_level)
        return walk_leaves(walk, &square, 1, top, error);
    uint64_t half = UINT64_C(1) << (node->level - 1);
    for (unsigned i = 0; i < 4; i++)
        if (node->children[i] && !walk_square(walk, (struct square){square.left + i % 2 * half, node->children[i]},
                                              top + i / 2 * half, error))
            return false;
    return true;
}

/* The squares from `first` to `end` stand side by side. Their top halves make the next band, then their bottom ones. */
static bool walk_band(struct walk *walk, size_t first, size_t end, uint64_t top, struct lifegen_error *error)
{
    const struct quadnode *nodes = walk->tree->nodes;
    int level = nodes[walk->squares[first].node].level;
    if (level == walk->tree->leaf_level)
        return walk_leaves(walk, walk->squares + first, end - first, top, error);
    if (!reserve(&walk->squares, &walk->square_capacity, end + 2 * (end - first), sizeof *walk->squares, error))
        return false;
    uint64_t half = UINT64_C(1) << (level - 1);
    for (unsigned y = 0; y < 2; y++) {
        size_t next = end;
        for (size_t i = first; i < end; i++)
            for (unsigned x = 0; x < 2; x++) {
                struct square child = {walk->squares[i].left + x * half,
                                       nodes[walk->squares[i].node].children[2 * y + x]};
                walk->squares[next] = child;
                next += child.node != 0;
            }
        if (next > end && !walk_band(walk, end, next, top + y * half, error))
            return false;
    }
    return true;
}

static bool walk_rows(struct walk *walk, struct square root, uint64_t top, struct lifegen_error *error)
{
    if (!reserve(&walk->squares, &walk->square_capacity, 1, sizeof root, error))
        return false;
    walk->squares[0] = root;
    return walk_band(walk, 0, 1, top, error);
}

static bool visit(const struct quadtree *tree, bool in_rows, struct run_visitor visitor, struct lifegen_error *error)
{
    if (!tree->root)
        return true;
    struct walk walk = {.tree = tree, .visitor = visitor};
    uint64_t half = UINT64_C(1) << (tree->nodes[tree->root].level - 1);
    struct square root = {(uint64_t)tree->centre_x - half, tree->root};
    bool succeeded =
        (in_rows ? walk_rows : walk_square)(&walk, root, (uint64_t)tree->centre_y - half, error) && flush(&walk, error);
    free(walk.squares);
    return succeeded;
}

bool quadtree_visit(const struct quadtree *tree, struct run_visitor visitor, struct lifegen_error *error)
{
    return visit(tree, false, visitor, error);
}

bool quadtree_visit_rows(const struct quadtree *tree, struct run_visitor visitor, struct lifegen_error *error)
{
    return visit(tree, true, visitor, error);
}
