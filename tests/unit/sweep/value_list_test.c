#include "support/check.h"

#include "base/buffer.h"
#include "sweep/value_list.h"

static void assert_values(const char *text, const char *expected)
{
    struct lifegen_error error;
    struct value_list values;
    struct buffer joined = {0};
    assert_succeeds(value_list_parse(&values, text, false, &error));
    for (int64_t i = 0; i < values.count; i++) {
        struct value_room room;
        buffer_printf(&joined, "%s%s", i ? " " : "", value_list_at(&values, i, &room));
    }
    assert_string_equal(buffer_text(&joined, &error), expected);
    buffer_free(&joined);
    value_list_free(&values);
}

static void assert_bad(const char *text, const char *cause)
{
    struct lifegen_error error;
    struct value_list values;
    assert_refused(value_list_parse(&values, text, false, &error), cause);
    value_list_free(&values);
}

TEST(ranges_are_exact_and_inclusive)
{
    assert_values("0.1..0.7:0.1", "0.1 0.2 0.3 0.4 0.5 0.6 0.7");
    assert_values("0..1:.25", "0 0.25 0.5 0.75 1");
    assert_values("-0.05..0.05:0.05", "-0.05 0 0.05");
    assert_values("1..10:4", "1 5 9");
    assert_values("10..1:-3", "10 7 4 1");
    assert_values("3..3", "3");
    assert_values("1e3..2^11:5e2", "1000 1500 2000");
    assert_values("1e-3..2e-3:5e-4", "0.001 0.0015 0.002");
    assert_values("098..100", "098 099 100");
}

TEST(ends_may_share_a_prefix)
{
    assert_values("W9..W11", "W9 W10 W11");
    assert_values("rule30..31", "rule30 rule31");
    assert_values("B3/S2..B3/S4", "B3/S2 B3/S3 B3/S4");
}

TEST(lists_mix_values_and_ranges)
{
    assert_values("a,1..3,b,7..8,c", "a 1 2 3 b 7 8 c");
    assert_values("../x,0.50,wait...", "../x 0.50 wait...");
}

TEST(a_long_range_is_not_listed)
{
    struct lifegen_error error;
    struct value_list values;
    struct value_room room;
    assert_succeeds(value_list_parse(&values, "1..1e8", false, &error));
    assert_int_equal(values.run_count, 1);
    assert_string_equal(value_list_at(&values, values.count - 1, &room), "100000000");
    value_list_free(&values);
}

TEST(bad_ranges_are_refused)
{
    assert_bad("", "empty");
    assert_bad("1..", "A..B");
    assert_bad("W1..X5", "A..B");
    assert_bad("1..5:", "A..B");
    assert_bad("1..1e99", "A..B");
    assert_bad("1..5:0", "cannot be 0");
    assert_bad("1..5:-1", "empty");
    assert_bad("0..1e8", "more than");
    assert_bad("-1e18..1e18", "more than");
    assert_bad("0..1e17:0.001", "18 digits");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranges_are_exact_and_inclusive), cmocka_unit_test(ends_may_share_a_prefix),
        cmocka_unit_test(lists_mix_values_and_ranges),    cmocka_unit_test(a_long_range_is_not_listed),
        cmocka_unit_test(bad_ranges_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
