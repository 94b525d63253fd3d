#include "analysis/fate.h"

#include "base/memory.h"
#include "support/check.h"
#include "support/specimen.h"

enum { CAP = 100000 };

static const char glider[] = "2bo$obo$b2o!"; /* heads down and right */

static struct fate fate_of(struct specimen *specimen, int64_t cap)
{
    struct lifegen_error error;
    struct fate fate;
    assert_succeeds(fate_find(specimen->universe, cap, &fate, &error));
    specimen_free(specimen);
    return fate;
}

static void assert_fate(struct fate fate, enum fate_kind kind, int64_t period, int64_t settled_at, int population)
{
    assert_string_equal(fate_kind_name(fate.kind), fate_kind_name(kind));
    assert_int_equal(fate.period, period);
    assert_int_equal(fate.settled_at, settled_at);
    assert_int_equal(fate.final_population, population);
}

TEST(knows_the_classics_on_every_engine)
{
    static const struct {
        const char *source;
        enum fate_kind kind;
        int period, settled_at, population;
    } classics[] = {
        {"block", FATE_STILL, 1, 0, 4},        {"blinker", FATE_OSCILLATOR, 2, 0, 3},
        {"pulsar", FATE_OSCILLATOR, 3, 0, 48}, {glider, FATE_SPACESHIP, 4, 0, 5},
        {"gosper", FATE_GUN, 30, 0, 36},       {"diehard", FATE_DIES, 1, 130, 0},
        {"2o$o!", FATE_SETTLES, 1, 1, 4},      {"r-pentomino", FATE_SETTLES, 2, 1103, 116},
        {"acorn", FATE_SETTLES, 2, 5206, 633},
    };
    static const enum engine engines[] = {ENGINE_AUTO, ENGINE_TILES, ENGINE_HASHLIFE};
    for (size_t i = 0; i < COUNT_OF(classics) * COUNT_OF(engines); i++) {
        size_t k = i / COUNT_OF(engines);
        struct specimen *specimen = specimen_create("life", engines[i % COUNT_OF(engines)]);
        specimen_place(specimen, classics[k].source, TRANSFORM_NONE, -7, 1000);
        assert_fate(fate_of(specimen, CAP), classics[k].kind, classics[k].period, classics[k].settled_at,
                    classics[k].population);
    }
}

TEST(reports_displacement_and_peak)
{
    struct fate fate = fate_of(specimen_of("life", glider), CAP);
    assert_true(fate.dx == 1 && fate.dy == 1);
    fate = fate_of(specimen_of("life", "lwss"), CAP);
    assert_true(fate.period == 4 && llabs(fate.dx) == 2 && fate.dy == 0);
    assert_int_equal(fate_of(specimen_of("life", "r-pentomino"), CAP).peak_population, 319);
}

TEST(counts_generations_as_the_universe_does)
{
    struct specimen *specimen = specimen_of("life", "diehard");
    specimen_step(specimen, 100);
    assert_fate(fate_of(specimen, 30), FATE_DIES, 1, 130, 0);
    specimen = specimen_of("life", "gosper");
    specimen_step(specimen, 30);
    assert_fate(fate_of(specimen, CAP), FATE_GUN, 30, 30, 41);
}

TEST(a_cycle_must_close_within_the_cap)
{
    assert_fate(fate_of(specimen_of("B3/S23:T8,6", glider), 96), FATE_OSCILLATOR, 96, 0, 5);
    assert_int_equal(fate_of(specimen_of("B3/S23:T8,6", glider), 95).kind, FATE_UNSETTLED);
    assert_fate(fate_of(specimen_of("life", "r-pentomino"), 1105), FATE_SETTLES, 2, 1103, 116);
    struct fate fate = fate_of(specimen_of("life", "r-pentomino"), 1104);
    assert_true(fate.kind == FATE_UNSETTLED && fate.followed_to == 1104 && fate.final_population == 116);
    assert_fate(fate_of(specimen_of("life", "gosper"), 80), FATE_GUN, 30, 0, 36);
    assert_int_equal(fate_of(specimen_of("life", "diehard"), 129).kind, FATE_UNSETTLED);
    assert_int_equal(fate_of(specimen_of("life", "block"), 0).kind, FATE_UNSETTLED);
}

TEST(an_empty_universe_is_dead_from_the_start)
{
    assert_fate(fate_of(specimen_create("life", ENGINE_AUTO), CAP), FATE_DIES, 1, 0, 0);
}

static struct specimen *with_another(const char *first, const char *second, enum transform transform, int64_t left,
                                     int64_t top)
{
    struct specimen *specimen = specimen_of("life", first);
    specimen_place(specimen, second, transform, left, top);
    return specimen;
}

