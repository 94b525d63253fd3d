/* HashLife: a quadtree in which equal squares are one node, and each node remembers its own future.
 *
 * A node of level n is a square of side 2^n. Nothing outside it can reach its centre, the square of half the side, for
 * 2^(n-2) generations, so that centre's future is a function of the node alone. It is found from nine overlapping
 * nodes one level down and then four more, each of which is probably known already. The recursion stops at blocks,
 * which the vector kernel advances faster than smaller nodes could be looked up.
 *
 * A universe and its clones share one store, and so all that any of them has learnt. They must therefore be used by
 * one thread at a time between them. */
#pragma once

#include "universe/blocks.h"
#include "universe/hashlife_memo.h"
#include "universe/hashlife_pool.h"

/* An index among the nodes or, with LEAF_FLAG, the leaves. An empty square of any level is EMPTY_NODE. */
typedef uint32_t node_id;

#define EMPTY_NODE ((node_id)0)
#define LEAF_FLAG ((node_id)1 << 31)
#define PENDING_NODE (UINT32_MAX - 1)            /* a result that is being worked out */
#define NO_NODE UINT32_MAX                       /* not known, or as a result, a failure */
#define NOT_A_NODE_BIT ((node_id)POOL_MAX_ITEMS) /* set in those two alone */

struct quad {
    node_id at[4]; /* NW, NE, SW, SE */
};

struct node {
    struct quad children;
    node_id full;        /* the centre, 2^(level - 2) generations on */
    node_id partial;     /* the centre after the latest shorter span */
    uint32_t span;       /* which that was: see span_tag */
    uint32_t population; /* 0 until it is asked for, and if it is too large */
};

/* A square centred on the origin, or a row below it as in a macrocell file, whose nodes then serve as they are. It is
 * the smallest above a leaf that holds its cells, so with the same drop, equal cells mean an equal tree. */
struct tree {
    node_id root;
    int level;
    int drop; /* 0 or 1 */
};

/* Nodes that a step in progress still needs. */
struct held_nodes {
    const struct held_nodes *outer;
    const node_id *ids;
    int count;
};

struct store {
    struct block_format tile_format, format; /* the second is of leaves */
    const struct host *host;
    int references;
    struct hashlife *universes; /* a list; their trees survive a collection */
    const struct held_nodes *held;

    struct pool nodes, leaves;
    uint64_t roomy_bytes; /* under this, growing is better than collecting */
    uint64_t kept_bytes;  /* by the last collection */
    uint64_t steps_since_collection;
    bool is_exhausted; /* the last failure was the memory limit */

    struct memo answers; /* to hashlife_count.c; dropped by a collection */

    int64_t long_step; /* the latest step too long to be its own tag, and the tag that stands for it */
    uint32_t long_step_tag;

    uint64_t work; /* roughly in nanoseconds, like that of tiles */
    uint64_t leaves_computed, leaves_new;
};

struct hashlife {
    struct block_universe base;
    struct store *store;
    struct hashlife *next;
    struct tree tree;
    bool has_census;
    struct tree counted; /* what the last census saw */
};

/* ---- hashlife_store.c ---- */

/* With one reference. */
struct store *store_create(const struct rule *rule, const struct host *host, struct lifegen_error *error);
void store_release(struct store *store);

/* After either of these, so many nodes and as many leaves can be added without asking. */
enum { STORE_ROOM = 64 };
bool store_grow(struct store *store, struct lifegen_error *error);
bool store_grow_or_collect(struct store *store, struct lifegen_error *error);

/* Collects garbage if much of the memory allowed is in use. It comes before work that cannot collect as it goes. */
void store_tidy(struct store *store);

/* Whether `bytes` more are allowed. */
bool store_can_afford(const struct store *store, uint64_t bytes);

bool store_fail_exhausted(struct store *store, struct lifegen_error *error);

void store_forget_results(struct store *store);

static inline bool store_has_room(const struct store *store)
{
    return store->nodes.spare >= STORE_ROOM && store->leaves.spare >= STORE_ROOM;
}

/* EMPTY_NODE is a node too, with empty children and an empty future. */
static inline struct node *node_of(const struct store *store, node_id id)
{
    return (struct node *)store->nodes.items + id;
}

static inline const void *leaf_of(const struct store *store, node_id id)
{
    return pool_item(&store->leaves, id & ~LEAF_FLAG);
}

static inline void prefetch_leaf(const void *leaf)
{
    __builtin_prefetch(leaf);
    __builtin_prefetch((const char *)leaf + PLANE_BYTES / 2);
}

static inline bool quad_is_empty(struct quad quad)
{
    return !(quad.at[0] | quad.at[1] | quad.at[2] | quad.at[3]);
}

