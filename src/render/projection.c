#include "render/projection.h"

#include <math.h>

enum { MAX_LEVEL = 61 };

/* Smaller blocks would cost more and show no more, and the taps of resample.h could not cover them. */
static const double min_block_px = 0.75;

/* A projection along one axis. */
struct span {
    int64_t start_px, end_px;
    int64_t first_block, end_block;
    double skip;
};

struct axis {
    int64_t anchor;
    double centre; /* of the view, in cells from the anchor */
    int64_t start_px, end_px;
    int64_t grid_start, grid_end;
};

static struct span project_axis(struct axis axis, int level, double block_px, bool snaps)
{
    int64_t side = INT64_C(1) << level;
    int64_t base = floor_divide(axis.anchor, side);
    double length = (double)(axis.end_px - axis.start_px);
    /* In pixels from the corner of the base block. Rounding to a fine grid removes the noise of the arithmetic, so that
     * a view moved by whole cells gives the very same picture. */
    double start = ((double)floor_modulo(axis.anchor, side) + axis.centre) / (double)side;
    double whole = floor(start);
    base += (int64_t)whole;
    start = round(((start - whole) * block_px - length / 2) * 1024) / 1024;
    if (snaps)
        start = floor(start + 0.5);

    double grid_start = (double)((wide_int)axis.grid_start - (wide_int)base * side) / (double)side * block_px;
    double grid_end = (double)((wide_int)axis.grid_end - (wide_int)base * side) / (double)side * block_px;
    double from = fmax(0, floor(grid_start - start + 0.5));
    double to = fmin(length, fmax(from + 1, ceil(grid_end - start - (snaps ? 0 : 0.5))));
    if (from >= to || grid_end <= start)
        return (struct span){0};
    double first = floor((start + from) / block_px);
    return (struct span){axis.start_px + (int64_t)from, axis.start_px + (int64_t)to, base + (int64_t)first,
                         base + (int64_t)ceil((start + to) / block_px), (start + from) / block_px - first};
}

struct projection projection_for(const struct layout *layout, const struct camera *camera, const struct grid *grid,
                                 int64_t frame)
{
    struct view view = camera_view(camera, frame);
    struct rect board = layout->board;
    struct projection projection = {.block_px = layout->scale};
    if (camera->zooms) {
        projection.block_px = (double)rect_width(board) / view.width;
        if (view.height > 0)
            projection.block_px = fmin(projection.block_px, (double)rect_height(board) / view.height);
    }
    for (; projection.block_px < min_block_px && projection.level < MAX_LEVEL; projection.level++)
        projection.block_px *= 2;
    projection.block_px = fmax(projection.block_px, min_block_px);
    if (camera->zooms)
        projection.fade = fmax(0, (1 - projection.block_px) / (1 - min_block_px));

    /* Without a zoom, whole-pixel blocks move by whole pixels and stay crisp. */
    bool snaps = !camera->zooms && projection.block_px == floor(projection.block_px);
    struct rect limits = grid_area(grid);
    struct axis across = {view.anchor_x, view.left + view.width / 2, board.left, board.right, limits.left,
                          limits.right};
    struct axis down = {view.anchor_y, view.top + view.height / 2, board.top, board.bottom, limits.top, limits.bottom};
    struct span x = project_axis(across, projection.level, projection.block_px, snaps);
    struct span y = project_axis(down, projection.level, projection.block_px, snaps);
    if (x.start_px == x.end_px || y.start_px == y.end_px)
        return projection;
    projection.area = (struct rect){x.start_px, y.start_px, x.end_px, y.end_px};
    projection.blocks = (struct rect){x.first_block, y.first_block, x.end_block, y.end_block};
    projection.skip_x = x.skip;
    projection.skip_y = y.skip;
    return projection;
}

struct rect blocks_of_cells(struct rect cells, int level)
{
    int64_t side = INT64_C(1) << level;
    return (struct rect){floor_divide(cells.left, side), floor_divide(cells.top, side),
                         ceiling_divide(cells.right, side), ceiling_divide(cells.bottom, side)};
}

struct rect cells_of_blocks(struct rect blocks, int level)
{
    int64_t side = INT64_C(1) << level;
    blocks = rect_intersection(blocks, blocks_of_cells(RECT_EVERYWHERE, level));
    return (struct rect){blocks.left * side, blocks.top * side, blocks.right * side, blocks.bottom * side};
}
