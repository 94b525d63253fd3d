/* Turning and moving a measured pattern. */
#include <inttypes.h>
#include <string.h>

#include "base/input.h"
#include "pattern/pattern.h"

/* Every transform is some of these, in this order. */
enum { SWAP = 1, MIRROR_X = 2, MIRROR_Y = 4 };

static const uint8_t moves_of[] = {
    [TRANSFORM_ROT90] = SWAP | MIRROR_X,  [TRANSFORM_ROT180] = MIRROR_X | MIRROR_Y,
    [TRANSFORM_ROT270] = SWAP | MIRROR_Y, [TRANSFORM_FLIPX] = MIRROR_X,
    [TRANSFORM_FLIPY] = MIRROR_Y,
};

/* Where a square's cell goes, both counted in row order. */
static unsigned moved_cell(unsigned cell, unsigned side, unsigned moves)
{
    unsigned x = moves & SWAP ? cell / side : cell % side, y = moves & SWAP ? cell % side : cell / side;
    return (moves & MIRROR_Y ? side - 1 - y : y) * side + (moves & MIRROR_X ? side - 1 - x : x);
}

static void turn_tree(struct quadtree *tree, unsigned moves)
{
    for (size_t i = 1; i < tree->count; i++) {
        struct quadnode old = tree->nodes[i], *node = &tree->nodes[i];
        if (old.level == QUADTREE_BIT_LEAF_LEVEL && tree->leaf_level == old.level) {
            for (node->bits = 0; old.bits; old.bits &= old.bits - 1)
                node->bits |= UINT64_C(1) << moved_cell((unsigned)__builtin_ctzll(old.bits), 8, moves);
        } else {
            for (unsigned child = 0; child < 4; child++)
                node->children[moved_cell(child, 2, moves)] = old.children[child];
        }
    }
    int64_t x = moves & SWAP ? tree->centre_y : tree->centre_x, y = moves & SWAP ? tree->centre_x : tree->centre_y;
    tree->centre_x = moves & MIRROR_X ? -x : x;
    tree->centre_y = moves & MIRROR_Y ? -y : y;
}

struct turning {
    unsigned moves;
    struct packed_runs turned;
};

static bool turn_runs(void *context, const struct run *runs, size_t count, struct lifegen_error *error)
{
    struct turning *turning = context;
    unsigned moves = turning->moves;
    for (size_t i = 0; i < count; i++)
        for (uint32_t along = 0; along < (moves & SWAP ? runs[i].length : 1); along++) {
            struct run run = moves & SWAP ? (struct run){runs[i].y, runs[i].x + along, 1, runs[i].state} : runs[i];
            run.x = moves & MIRROR_X ? -(run.x + run.length) : run.x;
            run.y = moves & MIRROR_Y ? -(run.y + 1) : run.y;
            if (!packed_runs_add(&turning->turned, run, error))
                return false;
        }
    return true;
}

static bool turn(struct pattern *pattern, unsigned moves, struct lifegen_error *error)
{
    if (moves & SWAP && !pattern->tree.count && pattern->population > PATTERN_MAX_TURNED_CELLS)
        return fail_input(error, "%s cells are over the limit of %d for a quarter turn; use a .mc file",
                          count_to_text(pattern->population).digits, PATTERN_MAX_TURNED_CELLS);
    turn_tree(&pattern->tree, moves);
    struct turning turning = {.moves = moves};
    bool succeeded = packed_runs_visit(&pattern->runs, (struct run_visitor){turn_runs, &turning}, error);
    packed_runs_free(&pattern->runs);
    pattern->runs = turning.turned;
    return succeeded && pattern_measure(pattern, error);
}

static bool is_coordinate(wide_int value)
{
    return value >= -COORDINATE_LIMIT && value <= COORDINATE_LIMIT;
}

static bool move_to(struct pattern *pattern, wide_int left, wide_int top, struct lifegen_error *error)
{
    struct rect old = pattern->bounds;
    wide_int dx = left - old.left, dy = top - old.top;
    if (!pattern->population || (!dx && !dy))
        return true;
    struct quadtree *tree = &pattern->tree;
    if (!is_coordinate(left) || !is_coordinate(top) || !is_coordinate(old.right + dx) ||
        !is_coordinate(old.bottom + dy) ||
        (tree->count && (!is_coordinate(tree->centre_x + dx) || !is_coordinate(tree->centre_y + dy))))
        return fail_past_coordinates(error);
    if (tree->count) {
        tree->centre_x = (int64_t)(tree->centre_x + dx);
        tree->centre_y = (int64_t)(tree->centre_y + dy);
    }
    packed_runs_move(&pattern->runs, dx, dy);
    pattern->bounds = (struct rect){(int64_t)left, (int64_t)top, (int64_t)(old.right + dx), (int64_t)(old.bottom + dy)};
    return true;
}

bool pattern_place(struct pattern *pattern, enum transform transform, int64_t left, int64_t top,
                   struct lifegen_error *error)
{
    return (transform == TRANSFORM_NONE || turn(pattern, moves_of[transform], error)) &&
           move_to(pattern, left, top, error);
}

/* Whether the file names a grid of this size. Golly then has a place for the pattern; on a board that the user chose
 * instead, any place that fits is better than none. */
static bool is_own_grid(const struct pattern *pattern, const struct grid *grid)
{
    const char *colon = pattern->rule_text ? strrchr(pattern->rule_text, ':') : NULL;
    struct grid own;
    return colon && grid_parse(colon + 1, &own, &(struct lifegen_error){0}) && own.width == grid->width &&
           own.height == grid->height;
}

static bool side_holds(int64_t side, wide_int start, uint64_t length)
{
    return !side || (start >= 0 && start + length <= side);
}

static bool fail_fitting(const struct pattern *pattern, const struct grid *grid, const char *where,
                         struct lifegen_error *error)
{
    fail_input(error,
               "the %" PRIu64 "x%" PRIu64 " pattern does not fit the %" PRId64 "x%" PRId64
               " board%s; use a larger --size, or --edge open",
               rect_width(pattern->bounds), rect_height(pattern->bounds), grid->width, grid->height, where);
    return pattern->label && input_blame(pattern->label, 0, error);
}

bool pattern_place_on_grid(struct pattern *pattern, const struct grid *grid, struct lifegen_error *error)
{
    uint64_t width = rect_width(pattern->bounds), height = rect_height(pattern->bounds);
    if (!grid->width && !grid->height)
        return true;
    if (!side_holds(grid->width, 0, width) || !side_holds(grid->height, 0, height))
        return fail_fitting(pattern, grid, "", error);
    wide_int left = pattern->bounds.left, top = pattern->bounds.top;
    bool has_size = pattern->declared_width > 0 && side_holds(grid->width, 0, (uint64_t)pattern->declared_width) &&
                    pattern->declared_height > 0 && side_holds(grid->height, 0, (uint64_t)pattern->declared_height);
    if (pattern->has_position || has_size) {
        left += grid->width / 2 - (pattern->has_position ? 0 : pattern->declared_width / 2);
        top += grid->height / 2 - (pattern->has_position ? 0 : pattern->declared_height / 2);
    }
    bool is_own = is_own_grid(pattern, grid);
    if ((pattern->has_position || has_size || is_own) && side_holds(grid->width, left, width) &&
        side_holds(grid->height, top, height))
        return move_to(pattern, left, top, error);
    if (pattern->has_position && is_own && pattern->population)
        return fail_fitting(pattern, grid, " at its saved position", error);
    return move_to(pattern, grid->width / 2 - (wide_int)(width / 2), grid->height / 2 - (wide_int)(height / 2), error);
}
