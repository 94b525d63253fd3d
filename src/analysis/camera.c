#include "analysis/camera.h"

#include <stdlib.h>

#include "analysis/path.h"
#include "base/memory.h"

struct glide {
    struct camera_path path;
    int64_t dx, dy, frames;
};

static struct view view_of_cells(struct rect cells)
{
    return (struct view){cells.left, cells.top, 0, 0, (double)rect_width(cells), (double)rect_height(cells)};
}

static struct view glide_view(const struct camera *camera, int64_t frame)
{
    const struct glide *glide = (const struct glide *)camera->path;
    wide_int x = (wide_int)frame * glide->dx, y = (wide_int)frame * glide->dy;
    struct view view =
        view_of_cells(rect_moved(camera->home, (int64_t)(x / glide->frames), (int64_t)(y / glide->frames)));
    view.left = (double)(x % glide->frames) / (double)glide->frames;
    view.top = (double)(y % glide->frames) / (double)glide->frames;
    return view;
}

bool camera_glide(struct camera *camera, struct rect first, int64_t dx, int64_t dy, int64_t frames,
                  struct lifegen_error *error)
{
    *camera = (struct camera){.home = first, .reach = rect_union(first, rect_moved(first, dx, dy)), .pans = dx || dy};
    if (!camera->pans)
        return true;
    struct glide *glide = allocate(1, sizeof *glide, error);
    if (!glide)
        return false;
    *glide = (struct glide){{glide_view}, dx, dy, frames};
    camera->path = &glide->path;
    return true;
}

static bool is_larger_than_board(struct rect view, const struct grid *grid)
{
    return grid_is_bounded(grid) && rect_width(view) > (uint64_t)grid->width &&
           rect_height(view) > (uint64_t)grid->height;
}

static bool plan(struct camera *camera, const struct camera_request *request, struct universe *start,
                 const struct timeline *timeline, struct lifegen_error *error)
{
    if (request->mode == VIEW_KEYFRAMES)
        return keyframes_plan(camera, request, start, timeline, error);
    bool follows = request->mode == VIEW_FOLLOW && timeline->frames > 1;
    if (follows) {
        if (!follow_plan(camera, request, start, timeline, error))
            return false;
        /* A body that wraps round a board, or fills it, is better seen from a camera at rest. */
        if (!is_larger_than_board(camera->home, &start->grid))
            return true;
        camera_free(camera);
    }
    struct rect view = request->fixed;
    if ((follows || request->mode == VIEW_DEFAULT) && grid_is_bounded(&start->grid)) {
        view = grid_area(&start->grid);
    } else if (request->mode != VIEW_FIXED) {
        if (!fit_find(start, timeline, &view, error))
            return false;
        view = framed_view(view, request, &start->grid);
    }
    camera->home = camera->reach = view;
    return true;
}

bool camera_plan(struct camera *camera, const struct camera_request *request, struct universe *start,
                 const struct timeline *timeline, struct lifegen_error *error)
{
    *camera = (struct camera){0};
    if (plan(camera, request, start, timeline, error))
        return true;
    camera_free(camera);
    return false;
}

struct view camera_view(const struct camera *camera, int64_t frame)
{
    return camera->path ? camera->path->view(camera, frame) : view_of_cells(camera->home);
}

void camera_free(struct camera *camera)
{
    free(camera->path);
    *camera = (struct camera){0};
}
