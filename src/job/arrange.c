#include "job/arrange.h"

#include <inttypes.h>

#include "render/renderer.h"

enum {
    SOUP_SIDE = 50,
    TRIANGLE_ROWS = 100,
    FILLING_CELL_PX = 8,
    LEAST_ROOM = 16,
    GOSPER_CORNER = 21,
    GLIDER_CORNER = 3
};

static bool is_elementary(const struct start *start)
{
    return start->rule->family == RULE_ELEMENTARY;
}

static bool check_typed_grid(const struct settings *settings, struct grid typed, struct lifegen_error *error)
{
    const char *option = NULL;
    if (settings->given[OPTION_EDGE] && (enum edge)settings->edge != typed.edge)
        option = "edge";
    if (settings->given[OPTION_SIZE] && ((typed.width && settings->size.width != typed.width) ||
                                         (typed.height && settings->size.height != typed.height)))
        option = "size";
    return typed.edge == EDGE_OPEN || !option ||
           fail_input(error, "--%s contradicts the grid in --rule %s; keep one", option, settings->rule);
}

/* The size of a soup, or of an elementary rule's triangle. */
static struct dimensions generated_size(const struct start *start, const struct settings *settings)
{
    if (settings->given[OPTION_SIZE])
        return settings->size;
    if (settings->given[OPTION_RESOLUTION]) {
        struct look look = settings_look(settings);
        struct rect area = renderer_board_area(&look);
        int cell_px = look.cell_px ? look.cell_px : FILLING_CELL_PX;
        return (struct dimensions){max_int64(1, (area.right - area.left) / cell_px),
                                   max_int64(1, (area.bottom - area.top) / cell_px)};
    }
    return start->has_soup ? (struct dimensions){SOUP_SIDE, SOUP_SIDE}
                           : (struct dimensions){2 * TRIANGLE_ROWS - 1, TRIANGLE_ROWS};
}

static int64_t side_with_room(uint64_t side)
{
    int64_t bounded = side > INT64_MAX / 4 ? INT64_MAX / 4 : (int64_t)side;
    return bounded + 2 * max_int64(LEAST_ROOM, bounded / 2);
}

/* For an edge without a size: room around the patterns, with PATTERN centred wherever it was saved. */
static struct dimensions roomy_size(struct start *start)
{
    struct rect needed = {0};
    for (size_t i = 0; i < start->pattern_count; i++) {
        struct pattern *pattern = &start->patterns[i];
        bool is_main = i == 0 && start->has_main_pattern;
        struct rect bounds = pattern->bounds;
        needed = rect_union(needed, is_main ? rect_moved(bounds, -bounds.left, -bounds.top) : bounds);
        pattern->has_position = false;
        pattern->declared_width = pattern->declared_height = 0;
    }
    struct dimensions size = {side_with_room(max_int64(0, needed.right)), side_with_room(max_int64(0, needed.bottom))};
    if (start->grid.edge == EDGE_SPHERE)
        size.width = size.height = max_int64(size.width, size.height);
    return size;
}

/* A grid typed with --rule stands, so on a tube --size only bounds the soup. A file's grid gives way to it. */
static bool choose_grid(struct start *start, const struct settings *settings, struct grid suffix, bool is_typed,
                        struct lifegen_error *error)
{
    struct grid *grid = &start->grid;
    bool is_generated = start->has_soup || start->pattern_count == 0;
    *grid = suffix;
    if (settings->given[OPTION_EDGE] && (enum edge)settings->edge != suffix.edge)
        *grid = (struct grid){.edge = (enum edge)settings->edge, .width = suffix.width, .height = suffix.height};
    else if (!settings->given[OPTION_EDGE] && suffix.edge == EDGE_OPEN &&
             (is_generated || settings->given[OPTION_SIZE]))
        grid->edge = EDGE_TORUS;

    if (grid->edge == EDGE_OPEN) {
        *grid = (struct grid){0};
    } else if ((settings->given[OPTION_SIZE] && !is_typed) || (!grid->width && !grid->height)) {
        struct dimensions size =
            is_generated || settings->given[OPTION_SIZE] ? generated_size(start, settings) : roomy_size(start);
        grid->width = size.width;
        grid->height = size.height;
    }
    return grid_check(grid, error);
}

