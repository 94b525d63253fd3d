/* Refusals, limits and comparisons, which no engine decides for itself. */
#include "base/memory.h"
#include "support/check.h"
#include "support/plain.h"

static struct lifegen_error error;
static struct host host;
static struct rule *rule;

/* The rule stays in `rule` until the next call. */
static struct universe *create(enum engine engine, const char *text)
{
    struct grid grid;
    rule_free(rule);
    rule = rule_parse(text, NULL, &grid, &error);
    assert_succeeds(rule);
    return universe_create(engine, rule, &grid, 0, &host, &error);
}

static int reset_host(void **state)
{
    (void)state;
    host = (struct host){.threads = 2, .cpu = machine_cpu_level(), .max_memory_bytes = 50 * 1000 * 1000};
    return 0;
}

static bool add_at(struct universe *universe, const char *source, int64_t left, int64_t top)
{
    struct pattern pattern = {0};
    assert_succeeds(pattern_load(source, &pattern, &error) &&
                    pattern_place(&pattern, TRANSFORM_NONE, left, top, &error));
    bool added = universe_add_pattern(universe, &pattern, &error);
    pattern_free(&pattern);
    return added;
}

TEST(what_cannot_run_is_refused)
{
    assert_refused(create(ENGINE_TILES, "W30:T20,20"), "tiles engine cannot run W30 on this grid");
    assert_refused(create(ENGINE_HASHLIFE, "life:T20,0"), "hashlife engine cannot run a bounded grid");
    assert_refused(create(ENGINE_HASHLIFE, "bugs"), "long-range rule");
    assert_refused(create(ENGINE_AUTO, "W1"), "give --size");
    assert_refused(create(ENGINE_AUTO, "W30:C20,20"), "use --edge torus");
    assert_refused(create(ENGINE_AUTO, "life:T20000000,1"), "a side may have up to 16777216 cells");
    assert_refused(create(ENGINE_AUTO, "life:T100000,100000"), "raise --max-memory");
}

TEST(cells_must_suit_the_grid_and_the_rule)
{
    struct universe *universe = create(ENGINE_AUTO, "life:T20,20");
    assert_refused(add_at(universe, "glider", 18, 0), "outside the grid");
    assert_refused(add_at(universe, "AB!", 0, 0), "has no state 2");
    universe_free(universe);
    universe = create(ENGINE_AUTO, "life");
    struct soup_recipe recipe = {.density = 0.5, .states = 2};
    assert_refused(universe_add_soup(universe, &recipe, (struct rect){0, 0, 1 << 30, 1 << 30}, &error),
                   "fit in memory");
    assert_refused(universe_step(universe, COORDINATE_LIMIT + 1, &error), "the last there can be");
    universe_free(universe);
}

TEST(a_growing_board_stops_at_each_limit)
{
    host.max_memory_bytes = 1 << 20;
    struct universe *universe = create(ENGINE_AUTO, "R9,C0,M1,S1..361,B1..361,NM");
    assert_succeeds(add_at(universe, "block", 0, 0));
    assert_refused(universe_step(universe, 1000, &error), "raise --max-memory");
    universe_free(universe);
    universe = create(ENGINE_BOARD, "life");
    assert_succeeds(add_at(universe, "glider", COORDINATE_LIMIT - 100, 0));
    assert_refused(universe_step(universe, 1000, &error), "reaches past coordinate");
    universe_free(universe);
}

static bool never(void *context, int64_t generation)
{
    (void)context;
    return generation < 0;
}

TEST(long_runs_can_be_cancelled)
{
    /* These stay chaotic, since a board that repeats is soon done. */
    const char *const texts[] = {"B23/S23:T20,20", "life:T4096,4096", "R2,C0,M1,S5..9,B5..9,NM:T400,400", "W30:T99,9"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        struct universe *universe = create(ENGINE_BOARD, texts[i]);
        struct soup_recipe recipe = {.density = 0.3, .states = 2};
        assert_succeeds(universe_add_soup(universe, &recipe, grid_area(&universe->grid), &error));
        host.keep_going = never;
        assert_refused(universe_step(universe, INT64_C(1) << 50, &error), "cancelled");
        host.keep_going = NULL;
        universe_free(universe);
    }
}

static bool are_equal(struct universe *a, struct universe *b, struct rect window, int64_t dx, int64_t dy)
{
    bool equal;
    assert_succeeds(universe_equal(a, b, window, dx, dy, &equal, &error));
    return equal;
}

TEST(universes_compare_under_a_shift)
{
    const int64_t distances[] = {20, 3000, INT64_C(1) << 50};
    for (size_t i = 0; i < COUNT_OF(distances); i++) {
        int64_t far = distances[i];
        struct universe *a = create(ENGINE_AUTO, "life");
        assert_succeeds(add_at(a, "glider", 0, 0) && add_at(a, "glider", -far, far));
        struct universe *b = universe_clone(a, &error);
        assert_succeeds(b && universe_step(b, 4 * 31, &error));
        assert_true(are_equal(a, b, RECT_EVERYWHERE, 31, 31));
        assert_false(are_equal(a, b, RECT_EVERYWHERE, 31, 30));
        assert_false(are_equal(a, b, RECT_EVERYWHERE, 0, 0));
        assert_succeeds(add_at(a, "2o!", -far / 2, far / 2) && add_at(b, "obo!", 31 - far / 2, 31 + far / 2));
        assert_false(are_equal(a, b, RECT_EVERYWHERE, 31, 31));
        assert_true(are_equal(a, b, (struct rect){-far, -far, far, far / 2}, 31, 31));
        assert_false(are_equal(a, b, (struct rect){-far, -far, far, far / 2 + 1}, 31, 31));
        universe_free(a);
        universe_free(b);
    }
}

TEST(a_soup_fills_its_area_in_row_order)
{
    const struct rect areas[] = {{3, 5, 1003, 205}, {1, 1, 70001, 3}};
    struct soup_recipe recipe = {.seed = 18, .density = 0.3, .states = 4};
    for (size_t i = 0; i < COUNT_OF(areas); i++) {
        struct universe *universe = create(ENGINE_AUTO, "starwars:T70001,300");
        size_t size = rect_width(areas[i]) * rect_height(areas[i]);
        uint8_t *expected = malloc(size), *actual = malloc(size);
        struct soup *soup = soup_open(&recipe, host.cpu, &error);
        soup_draw(soup, expected, size);
        assert_succeeds(universe_add_soup(universe, &recipe, areas[i], &error));
        assert_succeeds(universe_read(universe, areas[i], actual, rect_width(areas[i]), &error));
        assert_memory_equal(actual, expected, size);
        soup_free(soup);
        free(expected);
        free(actual);
        universe_free(universe);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(what_cannot_run_is_refused, reset_host),
        cmocka_unit_test_setup(cells_must_suit_the_grid_and_the_rule, reset_host),
        cmocka_unit_test_setup(a_growing_board_stops_at_each_limit, reset_host),
        cmocka_unit_test_setup(long_runs_can_be_cancelled, reset_host),
        cmocka_unit_test_setup(universes_compare_under_a_shift, reset_host),
        cmocka_unit_test_setup(a_soup_fills_its_area_in_row_order, reset_host),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    rule_free(rule);
    return failures;
}
