/* Reads Golly's macrocell files, as the trees that they are. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "pattern/format.h"

enum { BRANCH_NUMBERS = 5 };

/* What a node of the file became. Empty squares all become node 0, so that no walk is ever lost in them. */
struct listed_node {
    uint32_t index;
    uint8_t level;
    bool is_used;
};

struct listing {
    struct listed_node *nodes;
    size_t count, capacity;
};

/* A row at a time, as the bytes of a word: one cell at a time takes longer than all the rest of loading. */
static bool read_leaf(struct span line, struct quadnode *node, struct lifegen_error *error)
{
    enum { SIDE = 8, LONGEST = SIDE * (SIDE + 1) };
    char padded[LONGEST + SIDE + 1];
    size_t length = span_length(line) < LONGEST ? span_length(line) : LONGEST, next = 0;
    memset(padded, '$', sizeof padded);
    memcpy(padded, line.start, length);
    uint64_t bits = 0, strays = 0;
    for (int y = 0; y < SIDE; y++) {
        uint64_t row = load_eight((const uint8_t *)padded + next);
        /* Bit 3 is clear in $ alone, and bit 2 in * alone. */
        uint64_t ends = ~row >> 3 & EACH_BYTE, cells = (ends & -ends) - 1;
        next += ends ? (size_t)__builtin_ctzll(ends) / 8 : SIDE;
        strays |= (((row | 4 * EACH_BYTE) ^ '.' * EACH_BYTE) & cells) | (padded[next++] != '$');
        bits |= (uint64_t)gather_bits(~row >> 2 & cells) << SIDE * y;
    }
    *node = (struct quadnode){.bits = bits, .level = QUADTREE_BIT_LEAF_LEVEL};
    if (!strays && next >= span_length(line))
        return true;
    while (span_peek(line) && strchr(".*$", *line.start))
        line.start++;
    return span_is_empty(line) ? fail_input(error, "a leaf is larger than 8x8")
                               : fail_unexpected(line, "a leaf holds only ., * and $", error);
}

/* Whether a child is empty cannot be predicted, so number 0 is listed too, and takes no branch. */
static inline bool read_child(struct listing *listing, int64_t number, int level, uint32_t *child,
                              struct lifegen_error *error)
{
    if ((uint64_t)number >= listing->count)
        return fail_input(error, "node %" PRId64 " is not defined above this line", number);
    listing->nodes[0].level = level;
    struct listed_node *listed = &listing->nodes[number];
    listed->is_used = true;
    *child = listed->index;
    return listed->level == level ||
           fail_input(error, "node %" PRId64 " has level %d where %d is needed", number, listed->level, level);
}

/* From a level and four nodes or states. */
static bool read_branch(struct reading *reading, struct listing *listing, const int64_t numbers[BRANCH_NUMBERS],
                        struct quadnode *node, struct lifegen_error *error)
{
    if (numbers[0] < 1 || numbers[0] > QUADTREE_MAX_LEVEL)
        return fail_input(error, "level %" PRId64 " is outside the limits of 1 to %d", numbers[0], QUADTREE_MAX_LEVEL);
    *node = (struct quadnode){.level = (int)numbers[0]};
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        int64_t number = numbers[i + 1];
        if (node->level > QUADTREE_STATE_LEAF_LEVEL) {
            if (!read_child(listing, number, node->level - 1, &node->children[i], error))
                return false;
        } else if (number < 0 || number >= RULE_MAX_STATES) {
            return fail_input(error, "state %" PRId64 " is not from 0 to %d", number, RULE_MAX_STATES - 1);
        } else {
            node->children[i] = (uint32_t)number;
            reading_note_state(reading, (int)number, reading->lines.blamed);
        }
    }
    return true;
}

static inline bool list_node(struct listing *listing, int level, struct lifegen_error *error)
{
    if (listing->count == listing->capacity &&
        !reserve(&listing->nodes, &listing->capacity, listing->count + 1, sizeof *listing->nodes, error))
        return false;
    listing->nodes[listing->count++] = (struct listed_node){.level = level};
    return true;
}