TEST(a_collision_after_the_cap_is_no_escape)
{
    assert_int_equal(fate_of(with_another(glider, "block", TRANSFORM_NONE, 5000, 5000), 2000).kind, FATE_UNSETTLED);
    assert_int_equal(fate_of(with_another(glider, glider, TRANSFORM_FLIPX, 9000, 0), 2000).kind, FATE_UNSETTLED);
    assert_int_equal(fate_of(with_another("gosper", "block", TRANSFORM_NONE, 5014, 5000), 2000).kind, FATE_UNSETTLED);
    assert_int_equal(fate_of(with_another("gosper", "gosper", TRANSFORM_FLIPX, 9000, 0), 2000).kind, FATE_UNSETTLED);
    /* This glider crosses the stream's path long after the head has gone by. */
    assert_int_equal(fate_of(with_another("gosper", glider, TRANSFORM_FLIPX, 9000, -5000), 2000).kind, FATE_UNSETTLED);
}

TEST(ships_that_will_miss_have_escaped_already)
{
    assert_fate(fate_of(with_another(glider, "block", TRANSFORM_NONE, 5000, 4900), 200), FATE_SETTLES, 1, 0, 9);
    assert_fate(fate_of(with_another(glider, glider, TRANSFORM_FLIPX, 9000, 300), 200), FATE_SETTLES, 4, 0, 10);
    assert_fate(fate_of(with_another("gosper", "gosper", TRANSFORM_NONE, 100, -30), CAP), FATE_GUN, 30, 0, 72);
    assert_fate(fate_of(with_another("gosper", glider, TRANSFORM_ROT180, -20, -20), CAP), FATE_GUN, 30, 0, 41);
}

TEST(a_quiet_oscillator_sets_the_period_beside_a_ship)
{
    assert_int_equal(fate_of(with_another("pentadecathlon", glider, TRANSFORM_NONE, 30, 30), CAP).period, 15);
}

TEST(a_ship_in_a_tube_moves_only_along_it)
{
    struct fate fate = fate_of(specimen_of("B3/S23:T0,10", glider), CAP);
    assert_fate(fate, FATE_SPACESHIP, 40, 0, 5);
    assert_true(fate.dx == 10 && fate.dy == 0);
    assert_int_equal(fate_of(specimen_of("B3/S23:P0,200", glider), CAP).kind, FATE_SETTLES);
}

TEST(b0_repeats_only_in_the_same_phase)
{
    struct fate fate = fate_of(specimen_of("B03/S23:T8,8", "o!"), CAP);
    assert_true(fate.kind != FATE_UNSETTLED && fate.period % 2 == 0);
}

TEST(an_elementary_board_settles_once_it_has_scrolled)
{
    assert_fate(fate_of(specimen_of("W0:T9,20", "o!"), CAP), FATE_DIES, 1, 20, 0);
    assert_fate(fate_of(specimen_of("W4:T9,20", "o!"), CAP), FATE_SETTLES, 1, 19, 20);
    assert_fate(fate_of(specimen_of("W2:T9,20", "o!"), CAP), FATE_SETTLES, 9, 19, 20);
    /* An odd rule fills an empty row. */
    assert_fate(fate_of(specimen_create("W1:T9,20", ENGINE_AUTO), CAP), FATE_SETTLES, 2, 19, 90);
}

TEST(growth_that_is_not_ships_is_no_gun)
{
    assert_int_equal(fate_of(specimen_of("W4", "o!"), 1000).kind, FATE_UNSETTLED);
}

TEST(hands_over_the_universe_at_the_cap)
{
    struct lifegen_error error;
    struct specimen *specimen = specimen_of("B3/S23:T64,64", "acorn");
    struct universe *reached = NULL;
    struct fate fate;
    assert_succeeds(fate_find_ending(specimen->universe, 50, &fate, &reached, &error));
    assert_true(fate.kind == FATE_UNSETTLED && reached->generation == 50);
    universe_free(reached);
    specimen_free(specimen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(knows_the_classics_on_every_engine),
        cmocka_unit_test(reports_displacement_and_peak),
        cmocka_unit_test(counts_generations_as_the_universe_does),
        cmocka_unit_test(a_cycle_must_close_within_the_cap),
        cmocka_unit_test(an_empty_universe_is_dead_from_the_start),
        cmocka_unit_test(a_collision_after_the_cap_is_no_escape),
        cmocka_unit_test(ships_that_will_miss_have_escaped_already),
        cmocka_unit_test(a_quiet_oscillator_sets_the_period_beside_a_ship),
        cmocka_unit_test(a_ship_in_a_tube_moves_only_along_it),
        cmocka_unit_test(b0_repeats_only_in_the_same_phase),
        cmocka_unit_test(an_elementary_board_settles_once_it_has_scrolled),
        cmocka_unit_test(growth_that_is_not_ships_is_no_gun),
        cmocka_unit_test(hands_over_the_universe_at_the_cap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
