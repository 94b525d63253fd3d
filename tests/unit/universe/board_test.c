/* What can be asked of a board, whole or growing. */
#include "base/memory.h"
#include "support/check.h"
#include "support/plain.h"

static const char *const RULES[] = {"life", "345/2/11", "wireworld", "R2,C3,M1,S6..11,B6..9,NM"};

static struct lifegen_error error;
static struct host host;

static struct universe *create(enum engine engine, const struct rule *rule, struct grid grid)
{
    struct universe *universe = universe_create(engine, rule, &grid, 0, &host, &error);
    assert_succeeds(universe);
    return universe;
}

/* A plain board with dead edges, and its twin at (left, top) of a universe. */
struct twins {
    struct rule *rule;
    struct plain plain;
    struct universe *universe;
    int64_t left, top;
};

/* Even rounds are on a bounded grid. Odd ones are far out in the open, with room to grow. */
static struct twins twins_for(int round, uint64_t *seed)
{
    int margin = round % 2 ? 70 : 0;
    struct grid grid = {.edge = EDGE_DEAD,
                        .width = 2 * margin + 1 + random_below(seed, 140),
                        .height = 2 * margin + 1 + random_below(seed, round % 3 ? 30 : 300)};
    struct twins twins = {.rule = rule_from("%s", RULES[round / 2 % COUNT_OF(RULES)])};
    if (margin) {
        twins.left = random_below(seed, 400) - 300;
        twins.top = (INT64_C(1) << 40) + random_below(seed, 400);
    }
    host.cpu = random_below(seed, machine_cpu_level() + 1);
    twins.universe = create(ENGINE_BOARD, twins.rule, margin ? (struct grid){0} : grid);
    twins.plain = plain_create(twins.rule, grid);
    plain_scatter(&twins.plain, rect_padded(grid_area(&grid), -margin), 40, seed);
    plain_copy_to(&twins.plain, twins.universe, twins.left, twins.top);
    return twins;
}

static void twins_step(struct twins *twins, int generations)
{
    plain_step(&twins->plain, generations);
    assert_succeeds(universe_step(twins->universe, generations, &error));
}

static void twins_free(struct twins *twins)
{
    universe_free(twins->universe);
    free(twins->plain.cells);
    rule_free(twins->rule);
}

static uint8_t expected_at(const struct twins *twins, int64_t x, int64_t y)
{
    struct rect cell = rect_moved((struct rect){x, y, x + 1, y + 1}, -twins->left, -twins->top);
    const struct grid *grid = &twins->plain.grid;
    return rect_contains(grid_area(grid), cell) ? twins->plain.cells[cell.top * grid->width + cell.left] : 0;
}

enum { WINDOW_SIDE = 150 };

struct canvas {
    struct rect window;
    uint8_t states[WINDOW_SIDE][WINDOW_SIDE];
};

static bool paint_runs(void *context, const struct run *runs, size_t count, struct lifegen_error *unused)
{
    (void)unused;
    struct canvas *canvas = context;
    for (const struct run *run = runs; run < runs + count; run++) {
        assert_true(run->state && run->length);
        assert_true(rect_contains(canvas->window, (struct rect){run->x, run->y, run->x + run->length, run->y + 1}));
        for (uint32_t i = 0; i < run->length; i++)
            canvas->states[run->y - canvas->window.top][run->x - canvas->window.left + i] += run->state;
    }
    return true;
}

TEST(windows_read_and_visit_the_same_cells)
{
    uint64_t seed = 1;
    for (int round = 0; round < 64; round++) {
        struct twins twins = twins_for(round, &seed);
        twins_step(&twins, 1);
        int width = 1 + random_below(&seed, WINDOW_SIDE), height = 1 + random_below(&seed, WINDOW_SIDE);
        struct rect window = rect_moved((struct rect){0, 0, width, height}, twins.left + random_below(&seed, 120) - 30,
                                        twins.top + random_below(&seed, 60) - 30);
        struct canvas read, visited = {.window = window};
        memset(read.states, 0xEE, sizeof read.states);
        assert_succeeds(universe_read(twins.universe, window, read.states[0], WINDOW_SIDE, &error));
        assert_succeeds(universe_visit(twins.universe, window, (struct run_visitor){paint_runs, &visited}, &error));
        for (int y = 0; y < WINDOW_SIDE; y++)
            for (int x = 0; x < WINDOW_SIDE; x++) {
                uint8_t state = expected_at(&twins, window.left + x, window.top + y);
                assert_int_equal(read.states[y][x], x < width && y < height ? state : 0xEE);
                assert_int_equal(visited.states[y][x], x < width && y < height ? state : 0);
            }
        twins_free(&twins);
    }
}