/* These two need room. The first takes children that are not all empty, and their hash_key. */
ALWAYS_INLINE node_id store_intern_node(struct store *store, const void *children, uint32_t hash)
{
    bool is_new;
    node_id id = pool_obtain(&store->nodes, children, sizeof(struct quad), sizeof(struct node), hash, &is_new);
    if (is_new) {
        struct node node = {.full = NO_NODE, .partial = NO_NODE};
        memcpy(&node.children, children, sizeof node.children);
        *node_of(store, id) = node;
    }
    return id;
}

/* Up to LEAVES_AT_ONCE, a struct block apart. */
void store_intern_leaves(struct store *store, const void *blocks, int count, node_id *ids);

/* These two make room, but never collect. A child that is NO_NODE passes its failure on. */
node_id store_add_node(struct store *store, struct quad children, struct lifegen_error *error);
node_id store_add_leaf(struct store *store, const void *block, struct lifegen_error *error);

/* ---- hashlife_build.c: none of these collects garbage. A tree whose root is NO_NODE passes its failure on. ---- */

/* The grandchildren, in four rows of four. */
struct grandchildren {
    node_id at[4][4];
};

static inline struct grandchildren grandchildren_of(const struct store *store, struct quad children)
{
    struct grandchildren grid;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        const node_id *at = node_of(store, children.at[i])->children.at;
        memcpy(&grid.at[i & 2][i % 2 * 2], at, 2 * sizeof *at);
        memcpy(&grid.at[(i & 2) + 1][i % 2 * 2], at + 2, 2 * sizeof *at);
    }
    return grid;
}

static inline struct quad quad_at(const struct grandchildren *grid, int x, int y)
{
    return (struct quad){{grid->at[y][x], grid->at[y][x + 1], grid->at[y + 1][x], grid->at[y + 1][x + 1]}};
}

/* The same cells in a square of at least this level, and in the smallest one. */
struct tree tree_expanded(struct store *store, struct tree tree, int level, struct lifegen_error *error);
struct tree tree_shrunk(struct store *store, struct tree tree, struct lifegen_error *error);

struct tree tree_moved(struct store *store, struct tree tree, int64_t dx, int64_t dy, struct lifegen_error *error);

/* The same cells with another drop. */
struct tree tree_dropped(struct store *store, struct tree tree, int drop, struct lifegen_error *error);

/* Cells of state 0 in `over` leave what is in `under`. */
struct tree tree_overlaid(struct store *store, struct tree under, struct tree over, struct lifegen_error *error);

/* ---- hashlife_exchange.c: likewise. ---- */

struct tiles;

/* Of the present cells, or of those that the last census saw. */
struct tree tree_from_tiles(struct store *store, const struct tiles *tiles, bool counted, struct lifegen_error *error);

struct tree tree_from_quadtree(struct store *store, const struct quadtree *quadtree, struct lifegen_error *error);
bool tree_to_quadtree(struct store *store, struct tree tree, struct quadtree *quadtree, struct lifegen_error *error);

/* ---- hashlife_count.c ---- */

bool tree_population(struct store *store, struct tree tree, cell_count *population, struct lifegen_error *error);

/* Of an aligned square. In a dropped tree it holds the last row of the node above, then all but the last of its own. */
bool square_population(struct store *store, node_id id, node_id above, int level, int drop, cell_count *population,
                       struct lifegen_error *error);

/* The squares the size of a tile that are not empty, counting repeats. */
bool tree_count_leaves(struct store *store, struct tree tree, double *leaves, struct lifegen_error *error);

/* For a tree of level 64 at most. */
bool tree_bounds(struct store *store, struct tree tree, struct rect *bounds, struct lifegen_error *error);

/* Fails for cells past the coordinate limit. */
bool tree_check_bounds(struct store *store, struct tree tree, struct lifegen_error *error);

bool tree_count_births(struct store *store, struct tree before, struct tree after, cell_count *births,
                       struct lifegen_error *error);

/* ---- hashlife_read.c ---- */

/* Gives blocks that are aligned as tiles are, whatever the drop. */
bool tree_walk(struct store *store, struct tree tree, struct rect window, struct block_visitor visitor,
               struct lifegen_error *error);
bool tree_count_squares(struct store *store, struct tree tree, const struct square_counts *counts,
                        struct lifegen_error *error);

/* ---- hashlife_step.c ---- */

/* Gives up once it has done `budget` more work. The generation then stays as it was, but what it learnt is kept. */
bool hashlife_advance(struct hashlife *self, int64_t generations, uint64_t budget, struct lifegen_error *error);

/* ---- hashlife.c ---- */

/* An empty universe that takes a reference to the store. */
struct hashlife *hashlife_create_in(struct store *store, const struct universe *model, struct lifegen_error *error);
