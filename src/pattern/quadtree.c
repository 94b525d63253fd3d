#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "pattern/cells.h"
#include "pattern/quad_edges.h"

bool quadtree_grow(struct quadtree *tree, struct lifegen_error *error)
{
    if (tree->capacity > UINT32_MAX / 2)
        return fail_memory(error);
    if (!reserve(&tree->nodes, &tree->capacity, tree->count + 2, sizeof *tree->nodes, error))
        return false;
    if (!tree->count)
        tree->nodes[tree->count++] = (struct quadnode){0};
    return true;
}

void quadtree_free(struct quadtree *tree)
{
    free(tree->nodes);
    *tree = (struct quadtree){0};
}

/* `populations` has room for every node up to the root. */
static void count_cells(const struct quadtree *tree, cell_count *populations, struct measurement *measured)
{
    for (size_t i = 1; i <= tree->root; i++) {
        const struct quadnode *node = &tree->nodes[i];
        const uint32_t *at = node->children;
        if (node->level > tree->leaf_level) {
            populations[i] = populations[at[0]] + populations[at[1]] + populations[at[2]] + populations[at[3]];
        } else if (node->level == QUADTREE_BIT_LEAF_LEVEL) {
            populations[i] = __builtin_popcountll(node->bits);
            measured->highest_state = 1;
        } else {
            populations[i] = !!at[0] + !!at[1] + !!at[2] + !!at[3];
            for (int cell = 0; cell < 4; cell++)
                measured->highest_state = max_int(measured->highest_state, at[cell]);
        }
    }
    measured->population = populations[tree->root];
}

static int margin_of_bits(uint64_t bits, int edge)
{
    if (edge % 2)
        return (edge / 2 ? __builtin_clzll(bits) : __builtin_ctzll(bits)) / 8;
    bits |= bits >> 32;
    bits |= bits >> 16;
    uint8_t columns = bits | bits >> 8;
    return edge / 2 ? __builtin_clz(columns) - 24 : __builtin_ctz(columns);
}

/* The empty columns or rows along one edge of a node. `known` has each node's plus one, or 0. */
static uint64_t margin_of(const struct quadtree *tree, uint32_t index, int edge, uint64_t *known)
{
    const struct quadnode *node = &tree->nodes[index];
    if (node->level == tree->leaf_level && node->level == QUADTREE_BIT_LEAF_LEVEL)
        return margin_of_bits(node->bits, edge);
    struct quad_half half = quad_half_nearest(node->children, edge);
    if (node->level == tree->leaf_level)
        return half.is_far;
    if (!known[index]) {
        uint64_t one = half.at[0] ? margin_of(tree, half.at[0], edge, known) : UINT64_MAX;
        uint64_t other = half.at[1] ? margin_of(tree, half.at[1], edge, known) : UINT64_MAX;
        known[index] = (one < other ? one : other) + ((uint64_t)half.is_far << (node->level - 1)) + 1;
    }
    return known[index] - 1;
}

bool quadtree_measure(const struct quadtree *tree, struct measurement *measured, struct lifegen_error *error)
{
    *measured = (struct measurement){0};
    if (!tree->root)
        return true;
    size_t count = (size_t)tree->root + 1;
    void *scratch = allocate(count, sizeof(cell_count), error);
    if (!scratch)
        return false;
    count_cells(tree, scratch, measured);
    uint64_t margins[4];
    for (int edge = 0; edge < 4; edge++)
        margins[edge] = margin_of(tree, tree->root, edge, memset(scratch, 0, count * sizeof *margins));
    free(scratch);
    return bounds_within_square(tree->centre_x, tree->centre_y, tree->nodes[tree->root].level, margins,
                                &measured->bounds) ||
           fail_past_coordinates(error);
}
