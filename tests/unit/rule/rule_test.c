#include "base/memory.h"
#include "rule/rule.h"
#include "support/check.h"

static struct lifegen_error error;

#define LIFE_MAP "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA"

static struct rule *parsed(const char *text)
{
    struct rule *rule = rule_parse(text, NULL, &(struct grid){0}, &error);
    assert_succeeds(rule != NULL);
    return rule;
}

static void assert_written_as(const char *text, const char *expected)
{
    struct grid grid;
    struct buffer written = {0};
    struct rule *rule = rule_parse(text, NULL, &grid, &error);
    assert_succeeds(rule != NULL);
    buffer_append_text(&written, rule->text);
    grid_append_suffix(&written, &grid);
    assert_string_equal(buffer_text(&written, &error), expected);
    buffer_free(&written);
    rule_free(rule);
}

TEST(every_spelling_is_written_as_golly_writes_it)
{
    static const char *const cases[][2] = {
        {"b3s23", "B3/S23"},
        {"S23/B3", "B3/S23"},
        {"23/3", "B3/S23"},
        {"B3_S23", "B3/S23"},
        {"B3/23", "B3/S23"},
        {" B3 / S32 ", "B3/S23"},
        {"LIFE", "B3/S23"},
        {"Conway's Life", "B3/S23"},
        {"B3", "B3/S"},
        {"B3aceijknqry/S23", "B3/S23"},
        {"Day & Night", "B3678/S34678"},
        {"b2/s013v", "B2/S013V"},
        {"B2/S34H", "B2/S34H"},
        {"B2KNICE/S4ytw", "B2-a/S4twy"},
        {"B2/S/3", "/2/3"},
        {"B2/S/C3", "/2/3"},
        {"g3b2s", "/2/3"},
        {"Brian's Brain", "/2/3"},
        {"23/3/2", "B3/S23"},
        {"34/2V/4", "34/2/4V"},
        {LIFE_MAP "==", LIFE_MAP},
        {"mapAAD//w==/3", "MAPAAD//w/3"},
        {"5,34,45,34,58", "R5,C0,M1,S34..58,B34..45,NM"},
        {"r2, c3, m0, s2..4, b3..3, nc", "R2,C3,M0,S2..4,B3..3,NC"},
        {"R1,C2,S2-3,B3", "R1,C0,M0,S2..3,B3..3,NM"},
        {"R2,C0,M1,S3-4,9,B3,5,NN", "R2,C2,S2-3,8,B3,5,NN"},
        {"R2,C2,S,B3", "R2,C2,S,B3,NM"},
        {"r1/t3/c3", "R1/T3/C3/NM"},
        {"w22", "W22"},
        {"Rule 45", "W45"},
        {"wireworld", "WireWorld"},
        {"b3s23history", "LifeHistory"},
        {"HighLifeHistory", "B36/S23History"},
        {"langtons-ant", "Langtons-Ant"},
        {"life:t8", "B3/S23:T8,8"},
        {"life:T30+35,20", "B3/S23:T30+5,20"},
        {"life:T30,20-2", "B3/S23:T30,20-2"},
        {"life:K30,20", "B3/S23:K30,20*"},
        {"life:K30*+5,20", "B3/S23:K30*+1,20"},
        {"life:S30,30", "B3/S23:S30"},
        {"life:P30,0", "B3/S23:P30,0"},
        {"life:T0,0", "B3/S23"},
        {"bugs:T4,40", "R5,C0,M1,S34..58,B34..45,NM:T10,40"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_written_as(cases[i][0], cases[i][1]);
        assert_written_as(cases[i][1], cases[i][1]);
    }
    for (const struct rule_name *known = rule_names; known->name; known++)
        assert_written_as(known->name, known->text);
}

TEST(a_bad_rule_is_refused_with_its_cause)
{
    static const char *const cases[][2] = {
        {"B3/S2Q", "the rule B3/S2Q is not valid: the count 2 has no letter q"},
        {"B9/S", "from 0 to 8"},
        {"B3/S2-", "must be followed by letters"},
        {"B0c/S", "has no letter c"},
        {"B3/B2", "at most once"},
        {"B5/SV", "5 neighbours in a neighbourhood of 4"},
        {"B2a/SH", "cannot go with V or H"},
        {"/0/3", "cannot have B0"},
        {"/2/257", "from 2 to 256"},
        {"/2/", "number of states"},
        {"MAPAAAAAAA", "86, 22 or 6"},
        {"W256", "W0 to W255"},
        {"R501,C0,M1,S1..2,B1..2,NM", "from 1 to 500"},
        {"R1,C0,M0,S1..9,B1..2,NM", "above the 8 cells"},
        {"R1,C0,M0,S3..2,B1..2,NM", "wrong order"},
        {"R2,C2,S2,B3,NX", "NM, NN or NC, not NX"},
        {"R2,S2,B3", "expected a rule like"},
        {"R1/T9/C3/NM", "threshold"},
        {"B03/S23History", "without B0"},
        {"LifeHistoryHistory", "only once"},
        {"LifeSuper", "the rule LifeSuper is not supported"},
        {"JvN29", "the rule JvN29 is not supported"},
        {"highlfe", "unknown rule highlfe; did you mean highlife?"},
        {"Langtons-Loop", "did you mean Langtons-Loops?"},
        {"", "empty"},
        {"life:Q3", "is not P, T, K, C or S"},
        {"life:T3+1,3+1", "not both"},
        {"life:T0,3+1", "unbounded side"},
        {"life:P3+1,3", "cannot have a shift"},
        {"life:K5*+1,4", "must be even"},
        {"life:K4*,4*", "too many"},
        {"life:C0,4", "above 0"},
        {"life:S3,4", "square"},
        {"life:T99999999999999999999", "over the limit"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(rule_parse(cases[i][0], NULL, &(struct grid){0}, &error) != NULL, cases[i][1]);
        assert_int_equal(error.status, LIFEGEN_BAD_INPUT);
    }
}

TEST(a_map_that_only_counts_runs_as_totalistic)
{
    struct rule *map = parsed(LIFE_MAP), *life = parsed("life"), *hensel = parsed("B2-a/S12");
    assert_int_equal(map->family, RULE_TOTALISTIC);
    assert_int_equal(map->phases[0].birth, 1 << 3);
    assert_int_equal(map->phases[0].survival, 1 << 2 | 1 << 3);
    assert_memory_equal(map->phases[0].next, life->phases[0].next, sizeof map->phases[0].next);
    assert_int_equal(hensel->family, RULE_MAP);
    rule_free(map);
    rule_free(life);
    rule_free(hensel);
}

TEST(b0_is_emulated)
{
    struct rule *negative = parsed("B0123478/S01234678"), *flashing = parsed("B03/S23");
    assert_int_equal(negative->phase_count, 1);
    assert_int_equal(negative->phases[0].birth, 1 << 3);
    assert_int_equal(negative->phases[0].survival, 1 << 2 | 1 << 3);
    assert_int_equal(flashing->phase_count, 2);
    assert_int_equal(flashing->phases[0].birth, 0x1ff & ~(1 << 0 | 1 << 3));
    assert_int_equal(flashing->phases[1].birth, 1 << 5 | 1 << 6);
    assert_int_equal(flashing->phases[1].survival, 1 << 5 | 1 << 8);
    rule_free(negative);
    rule_free(flashing);
}

TEST(larger_counts_include_the_cell)
{
    struct rule *rule = parsed("R3,C0,M0,S2..3,B0..0,NC");
    assert_int_equal(rule->max_count, 37);
    assert_memory_equal(rule->survives, ((uint8_t[]){0, 0, 0, 1, 1, 0}), 6);
    assert_false(rule_keeps_space_empty(rule));
    rule_free(rule);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_is_written_as_golly_writes_it),
        cmocka_unit_test(a_bad_rule_is_refused_with_its_cause),
        cmocka_unit_test(a_map_that_only_counts_runs_as_totalistic),
        cmocka_unit_test(b0_is_emulated),
        cmocka_unit_test(larger_counts_include_the_cell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
