#include "support/check.h"
#include "support/plain.h"

static struct lifegen_error error;
static struct host host;

static struct universe *start_from(const struct plain *plain)
{
    struct universe *universe =
        universe_create(ENGINE_AUTO, plain->rule, &plain->grid, plain->generation, &host, &error);
    assert_succeeds(universe);
    plain_copy_to(plain, universe, 0, 0);
    return universe;
}

static void add_row(struct plain *plain)
{
    int64_t width = plain->grid.width, height = plain->grid.height;
    const uint8_t *row = plain->cells + min_int64(plain->generation, height - 1) * width;
    bool wraps = plain->grid.edge == EDGE_TORUS;
    uint8_t next[200];
    for (int64_t x = 0; x < width; x++) {
        int west = x > 0 ? row[x - 1] : wraps && row[width - 1], east = x + 1 < width ? row[x + 1] : wraps && row[0];
        next[x] = plain->rule->number >> (4 * west + 2 * row[x] + east) & 1;
    }
    if (++plain->generation >= height)
        memmove(plain->cells, plain->cells + width, (height - 1) * width);
    memcpy(plain->cells + min_int64(plain->generation, height - 1) * width, next, width);
}

TEST(every_rule_is_literal_and_scrolls_and_resumes)
{
    uint64_t seed = 1;
    for (int number = 0; number < 256; number++) {
        struct rule *rule = rule_from("W%d", number);
        struct plain plain = plain_create(rule, (struct grid){.edge = EDGE_DEAD + random_below(&seed, 2),
                                                              .width = 1 + random_below(&seed, 140),
                                                              .height = 1 + random_below(&seed, 12)});
        plain_scatter(&plain, (struct rect){0, 0, plain.grid.width, 1}, 50, &seed);
        host.cpu = number % (machine_cpu_level() + 1);
        struct universe *universe = start_from(&plain);
        for (int step = 1; step < 11; step++) {
            for (int i = 0; i < step; i++)
                add_row(&plain);
            assert_succeeds(universe_step(universe, step, &error));
            assert_matches_plain(universe, &plain, 0, 0);
            if (step != 2 && step != 3)
                continue;
            struct universe *successor = step == 2 ? start_from(&plain) : universe_clone(universe, &error);
            assert_succeeds(successor);
            universe_free(universe);
            universe = successor;
        }
        universe_free(universe);
        free(plain.cells);
        rule_free(rule);
    }
}

TEST(a_census_is_right_while_filling_and_scrolling)
{
    uint64_t seed = 2;
    struct rule *rule = rule_from("W110");
    struct plain plain = plain_create(rule, (struct grid){.edge = EDGE_DEAD, .width = 70, .height = 30});
    plain.cells[50] = 1;
    struct universe *universe = start_from(&plain);
    for (int step = 0; plain.generation < 70; step = random_below(&seed, 4)) {
        uint8_t before[70 * 30];
        memcpy(before, plain.cells, sizeof before);
        for (int i = 0; i < step; i++)
            add_row(&plain);
        assert_succeeds(universe_step(universe, step, &error));
        assert_census_matches(universe, &plain, before, 0, 0);
    }
    universe_free(universe);
    free(plain.cells);
    rule_free(rule);
}

TEST(rule_30_has_its_published_centre_column)
{
    enum { ROWS = 32 };
    const char published[] = "11011100110001011001001110101110"; /* OEIS A051023 */
    struct rule *rule = rule_from("rule30");
    struct plain plain = plain_create(rule, (struct grid){.edge = EDGE_TORUS, .width = 2 * ROWS + 1, .height = ROWS});
    plain.cells[ROWS] = 1;
    struct universe *universe = start_from(&plain);
    uint8_t column[ROWS];
    assert_succeeds(universe_step(universe, ROWS - 1, &error));
    assert_succeeds(universe_read(universe, (struct rect){ROWS, 0, ROWS + 1, ROWS}, column, 1, &error));
    for (int y = 0; y < ROWS; y++)
        assert_int_equal('0' + column[y], published[y]);
    universe_free(universe);
    free(plain.cells);
    rule_free(rule);
}

TEST(a_picture_that_is_still_filling_has_not_repeated)
{
    struct rule *rule = rule_from("W0");
    struct plain plain = plain_create(rule, (struct grid){.edge = EDGE_TORUS, .width = 5, .height = 3});
    plain.cells[2] = 1;
    struct universe *before = start_from(&plain), *after = start_from(&plain);
    assert_succeeds(universe_step(after, 1, &error));
    for (int generation = 0; generation < 5; generation++) {
        bool equal;
        assert_succeeds(universe_equal(before, after, RECT_EVERYWHERE, 0, 0, &equal, &error));
        assert_int_equal(equal, generation >= 3);
        assert_succeeds(universe_step(before, 1, &error) && universe_step(after, 1, &error));
    }
    universe_free(before);
    universe_free(after);
    free(plain.cells);
    rule_free(rule);
}

TEST(long_steps_skip_whole_cycles)
{
    enum { PERIOD = 7 };
    struct rule *rule = rule_from("W170"); /* each row is the last, moved a cell west */
    struct plain plain = plain_create(rule, (struct grid){.edge = EDGE_TORUS, .width = PERIOD, .height = 3});
    plain.cells[0] = plain.cells[2] = 1;
    struct universe *universe = start_from(&plain);
    assert_succeeds(universe_step(universe, (INT64_C(1) << 50) * PERIOD + 5, &error));
    for (int i = 0; i < 5; i++)
        add_row(&plain);
    plain.generation += (INT64_C(1) << 50) * PERIOD;
    assert_matches_plain(universe, &plain, 0, 0);
    universe_free(universe);
    free(plain.cells);
    rule_free(rule);
}

int main(void)
{
    host = host_default();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_rule_is_literal_and_scrolls_and_resumes),
        cmocka_unit_test(a_census_is_right_while_filling_and_scrolling),
        cmocka_unit_test(rule_30_has_its_published_centre_column),
        cmocka_unit_test(a_picture_that_is_still_filling_has_not_repeated),
        cmocka_unit_test(long_steps_skip_whole_cycles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
