/* The open universes over long runs, in little memory, and at the ends of space and time. */
#include "support/open.h"

#include "base/memory.h"
#include "universe/adaptive.h"

#define TWO_TO(power) (INT64_C(1) << (power))

static struct rule *life;
static struct host host;

static struct universe *soup_universe(enum engine engine, const struct rule *rule, int side, uint32_t seed)
{
    struct lifegen_error error;
    struct universe *universe = open_universe(engine, rule, &host);
    struct soup_recipe recipe = {seed, 0.4, 2};
    assert_succeeds(universe_add_soup(universe, &recipe, (struct rect){-7, -90, side - 7, side - 90}, &error));
    return universe;
}

/* Tiles fall asleep, wake and are pruned, and steps change size. Counts the changes of engine. */
static int run_beside_tiles(const struct rule *rule, int side, int steps, int longest_step_bits)
{
    uint64_t seed = side;
    struct universe *tiles = soup_universe(ENGINE_TILES, rule, side, 1);
    struct universe *others[] = {soup_universe(ENGINE_HASHLIFE, rule, side, 1),
                                 soup_universe(ENGINE_AUTO, rule, side, 1)};
    int changes_of_engine = 0;
    for (int i = 0; i < steps; i++) {
        int step = 1 + random_below(&seed, 1 << random_below(&seed, longest_step_bits));
        step_by(tiles, step);
        struct census expected = census_of(tiles);
        bool was_on_tiles = adaptive_is_on_tiles((struct adaptive *)others[1]);
        for (int j = 0; j < 2; j++) {
            step_by(others[j], step);
            assert_same_census(census_of(others[j]), expected);
        }
        changes_of_engine += was_on_tiles != adaptive_is_on_tiles((struct adaptive *)others[1]);
    }
    for (int j = 0; j < 2; j++) {
        assert_true(are_identical(tiles, others[j]));
        universe_free(others[j]);
    }
    universe_free(tiles);
    return changes_of_engine;
}

TEST(engines_agree_over_long_runs)
{
    assert_true(run_beside_tiles(life, 250, 600, 11) >= 2);
    struct rule *with_small_leaves = rule_from("B3/S2-i34q");
    assert_true(run_beside_tiles(with_small_leaves, 250, 600, 11) >= 2);
    rule_free(with_small_leaves);
    const char *const rules[] = {"B2/S/3", "B0123478/S01234678", "B017/S1", "B3/S23History", "B01c2-a/S12-k"};
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        struct rule *rule = rule_from("%s", rules[i]);
        run_beside_tiles(rule, 100, 200, 3);
        rule_free(rule);
    }
}

TEST(garbage_collection_keeps_every_clone_and_census)
{
    struct universe *tiles = soup_universe(ENGINE_TILES, life, 200, 2), *start = clone_of(tiles);
    host.max_memory_bytes = 800000;
    struct universe *hashlife = soup_universe(ENGINE_HASHLIFE, life, 200, 2), *clone = clone_of(hashlife);
    const struct store *store = ((struct hashlife *)hashlife)->store;
    for (int step = 1; step < 3000; step += 1 + step / 4) {
        step_by(tiles, step);
        step_by(hashlife, step);
        assert_same_census(census_of(hashlife), census_of(tiles));
    }
    assert_true(store->kept_bytes > 0);
    assert_true(store_can_afford(store, 0));
    assert_true(are_identical(clone, start));
    struct universe *all[] = {tiles, start, hashlife, clone};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        universe_free(all[i]);
}

TEST(outgrowing_memory_is_an_error)
{
    struct lifegen_error error;
    struct rule *seeds = rule_from("B2/S");
    host.max_memory_bytes = 400000;
    for (int engine = ENGINE_AUTO; engine <= ENGINE_HASHLIFE; engine = next_open_engine(engine)) {
        struct universe *universe = soup_universe(engine, seeds, 30, 3);
        assert_refused(universe_step(universe, 100000, &error), "more than 0.4 MB of memory; raise --max-memory");
        universe_free(universe);
    }
    rule_free(seeds);
}

