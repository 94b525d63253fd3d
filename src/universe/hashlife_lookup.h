/* The look-ups of a step, many at a time. Each reads a slot and then a node, and either may miss the cache. So a round
 * of them is asked, then guessed, then checked, with no branch on any one, and their misses overlap. Only the likeliest
 * node is tried; the caller settles the few that stay open. */
#pragma once

#include "universe/hashlife.h"

/* What a look-up is after. Like a width, it is a constant wherever it is passed. */
enum wish { THE_NODE, FULL_RESULT, PARTIAL_RESULT };

static inline node_id *result_of(struct node *node, enum wish wish)
{
    return wish == FULL_RESULT ? &node->full : &node->partial;
}

typedef node_id quad_vector __attribute__((vector_size(sizeof(struct quad))));

enum { MOST_LOOKUPS = 64 };

struct lookups {
    struct pool nodes; /* a copy, which no store can alias */
    int count;
    quad_vector quads[MOST_LOOKUPS];
    uint32_t hashes[MOST_LOOKUPS];
    node_id guesses[MOST_LOOKUPS];
};

ALWAYS_INLINE void lookups_ask(struct lookups *lookups, quad_vector quad)
{
    lookups->quads[lookups->count] = quad;
    uint32_t hash = lookups->hashes[lookups->count++] = hash_key(&quad, sizeof quad);
    __builtin_prefetch(&lookups->nodes.slots[hash & lookups->nodes.slot_mask]);
}

static inline quad_vector load_quad(const void *ids)
{
    quad_vector quad;
    return *(quad_vector *)memcpy(&quad, ids, sizeof quad);
}

/* Of the nine overlapping squares of half a node's side, in row order, the corners are its children. */
ALWAYS_INLINE bool is_child(int width, int part)
{
    return width == 9 && part % 2 == 0 && part != 4;
}

ALWAYS_INLINE void lookups_ask_for_nine(struct lookups *lookups, node_id id)
{
#define SIDE_BY_SIDE(west, east) __builtin_shufflevector(west, east, 1, 4, 3, 6)
#define STACKED(north, south) __builtin_shufflevector(north, south, 2, 3, 4, 5)
    const struct node *nodes = lookups->nodes.items;
    const node_id *children = nodes[id].children.at;
    quad_vector nw = load_quad(&nodes[children[0]]), ne = load_quad(&nodes[children[1]]);
    quad_vector sw = load_quad(&nodes[children[2]]), se = load_quad(&nodes[children[3]]);
    quad_vector north = SIDE_BY_SIDE(nw, ne), south = SIDE_BY_SIDE(sw, se);
    lookups->guesses[lookups->count++] = children[0];
    lookups_ask(lookups, north);
    lookups->guesses[lookups->count++] = children[1];
    lookups_ask(lookups, STACKED(nw, sw));
    lookups_ask(lookups, STACKED(north, south));
    lookups_ask(lookups, STACKED(ne, se));
    lookups->guesses[lookups->count++] = children[2];
    lookups_ask(lookups, south);
    lookups->guesses[lookups->count++] = children[3];
#undef SIDE_BY_SIDE
#undef STACKED
}

/* One of the four overlapping squares that nine make up. */
static inline struct quad quad_among_nine(const node_id nine[9], int corner)
{
    const node_id *first = &nine[corner / 2 * 3 + corner % 2];
    return (struct quad){{first[0], first[1], first[3], first[4]}};
}

/* Those four, or only their centres. */
ALWAYS_INLINE void lookups_ask_for_four(struct lookups *lookups, const node_id nine[9], bool as_centres)
{
    const struct node *nodes = lookups->nodes.items;
#pragma GCC unroll 4
    for (int corner = 0; corner < 4; corner++) {
        struct quad quad = quad_among_nine(nine, corner);
        if (as_centres) {
#pragma GCC unroll 4
            for (int i = 0; i < 4; i++)
                quad.at[i] = nodes[quad.at[i]].children.at[3 - i];
        }
        lookups_ask(lookups, (quad_vector){quad.at[0], quad.at[1], quad.at[2], quad.at[3]});
    }
}

/* For look-ups that were asked `width` at a time. A partial result must have this tag. Returns a bit for each that
 * stays open, with the last at bit 0. */
ALWAYS_INLINE uint64_t lookups_answer(struct lookups *lookups, int width, enum wish wish, uint32_t tag,
                                      node_id *answers)
{
    struct node *nodes = lookups->nodes.items;
    for (ptrdiff_t first = 0; first < lookups->count; first += width)
#pragma GCC unroll 9
        for (int part = 0; part < width; part++)
            if (!is_child(width, part)) {
                lookups->guesses[first + part] = pool_guess(&lookups->nodes, lookups->hashes[first + part]);
                __builtin_prefetch(&nodes[lookups->guesses[first + part]]);
            }
    uint64_t open = 0;
    for (ptrdiff_t first = 0; first < lookups->count; first += width)
#pragma GCC unroll 9
        for (int part = 0; part < width; part++) {
            node_id id = lookups->guesses[first + part];
            uint64_t found[2], sought[2];
            memcpy(found, &nodes[id].children, sizeof found);
            memcpy(sought, &lookups->quads[first + part], sizeof sought);
            uint64_t doubt = is_child(width, part) ? 0 : (found[0] ^ sought[0]) | (found[1] ^ sought[1]);
            if (wish != THE_NODE) {
                doubt |= wish == PARTIAL_RESULT ? nodes[id].span ^ tag : 0;
                id = *result_of(&nodes[id], wish);
                doubt |= id & NOT_A_NODE_BIT;
            }
            answers[first + part] = id;
            open = 2 * open + (doubt != 0);
        }
    return open;
}

/* The node that a look-up is about. It needs room. */
ALWAYS_INLINE node_id lookups_settle(const struct lookups *lookups, struct store *store, int width, int index)
{
    if (is_child(width, index % width))
        return lookups->guesses[index];
    const quad_vector *quad = &lookups->quads[index];
    bool is_empty = !lookups->hashes[index] && !((*quad)[0] | (*quad)[1] | (*quad)[2] | (*quad)[3]);
    return is_empty ? EMPTY_NODE : store_intern_node(store, quad, lookups->hashes[index]);
}