TEST(blocks_hold_their_populations)
{
    enum { SIDE = 40 };
    const int shifts[] = {0, 1, 2, 3, 5, 8, 9, 31, 61};
    uint64_t seed = 2;
    for (int round = 0; round < 72; round++) {
        struct twins twins = twins_for(round, &seed);
        int shift = shifts[round % COUNT_OF(shifts)];
        int64_t left = ((twins.left + 70) >> shift) - random_below(&seed, SIDE), top = (twins.top >> shift) - 1;
        float expected[SIDE][SIDE] = {{0}}, actual[SIDE][SIDE];
        for (int64_t y = twins.top; y < twins.top + twins.plain.grid.height; y++)
            for (int64_t x = twins.left; x < twins.left + twins.plain.grid.width; x++)
                if ((uint64_t)((x >> shift) - left) < SIDE && (y >> shift) - top < SIDE)
                    expected[(y >> shift) - top][(x >> shift) - left] += expected_at(&twins, x, y) != 0;
        struct rect blocks = {left, top, left + SIDE, top + SIDE};
        assert_succeeds(universe_read_blocks(twins.universe, blocks, shift, actual[0], &error));
        assert_memory_equal(actual, expected, sizeof actual);
        twins_free(&twins);
    }
}

TEST(a_census_counts_changes_since_the_last)
{
    uint64_t seed = 3;
    for (int round = 0; round < 16; round++) {
        struct twins twins = twins_for(round, &seed);
        size_t size = twins.plain.grid.width * twins.plain.grid.height;
        uint8_t *before = malloc(size);
        for (int generations = 0; generations < 27; generations = 3 * generations + 1) {
            memcpy(before, twins.plain.cells, size);
            twins_step(&twins, generations);
            assert_census_matches(twins.universe, &twins.plain, before, twins.left, twins.top);
        }
        free(before);
        twins_free(&twins);
    }
}

TEST(a_clone_goes_its_own_way)
{
    uint64_t seed = 4;
    for (int round = 0; round < 16; round++) {
        struct twins twins = twins_for(round, &seed);
        twins_step(&twins, 3);
        struct universe *clone = universe_clone(twins.universe, &error);
        assert_succeeds(clone);
        assert_succeeds(universe_step(clone, 2, &error));
        assert_matches_plain(twins.universe, &twins.plain, twins.left, twins.top);
        twins_step(&twins, 2);
        assert_matches_plain(clone, &twins.plain, twins.left, twins.top);
        bool equal;
        assert_succeeds(universe_equal(clone, twins.universe, RECT_EVERYWHERE, 0, 0, &equal, &error));
        assert_true(equal);
        universe_free(clone);
        twins_free(&twins);
    }
}

TEST(patterns_are_laid_over_a_running_board_and_exported)
{
    uint64_t seed = 5;
    for (int round = 0; round < 32; round++) {
        struct twins twins = twins_for(round, &seed);
        twins_step(&twins, 2);
        struct pattern pattern = {0};
        int64_t y = twins.plain.grid.height / 2, width = twins.plain.grid.width, margin = round % 2 ? 9 : 0;
        struct run run = {twins.left + margin, twins.top + y, width - 2 * margin, twins.rule->states - 1};
        assert_succeeds(pattern_add_runs(&pattern, &run, 1, &error) && pattern_measure(&pattern, &error));
        assert_succeeds(universe_add_pattern(twins.universe, &pattern, &error));
        pattern_free(&pattern);
        memset(twins.plain.cells + y * width + margin, run.state, run.length);
        twins_step(&twins, 2);

        bool as_tree = round >= 16;
        assert_succeeds(universe_export(twins.universe, as_tree, &pattern, &error));
        assert_int_equal(as_tree ? pattern.runs.word_count : pattern.tree.count, 0);
        assert_int_equal(pattern.generation, 4);
        struct universe *copy = create(ENGINE_BOARD, twins.rule, twins.universe->grid);
        assert_succeeds(universe_add_pattern(copy, &pattern, &error));
        twins.plain.generation = 0;
        assert_matches_plain(copy, &twins.plain, twins.left, twins.top);
        universe_free(copy);
        pattern_free(&pattern);
        twins_free(&twins);
    }
}

