/* Writes macrocell. The format has no position: its root is always centred on Golly's (0, 1). So a tree that is not
 * is rebuilt around that point as it is written. Each new square lies across four old ones of its own size, at an
 * offset that depends only on the level, so those four identify it, and the work follows the nodes, not the cells. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/intern.h"
#include "base/memory.h"
#include "pattern/writer.h"

enum { BLOCK_LEVEL = QUADTREE_BIT_LEAF_LEVEL, BLOCK_SIDE = 1 << BLOCK_LEVEL, LINE_ROOM = 80 };

struct rebuild {
    struct writer *writer;
    const struct quadtree *tree;
    bool writes_states;
    wide_int offset_x, offset_y; /* from the old root's corner to the new one's */
    struct interner written;     /* a node's content, and its number in the file */
    struct interner rebuilt;     /* four old nodes, and the new one's number plus 1 */
    uint32_t *copied;            /* the number of each old node that was written as it is, or 0 */
    uint32_t count;
};

/* The states of a square of four blocks. */
struct patch {
    uint8_t states[2 * BLOCK_SIDE][2 * BLOCK_SIDE];
};

/* It may write a row past the end. */
static uint8_t *put_bits(uint8_t *cursor, uint64_t bits)
{
    for (; bits; bits >>= BLOCK_SIDE) {
        uint32_t row = bits & 0xff;
        store_eight(cursor,
                    '.' * EACH_BYTE - ('.' - '*') * nonzero_bytes(row * EACH_BYTE & UINT64_C(0x8040201008040201)));
        cursor += 31 - __builtin_clz(2 * row + 1);
        *cursor++ = '$';
    }
    return cursor;
}

/* A two-state leaf's bits come as the first two words. */
static bool write_line(struct rebuild *rebuild, int level, const uint32_t words[4], uint32_t *number,
                       struct lifegen_error *error)
{
    struct buffer *text = &rebuild->writer->text;
    uint8_t *cursor = buffer_room(text, LINE_ROOM);
    if (!cursor)
        return fail_memory(error);
    bool holds_bits = level == BLOCK_LEVEL && !rebuild->writes_states;
    cursor = holds_bits ? put_bits(cursor, words[0] | (uint64_t)words[1] << 32) : put_number(cursor, (uint64_t)level);
    for (int i = 0; i < 4 && !holds_bits; i++) {
        *cursor++ = ' ';
        cursor = put_number(cursor, words[i]);
    }
    *cursor++ = '\n';
    text->size = (size_t)(cursor - text->bytes);
    *number = ++rebuild->count;
    return writer_drain(rebuild->writer, error);
}

/* Unless it is empty, or was written before. */
static bool write_node(struct rebuild *rebuild, int level, const uint32_t words[4], uint32_t *number,
                       struct lifegen_error *error)
{
    *number = 0;
    if (!(words[0] | words[1] | words[2] | words[3]))
        return true;
    struct interned *entry = intern(&rebuild->written, (uint32_t)level, words, 4, error);
    if (!entry || (!entry->value && !write_line(rebuild, level, words, &entry->value, error)))
        return false;
    *number = entry->value;
    return true;
}

/* For a node that is not empty and not yet written. */
static bool copy_node(struct rebuild *rebuild, uint32_t index, struct lifegen_error *error)
{
    struct quadnode node = rebuild->tree->nodes[index];
    for (int i = 0; i < 4 && node.level > rebuild->tree->leaf_level; i++) {
        uint32_t child = node.children[i];
        if (child && !rebuild->copied[child] && !copy_node(rebuild, child, error))
            return false;
        node.children[i] = rebuild->copied[child];
    }
    return write_line(rebuild, node.level, node.children, &rebuild->copied[index], error);
}

static void paint(const struct quadtree *tree, uint32_t index, int left, int top, struct patch *patch)
{
    const struct quadnode *node = &tree->nodes[index];
    if (!index)
        return;
    int side = 1 << node->level;
    if (node->level > tree->leaf_level) {
        for (int i = 0; i < 4; i++)
            paint(tree, node->children[i], left + i % 2 * side / 2, top + i / 2 * side / 2, patch);
        return;
    }
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            patch->states[top + y][left + x] = (uint8_t)quadtree_leaf_state(node, x, y);
}

static bool write_patch(struct rebuild *rebuild, const struct patch *patch, int level, int left, int top,
                        uint32_t *number, struct lifegen_error *error)
{
    uint32_t words[4] = {0};
    if (level == 0) {
        *number = patch->states[top][left];
        return true;
    }
    if (rebuild->writes_states) {
        int half = 1 << (level - 1);
        for (int i = 0; i < 4; i++)
            if (!write_patch(rebuild, patch, level - 1, left + i % 2 * half, top + i / 2 * half, &words[i], error))
                return false;
    } else {
        for (int y = 0; y < BLOCK_SIDE; y++)
            for (int x = 0; x < BLOCK_SIDE; x++)
                words[y / 4] |= (uint32_t)patch->states[top + y][left + x] << (y % 4 * BLOCK_SIDE + x);
    }
    return write_node(rebuild, level, words, number, error);
}

static bool write_square(struct rebuild *rebuild, int level, const uint32_t old[4], uint32_t *number,
                         struct lifegen_error *error);

