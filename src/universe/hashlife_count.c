/* Questions about a whole tree. Each costs by the distinct nodes that it meets, and its answers are kept for the next
 * frame. */
#include "pattern/quad_edges.h"
#include "universe/hashlife.h"

enum question { LEFT_EDGE, TOP_EDGE, RIGHT_EDGE, BOTTOM_EDGE, POPULATION, LAST_ROW, TILES, BIRTHS };

enum { SMALL_LEVEL = 15 }; /* up to which a population always fits in its node */

/* After a failure, answers mean nothing, and are not kept. */
struct inquiry {
    struct store *store;
    bool has_failed;
    struct lifegen_error *error;
    uint64_t visits; /* that are not yet paid for by a kept answer */
};

static bool recall(const struct inquiry *inquiry, struct memo_key key, cell_count *answer)
{
    const cell_count *known = memo_find(&inquiry->store->answers, key);
    *answer = known ? *known : 0;
    return known || inquiry->has_failed;
}

static cell_count remember(struct inquiry *inquiry, struct memo_key key, cell_count answer)
{
    struct store *store = inquiry->store;
    store->work += 60;
    if (!inquiry->has_failed)
        inquiry->has_failed = store->answers.count % 1024 == 1023 && !store_can_afford(store, 0)
                                  ? !store_fail_exhausted(store, inquiry->error)
                                  : !memo_add(&store->answers, key, answer, inquiry->error);
    return answer;
}

/* A node of four leaves is as quick to ask again. */
static bool is_worth_remembering(const struct store *store, int level)
{
    return level > store->format.level + 1;
}

static uint32_t births_in_leaf(const struct store *store, node_id before, node_id after)
{
    return store->format.kernel->count_births(&store->format, leaf_of(store, before), leaf_of(store, after));
}

static cell_count population_of(struct inquiry *inquiry, node_id id, int level)
{
    struct store *store = inquiry->store;
    if (id == EMPTY_NODE || id & LEAF_FLAG)
        return id ? births_in_leaf(store, EMPTY_NODE, id) : 0;
    struct node *node = node_of(store, id);
    struct memo_key key = {{id, POPULATION}};
    cell_count population = node->population;
    if (population || (level > SMALL_LEVEL && recall(inquiry, key, &population)))
        return population;
    for (int i = 0; i < 4; i++)
        population += population_of(inquiry, node->children.at[i], level - 1);
    store->work += 25;
    if (population > UINT32_MAX || (level > SMALL_LEVEL && inquiry->has_failed))
        return remember(inquiry, key, population);
    return node->population = population;
}

static uint32_t last_row_of_leaf(const struct store *store, node_id id)
{
    uint32_t room[MAX_BLOCK_SIDE];
    return __builtin_popcount(block_occupied_rows(&store->format, leaf_of(store, id), room)[store->format.side - 1]);
}

/* The cells in the last row, or the tiles that are not empty. */
static cell_count sum_of(struct inquiry *inquiry, enum question question, node_id id, int level)
{
    const struct store *store = inquiry->store;
    if (id == EMPTY_NODE || (question == TILES && level <= store->tile_format.level))
        return id != EMPTY_NODE;
    if (id & LEAF_FLAG)
        return last_row_of_leaf(store, id);
    struct memo_key key = {{id, question}};
    cell_count sum = 0;
    if (is_worth_remembering(store, level) && recall(inquiry, key, &sum))
        return sum;
    for (int i = question == TILES ? 0 : 2; i < 4; i++)
        sum += sum_of(inquiry, question, node_of(store, id)->children.at[i], level - 1);
    return is_worth_remembering(store, level) ? remember(inquiry, key, sum) : sum;
}

