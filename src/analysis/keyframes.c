/* A camera that passes through keyframes. The logarithm of its width follows a monotone cubic, so a zoom looks steady,
 * starts and ends gently, and runs on through a keyframe that is on its way. */
#include <math.h>
#include <stdlib.h>

#include "analysis/path.h"
#include "base/memory.h"

struct stop {
    double frame;
    int64_t x, y;
    double width;
    double zoom_rate; /* of the width's logarithm, a frame */
};

struct tour {
    struct camera_path path;
    size_t count;
    struct stop stops[];
};

static double frame_of_offset(const struct timeline *timeline, int64_t offset)
{
    int64_t low = 0, high = timeline->frames - 1, before = 0, step = timeline_step_before(timeline, high);
    /* Outside the run, time goes on at the pace of the nearer end. */
    if (offset <= 0)
        return (double)offset / (double)max_int64(1, high ? timeline_step_before(timeline, 1) : 1);
    if (offset >= timeline->generations)
        return (double)high + (double)(offset - timeline->generations) / (double)max_int64(1, step);
    if (timeline->pace == PACE_SPREAD)
        return (double)offset / (double)timeline->generations * (double)high;
    while (high - low > 1) {
        int64_t middle = low + (high - low) / 2, reached = before + generations_between(timeline, low, middle);
        if (reached <= offset) {
            low = middle;
            before = reached;
        } else {
            high = middle;
        }
    }
    return (double)low + (double)(offset - before) / (double)timeline_step_before(timeline, high);
}

static int compare_stops(const void *first, const void *second)
{
    const struct stop *a = first, *b = second;
    return (a->frame > b->frame) - (a->frame < b->frame);
}

static double mean_zoom_rate(const struct stop *from)
{
    return log(from[1].width / from->width) / (from[1].frame - from->frame);
}

/* From 0 to 1, with these slopes at its ends. */
static double ease(double time, double first_slope, double last_slope)
{
    return time * time * (3 - 2 * time) + time * (1 - time) * (first_slope * (1 - time) - last_slope * time);
}

static struct view view_between(const struct stop *from, double frame)
{
    const struct stop *to = from + 1;
    double time = (frame - from->frame) / (to->frame - from->frame), rate = mean_zoom_rate(from);
    double width = from->width, panned = ease(time, 0, 0);
    if (rate != 0) {
        width *= pow(to->width / from->width, ease(time, from->zoom_rate / rate, to->zoom_rate / rate));
        /* Panning in step with the width keeps one point still, so the closer view never leaves the picture. */
        panned = (width - from->width) / (to->width - from->width);
    }
    /* The closer end needs the precision. */
    const struct stop *anchor = from->width <= to->width ? from : to;
    panned -= anchor == to;
    return (struct view){anchor->x,
                         anchor->y,
                         panned * (double)((wide_int)to->x - from->x) - width / 2,
                         panned * (double)((wide_int)to->y - from->y),
                         width,
                         0};
}

static struct view tour_view(const struct camera *camera, int64_t frame)
{
    const struct tour *tour = (const struct tour *)camera->path;
    const struct stop *stop = tour->stops, *last = stop + tour->count - 1;
    while (stop < last && stop[1].frame <= (double)frame)
        stop++;
    if (stop < last && stop->frame < (double)frame)
        return view_between(stop, (double)frame);
    return (struct view){stop->x, stop->y, -stop->width / 2, 0, stop->width, 0};
}

static struct rect stop_cells(const struct stop *stop, double aspect)
{
    double width = ceil(stop->width), height = fmax(1, round(width / aspect));
    return view_cells((struct view){stop->x, stop->y, -floor(width / 2), -floor(height / 2), width, height});
}

static bool place_stops(struct tour *tour, const struct camera_request *request, const struct universe *start,
                        const struct timeline *timeline, struct lifegen_error *error)
{
    struct stop *stops = tour->stops;
    for (size_t i = 0; i < tour->count; i++) {
        const struct keyframe *key = &request->keyframes[i];
        /* A still is the end of its run, so all percentages lie before it. */
        double percent_frame =
            timeline->frames > 1 ? key->percent / 100 * (double)(timeline->frames - 1) : key->percent / 100 - 1;
        double frame = key->at_percent ? percent_frame : frame_of_offset(timeline, key->generation - start->generation);
        stops[i] = (struct stop){.frame = frame, .x = key->x, .y = key->y, .width = key->width};
    }
    qsort(stops, tour->count, sizeof *stops, compare_stops);
    for (size_t i = 1; i < tour->count; i++)
        if (stops[i].frame == stops[i - 1].frame)
            return fail_input(error, "two --camera keyframes fall on the same moment; move or drop one");
    for (size_t i = 1; i + 1 < tour->count; i++) {
        double before = mean_zoom_rate(&stops[i - 1]), after = mean_zoom_rate(&stops[i]);
        stops[i].zoom_rate = before * after > 0 ? 2 * before * after / (before + after) : 0;
    }
    return true;
}

bool keyframes_plan(struct camera *camera, const struct camera_request *request, const struct universe *start,
                    const struct timeline *timeline, struct lifegen_error *error)
{
    struct tour *tour = allocate(1, sizeof *tour + request->keyframe_count * sizeof *tour->stops, error);
    if (!tour)
        return false;
    camera->path = &tour->path;
    tour->path.view = tour_view;
    tour->count = request->keyframe_count;
    if (!place_stops(tour, request, start, timeline, error))
        return false;
    const struct grid *grid = &start->grid;
    double aspect = request->aspect > 0     ? request->aspect
                    : grid_is_bounded(grid) ? (double)grid->width / (double)grid->height
                                            : 1;
    const struct stop *first = tour->stops;
    camera->home = stop_cells(first, aspect);
    for (const struct stop *stop = first; stop < first + tour->count; stop++) {
        camera->pans |= stop->x != first->x || stop->y != first->y;
        camera->zooms |= stop->width != first->width;
        camera->reach = rect_union(camera->reach, rect_padded(stop_cells(stop, aspect), 1));
    }
    return true;
}
