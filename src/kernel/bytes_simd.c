#include "kernel/bytes.h"

#include "base/number.h"
#include "kernel/gates.h"
#include "kernel/reach.h"

enum { LANES = sizeof(vector8), TREE_GROUP = 8, STRETCH = 2048 };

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

ALWAYS_INLINE void step_group(const struct rule_tree *tree, bool is_moore, const struct byte_block *block, int x, int y)
{
    const uint8_t *cells = block->cells + y * block->stride;
    uint8_t *next = block->next + y * block->next_stride;
    for (int end = min_int(x + TREE_GROUP, block->width); x < end; x++)
        next[x] = tree_next(tree, is_moore, cells + x, block->stride);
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

/* Not 0 where a cell of row y, or one beside it, has just changed. What cannot be known any more counts as changed:
 * the rows round the block, and the cell before a later stretch. */
static void find_changes(const struct byte_block *block, int y, int left, int width, uint8_t *changes)
{
    if (y < 0 || y == block->height) {
        memset(changes, 1, width + TREE_GROUP);
        return;
    }
    const uint8_t *cells = block->cells + y * block->stride + left, *old = block->next + y * block->next_stride + left;
    for (int x = 0; x < width; x += LANES)
        vector_store(changes + x, (vector_load(cells + x - 1) ^ vector_load(old + x - 1)) |
                                      (vector_load(cells + x) ^ vector_load(old + x)) |
                                      (vector_load(cells + x + 1) ^ vector_load(old + x + 1)));
    changes[0] |= left > 0;
}

/* Where nothing near has changed, the generation before is the next one too, and is already in place. */
ALWAYS_INLINE void step_stretch(struct rule_tree tree, bool is_moore, struct byte_block block, int left)
{
    int width = min_int(STRETCH, block.width - left);
    uint64_t changes[3][STRETCH / TREE_GROUP + 1];
    find_changes(&block, -1, left, width, (uint8_t *)changes[2]);
    find_changes(&block, 0, left, width, (uint8_t *)changes[0]);
    for (int y = 0; y < block.height; y++) {
        find_changes(&block, y + 1, left, width, (uint8_t *)changes[(y + 1) % 3]);
        for (int group = 0; group * TREE_GROUP < width; group++)
            if (changes[0][group] | changes[1][group] | changes[2][group])
                step_group(&tree, is_moore, &block, left + group * TREE_GROUP, y);
    }
}

ALWAYS_INLINE void step_tree(struct rule_tree tree, bool is_moore, struct byte_block block)
{
    const uint8_t nothing[3] = {0};
    uint8_t background = tree_next(&tree, is_moore, &nothing[1], 0);
    for (int y = 0; y < block.height; y++)
        for (int x = 0; x < block.width; x += TREE_GROUP)
            if (x + TREE_GROUP <= block.width && is_group_empty(block.cells + y * block.stride + x, block.stride))
                memset(block.next + y * block.next_stride + x, background, TREE_GROUP);
            else
                step_group(&tree, is_moore, &block, x, y);
}

/* `offsets` lead to the neighbours. */
ALWAYS_INLINE void step_cyclic_among(const struct rule *rule, struct byte_block block, const ptrdiff_t *offsets,
                                     int neighbours)
{
    const uint8_t last_state = rule->states - 1, threshold = rule->threshold;
    for (int y = 0; y < block.height; y++)
        for (int x = 0; x < block.width; x += LANES) {
            const uint8_t *cells = block.cells + y * block.stride + x;
            vector8 state = (vector8)vector_load(cells), successor = next_in_cycle(state, last_state), count = {0};
#pragma GCC unroll 8
            for (int i = 0; i < neighbours; i++)
                count += vector_ones_where_equal(successor, (vector8)vector_load(cells + offsets[i]));
            vector8 next = state ^ ((state ^ successor) & (vector8)(count >= threshold));
            if (x + LANES <= block.width)
                vector_store(block.next + y * block.next_stride + x, (vector)next);
            else
                vector_store_part(block.next + y * block.next_stride + x, (vector)next, block.width - x);
        }
}

static void step_cyclic(const struct rule *rule, const struct byte_block *block)
{
    ptrdiff_t offsets[UINT8_MAX];
    int neighbours = 0;
    for (int dy = -rule->range; dy <= rule->range; dy++)
        for (int reach = neighbourhood_reach(rule, dy), dx = -reach; dx <= reach; dx++)
            if (dx || dy)
                offsets[neighbours++] = dy * block->stride + dx;
    if (neighbours == 8)
        step_cyclic_among(rule, *block, offsets, 8);
    else
        step_cyclic_among(rule, *block, offsets, neighbours);
}

static void step(const struct rule *rule, const struct byte_block *block)
{
    if (rule->family == RULE_CYCLIC)
        step_cyclic(rule, block);
    else if (rule->neighbourhood == NEIGHBOURHOOD_VON_NEUMANN)
        step_tree(rule->tree, false, *block);
    else
        step_tree(rule->tree, true, *block);
}

static void step_over_previous(const struct rule *rule, const struct byte_block *block)
{
    if (rule->family == RULE_CYCLIC) {
        step_cyclic(rule, block);
        return;
    }
    for (int left = 0; left < block->width; left += STRETCH)
        if (rule->neighbourhood == NEIGHBOURHOOD_VON_NEUMANN)
            step_stretch(rule->tree, false, *block, left);
        else
            step_stretch(rule->tree, true, *block, left);
}

const struct byte_kernel VARIANT_NAME(byte_kernel) = {.step = step, .step_over_previous = step_over_previous};