/* Puts a soup near the top-left corner of a grid large enough to be followed, and lets it spread over the edges. */
static void check_following(struct rule *rule, struct grid grid, int generations, uint64_t *seed)
{
    struct universe *whole = create(ENGINE_BOARD, rule, grid), *followed = create(ENGINE_AUTO, rule, grid);
    assert_ptr_not_equal(whole->type, followed->type);
    struct rect area =
        rect_moved((struct rect){0, 0, 30, 30}, 50 + random_below(seed, 150), 50 + random_below(seed, 150));
    struct soup_recipe recipe = {.seed = (uint32_t)*seed, .density = 0.5, .states = 2};
    assert_succeeds(universe_add_soup(whole, &recipe, area, &error) &&
                    universe_add_soup(followed, &recipe, area, &error));
    while (whole->generation < generations) {
        int step = 1 + random_below(seed, generations / 3);
        struct census expected, actual;
        bool equal;
        assert_succeeds(universe_step(whole, step, &error) && universe_step(followed, step, &error));
        assert_succeeds(universe_census(whole, &expected, &error) && universe_census(followed, &actual, &error));
        assert_succeeds(universe_equal(whole, followed, RECT_EVERYWHERE, 0, 0, &equal, &error));
        if (!equal || actual.births != expected.births || actual.deaths != expected.deaths)
            fail_msg("%s, edge %d, generation %d: the %s differ", rule->text, grid.edge, (int)whole->generation,
                     equal ? "censuses" : "cells");
    }
    universe_free(whole);
    universe_free(followed);
    rule_free(rule);
}

TEST(following_a_pattern_changes_no_result)
{
    const char *const grids[] = {"T512,544",  "P520,530",    "T520,530", "T520+7,530",
                                 "K520*,530", "K520,530*+1", "C520,530", "S520"};
    uint64_t seed = 6;
    host.cpu = machine_cpu_level();
    for (size_t i = 0; i < COUNT_OF(grids); i++) {
        struct grid grid;
        assert_succeeds(grid_parse(grids[i], &grid, &error));
        check_following(rule_from("life"), grid, 4000, &seed);
        check_following(rule_from("B1/S12"), grid, 400, &seed);
        check_following(rule_from("B026/S1"), grid, 400, &seed);
        check_following(rule_from("R1/T1/C2/NN"), grid, 400, &seed);
        check_following(rule_from("briansbrain"), grid, 600, &seed);
        check_following(rule_from("R7,C0,M1,S2..80,B1..30,NN"), grid, 50, &seed);
    }
}

/* Only the cells near live ones are stepped, so small patches die, wander and cross each kind of edge. */
TEST(long_ranges_step_patches_anywhere)
{
    const char *const grids[] = {"T150,47", "P150,47", "T139+7,40", "K150*,47", "C150,47", "S70"};
    const char *const rules[] = {"R2,C0,M1,S7..13,B7..9,NM", "R3,C3,M1,S8..16,B9..11,NN", "R8,C0,M1,S9..99,B80..99,NM",
                                 "R5/T9/C2/NM"};
    uint64_t seed = 9;
    for (int round = 0; round < 48; round++) {
        struct twins twins = {.rule = rule_from("%s", rules[round / COUNT_OF(grids) % COUNT_OF(rules)])};
        struct grid grid;
        assert_succeeds(grid_parse(grids[round % COUNT_OF(grids)], &grid, &error));
        host.cpu = random_below(&seed, machine_cpu_level() + 1);
        twins.universe = create(ENGINE_BOARD, twins.rule, grid);
        twins.plain = plain_create(twins.rule, grid);
        uint8_t before[150 * 47];
        for (int turn = 0; turn < 6; turn++) {
            memcpy(before, twins.plain.cells, grid.width * grid.height);
            if (turn % 4 == 0) {
                struct rect patch = rect_moved((struct rect){0, 0, 12, 12}, random_below(&seed, (int)grid.width) - 6,
                                               random_below(&seed, (int)grid.height) - 6);
                struct plain added = plain_create(twins.rule, grid);
                plain_scatter(&added, rect_intersection(patch, grid_area(&grid)), 60, &seed);
                plain_copy_to(&added, twins.universe, 0, 0);
                for (int64_t i = 0; i < grid.width * grid.height; i++)
                    twins.plain.cells[i] = added.cells[i] ? added.cells[i] : twins.plain.cells[i];
                free(added.cells);
            }
            twins_step(&twins, turn ? 1 + turn % 2 : 0);
            assert_matches_plain(twins.universe, &twins.plain, 0, 0);
            assert_census_matches(twins.universe, &twins.plain, turn ? before : twins.plain.cells, 0, 0);
        }
        twins_free(&twins);
    }
}

