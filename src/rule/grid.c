#include "rule/grid.h"

#include <inttypes.h>

#include "base/span.h"

/* By enum edge. */
static const char edge_letters[] = "-PTKCS";
static const char *const edge_names[] = {"open universe", "plane", "torus", "Klein bottle", "cross-surface", "sphere"};

struct side {
    int64_t length, shift;
    bool is_twisted;
};

static bool take_side(struct span *text, struct side *side)
{
    *side = (struct side){0};
    if (!span_take_count(text, &side->length))
        return false;
    side->is_twisted = span_take(text, "*");
    bool has_sign = span_peek(*text) == '+' || span_peek(*text) == '-';
    if (has_sign && !span_take_integer(text, &side->shift))
        return false;
    side->is_twisted |= span_take(text, "*");
    span_skip_spaces(text);
    return true;
}

static bool take_sides(struct span text, struct side *across, struct side *down)
{
    if (!take_side(&text, across))
        return false;
    *down = (struct side){.length = across->length};
    if (span_take(&text, ",")) {
        span_skip_spaces(&text);
        if (!take_side(&text, down))
            return false;
    }
    return span_is_empty(text);
}

/* On a Klein bottle, every shift acts as 1. */
static int64_t effective_shift(enum edge edge, struct side side)
{
    int64_t shift = side.length ? side.shift % side.length : side.shift;
    return edge == EDGE_KLEIN ? shift != 0 : shift;
}

bool grid_parse(const char *suffix, struct grid *grid, struct lifegen_error *error)
{
    struct span text = span_trimmed(span_of(suffix));
    enum edge edge = EDGE_SPHERE;
    while (edge != EDGE_OPEN && !span_take(&text, (char[]){edge_letters[edge], '\0'}))
        edge--;
    struct side across, down;
    if (edge == EDGE_OPEN || !take_sides(text, &across, &down))
        return fail_input(error, "the grid :%.60s is not P, T, K, C or S and a size, such as :T80,60", suffix);
    if (across.is_twisted + down.is_twisted > (edge == EDGE_KLEIN))
        return fail_input(error, "the grid :%.60s has a * too many; only a Klein bottle has one", suffix);
    *grid = (struct grid){
        .edge = edge,
        .width = across.length,
        .height = down.length,
        .shift_x = effective_shift(edge, across),
        .shift_y = effective_shift(edge, down),
        .mirrors_x = across.is_twisted,
    };
    if (!grid_check(grid, error))
        return false;
    if (!grid->width && !grid->height)
        *grid = (struct grid){0};
    return true;
}

static bool check_shift(const struct grid *grid, struct lifegen_error *error)
{
    if (!grid->shift_x && !grid->shift_y)
        return true;
    if (grid->edge != EDGE_TORUS && grid->edge != EDGE_KLEIN)
        return fail_input(error, "a %s cannot have a shift", edge_names[grid->edge]);
    if (!grid_is_bounded(grid))
        return fail_input(error, "a grid with an unbounded side cannot have a shift");
    if (grid->shift_x && grid->shift_y)
        return fail_input(error, "a grid can have a shift on one pair of edges, not both");
    bool is_on_twist = grid->mirrors_x == (grid->shift_x != 0);
    if (grid->edge == EDGE_KLEIN && (!is_on_twist || (grid->mirrors_x ? grid->width : grid->height) % 2))
        return fail_input(error, "a Klein bottle's shift must be on its twisted side, and that side must be even");
    return true;
}

bool grid_check(const struct grid *grid, struct lifegen_error *error)
{
    if (grid->width < 0 || grid->height < 0 || grid->width > GRID_MAX_SIDE || grid->height > GRID_MAX_SIDE)
        return fail_input(error, "a grid's side is over the limit of %d cells", GRID_MAX_SIDE);
    if (grid->edge >= EDGE_KLEIN && !grid_is_bounded(grid))
        return fail_input(error, "a %s needs a width and a height above 0", edge_names[grid->edge]);
    if (grid->edge == EDGE_SPHERE && grid->width != grid->height)
        return fail_input(error, "a sphere must be square, not %" PRId64 "x%" PRId64, grid->width, grid->height);
    return check_shift(grid, error);
}

static void append_side(struct buffer *buffer, struct side side)
{
    buffer_printf(buffer, "%" PRId64 "%s", side.length, side.is_twisted ? "*" : "");
    if (side.shift)
        buffer_printf(buffer, "%+" PRId64, side.shift);
}

void grid_append_suffix(struct buffer *buffer, const struct grid *grid)
{
    if (grid->edge == EDGE_OPEN)
        return;
    bool is_klein = grid->edge == EDGE_KLEIN;
    buffer_printf(buffer, ":%c", edge_letters[grid->edge]);
    append_side(buffer, (struct side){grid->width, grid->shift_x, is_klein && grid->mirrors_x});
    if (grid->edge != EDGE_SPHERE) {
        buffer_append_byte(buffer, ',');
        append_side(buffer, (struct side){grid->height, grid->shift_y, is_klein && !grid->mirrors_x});
    }
}
