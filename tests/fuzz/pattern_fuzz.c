#include "fuzz/fuzz.h"
#include "pattern/writer.h"

enum { SMALL_POPULATION = 5000 };

static char *cells_of(const struct pattern *pattern)
{
    struct lifegen_error error;
    struct buffer cells = {0};
    require(pattern_append_inline(&cells, pattern, &error));
    return buffer_take_text(&cells, &error);
}

static void check_round_trip(struct pattern *pattern, bool as_tree)
{
    struct lifegen_error error;
    const struct rule rule = {.states = max_int(2, pattern->highest_state + 1), .text = "Any"};
    struct writer writer = {.rule = &rule, .grid = &(struct grid){0}};
    struct pattern copy;
    require((as_tree ? macrocell_write : rle_write)(&writer, pattern, &error));
    require(pattern_parse(writer.text.bytes, writer.text.size, "copy", &copy, &error));
    require(copy.population == pattern->population && copy.generation == pattern->generation);
    require(rect_equal(copy.bounds, pattern->bounds));
    if (pattern->population < SMALL_POPULATION) {
        char *before = cells_of(pattern), *after = cells_of(&copy);
        require(strcmp(before, after) == 0);
        free(before);
        free(after);
    }
    pattern_free(&copy);
    buffer_free(&writer.text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct lifegen_error error;
    struct pattern pattern;
    if (!pattern_parse(data, size, "input", &pattern, &error)) {
        require_refusal(&error);
        return 0;
    }
    if (pattern.name)
        require_printable(pattern.name);
    cell_count population = pattern.population;
    bool is_small = pattern.tree.count || population < SMALL_POPULATION;
    const struct grid board = {.edge = EDGE_TORUS, .width = 41, .height = size % 2 ? 30 : 0};
    if (pattern_place_on_grid(&pattern, &board, &error))
        require(rect_contains(grid_area(&board), pattern.bounds));
    if (!is_small || pattern_place(&pattern, (enum transform)(size % (TRANSFORM_FLIPY + 1)), -7, 3, &error)) {
        require(pattern.population == population);
        if (pattern.tree.count)
            check_round_trip(&pattern, true);
        if (!pattern.tree.count || population < SMALL_POPULATION)
            check_round_trip(&pattern, false);
    }
    pattern_free(&pattern);
    return 0;
}
