#include "analysis/path.h"

#include <math.h>

#include "analysis/body.h"

enum { LEAST_PAD_CELLS = 3, EMPTY_VIEW_CELLS = 16, THINNEST_RATIO = 4, SHORT_RUN_GENERATIONS = 4096 };

struct rect framed_view(struct rect body, const struct camera_request *request, const struct grid *grid)
{
    if (rect_is_empty(body) && grid_is_bounded(grid))
        return grid_area(grid);
    if (rect_is_empty(body))
        body = (struct rect){0, 0, EMPTY_VIEW_CELLS, EMPTY_VIEW_CELLS};
    double pad = request->pad >= 0 ? (double)request->pad : LEAST_PAD_CELLS + rect_longer_side(body) / 24;
    struct rect view = rect_grown(body, pad, pad);
    if (request->pad < 0) {
        double least = rect_longer_side(view) / THINNEST_RATIO;
        view = rect_grown(view, fmax(0, least - (double)rect_width(view)) / 2,
                          fmax(0, least - (double)rect_height(view)) / 2);
    }
    if (request->mode == VIEW_DEFAULT) /* the whole breadth of a tube or a strip */
        view = (struct rect){grid->width ? 0 : view.left, grid->height ? 0 : view.top,
                             grid->width ? grid->width : view.right, grid->height ? grid->height : view.bottom};
    return rect_intersection(view, grid_area(grid));
}

struct rect view_cells(struct view view)
{
    struct rect anchor = {view.anchor_x, view.anchor_y, view.anchor_x, view.anchor_y};
    struct rect near = rect_grown(anchor, -floor(view.left), -floor(view.top));
    struct rect far = rect_grown(anchor, ceil(view.left + view.width), ceil(view.top + view.height));
    return (struct rect){near.left, near.top, far.right, far.bottom};
}

int64_t generations_between(const struct timeline *timeline, int64_t from, int64_t to)
{
    wide_int total = timeline->generations, steps = max_int64(1, timeline->frames - 1);
    if (timeline->pace == PACE_SPREAD)
        return (int64_t)((to * total + steps / 2) / steps - (from * total + steps / 2) / steps);
    if (from == to)
        return 0;
    if (timeline->pace == PACE_STEADY)
        return (to - 1 - from) * timeline->first_step + timeline_step_before(timeline, to);
    int64_t sum = 0;
    while (from < to)
        sum += timeline_step_before(timeline, ++from);
    return sum;
}

int64_t survey_next_frame(const struct timeline *timeline, int64_t frame, int looks)
{
    int64_t stride = ceiling_divide(timeline->frames, looks);
    if (timeline->generations > SHORT_RUN_GENERATIONS) {
        /* HashLife is at its best with powers of two. */
        while (stride & (stride - 1))
            stride &= stride - 1;
    } else if (stride > 1) {
        /* An even pace could meet an oscillator in the same phase every time. */
        stride += (int64_t)(((uint64_t)frame * 0x9e3779b97f4a7c15 >> 32) % 3) - 1;
    }
    return frame + min_int64(stride, timeline->frames - 1 - frame);
}