/* The empty columns or rows along one edge of a node that is not empty, or `limit` if that is less. */
static uint64_t margin_of(struct inquiry *inquiry, enum question edge, node_id id, int level, uint64_t limit)
{
    enum { COSTLY_VISITS = 12 };
    const struct store *store = inquiry->store;
    uint64_t first_visit = inquiry->visits++;
    if (id & LEAF_FLAG) {
        struct extent extent = store->format.kernel->extent(&store->format, leaf_of(store, id));
        uint32_t lines = edge % 2 ? extent.rows : extent.columns;
        uint64_t margin = edge / 2 ? __builtin_clz(lines) - (32 - store->format.side) : __builtin_ctz(lines);
        return margin < limit ? margin : limit;
    }
    struct quad_half half = quad_half_nearest(node_of(store, id)->children.at, edge);
    uint64_t skipped = (uint64_t)half.is_far << (level - 1), last = UINT64_MAX >> (65 - level);
    if (skipped >= limit)
        return limit;
    /* Every limit past the children is the same. */
    uint64_t rest = limit - skipped < last ? limit - skipped : last;
    struct memo_key key = {{id, edge, (uint32_t)rest, rest >> 32}};
    cell_count margin;
    /* Most are quicker to find again than to look up. */
    bool may_be_kept = (level - store->format.level) % 4 == 0;
    if (may_be_kept && recall(inquiry, key, &margin))
        return margin;
    for (int i = 0; i < 2; i++)
        if (half.at[i] && rest)
            rest = margin_of(inquiry, edge, half.at[i], level - 1, rest);
    if (!may_be_kept || inquiry->visits - first_visit < COSTLY_VISITS)
        return skipped + rest;
    inquiry->visits = first_visit + 1;
    return remember(inquiry, key, skipped + rest);
}

static cell_count births_between(struct inquiry *inquiry, node_id before, node_id after, int level)
{
    const struct store *store = inquiry->store;
    if (before == EMPTY_NODE)
        return population_of(inquiry, after, level);
    if (after & LEAF_FLAG)
        return births_in_leaf(store, before, after);
    struct memo_key key = {{after, BIRTHS, before}};
    cell_count births = 0;
    if (is_worth_remembering(store, level) && recall(inquiry, key, &births))
        return births;
    struct quad old = node_of(store, before)->children, new = node_of(store, after)->children;
    for (int i = 0; i < 4; i++)
        if (new.at[i] != old.at[i] && new.at[i] != EMPTY_NODE)
            births += births_between(inquiry, old.at[i], new.at[i], level - 1);
    return is_worth_remembering(store, level) ? remember(inquiry, key, births) : births;
}

bool square_population(struct store *store, node_id id, node_id above, int level, int drop, cell_count *population,
                       struct lifegen_error *error)
{
    struct inquiry inquiry = {.store = store, .error = error};
    *population = population_of(&inquiry, id, level);
    if (drop)
        *population += sum_of(&inquiry, LAST_ROW, above, level) - sum_of(&inquiry, LAST_ROW, id, level);
    return !inquiry.has_failed;
}

bool tree_population(struct store *store, struct tree tree, cell_count *population, struct lifegen_error *error)
{
    return square_population(store, tree.root, EMPTY_NODE, tree.level, 0, population, error);
}

bool tree_count_leaves(struct store *store, struct tree tree, double *leaves, struct lifegen_error *error)
{
    struct inquiry inquiry = {.store = store, .error = error};
    *leaves = sum_of(&inquiry, TILES, tree.root, tree.level);
    return !inquiry.has_failed;
}

bool tree_bounds(struct store *store, struct tree tree, struct rect *bounds, struct lifegen_error *error)
{
    *bounds = (struct rect){0};
    if (tree.root == EMPTY_NODE)
        return true;
    struct inquiry inquiry = {.store = store, .error = error};
    uint64_t margins[4];
    for (int edge = 0; edge < 4; edge++)
        margins[edge] = margin_of(&inquiry, edge, tree.root, tree.level, UINT64_MAX);
    return !inquiry.has_failed &&
           (bounds_within_square(0, tree.drop, tree.level, margins, bounds) || fail_outgrown_space(error));
}

bool tree_check_bounds(struct store *store, struct tree tree, struct lifegen_error *error)
{
    return tree.level < 64 ||
           (tree.level == 64 ? tree_bounds(store, tree, &(struct rect){0}, error) : fail_outgrown_space(error));
}

bool tree_count_births(struct store *store, struct tree before, struct tree after, cell_count *births,
                       struct lifegen_error *error)
{
    *births = 0;
    before = tree_expanded(store, tree_dropped(store, before, after.drop, error), after.level, error);
    after = before.root == NO_NODE ? before : tree_expanded(store, after, before.level, error);
    struct inquiry inquiry = {.store = store, .has_failed = after.root == NO_NODE, .error = error};
    if (!inquiry.has_failed && after.root != before.root && after.root != EMPTY_NODE)
        *births = births_between(&inquiry, before.root, after.root, after.level);
    return !inquiry.has_failed;
}