TEST(the_adaptive_engine_shares_what_tiles_cannot_hold)
{
    struct lifegen_error error;
    host.max_memory_bytes = 1000000;
    for (int engine = ENGINE_AUTO; engine <= ENGINE_HASHLIFE; engine = next_open_engine(engine)) {
        struct universe *universe = open_universe(engine, life, &host);
        add_rle_at(universe, GUN_CELLS, 0, 0);
        if (engine == ENGINE_TILES) {
            assert_refused(universe_step(universe, 300000, &error), "--max-memory");
        } else {
            step_by(universe, 300000);
            assert_int_equal(census_of(universe).population, 36 + 300000 / 30 * 5);
        }
        universe_free(universe);
    }
}

TEST(resting_tiles_cost_nothing)
{
    struct universe *universe = open_universe(ENGINE_TILES, life, &host);
    for (int i = 0; i < 100; i++)
        add_rle_at(universe, i % 2 ? "3o!" : "2o$2o!", 31 * i, 17 * i);
    step_by(universe, 29);
    census_of(universe);
    step_by(universe, 1);
    census_of(universe);
    uint64_t work = ((struct tiles *)universe)->work;
    step_by(universe, TWO_TO(62) + 1);
    assert_same_census(census_of(universe), (struct census){TWO_TO(62) + 31, 350, 100, 100, {0, 0, 3071, 1685}});
    assert_int_equal(((struct tiles *)universe)->work, work);
    universe_free(universe);
}

TEST(a_ship_that_holds_an_edge_does_not_search_the_tiles_at_rest)
{
    enum { BLOCKS = 3000, GENERATIONS = 1000 };
    struct universe *universe = open_universe(ENGINE_TILES, life, &host);
    for (int i = 0; i < BLOCKS; i++)
        add_rle_at(universe, "2o$2o!", 32 * i, 0);
    add_rle_at(universe, "bo2bo$o$o3bo$4o!", 5000, 20);
    uint64_t work = 0;
    for (int i = -40; i < GENERATIONS; i++) {
        work = i ? work : ((struct tiles *)universe)->work;
        step_by(universe, 1);
        assert_in_range(census_of(universe).bounds.bottom, 24, 25);
    }
    assert_true(((struct tiles *)universe)->work - work < GENERATIONS * BLOCKS / 10);
    universe_free(universe);
}

TEST(a_burning_soup_costs_little_more_than_on_tiles)
{
    struct rule *rule = rule_from("B3/S2-i34q");
    struct universe *tiles = soup_universe(ENGINE_TILES, rule, 400, 5),
                    *either = soup_universe(ENGINE_AUTO, rule, 400, 5);
    step_by(tiles, 4000);
    step_by(either, 4000);
    assert_same_census(census_of(either), census_of(tiles));
    assert_true(((struct adaptive *)either)->all_work < 1.3 * ((struct tiles *)tiles)->work);
    universe_free(tiles);
    universe_free(either);
    rule_free(rule);
}

TEST(a_large_regular_pattern_goes_straight_to_hashlife)
{
    enum { ACROSS = 100, PENTADECATHLON_CELLS = 12 };
    struct universe *universe = open_universe(ENGINE_AUTO, life, &host);
    for (int i = 0; i < ACROSS * ACROSS; i++)
        add_rle_at(universe, "2bo4bo$2ob4ob2o$2bo4bo!", 32 * (i % ACROSS), 32 * (i / ACROSS));
    const struct adaptive *adaptive = (struct adaptive *)universe;
    step_by(universe, 15 * 70);
    assert_false(adaptive_is_on_tiles(adaptive));
    assert_true(adaptive->trusted_work == 0);
    assert_int_equal(census_of(universe).population, ACROSS * ACROSS * PENTADECATHLON_CELLS);
    universe_free(universe);
}

TEST(a_clone_keeps_what_was_learnt)
{
    struct universe *universe = soup_universe(ENGINE_HASHLIFE, life, 100, 4), *clone = clone_of(universe);
    const struct store *store = ((struct hashlife *)universe)->store;
    step_by(clone, 5000);
    uint64_t work = store->work;
    step_by(universe, 5000);
    assert_true(store->work - work < work / 100);
    assert_true(are_identical(universe, clone));
    universe_free(universe);
    universe_free(clone);
}

