/* Reading a window of a tree, as blocks or as populations of squares. It costs by the window. */
#include <stdlib.h>

#include "base/memory.h"
#include "universe/hashlife.h"

/* An aligned square: see square_population. */
struct placed_node {
    node_id id, above;
    int level, drop;
    int64_t left, top;
};

/* Its id is NO_NODE on failure. */
static struct placed_node placed_root(struct store *store, struct tree tree, struct lifegen_error *error)
{
    /* The last row needs room too. At level 64 it is past the limit, and empty. */
    tree = tree_expanded(store, tree, min_int(tree.level + tree.drop, 64), error);
    int64_t corner = -(UINT64_C(1) << (tree.level - 1));
    return (struct placed_node){tree.root, EMPTY_NODE, tree.level, tree.drop, corner, corner};
}

static inline struct placed_node placed_child(const struct store *store, struct placed_node node, int i)
{
    uint64_t half = UINT64_C(1) << (node.level - 1);
    node_id above = node.drop ? node_of(store, i < 2 ? node.above : node.id)->children.at[i ^ 2] : EMPTY_NODE;
    return (struct placed_node){node_of(store, node.id)->children.at[i],
                                above,
                                node.level - 1,
                                node.drop,
                                node.left + i % 2 * half,
                                node.top + i / 2 * half};
}

/* The cell after it may be past 2^63. */
static int64_t last_cell(int64_t first, int level)
{
    return first + (UINT64_MAX >> (64 - level));
}

static bool has_cells_in(struct placed_node node, struct rect window)
{
    return (node.id | node.above) != EMPTY_NODE && node.left < window.right && node.top < window.bottom &&
           last_cell(node.left, node.level) >= window.left && last_cell(node.top, node.level) >= window.top;
}

static __attribute__((noinline)) bool visit_leaf(const struct store *store, struct placed_node node,
                                                 struct block_visitor visitor, struct lifegen_error *error)
{
    const struct block_format *format = &store->format;
    const void *own = leaf_of(store, node.id), *above = leaf_of(store, node.above);
    if (!node.drop)
        return visitor.visit(visitor.context, node.left, node.top, own, error);
    struct block block;
    block_cut(format, (const void *[]){above, above, own, own}, 0, format->side - 1, &block);
    return block_is_empty(format, &block) || visitor.visit(visitor.context, node.left, node.top, &block, error);
}

static bool walk(const struct store *store, struct placed_node node, const struct rect *window,
                 struct block_visitor visitor, struct lifegen_error *error)
{
    if (node.level == store->format.level)
        return visit_leaf(store, node, visitor, error);
    for (int i = 0; i < 4; i++) {
        struct placed_node child = placed_child(store, node, i);
        if (has_cells_in(child, *window) && !walk(store, child, window, visitor, error))
            return false;
    }
    return true;
}

bool tree_walk(struct store *store, struct tree tree, struct rect window, struct block_visitor visitor,
               struct lifegen_error *error)
{
    if (rect_is_empty(window) || tree.root == EMPTY_NODE)
        return true;
    struct placed_node root = placed_root(store, tree, error);
    return root.id != NO_NODE && walk(store, root, &window, visitor, error);
}

/* ---- Populations of squares ---- */

enum { LEAST_STAMP_LEVEL = 3, STAMP_BITS = 12 };

/* A picture repeats itself as its tree does, so a node that has been counted once is copied from there. */
struct counting {
    struct store *store;
    const struct square_counts *counts;
    struct rect window;
    struct stamp {
        node_id id, above;
        const float *corner;
    } * stamps;
    struct lifegen_error *error;
};

static float *square_at(const struct square_counts *counts, struct placed_node node)
{
    return &counts->populations[square_counts_index(counts, node.left >> counts->shift, node.top >> counts->shift)];
}

static bool copy_stamp(const struct counting *counting, struct placed_node node)
{
    const struct square_counts *counts = counting->counts;
    struct rect window = counting->window;
    if (node.level - counts->shift < LEAST_STAMP_LEVEL || node.left < window.left || node.top < window.top ||
        last_cell(node.left, node.level) >= window.right || last_cell(node.top, node.level) >= window.bottom)
        return false;
    struct stamp *stamp = &counting->stamps[(node.id * 0x9E3779B1U + node.above * 0x85EBCA77U) >> (32 - STAMP_BITS)];
    float *corner = square_at(counts, node);
    if (stamp->id != node.id || stamp->above != node.above) {
        *stamp = (struct stamp){node.id, node.above, corner};
        return false;
    }
    size_t side = (size_t)1 << (node.level - counts->shift), stride = rect_width(counts->squares);
    for (size_t y = 0; y < side; y++)
        for (size_t x = 0; x < side; x += 1 << LEAST_STAMP_LEVEL)
            memcpy(corner + y * stride + x, stamp->corner + y * stride + x, sizeof(float) << LEAST_STAMP_LEVEL);
    return true;
}

static bool count_whole(const struct counting *counting, struct placed_node node)
{
    cell_count population;
    if (!square_population(counting->store, node.id, node.above, node.level, node.drop, &population, counting->error))
        return false;
    *square_at(counting->counts, node) = population >> 63 ? (float)population : (float)(int64_t)population;
    return true;
}

static bool count_block(void *counts, int64_t left, int64_t top, const void *block, struct lifegen_error *error)
{
    (void)error;
    square_counts_set_block(counts, left, top, block);
    return true;
}

static bool count_node(const struct counting *counting, struct placed_node node)
{
    /* Only a quarter of the root can be smaller than a square, and it is then alone in it. */
    if (node.level <= counting->counts->shift)
        return count_whole(counting, node);
    if (copy_stamp(counting, node))
        return true;
    if (node.level == counting->store->format.level)
        return visit_leaf(counting->store, node, (struct block_visitor){count_block, (void *)counting->counts},
                          counting->error);
    for (int i = 0; i < 4; i++) {
        struct placed_node child = placed_child(counting->store, node, i);
        if (has_cells_in(child, counting->window) && !count_node(counting, child))
            return false;
    }
    return true;
}

bool tree_count_squares(struct store *store, struct tree tree, const struct square_counts *counts,
                        struct lifegen_error *error)
{
    memset(counts->populations, 0, rect_width(counts->squares) * rect_height(counts->squares) * sizeof(float));
    struct counting counting = {store, counts, square_counts_window(counts), NULL, error};
    if (tree.root == EMPTY_NODE || rect_is_empty(counting.window))
        return true;
    struct placed_node root = placed_root(store, tree, error);
    counting.stamps = root.id == NO_NODE ? NULL : allocate(1 << STAMP_BITS, sizeof *counting.stamps, error);
    bool done = counting.stamps;
    for (int i = 0; done && i < 4; i++) {
        struct placed_node quarter = placed_child(store, root, i);
        done = !has_cells_in(quarter, counting.window) || count_node(&counting, quarter);
    }
    free(counting.stamps);
    return done;
}
