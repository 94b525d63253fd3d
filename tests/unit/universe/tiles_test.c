/* Runs long enough for tiles to sleep, wake and be dropped, and for the bounds to grow, move and fall back. The plain
 * stepper is too slow for them, so the judge is a board. */
#include "support/open.h"

#include "base/memory.h"
#include "universe/engine.h"

enum { GENERATIONS = 500, FIELD_SIDE = 200, OPEN_SIDE = FIELD_SIDE + 2 * GENERATIONS + 2, PATCH_SIDE = 12 };

/* Their soups settle, and send out ships. Between them they take every path through the tile kernel. */
static const char *const rules[] = {
    "Life",    "Life",       "B36/S125",    "B3/S2-i34q",      "B3678/S34678",
    "B3/S12",  "B017/S01",   "B3/S245",     "B0134567/S01235", "B01245/S01245",
    "23/34/3", "3457/357/5", "LifeHistory",
};

struct trial {
    uint64_t seed;
    struct universe *tiles, *board;
    struct rect field; /* where cells are added */
};

static void add_patch(struct trial *trial)
{
    struct lifegen_error error;
    struct rect field = trial->field;
    struct rect patch = rect_moved((struct rect){-PATCH_SIDE / 2, -PATCH_SIDE / 2, PATCH_SIDE / 2, PATCH_SIDE / 2},
                                   field.left + random_below(&trial->seed, (int)rect_width(field)),
                                   field.top + random_below(&trial->seed, (int)rect_height(field)));
    patch = rect_intersection(patch, field);
    struct plain cells =
        plain_create(trial->tiles->rule, (struct grid){EDGE_DEAD, rect_width(patch), rect_height(patch), 0, 0, 0});
    plain_scatter(&cells, grid_area(&cells.grid), 40, &trial->seed);
    struct universe *both[] = {trial->tiles, trial->board};
    for (size_t i = 0; i < COUNT_OF(both); i++)
        assert_succeeds(both[i]->type->add_window(both[i], patch, cells.cells, rect_width(patch), &error));
    free(cells.cells);
}

static void check_cells(const struct trial *trial)
{
    struct lifegen_error error;
    struct rect bounds, expected;
    assert_succeeds(universe_bounds(trial->tiles, &bounds, &error));
    assert_succeeds(universe_bounds(trial->board, &expected, &error));
    assert_true(rect_equal(bounds, expected));
    static uint8_t cells[2][OPEN_SIDE * OPEN_SIDE];
    assert_succeeds(universe_read(trial->tiles, bounds, cells[0], rect_width(bounds), &error));
    assert_succeeds(universe_read(trial->board, bounds, cells[1], rect_width(bounds), &error));
    assert_true(!memcmp(cells[0], cells[1], rect_width(bounds) * rect_height(bounds)));
}

static void replace_with_clone(struct universe **universe)
{
    struct universe *clone = clone_of(*universe);
    universe_free(*universe);
    *universe = clone;
}

/* Trials differ in their pace and in how often they look, since a look mends what the engine has put off. */
static void run_trial(struct trial *trial)
{
    int longest_step = 1 << random_below(&trial->seed, 7), choices = 40 << random_below(&trial->seed, 3);
    for (int patches = 1 + random_below(&trial->seed, 8); patches--;)
        add_patch(trial);
    for (int left = GENERATIONS, step; left; left -= step) {
        step = 1 + random_below(&trial->seed, min_int(left, longest_step));
        step_by(trial->tiles, step);
        step_by(trial->board, step);
        int choice = random_below(&trial->seed, choices);
        if (choice == 0) {
            add_patch(trial);
        } else if (choice == 1) {
            replace_with_clone(&trial->tiles);
            replace_with_clone(&trial->board);
        } else if (choice < 6) {
            check_cells(trial);
        } else if (choice < 36) {
            assert_same_census(census_of(trial->tiles), census_of(trial->board));
        }
    }
    check_cells(trial);
    universe_free(trial->tiles);
    universe_free(trial->board);
}

static void compare_with_board(struct grid grid, uint64_t number)
{
    struct lifegen_error error;
    struct host host = host_default(), fastest = host;
    host.cpu = number % (host.cpu + 1);
    struct rule *rule = rule_from("%s", rules[number % COUNT_OF(rules)]);
    bool is_open = grid.edge == EDGE_OPEN;
    struct grid board = is_open ? (struct grid){EDGE_DEAD, OPEN_SIDE, OPEN_SIDE, 0, 0, 0} : grid;
    struct trial trial = {
        .seed = number,
        .tiles = tiles_engine.create(&(struct universe){.rule = rule, .host = &host, .grid = grid}, &error),
        .board = universe_create(ENGINE_BOARD, rule, &board, 0, &fastest, &error),
        .field = rect_padded(grid_area(&board), is_open ? -GENERATIONS - 1 : 0),
    };
    assert_succeeds(trial.tiles && trial.board);
    run_trial(&trial);
    rule_free(rule);
}

TEST(long_runs_in_open_space_match_a_board)
{
    for (int number = 0; number < 40; number++)
        compare_with_board((struct grid){0}, number);
}

TEST(long_runs_across_every_edge_match_a_board)
{
    for (int number = 0; number < 80; number++) {
        uint64_t seed = number;
        compare_with_board(random_grid(60 + random_below(&seed, 200), 260, &seed), number);
    }
}

/* The lone cell's tile is dropped during the flight, which renumbers the later ones. */
TEST(the_bounds_fall_back_when_a_glider_eats_a_distant_block)
{
    enum { DISTANCE = 2000 };
    struct host host = host_default();
    struct rule *rule = rule_from("Life");
    struct universe *universe = open_universe(ENGINE_TILES, rule, &host);
    add_rle_at(universe, "2o$2o!", -50, -50);
    add_rle_at(universe, "o!", 500, 10);
    add_rle_at(universe, "2o$2o!", DISTANCE, DISTANCE);
    add_rle_at(universe, "2o$2o!", -10, -10);
    add_rle_at(universe, GLIDER_CELLS, 0, 0);
    for (int looks = 0; looks < 100; looks++) {
        step_by(universe, DISTANCE / 20);
        census_of(universe);
    }
    assert_true(rect_equal(census_of(universe).bounds, (struct rect){-50, -50, -8, -8}));
    universe_free(universe);
    rule_free(rule);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_runs_in_open_space_match_a_board),
        cmocka_unit_test(long_runs_across_every_edge_match_a_board),
        cmocka_unit_test(the_bounds_fall_back_when_a_glider_eats_a_distant_block),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