TEST(a_gun_runs_past_two_to_the_62)
{
    const enum engine engines[] = {ENGINE_HASHLIFE, ENGINE_AUTO};
    for (size_t i = 0; i < COUNT_OF(engines); i++) {
        struct universe *universe = open_universe(engines[i], life, &host);
        add_rle_at(universe, GUN_CELLS, 0, 0);
        step_by(universe, 600);
        struct census early = census_of(universe);
        /* Long steps of different lengths must not take each other's results. */
        const int64_t periods[] = {TWO_TO(31), TWO_TO(31) + 1, TWO_TO(55) + 12345, 5 * TWO_TO(53)};
        int64_t gliders = 0;
        for (size_t j = 0; j < COUNT_OF(periods); j++) {
            step_by(universe, 60 * periods[j]);
            gliders += 2 * periods[j];
            struct census late = census_of(universe);
            assert_true(late.population == early.population + 5 * (cell_count)gliders);
            assert_int_equal(late.bounds.right, early.bounds.right + gliders / 2 * 15);
        }
        assert_true(universe->generation > TWO_TO(62));
        universe_free(universe);
    }
}

TEST(leaving_space_is_an_error)
{
    struct lifegen_error error;
    for (int engine = ENGINE_AUTO; engine <= ENGINE_HASHLIFE; engine = next_open_engine(engine)) {
        for (int sign = -1; sign <= 1; sign += 2) {
            struct universe *universe = open_universe(engine, life, &host);
            int64_t corner = sign > 0 ? COORDINATE_LIMIT - 103 : 100 - COORDINATE_LIMIT;
            add_rle_at(universe, sign > 0 ? GLIDER_CELLS : "3o$o$bo!", corner, corner);
            step_by(universe, 400);
            struct rect bounds = census_of(universe).bounds;
            assert_int_equal(sign > 0 ? bounds.right : -bounds.left, COORDINATE_LIMIT);
            assert_refused(universe_step(universe, engine == ENGINE_TILES ? 4 : TWO_TO(62), &error), "past coordinate");
            universe_free(universe);
        }
    }
}

/* A square of side 2^level, full of copies of one leaf. */
static struct pattern tiled_pattern(uint64_t leaf_bits, int level)
{
    struct lifegen_error error;
    struct pattern pattern = {.tree.leaf_level = QUADTREE_BIT_LEAF_LEVEL};
    uint32_t *root = &pattern.tree.root;
    assert_succeeds(quadtree_add(&pattern.tree, (struct quadnode){.bits = leaf_bits, .level = 3}, root, &error));
    for (int i = 4; i <= level; i++) {
        struct quadnode node = {.children = {*root, *root, *root, *root}, .level = i};
        assert_succeeds(quadtree_add(&pattern.tree, node, root, &error));
    }
    pattern.tree.centre_y = 1;
    assert_succeeds(pattern_measure(&pattern, &error));
    return pattern;
}

TEST(a_vast_tree_is_counted_exactly_and_read_by_the_window)
{
    struct lifegen_error error;
    struct pattern blinkers = tiled_pattern(7 << 18, 63);
    struct universe *universe = open_universe(ENGINE_AUTO, life, &host);
    assert_succeeds(universe_add_pattern(universe, &blinkers, &error));
    census_of(universe);
    step_by(universe, TWO_TO(40) + 1);
    cell_count count = (cell_count)1 << 120;
    struct rect bounds = {3 - TWO_TO(62), 2 - TWO_TO(62), TWO_TO(62) - 4, TWO_TO(62) - 3};
    assert_same_census(census_of(universe), (struct census){TWO_TO(40) + 1, 3 * count, 2 * count, 2 * count, bounds});

    uint8_t column[8];
    assert_succeeds(universe_read(universe, (struct rect){TWO_TO(50) + 3, 0, TWO_TO(50) + 4, 8}, column, 1, &error));
    assert_memory_equal(column, "\0\0\1\1\1\0\0", 8);
    for (int shift = 3; shift < 56; shift += 13) {
        float populations[50 * 40];
        assert_succeeds(universe_read_blocks(universe, (struct rect){-21, -13, 29, 27}, shift, populations, &error));
        for (size_t i = 0; i < COUNT_OF(populations); i++)
            assert_true(populations[i] == (float)((cell_count)3 << 2 * (shift - 3)));
    }
    universe_free(universe);
    pattern_free(&blinkers);
}

