#include "render/renderer.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "render/crisp.h"
#include "render/graph.h"
#include "render/grid_lines.h"
#include "render/smooth.h"
#include "render/survey.h"
#include "render/title.h"
#include "render/tracker.h"

enum {
    MAX_TONED_OPEN_CELLS = 1 << 23, /* a board is different: stepping it costs as much as reading every cell */
};

struct renderer {
    const struct camera *camera;
    const struct timeline *timeline;
    struct layout layout;
    struct scheme scheme;
    struct canvas canvas;
    struct palette palette;
    struct title *title;
    struct graph *graph;
    struct tracker tracker;
    struct smooth smooth;
    struct buffer scratch;
};

static bool shows_margin(const struct renderer *renderer, const struct grid *grid)
{
    const struct layout *layout = &renderer->layout;
    struct rect whole = {0, 0, layout->width_px, layout->height_px};
    if (renderer->camera->pans || renderer->camera->zooms)
        return grid->width || grid->height || !rect_equal(layout->board, whole);
    return !rect_equal(projection_for(layout, renderer->camera, grid, 0).area, whole);
}

static bool prepare_canvas(struct renderer *renderer, const struct look *look, const struct universe *start,
                           struct lifegen_error *error)
{
    const struct layout *layout = &renderer->layout;
    bool has_grid = look->grid && (renderer->camera->zooms || layout->scale >= MIN_GRID_CELL_PX);
    if (look->grid && !has_grid)
        host_notice(start->host, "the cells are too small for --grid; use --cell %d or more", MIN_GRID_CELL_PX);

    int board_rows = (int)rect_height(layout->board);
    int lettered_rows = (int)(rect_height(layout->title) + rect_height(layout->graph));
    int cell_rows = layout->cell_px ? min_int(board_rows, board_rows / layout->cell_px + 2) : board_rows;
    renderer->canvas = (struct canvas){
        .width_px = layout->width_px,
        .height_px = layout->height_px,
        .board = layout->board,
        .cell_px = layout->cell_px,
        .pans = renderer->camera->pans,
        .has_grid = has_grid,
        .has_graph = look->graph,
        .max_distinct_rows = 1 + has_grid + cell_rows + lettered_rows,
    };
    bool zooms = renderer->camera->zooms;
    bool is_reduced = projection_for(layout, renderer->camera, &start->grid, 0).level > 0;
    struct palette_needs needs = {.margin = shows_margin(renderer, &start->grid),
                                  .text = lettered_rows > 0,
                                  .grid = has_grid,
                                  .curve = look->graph,
                                  .coverage = !layout->cell_px && (zooms || !is_reduced),
                                  .density = zooms || is_reduced};
    return palette_build(&renderer->palette, &renderer->canvas, &renderer->scheme, needs, error);
}

static bool prepare_shading(struct renderer *renderer, const struct look *look, struct universe *start,
                            struct lifegen_error *error)
{
    double density = 0;
    if (!survey_density(start, rect_cell_count(renderer->layout.board), &density, error))
        return false;
    renderer->smooth.fine = renderer->smooth.coarse = mosaic_for(&renderer->scheme, density, start->host->cpu);
    /* So that the colour hardly changes when a view becomes too wide to read every state. */
    return look->color_by != COLOR_BY_STATE || start->rule->states == 2 ||
           survey_live_color(start, &renderer->scheme, error);
}

static bool prepare(struct renderer *renderer, const struct look *look, const struct scene *scene,
                    struct lifegen_error *error)
{
    struct layout *layout = &renderer->layout;
    renderer->camera = scene->camera;
    renderer->timeline = scene->timeline;
    if (!layout_plan(layout, look, scene->camera, &scene->start->grid, error) ||
        !scheme_choose(&renderer->scheme, look, scene->start->rule, error) ||
        (!layout->cell_px && !prepare_shading(renderer, look, scene->start, error)) ||
        !prepare_canvas(renderer, look, scene->start, error))
        return false;
    renderer->title = title_open(look, scene, layout, &renderer->palette, error);
    if (!renderer->title)
        return false;
    if (look->graph) {
        renderer->graph = graph_open(look, scene, layout, &renderer->palette, error);
        if (!renderer->graph)
            return false;
    }
    return look->color_by == COLOR_BY_STATE ||
           tracker_start(&renderer->tracker, history_kind_for(look->color_by), scene, layout, error);
}

