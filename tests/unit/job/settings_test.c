#include "support/check.h"

#include "base/memory.h"
#include "job/options.h"

static struct settings settings;

static void assert_written_as(const char *name, const char *typed, const char *expected)
{
    struct lifegen_error error;
    struct buffer command = {0}, wanted = {0};
    enum option_id id;
    settings_init(&settings);
    assert_succeeds(option_find(name, &id, &error) && settings_set(&settings, id, typed, &error));
    settings_append_command(&command, &settings);
    buffer_printf(&wanted, "lifegen --%s %s", name, expected);
    assert_string_equal(buffer_text(&command, &error), buffer_text(&wanted, &error));
    buffer_free(&command);
    buffer_free(&wanted);
}

TEST(values_are_written_one_way_however_typed)
{
    static const char *const rows[][3] = {
        {"generations", "1e6", "1000000"},
        {"generations", "2^62", "4611686018427387904"},
        {"generations", "1.5E3", "1500"},
        {"size", "80X80", "80"},
        {"size", "2^10 x 1e2", "1024x100"},
        {"density", ".3750", "0.375"},
        {"density", "1e-3", "0.001"},
        {"density", "0.30000000000000004", "0.30000000000000004"},
        {"edge", "KLEIN", "klein"},
        {"step", "1..2^12", "1..4096"},
        {"step", "4..4", "4"},
        {"fps", "12.50", "12.5"},
        {"fps", "60000/2002", "30000/1001"},
        {"hold", "1.5s", "1.5"},
        {"max-size", "10MB", "10000000"},
        {"max-memory", "1.5 GiB", "1610612736"},
        {"resolution", "4K", "3840x2160"},
        {"resolution", "500x500", "500x500"},
        {"view", "-5, -6, 10, 20", "-5,-6,10,20"},
        {"camera", "12.5%:-1,2,30.5", "12.5%:-1,2,30.5"},
        {"place", "a@b.rle@-1,2:ROT90", "a@b.rle@-1,2:rot90"},
        {"colors", "Black, #fff", "'#000000,#ffffff'"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_written_as(rows[i][0], rows[i][1], rows[i][2]);
}

TEST(bad_values_are_refused_with_the_option_named)
{
    static const struct {
        enum option_id id;
        const char *text;
    } rows[] = {
        {OPTION_SIZE, "0"},
        {OPTION_SIZE, "10x"},
        {OPTION_SIZE, "99999999999999999999999"},
        {OPTION_GENERATIONS, "-1"},
        {OPTION_GENERATIONS, "1.5"},
        {OPTION_GENERATIONS, "2^64"},
        {OPTION_GENERATIONS, "1e99"},
        {OPTION_GENERATIONS, "1,000"},
        {OPTION_GENERATIONS, ""},
        {OPTION_DENSITY, "2"},
        {OPTION_DENSITY, "nan"},
        {OPTION_DENSITY, "0,5"},
        {OPTION_SEED, "4294967296"},
        {OPTION_FPS, "0"},
        {OPTION_FPS, "30/0"},
        {OPTION_STEP, "0"},
        {OPTION_STEP, "1.."},
        {OPTION_DURATION, "0"},
        {OPTION_VIEW, "0,0,0,5"},
        {OPTION_CAMERA, "101%:0,0,9"},
        {OPTION_PLACE, "glider"},
        {OPTION_PLACE, "@1,1"},
        {OPTION_COLORS, "red"},
        {OPTION_MAX_SIZE, "10XB"},
        {OPTION_MAX_SIZE, "1e18TB"},
        {OPTION_SHARD, "4/4"},
        {OPTION_RESOLUTION, "1080"},
        {OPTION_SAVE, ""},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct lifegen_error error;
        settings_init(&settings);
        assert_refused(settings_set(&settings, rows[i].id, rows[i].text, &error), option_specs[rows[i].id].name);
        assert_int_equal(error.status, LIFEGEN_BAD_INPUT);
        assert_false(settings.given[rows[i].id]);
    }
}

TEST(an_option_given_twice_must_agree)
{
    struct lifegen_error error;
    settings_init(&settings);
    assert_succeeds(settings_set(&settings, OPTION_SIZE, "100", &error));
    assert_succeeds(settings_set(&settings, OPTION_SIZE, "1e2x100", &error));
    assert_refused(settings_set(&settings, OPTION_SIZE, "50", &error), "100 was given already");
}

TEST(a_full_list_is_refused)
{
    struct lifegen_error error;
    settings_init(&settings);
    for (int i = 0; i < MAX_TEXTS; i++)
        assert_succeeds(settings_set(&settings, OPTION_SAVE, "a.gif", &error));
    assert_int_equal(settings.saves.count, MAX_TEXTS);
    assert_refused(settings_set(&settings, OPTION_SAVE, "a.gif", &error), "at most 64 times");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_written_one_way_however_typed),
        cmocka_unit_test(bad_values_are_refused_with_the_option_named),
        cmocka_unit_test(an_option_given_twice_must_agree),
        cmocka_unit_test(a_full_list_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