TEST(long_ranges_run_on_tubes_and_strips)
{
    uint64_t seed = 7;
    for (int round = 0; round < 16; round++) {
        struct rule *rule = random_rule(round % 8 < 4 ? RULE_LARGER : RULE_CYCLIC, 3, &seed);
        struct grid open = {.edge = round % 2 ? EDGE_TORUS : EDGE_DEAD};
        struct grid closed = {.edge = open.edge, .width = 101, .height = 101};
        *(round & 2 ? &open.width : &open.height) = 101;
        struct plain plain = plain_create(rule, closed);
        plain_scatter(&plain, round & 2 ? (struct rect){20, 45, 40, 55} : (struct rect){45, 60, 55, 90}, 50, &seed);
        struct universe *universe = create(ENGINE_AUTO, rule, open);
        plain_copy_to(&plain, universe, 0, 0);
        plain_step(&plain, 14);
        assert_succeeds(universe_step(universe, 14, &error));
        assert_matches_plain(universe, &plain, 0, 0);
        universe_free(universe);
        free(plain.cells);
        rule_free(rule);
    }
}

/* The plain stepper finds the cycle for itself, a generation at a time. */
static void plain_leap(struct plain *plain, int64_t generations)
{
    enum { SETTLED = 600 };
    int64_t end = plain->generation + generations, period = 0;
    size_t size = plain->grid.width * plain->grid.height;
    plain_step(plain, SETTLED);
    uint8_t *settled = memcpy(malloc(size), plain->cells, size);
    do {
        plain_step(plain, 2);
        period += 2;
        assert_true(period < 10 * SETTLED);
    } while (memcmp(settled, plain->cells, size) != 0);
    free(settled);
    plain_step(plain, (int)((end - plain->generation) % period));
    plain->generation = end;
}

TEST(long_steps_skip_whole_cycles)
{
    const char *const rules[] = {"life", "B0123478/S01234678", "briansbrain", "wireworld", "R2,C0,M1,S6..11,B7..9,NM"};
    uint64_t seed = 8;
    for (int round = 0; round < 25; round++) {
        struct rule *rule = rule_from("%s", rules[round % COUNT_OF(rules)]);
        struct grid grid = {.edge = EDGE_DEAD + round / 5 % 3, .width = 7, .height = 6 + round % 2};
        struct plain plain = plain_create(rule, grid);
        plain_scatter(&plain, grid_area(&grid), 40, &seed);
        struct universe *universe = create(ENGINE_AUTO, rule, grid);
        plain_copy_to(&plain, universe, 0, 0);
        for (int shift = 10; shift < 60; shift += 23) {
            int64_t generations = (INT64_C(1) << shift) + round;
            plain_leap(&plain, generations);
            assert_succeeds(universe_step(universe, generations, &error));
            assert_matches_plain(universe, &plain, 0, 0);
        }
        universe_free(universe);
        free(plain.cells);
        rule_free(rule);
    }
}

TEST(a_growing_board_skips_whole_cycles)
{
    struct rule *rule = rule_from("life");
    struct plain plain = plain_create(rule, (struct grid){.edge = EDGE_DEAD, .width = 30, .height = 30});
    memset(plain.cells + 15 * 30 + 10, 1, 10); /* becomes a pentadecathlon */
    struct universe *universe = create(ENGINE_BOARD, rule, (struct grid){0});
    plain_copy_to(&plain, universe, -7, 9);
    plain_leap(&plain, INT64_C(1) << 55);
    assert_succeeds(universe_step(universe, INT64_C(1) << 55, &error));
    assert_matches_plain(universe, &plain, -7, 9);
    universe_free(universe);
    free(plain.cells);
    rule_free(rule);
}

TEST(a_growing_board_counts_generations_after_it_dies)
{
    struct rule *rule = rule_from("bugs");
    struct universe *universe = create(ENGINE_AUTO, rule, (struct grid){0});
    assert_succeeds(universe_add_soup(universe, &(struct soup_recipe){1, 1, 2}, (struct rect){0, 0, 2, 2}, &error));
    for (int64_t step = 1, generation = 1; step < 5000; step *= 2, generation += step) {
        struct census census;
        assert_succeeds(universe_step(universe, step, &error) && universe_census(universe, &census, &error));
        assert_int_equal(census.generation, generation);
        assert_true(census.population == 0);
    }
    universe_free(universe);
    rule_free(rule);
}

int main(void)
{
    host = host_default();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(windows_read_and_visit_the_same_cells),
        cmocka_unit_test(blocks_hold_their_populations),
        cmocka_unit_test(a_census_counts_changes_since_the_last),
        cmocka_unit_test(a_clone_goes_its_own_way),
        cmocka_unit_test(patterns_are_laid_over_a_running_board_and_exported),
        cmocka_unit_test(following_a_pattern_changes_no_result),
        cmocka_unit_test(long_ranges_step_patches_anywhere),
        cmocka_unit_test(long_ranges_run_on_tubes_and_strips),
        cmocka_unit_test(long_steps_skip_whole_cycles),
        cmocka_unit_test(a_growing_board_skips_whole_cycles),
        cmocka_unit_test(a_growing_board_counts_generations_after_it_dies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
