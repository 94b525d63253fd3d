#include <stdlib.h>

#include "base/memory.h"
#include "pattern/cells.h"

bool quadtree_add(struct quadtree *tree, struct quadnode node, uint32_t *index, struct lifegen_error *error)
{
    if (tree->count >= UINT32_MAX)
        return fail_memory(error);
    if (!reserve(&tree->nodes, &tree->capacity, tree->count + 2, sizeof *tree->nodes, error))
        return false;
    if (!tree->count)
        tree->nodes[tree->count++] = (struct quadnode){0};
    *index = (uint32_t)tree->count;
    tree->nodes[tree->count++] = node;
    return true;
}

void quadtree_free(struct quadtree *tree)
{
    free(tree->nodes);
    *tree = (struct quadtree){0};
}

/* A node's cells: the first and last, along x and y, from its own corner. */
struct summary {
    cell_count population;
    uint64_t first[2], last[2];
    int highest_state;
};

static void include(struct summary *whole, const struct summary *part, uint64_t left, uint64_t top)
{
    if (!part->highest_state)
        return;
    for (int axis = 0; axis < 2; axis++) {
        uint64_t first = part->first[axis] + (axis ? top : left), last = part->last[axis] + (axis ? top : left);
        if (!whole->highest_state || first < whole->first[axis])
            whole->first[axis] = first;
        if (last > whole->last[axis])
            whole->last[axis] = last;
    }
    whole->population += part->population;
    whole->highest_state = max_int(whole->highest_state, part->highest_state);
}

static struct summary summarise_bits(uint64_t bits)
{
    if (!bits)
        return (struct summary){0};
    uint64_t columns = bits | bits >> 32;
    columns |= columns >> 16;
    columns = (columns | columns >> 8) & 0xff;
    return (struct summary){__builtin_popcountll(bits),
                            {__builtin_ctzll(columns), __builtin_ctzll(bits) / 8},
                            {63 - __builtin_clzll(columns), 7 - __builtin_clzll(bits) / 8},
                            1};
}

static struct summary summarise(const struct quadtree *tree, const struct quadnode *node, const struct summary *earlier)
{
    if (node->level == QUADTREE_BIT_LEAF_LEVEL && tree->leaf_level == QUADTREE_BIT_LEAF_LEVEL)
        return summarise_bits(node->bits);
    struct summary summary = {0};
    uint64_t half = UINT64_C(1) << (node->level - 1);
    for (unsigned i = 0; i < 4; i++) {
        struct summary cell = {.population = 1, .highest_state = (int)node->children[i]};
        include(&summary, node->level == tree->leaf_level ? &cell : &earlier[node->children[i]], i % 2 * half,
                i / 2 * half);
    }
    return summary;
}

bool quadtree_measure(const struct quadtree *tree, struct measurement *measured, struct lifegen_error *error)
{
    *measured = (struct measurement){0};
    struct summary *summaries = allocate((size_t)tree->root + 1, sizeof *summaries, error);
    if (!summaries)
        return false;
    for (size_t i = 1; i <= tree->root; i++)
        summaries[i] = summarise(tree, &tree->nodes[i], summaries);
    struct summary root = summaries[tree->root];
    free(summaries);
    if (!root.highest_state)
        return true;
    wide_int half = (wide_int)1 << (tree->nodes[tree->root].level - 1);
    wide_int left = tree->centre_x - half + root.first[0], right = tree->centre_x - half + root.last[0] + 1;
    wide_int top = tree->centre_y - half + root.first[1], bottom = tree->centre_y - half + root.last[1] + 1;
    if (left < -COORDINATE_LIMIT || top < -COORDINATE_LIMIT || right > COORDINATE_LIMIT || bottom > COORDINATE_LIMIT)
        return fail_past_coordinates(error);
    *measured = (struct measurement){
        {(int64_t)left, (int64_t)top, (int64_t)right, (int64_t)bottom}, root.population, root.highest_state};
    return true;
}