static inline bool add_node(struct quadtree *tree, struct listing *listing, struct quadnode node, bool holds_bits,
                            struct lifegen_error *error)
{
    if (holds_bits || node.level <= QUADTREE_BIT_LEAF_LEVEL) {
        int leaf_level = holds_bits ? QUADTREE_BIT_LEAF_LEVEL : QUADTREE_STATE_LEAF_LEVEL;
        if (tree->leaf_level && tree->leaf_level != leaf_level)
            return fail_input(error, "two-state and multi-state leaves are mixed");
        tree->leaf_level = leaf_level;
    }
    bool is_empty = !(node.children[0] | node.children[1] | node.children[2] | node.children[3]);
    return list_node(listing, node.level, error) &&
           (is_empty || quadtree_add(tree, node, &listing->nodes[listing->count - 1].index, error));
}

static bool take_numbers(struct span line, int64_t numbers[BRANCH_NUMBERS], struct lifegen_error *error)
{
    for (int i = 0; i < BRANCH_NUMBERS; i++)
        if (!span_take_integer(&line, &numbers[i]) || span_is_empty(line) != (i == BRANCH_NUMBERS - 1))
            return fail_input(error, "expected a leaf, or a level and four nodes");
    return true;
}

static bool read_comment(struct reading *reading, struct span line, struct lifegen_error *error)
{
    if (span_take(&line, "#R "))
        return reading_set_rule(reading, line, error);
    if (span_take(&line, "#G "))
        return reading_set_generation(reading, line, error);
    if (span_starts_with(line, "#FRAMES"))
        return fail_input(error, "it is a timeline of many frames; save one frame from Golly");
    return !span_take(&line, "#N ") || reading_set_name(reading, line, error);
}

static bool read_nodes(struct reading *reading, struct listing *listing, struct lifegen_error *error)
{
    for (;;) {
        int64_t numbers[BRANCH_NUMBERS];
        struct span line;
        bool holds_bits = false;
        if (!lines_next_numbers(&reading->lines, numbers, BRANCH_NUMBERS)) {
            if (!lines_next_filled(&reading->lines, &line))
                return true;
            if (*line.start == '#') {
                if (!read_comment(reading, line, error))
                    return false;
                continue;
            }
            holds_bits = !is_digit(*line.start);
            if (!holds_bits && !take_numbers(line, numbers, error))
                return false;
        }
        struct quadnode node;
        if (!(holds_bits ? read_leaf(line, &node, error) : read_branch(reading, listing, numbers, &node, error)) ||
            !add_node(&reading->pattern->tree, listing, node, holds_bits, error))
            return false;
    }
}

static bool read_lines(struct reading *reading, struct listing *listing, struct lifegen_error *error)
{
    lines_next_filled(&reading->lines, &(struct span){0});
    if (!list_node(listing, 0, error) || !read_nodes(reading, listing, error))
        return false;
    struct quadtree *tree = &reading->pattern->tree;
    for (size_t i = 1; i + 1 < listing->count; i++)
        if (listing->nodes[i].index && !listing->nodes[i].is_used)
            return fail_input(error, "the last node leaves out node %zu; the file may be cut short", i);
    tree->root = listing->nodes[listing->count - 1].index;
    tree->centre_y = 1;
    reading->pattern->has_position = true;
    return true;
}

static bool read_macrocell(struct reading *reading, struct lifegen_error *error)
{
    struct listing listing = {0};
    bool succeeded = read_lines(reading, &listing, error);
    free(listing.nodes);
    return succeeded;
}

static bool is_macrocell(struct lines lines, struct span first)
{
    (void)lines;
    return span_starts_with(first, "[M2]");
}

const struct reader macrocell_reader = {is_macrocell, read_macrocell};
