#include "render/tracker.h"

#include <math.h>

#include "render/mosaic.h"
#include "render/projection.h"

enum { SMALL_WINDOW_CELLS = 1 << 22, MIN_HOTTEST = 12 };

static struct rect within_grid(struct rect cells, const struct universe *universe)
{
    return rect_intersection(cells, grid_area(&universe->grid));
}

/* Empty where they are too many. */
static struct rect cells_shown(struct tracker *tracker, const struct universe *universe, int64_t frame)
{
    struct projection projection = projection_for(tracker->layout, tracker->camera, &universe->grid, frame);
    struct rect cells = within_grid(cells_of_blocks(projection.blocks, projection.level), universe);
    if (projection.level <= MOSAIC_MAX_TONED_LEVEL && rect_cell_count(cells) <= HISTORY_MAX_CELLS)
        return cells;
    if (!tracker->has_given_notice)
        host_notice(universe->host,
                    "the view is too wide for --color-by, so it is shaded by density; narrow it with --view");
    tracker->has_given_notice = true;
    return (struct rect){0};
}

/* A moving camera gets room to spare round its view, so that cells have a past when they come into it. */
static bool follow(struct tracker *tracker, struct universe *universe, struct rect shown, struct lifegen_error *error)
{
    struct rect window = history_window(tracker->history);
    if (rect_is_empty(shown))
        return history_cover(tracker->history, universe, shown, error);
    bool moves = tracker->camera->pans || tracker->camera->zooms;
    int64_t spare =
        moves && rect_cell_count(shown) <= HISTORY_MAX_CELLS / 4.0 ? (int64_t)sqrt(rect_cell_count(shown)) / 4 : 0;
    if (rect_contains(window, within_grid(rect_padded(shown, spare), universe)))
        return true;
    struct rect wanted = within_grid(rect_padded(shown, 2 * spare), universe);
    struct rect everything = rect_union(rect_union(window, wanted), within_grid(tracker->camera->reach, universe));
    return history_cover(tracker->history, universe,
                         rect_cell_count(everything) <= tracker->cell_budget ? everything : wanted, error);
}

bool tracker_advance(struct tracker *tracker, struct universe *universe, int64_t frame, struct lifegen_error *error)
{
    return follow(tracker, universe, cells_shown(tracker, universe, frame), error) &&
           history_step(tracker->history, universe, timeline_step_before(tracker->timeline, frame), error);
}

/* Plays the loop once, and carries the history from its end back to its start. A ship has moved `distance` by then. */
static bool play_lap(struct tracker *tracker, const struct scene *scene, int64_t *distance, struct lifegen_error *error)
{
    struct universe *universe = universe_clone(scene->start, error);
    struct rect before = {0};
    struct rect after = {0};
    bool fine = universe && universe_bounds(universe, &before, error);
    for (int64_t frame = 1; fine && frame < scene->timeline->frames; frame++)
        fine = tracker_advance(tracker, universe, frame, error);
    fine = fine &&
           history_step(tracker->history, universe,
                        scene->start->generation + scene->loop_generations - universe->generation, error) &&
           universe_bounds(universe, &after, error);
    universe_free(universe);
    if (!fine || !scene->camera->pans)
        return fine;
    int64_t dx = after.left - before.left;
    int64_t dy = after.top - before.top;
    *distance = max_int64(max_int64(dx, -dx), max_int64(dy, -dy));
    history_shift(tracker->history, -dx, -dy);
    /* What the ship has left far behind is dropped, so that the window does not grow lap after lap. */
    struct rect shown = cells_shown(tracker, scene->start, 0);
    return history_cover(tracker->history, scene->start, shown, error);
}

static int64_t times_watched(int64_t frames, int64_t generations)
{
    return generations / frames <= HISTORY_MAX_STEP ? generations : frames;
}

/* Heat never settles by itself: at rest it is that of one lap, and behind a ship it is a wake across the whole view. */
static bool warm_up(struct tracker *tracker, enum history_kind kind, const struct scene *scene,
                    struct lifegen_error *error)
{
    int64_t distance = 0;
    if (!play_lap(tracker, scene, &distance, error))
        return false;
    int64_t laps = history_depth(kind) / times_watched(scene->timeline->frames, scene->loop_generations);
    struct rect window = history_window(tracker->history);
    if (kind == HISTORY_HEAT && distance)
        laps = max_int64((int64_t)rect_width(window), (int64_t)rect_height(window)) / distance + 1;
    else if (kind == HISTORY_HEAT)
        history_freeze_heat(tracker->history);
    for (; laps > 0 && !rect_is_empty(window); laps--) {
        if (!play_lap(tracker, scene, &distance, error))
            return false;
    }
    return true;
}

bool tracker_start(struct tracker *tracker, enum history_kind kind, const struct scene *scene,
                   const struct layout *layout, struct lifegen_error *error)
{
    const struct timeline *timeline = scene->timeline;
    *tracker = (struct tracker){.layout = layout, .camera = scene->camera, .timeline = timeline};
    tracker->cell_budget =
        scene->camera->zooms || grid_is_bounded(&scene->start->grid) ? HISTORY_MAX_CELLS / 4 : SMALL_WINDOW_CELLS;
    int64_t watched = scene->loop_generations
                          ? times_watched(timeline->frames, scene->loop_generations)
                          : times_watched(max_int64(1, timeline->frames - 1), timeline->generations);
    /* Few cells change more than every other generation. */
    tracker->history = history_create(kind, max_int64(MIN_HOTTEST, watched / 2), error);
    return tracker->history && tracker_advance(tracker, scene->start, 0, error) &&
           (!scene->loop_generations || warm_up(tracker, kind, scene, error));
}

void tracker_free(struct tracker *tracker)
{
    history_free(tracker->history);
}
