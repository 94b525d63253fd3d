/* A camera that tracks the body. Its centre at any frame is a straight line fitted to the looks near that frame, which
 * is smooth and still keeps a ship's exact pace. It zooms out only for a body that clearly grows. */
#include <math.h>

#include "analysis/body.h"
#include "analysis/path.h"
#include "base/memory.h"

enum { LOOKS = 32, MAX_KNOTS = 2 * LOOKS + 2, MAX_CELLS = 10000, SMOOTHED_PART = 5 };
enum channel { CENTRE_X, CENTRE_Y, LOG_WIDTH, CHANNEL_COUNT };

static const double least_zoom = 1.6;

struct knot {
    int64_t frame, offset;
    struct rect body;
    double values[CHANNEL_COUNT];
};

struct follow {
    struct camera_path path;
    struct timeline timeline;
    int64_t anchor_x, anchor_y;
    double width, height; /* of the view; where it zooms, only their ratio counts */
    int count;
    struct knot knots[MAX_KNOTS];
};

static double smoothed(const struct follow *follow, enum channel channel, int64_t frame, int64_t offset)
{
    double radius = fmax(4, (double)follow->timeline.frames / SMOOTHED_PART);
    double total = 0, time = 0, value = 0, time_time = 0, time_value = 0;
    for (const struct knot *knot = follow->knots; knot < follow->knots + follow->count; knot++) {
        double distance = (double)(knot->frame - frame) / radius, closeness = fmax(0, 1 - distance * distance);
        double weight = closeness * closeness * closeness, when = (double)(knot->offset - offset);
        total += weight;
        time += weight * when;
        value += weight * knot->values[channel];
        time_time += weight * when * when;
        time_value += weight * when * knot->values[channel];
    }
    double spread = total * time_time - time * time;
    return spread > 1e-9 * total * time_time ? (value * time_time - time * time_value) / spread : value / total;
}

static struct view view_at(const struct follow *follow, bool zooms, int64_t frame, int64_t offset)
{
    double width = zooms ? exp(smoothed(follow, LOG_WIDTH, frame, offset)) : follow->width;
    double height = zooms ? width * follow->height / follow->width : follow->height;
    return (struct view){follow->anchor_x,
                         follow->anchor_y,
                         smoothed(follow, CENTRE_X, frame, offset) - width / 2,
                         smoothed(follow, CENTRE_Y, frame, offset) - height / 2,
                         width,
                         height};
}

static struct view follow_view(const struct camera *camera, int64_t frame)
{
    const struct follow *follow = (const struct follow *)camera->path;
    const struct knot *knot = follow->knots + follow->count - 1;
    frame = min_int64(frame, knot->frame);
    while (knot->frame > frame)
        knot--;
    return view_at(follow, camera->zooms, frame,
                   knot->offset + generations_between(&follow->timeline, knot->frame, frame));
}

static bool survey(struct follow *follow, struct universe *universe, struct lifegen_error *error)
{
    struct knot knot = {.body = {0, 0, 1, 1}};
    for (;;) {
        struct body body;
        if (!body_find(universe, MAX_CELLS, &body, error))
            return false;
        if (!rect_is_empty(body.box))
            knot.body = body.box;
        follow->knots[follow->count++] = knot;
        int64_t next = survey_next_frame(&follow->timeline, knot.frame, LOOKS);
        if (next == knot.frame)
            return true;
        int64_t generations = generations_between(&follow->timeline, knot.frame, next);
        if (!universe_step(universe, generations, error))
            return false;
        knot.frame = next;
        knot.offset += generations;
    }
}

static void place_centres(struct follow *follow)
{
    follow->anchor_x = follow->knots->body.left;
    follow->anchor_y = follow->knots->body.top;
    for (struct knot *knot = follow->knots; knot < follow->knots + follow->count; knot++) {
        knot->values[CENTRE_X] =
            (double)((wide_int)knot->body.left - follow->anchor_x) + (double)rect_width(knot->body) / 2;
        knot->values[CENTRE_Y] =
            (double)((wide_int)knot->body.top - follow->anchor_y) + (double)rect_height(knot->body) / 2;
    }
}

/* The size of a view that holds the body at every knot so far, off centre as it may be. */
static struct rect grown_to_hold(const struct follow *follow, const struct knot *knot, struct rect size)
{
    double off_x = fabs(smoothed(follow, CENTRE_X, knot->frame, knot->offset) - knot->values[CENTRE_X]);
    double off_y = fabs(smoothed(follow, CENTRE_Y, knot->frame, knot->offset) - knot->values[CENTRE_Y]);
    struct view needed = {.width = round((double)rect_width(knot->body) + 2 * off_x),
                          .height = round((double)rect_height(knot->body) + 2 * off_y)};
    return rect_union(size, view_cells(needed));
}

/* Returns whether it zooms. */
static bool choose_sizes(struct follow *follow, const struct camera_request *request)
{
    struct rect size = {0}, views[MAX_KNOTS] = {0};
    for (int i = 0; i < follow->count; i++) {
        size = grown_to_hold(follow, &follow->knots[i], size);
        views[i] = framed_view(size, request, &(struct grid){0});
    }
    struct rect last = views[follow->count - 1];
    follow->width = (double)rect_width(last);
    follow->height = (double)rect_height(last);
    if (rect_longer_side(last) < least_zoom * rect_longer_side(views[0]))
        return false;

    double aspect = request->aspect > 0 ? request->aspect : follow->width / follow->height, shortfall = 0;
    follow->width = fmax(follow->width, follow->height * aspect);
    follow->height = follow->width / aspect;
    struct knot *knots = follow->knots;
    for (int i = 0; i < follow->count; i++)
        knots[i].values[LOG_WIDTH] = log(fmax((double)rect_width(views[i]), (double)rect_height(views[i]) * aspect));
    for (int i = 0; i < follow->count; i++)
        shortfall =
            fmax(shortfall, knots[i].values[LOG_WIDTH] - smoothed(follow, LOG_WIDTH, knots[i].frame, knots[i].offset));
    for (int i = 0; i < follow->count; i++)
        knots[i].values[LOG_WIDTH] += shortfall;
    return true;
}

bool follow_plan(struct camera *camera, const struct camera_request *request, struct universe *start,
                 const struct timeline *timeline, struct lifegen_error *error)
{
    struct follow *follow = allocate(1, sizeof *follow, error);
    if (!follow)
        return false;
    camera->path = &follow->path;
    follow->path.view = follow_view;
    follow->timeline = *timeline;
    struct universe *universe = universe_clone(start, error);
    bool ok = universe && survey(follow, universe, error);
    universe_free(universe);
    if (!ok)
        return false;
    place_centres(follow);
    camera->pans = true;
    camera->zooms = choose_sizes(follow, request);
    struct view first = follow_view(camera, 0);
    camera->home = view_cells((struct view){first.anchor_x, first.anchor_y, round(first.left), round(first.top),
                                            follow->width, follow->height});
    for (const struct knot *knot = follow->knots; knot < follow->knots + follow->count; knot++) {
        struct view view = view_at(follow, camera->zooms, knot->frame, knot->offset);
        /* With room for what the path does between knots. */
        camera->reach = rect_union(camera->reach, rect_grown(view_cells(view), view.width / 4, view.height / 4));
    }
    return true;
}