/* Where the Python script has them, or centred on a board too small for that. */
static bool place_classic(struct start *start, const struct settings *settings, struct lifegen_error *error)
{
    struct pattern *pattern = &start->patterns[0];
    int64_t corner = settings->given[OPTION_GOSPER] ? GOSPER_CORNER : GLIDER_CORNER;
    bool fits = corner + (int64_t)rect_width(pattern->bounds) <= settings->size.width &&
                corner + (int64_t)rect_height(pattern->bounds) <= settings->size.height;
    if (fits)
        return pattern_place(pattern, TRANSFORM_NONE, corner, corner, error);
    return start->grid.edge == EDGE_OPEN || pattern_place_on_grid(pattern, &start->grid, error);
}

static bool place_main_pattern(struct start *start, const struct settings *settings, struct lifegen_error *error)
{
    struct pattern *pattern = &start->patterns[0];
    if (!settings->given[OPTION_PATTERN] && settings->given[OPTION_SIZE])
        return place_classic(start, settings, error);
    if (start->grid.edge == EDGE_OPEN)
        return true;
    bool starts_at_top = is_elementary(start) && !pattern->has_position && start->grid.height;
    return pattern_place_on_grid(pattern, &start->grid, error) &&
           (!starts_at_top || pattern_place(pattern, TRANSFORM_NONE, pattern->bounds.left, 0, error));
}

static bool check_placements(const struct start *start, const struct settings *settings, struct lifegen_error *error)
{
    for (size_t i = 0; i < settings->placements.count; i++) {
        const struct placement *placement = &settings->placements.items[i];
        struct rect bounds = start->patterns[start->has_main_pattern + i].bounds;
        if (!rect_contains(grid_area(&start->grid), bounds))
            return fail_input(error,
                              "--place %.*s: the %" PRIu64 "x%" PRIu64 " pattern does not fit at %" PRId64 ",%" PRId64
                              " on the %" PRId64 "x%" PRId64 " board; move it, or raise --size",
                              (int)min_int64((int64_t)placement->source_length, 80), placement->source,
                              rect_width(bounds), rect_height(bounds), placement->x, placement->y, start->grid.width,
                              start->grid.height);
    }
    return true;
}

static bool generate(struct start *start, const struct settings *settings, struct lifegen_error *error)
{
    struct dimensions size = generated_size(start, settings);
    size.width = start->grid.width ? start->grid.width : size.width;
    size.height = start->grid.height ? start->grid.height : size.height;
    if (!start->has_soup) {
        struct pattern *cell = &start->patterns[start->pattern_count++];
        return pattern_add_runs(cell, &(struct run){.x = size.width / 2, .length = 1, .state = 1}, 1, error) &&
               pattern_measure(cell, error);
    }
    int states = start->rule->family == RULE_CYCLIC ? start->rule->states : 2;
    start->soup = (struct soup_recipe){
        .seed = settings->seed.number,
        .density = settings->given[OPTION_DENSITY] ? settings->density : (states - 1.0) / states,
        .states = states,
    };
    start->soup_area = (struct rect){0, 0, size.width, is_elementary(start) ? 1 : size.height};
    return true;
}

bool arrange_start(struct start *start, const struct settings *settings, struct grid typed_grid, struct grid file_grid,
                   struct lifegen_error *error)
{
    start->has_soup = settings->given[OPTION_SEED] || settings->given[OPTION_DENSITY] ||
                      (start->pattern_count == 0 && !is_elementary(start));
    bool is_typed = typed_grid.edge != EDGE_OPEN;
    return check_typed_grid(settings, typed_grid, error) &&
           choose_grid(start, settings, is_typed ? typed_grid : file_grid, is_typed, error) &&
           (!start->has_main_pattern || place_main_pattern(start, settings, error)) &&
           check_placements(start, settings, error) &&
           ((!start->has_soup && start->pattern_count > 0) || generate(start, settings, error));
}
