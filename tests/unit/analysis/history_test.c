#include "analysis/history.h"

#include "support/check.h"

/* A block at 2,2 and a blinker centred on 10,5. */
static void check_moving_window(enum history_kind kind, int old_level, int new_level)
{
    struct lifegen_error error;
    struct host host = host_default();
    struct grid grid;
    struct rule *rule = rule_parse("B3/S23:T20,12", NULL, &grid, &error);
    assert_succeeds(rule);
    struct universe *universe = universe_create(ENGINE_AUTO, rule, &grid, 0, &host, &error);
    assert_succeeds(universe);
    struct pattern pattern = {0};
    struct run runs[] = {{2, 2, 2, 1}, {2, 3, 2, 1}, {9, 5, 3, 1}};
    assert_succeeds(pattern_add_runs(&pattern, runs, 3, &error) && pattern_measure(&pattern, &error));
    assert_succeeds(universe_add_pattern(universe, &pattern, &error));

    struct history *history = history_create(kind, 12, &error);
    assert_succeeds(history);
    assert_succeeds(history_cover(history, universe, (struct rect){7, 1, 15, 9}, &error));
    assert_succeeds(history_step(history, universe, 300, &error));
    for (int i = 0; i < 5; i++)
        assert_succeeds(history_step(history, universe, HISTORY_MAX_STEP, &error));
    uint8_t levels[12][20];
    history_read(history, grid_area(&grid), levels[0], sizeof levels[0]);
    assert_int_equal(levels[2][2], 0);

    assert_succeeds(history_cover(history, universe, (struct rect){0, 0, 12, 7}, &error));
    history_shift(history, 1, 2);
    history_read(history, grid_area(&grid), levels[0], sizeof levels[0]);
    assert_int_equal(kind == HISTORY_AGE ? levels[5 + 2][10 + 1] : levels[4 + 2][10 + 1], old_level);
    assert_int_equal(levels[2 + 2][2 + 1], new_level);
    history_free(history);
    pattern_free(&pattern);
    universe_free(universe);
    rule_free(rule);
}

TEST(age_saturates_and_survives_a_move)
{
    check_moving_window(HISTORY_AGE, history_level_count(HISTORY_AGE) - 1, 1);
}

TEST(a_trail_survives_a_move)
{
    check_moving_window(HISTORY_TRAIL, history_level_count(HISTORY_TRAIL) - 2, history_level_count(HISTORY_TRAIL) - 1);
}

TEST(cells_that_come_into_view_were_not_just_born)
{
    check_moving_window(HISTORY_CHANGE, CHANGE_DIED, CHANGE_SURVIVED);
}

TEST(heat_saturates_below_the_living)
{
    check_moving_window(HISTORY_HEAT, history_level_count(HISTORY_HEAT) - 2, history_level_count(HISTORY_HEAT) - 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(age_saturates_and_survives_a_move),
        cmocka_unit_test(a_trail_survives_a_move),
        cmocka_unit_test(cells_that_come_into_view_were_not_just_born),
        cmocka_unit_test(heat_saturates_below_the_living),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