static void check_tree_round_trip(const struct rule *rule, int side, uint64_t *seed)
{
    struct lifegen_error error;
    struct plain plain = plain_create(rule, (struct grid){.edge = EDGE_DEAD, .width = side, .height = side});
    plain_scatter(&plain, grid_area(&plain.grid), 60, seed);
    struct universe *source = open_universe(ENGINE_AUTO, rule, &host);
    plain_copy_to(&plain, source, -side / 2, -side / 2);
    struct pattern pattern = {0};
    assert_succeeds(universe_export(source, true, &pattern, &error));
    int64_t scale = TWO_TO(random_below(seed, 57)), dx = (random_below(seed, 99) - 49) * scale;
    int64_t dy = random_below(seed, 99) - 49;
    pattern.tree.centre_x += dx;
    pattern.tree.centre_y += dy;
    assert_succeeds(pattern_measure(&pattern, &error));
    for (int engine = ENGINE_AUTO; engine <= ENGINE_HASHLIFE; engine = next_open_engine(engine)) {
        struct universe *moved = open_universe(engine, rule, &host), *expected = open_universe(engine, rule, &host);
        assert_succeeds(universe_add_pattern(moved, &pattern, &error));
        assert_matches_plain(moved, &plain, dx - side / 2, dy - side / 2);
        plain_copy_to(&plain, expected, dx - side / 2, dy - side / 2);
        assert_true(are_identical(moved, expected));
        add_rle_at(expected, "o!", dx + side, dy);
        assert_false(are_identical(moved, expected));
        universe_free(moved);
        universe_free(expected);
    }
    pattern_free(&pattern);
    universe_free(source);
    free(plain.cells);
}

TEST(trees_go_out_and_come_back_anywhere)
{
    const char *const rules[] = {"Life", "WireWorld", "345/2/256", "B2-a/S12"};
    uint64_t seed = 5;
    for (int i = 0; i < 60; i++) {
        struct rule *rule = rule_from("%s", rules[i % COUNT_OF(rules)]);
        check_tree_round_trip(rule, 1 + 2 * i, &seed);
        rule_free(rule);
    }
}

static void assert_same_squares(struct universe *a, struct universe *b, struct rect squares, int shift)
{
    struct lifegen_error error;
    size_t count = rect_width(squares) * rect_height(squares);
    float *populations = calloc(2 * count, sizeof *populations);
    assert_succeeds(universe_read_blocks(a, squares, shift, populations, &error));
    assert_succeeds(universe_read_blocks(b, squares, shift, populations + count, &error));
    assert_memory_equal(populations, populations + count, count * sizeof *populations);
    free(populations);
}

/* The soup fills its root, so that the last row hangs below the aligned square. */
static void check_dropped_tree(const struct rule *rule, int side, uint64_t *seed)
{
    struct lifegen_error error;
    struct plain plain = plain_create(rule, (struct grid){.edge = EDGE_DEAD, .width = side, .height = side});
    plain_scatter(&plain, grid_area(&plain.grid), 40, seed);
    struct universe *tiles = open_universe(ENGINE_TILES, rule, &host);
    struct universe *aligned = open_universe(ENGINE_HASHLIFE, rule, &host);
    struct universe *dropped = open_universe(ENGINE_HASHLIFE, rule, &host);
    plain_copy_to(&plain, tiles, -side / 2, 1 - side / 2);
    plain_copy_to(&plain, aligned, -side / 2, 1 - side / 2);
    struct pattern pattern = {0};
    assert_succeeds(universe_export(aligned, true, &pattern, &error));
    census_of(dropped);
    assert_succeeds(universe_add_pattern(dropped, &pattern, &error));
    assert_int_equal(((struct hashlife *)dropped)->tree.drop, 1);
    assert_matches_plain(dropped, &plain, -side / 2, 1 - side / 2);
    assert_true(census_of(dropped).births == census_of(tiles).population);
    for (int round = 0; round < 3; round++) {
        for (int shift = 0; shift < 10; shift++)
            assert_same_squares(dropped, tiles, (struct rect){-70, -70, 70, 70}, shift);
        assert_true(are_identical(dropped, aligned) && are_identical(aligned, dropped));
        struct universe *all[] = {tiles, aligned, dropped};
        for (size_t i = 0; i < COUNT_OF(all); i++) {
            add_rle_at(all[i], "3o$o!", 31 + round, side / 2);
            step_by(all[i], 5);
        }
        assert_same_census(census_of(dropped), census_of(tiles));
    }
    struct universe *all[] = {tiles, aligned, dropped};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        universe_free(all[i]);
    pattern_free(&pattern);
    free(plain.cells);
}

