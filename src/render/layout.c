#include "render/layout.h"

#include <math.h>

#include "base/memory.h"
#include "render/renderer.h"

enum {
    MACROBLOCK_PX = 16, /* cells that lie on a video encoder's grid copy each other exactly */
    MIN_LETTERED_WIDTH_PX = 256,
    MIN_REDUCED_SIDE_PX = 192,
};

/* What surrounds the cells, in pixels. */
struct borders {
    int side, top, bottom;
    int graph; /* part of the bottom */
    int font;
};

static int whole_macroblocks(double px)
{
    return max_int(1, (int)(px / MACROBLOCK_PX + 0.5)) * MACROBLOCK_PX;
}

static bool has_title(const struct look *look)
{
    return look->title && look->title[0] && !look->bare;
}

static struct borders borders_for(const struct look *look, double width_px, double height_px)
{
    double size = fmax(sqrt(width_px * height_px), 0.6 * fmax(width_px, height_px));
    struct borders borders = {.font = 8 + (int)(size / 45)};
    borders.side = look->bare ? 0 : whole_macroblocks(fmin(size / 26, 16 + size / 64));
    borders.top = has_title(look) ? whole_macroblocks(fmax(2.5 * borders.font, 32)) : borders.side;
    borders.graph = look->graph ? whole_macroblocks(fmax(7 * borders.font, 112)) : 0;
    borders.bottom = look->graph ? borders.graph : borders.side;
    return borders;
}

struct rect renderer_board_area(const struct look *look)
{
    struct borders borders = borders_for(look, look->width_px, look->height_px);
    struct rect area = {borders.side, borders.top, look->width_px - borders.side, look->height_px - borders.bottom};
    return rect_is_empty(area) ? (struct rect){0} : area;
}

/* Powers of two suit video encoders, and below one pixel a cell they suit quadtrees. */
static double default_scale(double columns, double rows)
{
    static const int cell_sizes_px[] = {64, 32, 16, 8, 4, 2};
    double side = fmax(columns, rows);
    for (size_t i = 0; i < COUNT_OF(cell_sizes_px); i++) {
        if (side * cell_sizes_px[i] <= (cell_sizes_px[i] > 16 ? 800 : 1000))
            return cell_sizes_px[i];
    }
    if (columns <= 1920 && rows <= 1280)
        return 1;
    double scale = 0.5;
    while (side * scale > 1280)
        scale /= 2;
    return scale;
}

static double asked_scale(const struct look *look)
{
    return look->reduction ? ldexp(1, -look->reduction) : look->cell_px;
}

static bool check_size(double width_px, double height_px, struct lifegen_error *error)
{
    if (fmax(width_px, height_px) <= PICTURE_MAX_SIDE_PX && width_px * height_px <= PICTURE_MAX_PIXELS)
        return true;
    return fail_input(error,
                      "a picture of %.0fx%.0f pixels is past the limit of %d a side and %d in all; use a smaller "
                      "--cell or --resolution",
                      width_px, height_px, PICTURE_MAX_SIDE_PX, PICTURE_MAX_PIXELS);
}

static void place_lettering(struct layout *layout, const struct look *look, struct borders borders)
{
    struct rect board = layout->board;
    int64_t spare = min_int64(board.left, layout->width_px - board.right);
    struct rect span = {board.left - spare + borders.side / 2, 0, board.right + spare - borders.side / 2, 0};
    layout->font_px = borders.font;
    if (has_title(look))
        layout->title = (struct rect){span.left, board.top - borders.top, span.right, board.top};
    if (rect_width(board) >= MIN_LETTERED_WIDTH_PX && !look->bare)
        span = board;
    if (look->graph)
        layout->graph = (struct rect){span.left, board.bottom, span.right, board.bottom + borders.graph};
}

static bool size_to_cells(struct layout *layout, const struct look *look, struct rect home, const struct grid *grid,
                          struct lifegen_error *error)
{
    double columns = (double)rect_width(home);
    double rows = (double)rect_height(home);
    layout->scale = asked_scale(look) ? asked_scale(look) : default_scale(columns, rows);
    /* A long thin pattern would shrink to a line, so show some of the space beside it. */
    double width = fmax(ceil(columns * layout->scale), layout->scale < 1 && !grid->width ? MIN_REDUCED_SIDE_PX : 1);
    double height = fmax(ceil(rows * layout->scale), layout->scale < 1 && !grid->height ? MIN_REDUCED_SIDE_PX : 1);
    if (!check_size(width, height, error))
        return false;