static bool write_quadrants(struct rebuild *rebuild, int level, const uint32_t old[4], uint32_t *number,
                            struct lifegen_error *error)
{
    int left = (int)(rebuild->offset_x >> (level - 1) & 1), top = (int)(rebuild->offset_y >> (level - 1) & 1);
    uint32_t children[4];
    for (int child = 0; child < 4; child++) {
        uint32_t under[4];
        for (int i = 0; i < 4; i++) {
            int x = left + child % 2 + i % 2, y = top + child / 2 + i / 2;
            under[i] = rebuild->tree->nodes[old[y / 2 * 2 + x / 2]].children[y % 2 * 2 + x % 2];
        }
        if (!write_square(rebuild, level - 1, under, &children[child], error))
            return false;
    }
    return write_node(rebuild, level, children, number, error);
}

static bool write_block(struct rebuild *rebuild, const uint32_t old[4], uint32_t *number, struct lifegen_error *error)
{
    struct patch patch = {{{0}}};
    for (int i = 0; i < 4; i++)
        paint(rebuild->tree, old[i], i % 2 * BLOCK_SIDE, i / 2 * BLOCK_SIDE, &patch);
    return write_patch(rebuild, &patch, BLOCK_LEVEL, (int)(rebuild->offset_x & (BLOCK_SIDE - 1)),
                       (int)(rebuild->offset_y & (BLOCK_SIDE - 1)), number, error);
}

static bool write_square(struct rebuild *rebuild, int level, const uint32_t old[4], uint32_t *number,
                         struct lifegen_error *error)
{
    /* Along an axis where the squares line up, the second old one plays no part. */
    wide_int within = ((wide_int)1 << level) - 1;
    bool spans_x = rebuild->offset_x & within, spans_y = rebuild->offset_y & within;
    uint32_t key[4] = {old[0], spans_x ? old[1] : 0, spans_y ? old[2] : 0, spans_x && spans_y ? old[3] : 0};
    *number = 0;
    if (!(key[0] | key[1] | key[2] | key[3]))
        return true;
    if (!spans_x && !spans_y && rebuild->writes_states == (rebuild->tree->leaf_level == QUADTREE_STATE_LEAF_LEVEL)) {
        bool is_written = rebuild->copied[key[0]] || copy_node(rebuild, key[0], error);
        *number = rebuild->copied[key[0]];
        return is_written;
    }
    if (level == BLOCK_LEVEL)
        return write_block(rebuild, key, number, error);
    struct interned *known = intern(&rebuild->rebuilt, 0, key, 4, error);
    if (known && !known->value) {
        known =
            write_quadrants(rebuild, level, key, number, error) ? intern(&rebuild->rebuilt, 0, key, 4, error) : NULL;
        if (known)
            known->value = *number + 1;
    }
    if (known)
        *number = known->value - 1;
    return known != NULL;
}

/* The old square of this level in column x and row y of such squares, counted from the root's corner. */
static uint32_t find_square(const struct quadtree *tree, uint32_t root, int level, wide_int x, wide_int y)
{
    int depth = tree->nodes[root].level - level;
    if (x < 0 || y < 0 || x >> depth || y >> depth)
        return 0;
    while (depth--)
        root = tree->nodes[root].children[(y >> depth & 1) * 2 + (x >> depth & 1)];
    return root;
}

static bool write_tree(struct rebuild *rebuild, struct pattern *pattern, struct lifegen_error *error)
{
    struct quadtree *tree = &pattern->tree;
    struct rect bounds = pattern->bounds;
    int64_t centre_x = rebuild->writer->grid->width / 2, centre_y = rebuild->writer->grid->height / 2 + 1;
    int64_t reach = max_int64(max_int64(centre_x - bounds.left, bounds.right - centre_x),
                              max_int64(centre_y - bounds.top, bounds.bottom - centre_y));
    int level = BLOCK_LEVEL + 1;
    while (((wide_int)1 << (level - 1)) < reach)
        level++;
    uint32_t root = tree->root, old[4], number;
    wide_int growth = ((wide_int)1 << (level - 1)) - ((wide_int)1 << (tree->nodes[root].level - 1));
    rebuild->offset_x = (wide_int)centre_x - tree->centre_x - growth;
    rebuild->offset_y = (wide_int)centre_y - tree->centre_y - growth;
    while (tree->nodes[root].level < level)
        if (!quadtree_add(tree, (struct quadnode){.children = {root}, .level = tree->nodes[root].level + 1}, &root,
                          error))
            return false;
    for (int i = 0; i < 4; i++)
        old[i] =
            find_square(tree, root, level, (rebuild->offset_x >> level) + i % 2, (rebuild->offset_y >> level) + i / 2);
    rebuild->copied = allocate(tree->count, sizeof *rebuild->copied, error);
    return rebuild->copied && write_square(rebuild, level, old, &number, error);
}

bool macrocell_write(struct writer *writer, struct pattern *pattern, struct lifegen_error *error)
{
    buffer_append_text(&writer->text, "[M2] (lifegen)\n#R ");
    writer_append_rule(writer);
    if (pattern->generation)
        buffer_printf(&writer->text, "#G %" PRId64 "\n", pattern->generation);
    if (pattern->name)
        buffer_printf(&writer->text, "#N %s\n", pattern->name);
    /* Golly runs every rule file as multi-state, even one with two. */
    struct rebuild rebuild = {.writer = writer,
                              .tree = &pattern->tree,
                              .writes_states = writer->rule->states > 2 || writer->rule->family == RULE_TREE};
    bool succeeded = !pattern->population || write_tree(&rebuild, pattern, error);
    interner_free(&rebuild.written);
    interner_free(&rebuild.rebuilt);
    free(rebuild.copied);
    return succeeded;
}
