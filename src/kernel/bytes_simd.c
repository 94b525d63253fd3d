#include "kernel/bytes.h"

#include "base/number.h"
#include "kernel/gates.h"
#include "kernel/reach.h"

enum { LANES = sizeof(vector8), TREE_GROUP = 8 };

ALWAYS_INLINE uint8_t tree_next(const struct rule_tree *tree, bool is_moore, const uint8_t *cell, ptrdiff_t stride)
{
    const uint32_t *branches = tree->branches;
    const uint8_t *above = cell - stride, *below = cell + stride;
    size_t node = tree->root;
    if (is_moore) {
        node = branches[node + above[-1]];
        node = branches[node + above[1]];
        node = branches[node + below[-1]];
        node = branches[node + below[1]];
    }
    node = branches[node + above[0]];
    node = branches[node + cell[-1]];
    node = branches[node + cell[1]];
    node = branches[node + below[0]];
    return branches[node + cell[0]];
}

static bool is_group_empty(const uint8_t *cells, ptrdiff_t stride)
{
    uint64_t any = 0;
    for (int dy = -1; dy <= 1; dy++) {
        uint64_t west, east;
        memcpy(&west, cells + dy * stride - 1, TREE_GROUP);
        memcpy(&east, cells + dy * stride + 1, TREE_GROUP);
        any |= west | east;
    }
    return !any;
}

ALWAYS_INLINE void step_tree(struct rule_tree tree, bool is_moore, struct byte_block block)
{
    const uint8_t nothing[3] = {0};
    uint8_t background = tree_next(&tree, is_moore, &nothing[1], 0);
    for (int y = 0; y < block.height; y++) {
        const uint8_t *cells = block.cells + y * block.stride;
        uint8_t *next = block.next + y * block.next_stride;
        for (int x = 0; x < block.width; x += TREE_GROUP) {
            int end = min_int(x + TREE_GROUP, block.width);
            if (end == x + TREE_GROUP && is_group_empty(cells + x, block.stride))
                memset(next + x, background, TREE_GROUP);
            else
                for (int i = x; i < end; i++)
                    next[i] = tree_next(&tree, is_moore, cells + i, block.stride);
        }
    }
}

static vector8 cyclic_next(const struct rule *rule, const uint8_t *cells, ptrdiff_t stride)
{
    vector8 state = (vector8)vector_load(cells);
    vector8 successor = next_in_cycle(state, rule->states - 1);
    vector8 count = {0};
    for (int dy = -rule->range; dy <= rule->range; dy++) {
        int reach = neighbourhood_reach(rule, dy);
        for (int dx = -reach; dx <= reach; dx++)
            count -= (vector8)((vector8)vector_load(cells + dy * stride + dx) == successor);
    }
    return state ^ ((state ^ successor) & (vector8)(count >= (uint8_t)rule->threshold));
}

static void step_cyclic(const struct rule *rule, struct byte_block block)
{
    for (int y = 0; y < block.height; y++)
        for (int x = 0; x < block.width; x += LANES) {
            vector8 next = cyclic_next(rule, block.cells + y * block.stride + x, block.stride);
            memcpy(block.next + y * block.next_stride + x, &next, min_int(LANES, block.width - x));
        }
}

static void step(const struct rule *rule, const struct byte_block *block)
{
    if (rule->family == RULE_CYCLIC)
        step_cyclic(rule, *block);
    else if (rule->neighbourhood == NEIGHBOURHOOD_VON_NEUMANN)
        step_tree(rule->tree, false, *block);
    else
        step_tree(rule->tree, true, *block);
}

const struct byte_kernel VARIANT_NAME(byte_kernel) = {.step = step};