    struct borders borders = borders_for(look, width, height);
    int side = borders.side;
    while (!look->bare && (has_title(look) || look->graph) && width + 2 * side < MIN_LETTERED_WIDTH_PX)
        side += MACROBLOCK_PX;
    layout->board = (struct rect){side, borders.top, side + (int)width, borders.top + (int)height};
    layout->width_px = (int)layout->board.right + side;
    layout->height_px = (int)layout->board.bottom + borders.bottom;
    if (!look->bare) {
        layout->width_px += layout->width_px % 2;
        layout->height_px += layout->height_px % 2;
    }
    place_lettering(layout, look, borders);
    return check_size(layout->width_px, layout->height_px, error);
}

/* Whole pixels are crisper and compress better, so they are worth a slightly smaller board; even ones a little more. */
static double rounded_scale(double scale)
{
    double even = 2 * floor(scale / 2);
    return even >= 0.92 * scale ? even : floor(scale) >= 0.87 * scale ? floor(scale) : scale;
}

/* Centres a length between two edges, on the coarsest grid that does not visibly unbalance it. */
static int64_t centred_start(int64_t from, int64_t to, int64_t length)
{
    int64_t centred = from + (to - from - length) / 2;
    for (int grid_px = MACROBLOCK_PX; grid_px > 1; grid_px /= 2) {
        int64_t start = (centred + grid_px / 2) / grid_px * grid_px;
        if (start >= from && start + length <= to && max_int64(start - centred, centred - start) <= 2 + centred / 12)
            return start;
    }
    return centred;
}

static bool fit_to_resolution(struct layout *layout, const struct look *look, const struct camera *camera,
                              const struct grid *grid, struct lifegen_error *error)
{
    if (!check_size(look->width_px, look->height_px, error))
        return false;
    struct rect area = renderer_board_area(look);
    if (rect_is_empty(area))
        return fail_input(error, "a picture of %dx%d pixels has no room for cells; %s or use a larger --resolution",
                          look->width_px, look->height_px, look->graph ? "drop --graph" : "add --bare");
    double columns = (double)rect_width(camera->home);
    double rows = (double)rect_height(camera->home);
    double width = (double)rect_width(area);
    double height = (double)rect_height(area);
    bool width_decides = camera_view(camera, 0).height == 0;
    double largest = width_decides ? width / columns : fmin(width / columns, height / rows);
    if (look->cell_px > largest && !camera->zooms)
        return fail_input(error,
                          "%.0fx%.0f cells at --cell %d do not fit the %.0fx%.0f pixels that --resolution leaves; "
                          "drop one of the two options",
                          columns, rows, look->cell_px, width, height);
    layout->scale = asked_scale(look) ? asked_scale(look) : width_decides ? largest : rounded_scale(largest);

    /* Where the universe goes on, more of it fills the picture. */
    bool is_fixed = !camera->zooms && !width_decides;
    if (is_fixed && grid->width)
        width = fmax(1, round(columns * layout->scale));
    if (is_fixed && grid->height)
        height = fmax(1, round(rows * layout->scale));
    int64_t left = centred_start(area.left, area.right, (int64_t)width);
    int64_t top = centred_start(area.top, area.bottom, (int64_t)height);
    layout->board = (struct rect){left, top, left + (int64_t)width, top + (int64_t)height};
    layout->width_px = look->width_px;
    layout->height_px = look->height_px;
    place_lettering(layout, look, borders_for(look, look->width_px, look->height_px));
    return true;
}

bool layout_plan(struct layout *layout, const struct look *look, const struct camera *camera, const struct grid *grid,
                 struct lifegen_error *error)
{
    *layout = (struct layout){0};
    if (!(look->width_px ? fit_to_resolution(layout, look, camera, grid, error)
                         : size_to_cells(layout, look, camera->home, grid, error)))
        return false;
    if (!camera->zooms && layout->scale == floor(layout->scale))
        layout->cell_px = (int)layout->scale;
    return true;
}
