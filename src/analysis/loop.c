#include "analysis/loop.h"

#include <inttypes.h>
#include <math.h>

#include "analysis/body.h"
#include "analysis/path.h"

enum {
    MAX_LOOKS = 512,
    STREAM_CELLS = 20,    /* of a gun's stream that are shown, and more for a large gun */
    CLEARANCE_CELLS = 16, /* round the view, for what a picture's rounding and trails may still show */
};

/* Runs the same cells in an open universe, where only a different population proves anything. */
static bool compare_with_open(struct universe *board, struct universe *open, int64_t until, bool *differs,
                              struct lifegen_error *error)
{
    for (int64_t step = 1; !*differs && board->generation < until; step = min_int64(2 * step, 64)) {
        cell_count bounded = 0, unbounded = 0;
        int64_t generations = min_int64(step, until - board->generation);
        if (!universe_step(board, generations, error) || !universe_step(open, generations, error) ||
            !universe_population(board, &bounded, error) || !universe_population(open, &unbounded, error))
            return false;
        *differs = bounded != unbounded;
    }
    return true;
}

static bool edge_interferes(struct universe *start, int64_t until, bool *interferes, struct lifegen_error *error)
{
    *interferes = false;
    cell_count population = 0;
    if (!universe_population(start, &population, error))
        return false;
    if (start->grid.edge == EDGE_OPEN || until == start->generation || population > CELL_SET_MAX_CELLS ||
        start->rule->family == RULE_ELEMENTARY || !rule_keeps_space_empty(start->rule))
        return true;
    struct cell_set cells = {0};
    struct universe *board = universe_clone(start, error), *open = NULL;
    if (board && cell_set_add_universe(&cells, start, 0, 0, error))
        open = cell_set_to_universe(&cells, start, &(struct grid){0}, start->generation, error);
    cell_set_free(&cells);
    bool ok = open && compare_with_open(board, open, until, interferes, error);
    universe_free(board);
    universe_free(open);
    return ok;
}

static bool check_fate(struct universe *start, const struct fate *fate, const struct escape *escape,
                       struct lifegen_error *error)
{
    bool interferes = false;
    if (!edge_interferes(start, fate->kind == FATE_UNSETTLED ? fate->followed_to : fate->settled_at, &interferes,
                         error))
        return false;
    const char *edge = interferes ? "; the board's edge changed it, so try --edge open" : "";
    if (fate->kind == FATE_UNSETTLED)
        return fail_input(error, "no loop: the pattern has not repeated by generation %" PRId64 "%s", fate->followed_to,
                          interferes ? edge : "; raise --generations or drop --loop");
    if (fate->kind == FATE_DIES)
        return fail_input(error, "no loop: the pattern dies at generation %" PRId64 "%s", fate->settled_at,
                          interferes ? edge : "; use --until settled instead of --loop");
    if (escape->proved && rect_is_empty(escape->body))
        return fail_input(error,
                          "no loop: the pattern ends as ships that fly apart; use --until settled instead of --loop");
    if (interferes)
        host_notice(start->host,
                    "the board's edge changed the pattern before it looped; --edge open runs it without one");
    return true;
}

/* Holds the cycle at each look: a gun with a stretch of its streams, or a ship as the gliding camera sees it. */
static bool measure_cycle(struct universe *universe, const struct fate *fate, const struct escape *escape,
                          struct rect *cycle, struct lifegen_error *error)
{
    *cycle = (struct rect){0};
    int64_t stride = (fate->period / MAX_LOOKS) | 1;
    for (int64_t age = 0; age < fate->period; age += stride) {
        struct rect box;
        if (!universe_step(universe, age ? stride : 0, error) || !universe_bounds(universe, &box, error))
            return false;
        double share = (double)age / (double)fate->period;
        struct view seen = {box.left,
                            box.top,
                            -share * (double)fate->dx,
                            -share * (double)fate->dy,
                            (double)rect_width(box),
                            (double)rect_height(box)};
        *cycle = rect_union(*cycle, fate->dx || fate->dy ? view_cells(seen) : box);
    }
    if (escape->has_gun) {
        double stretch = STREAM_CELLS + rect_longer_side(escape->body) / 4;
        *cycle = rect_intersection(*cycle, rect_grown(escape->body, stretch, stretch));
    }
    return true;
}

static bool choose_view(struct universe *start, const struct camera_request *request, const struct fate *fate,
                        const struct escape *escape, struct rect *view, struct lifegen_error *error)
{
    *view = request->mode == VIEW_FIXED ? request->fixed : grid_area(&start->grid);
    if (request->mode == VIEW_FIXED || (request->mode == VIEW_DEFAULT && grid_is_bounded(&start->grid)))
        return true;
    struct universe *universe =
        escape->proved ? escape_isolate_body(escape, start, error) : universe_clone(start, error);
    bool ok = universe && (escape->proved || universe_step(universe, fate->settled_at - start->generation, error)) &&
              measure_cycle(universe, fate, escape, view, error);
    universe_free(universe);
    if (ok)
        *view = framed_view(*view, request, &start->grid);
    return ok;
}

/* All that the picture can show: a shape of its own adds cells to two sides of the view. */
static struct rect widest_picture(struct rect view, double aspect)
{
    double width = (double)rect_width(view), height = (double)rect_height(view);
    double shown_width = aspect > 0 ? fmax(width, height * aspect) * 1.2 : width;
    double shown_height = aspect > 0 ? shown_width / aspect : height;
    double clearance = CLEARANCE_CELLS + rect_longer_side(view) / 16;
    return rect_grown(view, (shown_width - width) / 2 + clearance, (shown_height - height) / 2 + clearance);
}

static bool plan_loop(struct universe *start, int64_t step, const struct camera_request *request,
                      const struct escape *escape, struct loop *loop, struct camera *camera,
                      struct lifegen_error *error)
{
    const struct fate *fate = &loop->fate;
    struct rect view;
    if (!check_fate(start, fate, escape, error) || !choose_view(start, request, fate, escape, &view, error))
        return false;
    loop->period = fate->period;
    loop->first_generation = escape_clears(escape, widest_picture(view, request->aspect), fate->settled_at);
    int64_t laps = step / greatest_common_divisor(step, fate->period);
    wide_int generations = (wide_int)laps * fate->period;
    if (generations * start->rule->range > COORDINATE_LIMIT / 4 ||
        loop->first_generation + generations > COORDINATE_LIMIT)
        return fail_input(error, "a loop of period %" PRId64 " at --step %" PRId64 " is too long; use a smaller step",
                          fate->period, step);
    loop->generations = (int64_t)generations;
    return camera_glide(camera, view, laps * fate->dx, laps * fate->dy, loop->generations / step, error);
}

bool loop_find(struct universe *start, int64_t cap, int64_t step, const struct camera_request *request,
               struct loop *loop, struct camera *camera, struct lifegen_error *error)
{
    *camera = (struct camera){0};
    if (request->mode == VIEW_KEYFRAMES)
        return fail_input(error, "--camera keyframes would jump at the seam of a --loop; use --view instead");
    struct escape escape;
    bool ok = fate_explain(start, cap, &loop->fate, &escape, error) &&
              plan_loop(start, step, request, &escape, loop, camera, error);
    escape_free(&escape);
    return ok;
}