TEST(a_tree_centred_as_in_a_macrocell_file_stays_as_it_is)
{
    const char *const rules[] = {"Life", "WireWorld", "345/2/4", "B2-a/S12"};
    uint64_t seed = 8;
    for (int i = 0; i < 12; i++) {
        struct rule *rule = rule_from("%s", rules[i % COUNT_OF(rules)]);
        check_dropped_tree(rule, 64 << i / 4, &seed);
        rule_free(rule);
    }
}

TEST(trees_smaller_than_a_leaf_load)
{
    struct lifegen_error error;
    for (int level = 3; level <= 6; level++) {
        struct pattern pattern = tiled_pattern(UINT64_C(0x8000000000000103), level);
        struct universe *tree = open_universe(ENGINE_HASHLIFE, life, &host);
        struct universe *cells = open_universe(ENGINE_TILES, life, &host);
        assert_succeeds(universe_add_pattern(tree, &pattern, &error));
        assert_succeeds(universe_add_pattern(cells, &pattern, &error));
        assert_true(are_identical(tree, cells));
        universe_free(tree);
        universe_free(cells);
        pattern_free(&pattern);
    }
}

static bool stop_at_third_poll(void *polls, int64_t generation)
{
    (void)generation;
    return ++*(int *)polls < 3;
}

TEST(a_long_step_can_be_cancelled)
{
    struct lifegen_error error;
    struct rule *seeds = rule_from("B2/S");
    for (int engine = ENGINE_AUTO; engine <= ENGINE_HASHLIFE; engine = next_open_engine(engine)) {
        int polls = 0;
        host.keep_going = NULL;
        struct universe *universe = soup_universe(engine, seeds, 30, 6);
        host.keep_going = stop_at_third_poll;
        host.context = &polls;
        assert_refused(universe_step(universe, TWO_TO(50), &error), "cancelled");
        assert_int_equal(polls, 3);
        universe_free(universe);
    }
    rule_free(seeds);
}

static int set_up(void **state)
{
    (void)state;
    host = host_default();
    life = rule_from("Life");
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    rule_free(life);
    return 0;
}

#define FRESH_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        FRESH_TEST(engines_agree_over_long_runs),
        FRESH_TEST(garbage_collection_keeps_every_clone_and_census),
        FRESH_TEST(outgrowing_memory_is_an_error),
        FRESH_TEST(the_adaptive_engine_shares_what_tiles_cannot_hold),
        FRESH_TEST(resting_tiles_cost_nothing),
        FRESH_TEST(a_ship_that_holds_an_edge_does_not_search_the_tiles_at_rest),
        FRESH_TEST(a_burning_soup_costs_little_more_than_on_tiles),
        FRESH_TEST(a_large_regular_pattern_goes_straight_to_hashlife),
        FRESH_TEST(a_clone_keeps_what_was_learnt),
        FRESH_TEST(a_gun_runs_past_two_to_the_62),
        FRESH_TEST(leaving_space_is_an_error),
        FRESH_TEST(a_vast_tree_is_counted_exactly_and_read_by_the_window),
        FRESH_TEST(trees_go_out_and_come_back_anywhere),
        FRESH_TEST(a_tree_centred_as_in_a_macrocell_file_stays_as_it_is),
        FRESH_TEST(trees_smaller_than_a_leaf_load),
        FRESH_TEST(a_long_step_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