struct renderer *renderer_open(const struct look *look, const struct scene *scene, struct lifegen_error *error)
{
    struct renderer *renderer = allocate(1, sizeof *renderer, error);
    if (renderer && prepare(renderer, look, scene, error))
        return renderer;
    renderer_free(renderer);
    return NULL;
}

void renderer_free(struct renderer *renderer)
{
    if (!renderer)
        return;
    palette_free(&renderer->palette);
    title_free(renderer->title);
    graph_free(renderer->graph);
    tracker_free(&renderer->tracker);
    smooth_free(&renderer->smooth);
    buffer_free(&renderer->scratch);
    free(renderer);
}

const struct canvas *renderer_canvas(const struct renderer *renderer)
{
    return &renderer->canvas;
}

bool renderer_keeps_history(const struct renderer *renderer)
{
    return renderer->tracker.history != NULL;
}

bool renderer_advance(struct renderer *renderer, struct universe *universe, int64_t frame, struct lifegen_error *error)
{
    if (renderer_keeps_history(renderer))
        return tracker_advance(&renderer->tracker, universe, frame, error);
    return universe_step(universe, timeline_step_before(renderer->timeline, frame), error);
}

static bool paint_cells(struct renderer *renderer, struct universe *universe, const struct projection *projection,
                        struct easel *easel, struct lifegen_error *error)
{
    struct source source = {universe, renderer->tracker.history};
    if (renderer->layout.cell_px)
        return crisp_paint(source, projection, &renderer->scratch, easel, error);
    double cells = rect_cell_count(cells_of_blocks(projection->blocks, projection->level));
    bool toned = source.history ? !rect_is_empty(history_window(source.history))
                                : grid_is_bounded(&universe->grid) || cells <= MAX_TONED_OPEN_CELLS;
    return smooth_paint(&renderer->smooth, source, projection, toned, easel, error);
}

/* A run must also end wherever the margin begins, which a panning camera puts anywhere in a cell. */
static void describe_runs(const struct renderer *renderer, const struct projection *projection, struct band *band)
{
    struct rect area = projection->area;
    int64_t run_px = renderer->layout.cell_px;
    if (!run_px || renderer->canvas.has_grid || rect_is_empty(area))
        return;
    int64_t origin = area.left + floor_modulo(-lround(projection->skip_x * (double)run_px), run_px);
    if (area.left > 0)
        run_px = greatest_common_divisor(run_px, origin - area.left);
    if (area.right < renderer->layout.width_px)
        run_px = greatest_common_divisor(run_px, floor_modulo(area.right - origin, run_px));
    band->origin_px = (int)origin;
    band->run_px = (int)run_px;
}

bool renderer_paint(struct renderer *renderer, struct universe *universe, struct frame *frame,
                    struct lifegen_error *error)
{
    const struct layout *layout = &renderer->layout;
    struct projection projection = projection_for(layout, renderer->camera, &universe->grid, frame->index);
    int edges[] = {0, (int)layout->board.top, (int)layout->board.bottom, layout->height_px};
    for (int role = 0; role < BAND_COUNT; role++)
        frame->bands[role] =
            (struct band){.top_px = edges[role], .height_px = edges[role + 1] - edges[role], .run_px = 1};
    describe_runs(renderer, &projection, &frame->bands[BAND_BOARD]);

    struct easel easel = {.frame = frame, .palette = &renderer->palette};
    easel_show_row(&easel, easel_take_row(&easel), (struct rect){0, 0, 0, layout->height_px});
    if (!rect_is_empty(projection.area)) {
        if (!paint_cells(renderer, universe, &projection, &easel, error))
            return false;
        if (renderer->canvas.has_grid && projection.level == 0 && projection.block_px >= MIN_GRID_CELL_PX)
            grid_lines_paint(&projection, &easel);
    }
    if (renderer->graph)
        graph_paint(renderer->graph, universe->generation, &easel);
    return title_paint(renderer->title, universe, &easel, error);
}
