#include "support/open.h"

#include "base/memory.h"

struct universe *open_universe(enum engine engine, const struct rule *rule, const struct host *host)
{
    struct lifegen_error error;
    struct universe *universe = universe_create(engine, rule, &(struct grid){0}, 0, host, &error);
    assert_succeeds(universe);
    return universe;
}

void add_rle_at(struct universe *universe, const char *rle, int64_t left, int64_t top)
{
    struct lifegen_error error;
    struct pattern pattern = {0};
    assert_succeeds(pattern_load(rle, &pattern, &error));
    assert_succeeds(pattern_place(&pattern, TRANSFORM_NONE, left, top, &error));
    assert_succeeds(universe_add_pattern(universe, &pattern, &error));
    pattern_free(&pattern);
}

struct universe *clone_of(struct universe *universe)
{
    struct lifegen_error error;
    struct universe *clone = universe_clone(universe, &error);
    assert_succeeds(clone);
    return clone;
}

struct census census_of(struct universe *universe)
{
    struct lifegen_error error;
    struct census census;
    assert_succeeds(universe_census(universe, &census, &error));
    return census;
}

void step_by(struct universe *universe, int64_t generations)
{
    struct lifegen_error error;
    assert_succeeds(universe_step(universe, generations, &error));
}

bool are_identical(struct universe *a, struct universe *b)
{
    struct lifegen_error error;
    bool equal;
    assert_succeeds(universe_equal(a, b, RECT_EVERYWHERE, 0, 0, &equal, &error));
    return equal;
}

void assert_same_census(struct census actual, struct census expected)
{
    assert_int_equal(actual.generation, expected.generation);
    assert_string_equal(count_to_text(actual.population).digits, count_to_text(expected.population).digits);
    assert_string_equal(count_to_text(actual.births).digits, count_to_text(expected.births).digits);
    assert_string_equal(count_to_text(actual.deaths).digits, count_to_text(expected.deaths).digits);
    assert_memory_equal(&actual.bounds, &expected.bounds, sizeof actual.bounds);
}

struct grid random_grid(int width, int max_height, uint64_t *seed)
{
    const enum edge edges[] = {EDGE_DEAD, EDGE_TORUS, EDGE_TORUS, EDGE_KLEIN, EDGE_KLEIN, EDGE_CROSS, EDGE_SPHERE};
    struct grid grid = {.edge = edges[random_below(seed, COUNT_OF(edges))], .width = width};
    grid.height = grid.edge == EDGE_SPHERE ? grid.width : 1 + random_below(seed, max_height);
    bool is_across = random_below(seed, 2), is_shifted = random_below(seed, 2);
    grid.mirrors_x = grid.edge == EDGE_KLEIN && is_across;
    if (is_shifted && (grid.edge == EDGE_TORUS || grid.edge == EDGE_KLEIN))
        *(is_across ? &grid.shift_x : &grid.shift_y) = grid.edge == EDGE_KLEIN ? 1 : random_below(seed, 81) - 40;
    return grid;
}
