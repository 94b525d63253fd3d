#include "base/memory.h"
#include "pattern/pattern.h"
#include "support/check.h"

static struct lifegen_error error;

static struct pattern parsed(const char *text)
{
    struct pattern pattern;
    assert_succeeds(pattern_parse(text, strlen(text), "f", &pattern, &error));
    return pattern;
}

TEST(runs_and_trees_turn_alike)
{
    static const char *const sources[] = {"3o$o!", "[M2]\n***$*$\n4 0 1 0 0\n",
                                          "[M2]\n1 1 1 1 0\n1 1 0 0 0\n2 1 2 0 0\n"};
    static const char *const expected[] = {
        [TRANSFORM_NONE] = "3o$o!",     [TRANSFORM_ROT90] = "2o$bo$bo!", [TRANSFORM_ROT180] = "2bo$3o!",
        [TRANSFORM_ROT270] = "o$o$2o!", [TRANSFORM_FLIPX] = "3o$2bo!",   [TRANSFORM_FLIPY] = "o$3o!",
    };
    for (size_t source = 0; source < COUNT_OF(sources); source++)
        for (enum transform transform = 0; transform < COUNT_OF(expected); transform++) {
            struct pattern pattern = parsed(sources[source]);
            struct buffer cells = {0};
            assert_succeeds(pattern_place(&pattern, transform, -5, 9, &error) && pattern_measure(&pattern, &error) &&
                            pattern_append_inline(&cells, &pattern, &error));
            assert_string_equal(buffer_text(&cells, &error), expected[transform]);
            assert_true(pattern.bounds.left == -5 && pattern.bounds.top == 9);
            buffer_free(&cells);
            pattern_free(&pattern);
        }
}

TEST(a_pattern_sits_where_golly_puts_it)
{
    static const struct {
        const char *text;
        int64_t width, height, left, top;
    } cases[] = {
        {"x = 3, y = 1\n3o!", 0, 0, 0, 0},
        {"x = 3, y = 1\n3o!", 8, 8, 3, 4},
        {"x = 4, y = 2\n$b3o!", 9, 9, 3, 4},
        {"x = 3, y = 1\n3o!", 0, 8, -1, 4},
        {"#CXRLE Pos=-4,1\n3o!", 8, 8, 0, 5},
        {"x = 0, y = 0, rule = B3/S23:T8,8\nb3o!", 8, 8, 1, 0},
        {"#MCell\n#BOARD 8x8\n#L 3A", 8, 8, 3, 4},
        /* Where Golly would clip it, or it has no place of its own, it is centred. */
        {"b3o!", 8, 8, 3, 4},
        {"x = 1, y = 1\n7o!", 8, 8, 1, 4},
        {"#CXRLE Pos=500,500\n3o!", 8, 8, 3, 4},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct pattern pattern = parsed(cases[i].text);
        struct grid grid = {.edge = EDGE_TORUS, .width = cases[i].width, .height = cases[i].height};
        assert_succeeds(pattern_place_on_grid(&pattern, &grid, &error) && pattern_measure(&pattern, &error));
        assert_int_equal(pattern.bounds.left, cases[i].left);
        assert_int_equal(pattern.bounds.top, cases[i].top);
        pattern_free(&pattern);
    }
}

TEST(a_pattern_is_never_clipped)
{
    const struct grid grid = {.edge = EDGE_TORUS, .width = 8, .height = 6};
    struct pattern wide = parsed("9o$o!"), astray = parsed("#CXRLE Pos=3,0\nx = 3, y = 1, rule = B3/S23:T8,6\n3o!");
    assert_refused(pattern_place_on_grid(&wide, &grid, &error), "the 9x2 pattern does not fit the 8x6 board");
    assert_refused(pattern_place_on_grid(&astray, &grid, &error), "at its saved position");
    assert_refused(pattern_place(&wide, TRANSFORM_NONE, COORDINATE_LIMIT - 8, 0, &error), "past the limit");
    pattern_free(&wide);
    pattern_free(&astray);
}

TEST(runs_sort_into_row_order_at_any_scale)
{
    enum { SIDE = 23, COUNT = SIDE * SIDE };
    for (int shift = 0; shift < 59; shift += 6) {
        struct run runs[COUNT];
        for (int i = 0; i < COUNT; i++) {
            int place = i * 101 % COUNT;
            runs[i] = (struct run){(place % SIDE - 11) * (INT64_C(1) << shift),
                                   (place / SIDE - 11) * (INT64_C(1) << shift), (uint32_t)place, 1};
        }
        assert_succeeds(runs_sort(runs, COUNT, &error));
        for (int i = 0; i < COUNT; i++)
            assert_int_equal(runs[i].length, i);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_and_trees_turn_alike),
        cmocka_unit_test(a_pattern_sits_where_golly_puts_it),
        cmocka_unit_test(a_pattern_is_never_clipped),
        cmocka_unit_test(runs_sort_into_row_order_at_any_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
