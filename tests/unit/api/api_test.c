#include "support/check.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static struct lifegen *open_soup(const char *size)
{
    struct lifegen_error error;
    struct lifegen *life = lifegen_create(&error);
    assert_succeeds(life && lifegen_set(life, "size", size, &error) && lifegen_set(life, "seed", "18", &error) &&
                    lifegen_load(life, NULL, &error));
    return life;
}

TEST(a_soup_reads_as_numpy_draws_it)
{
    struct lifegen_error error;
    struct lifegen *life = open_soup("50");
    uint8_t states[17];
    uint64_t population;
    assert_succeeds(lifegen_read_cells(life, (struct lifegen_area){-1, 0, 17, 1}, states, &error));
    assert_memory_equal(states, ((uint8_t[]){0, 1, 1, 1, 0, 1, 1, 1, 1, 0, 0, 1, 1, 1, 0, 0, 0}), 17);
    assert_succeeds(lifegen_population(life, &population, &error));
    assert_int_equal(population, 1250);
    lifegen_free(life);
}

TEST(the_picture_shows_the_cells)
{
    struct lifegen_error error;
    struct lifegen *life = open_soup("20x10");
    struct lifegen_picture picture;
    uint8_t states[200];
    assert_succeeds(lifegen_set(life, "bare", NULL, &error) && lifegen_set(life, "cell", "4", &error) &&
                    lifegen_set(life, "cell", "1", &error) && lifegen_step(life, 3, &error) &&
                    lifegen_render(life, &picture, &error) &&
                    lifegen_read_cells(life, (struct lifegen_area){0, 0, 20, 10}, states, &error));
    assert_true(picture.width == 20 && picture.height == 10);
    for (size_t i = 0; i < sizeof states; i++)
        assert_memory_equal(picture.rgb + 3 * i, ((uint8_t[]){255, 255 * states[i], 0}), 3);
    lifegen_free(life);
}

/* Only the second handle has rendered before, and so has a font, glyphs and spacing to mistake for the present ones. */
TEST(a_picture_does_not_depend_on_the_renders_before_it)
{
    static const char *const changes[][2] = {
        {"title", "AVATAR {gen}"},
        {"cell", "8"},
        {"title", "a title so long that it has to be set in smaller type than the one before it"},
        {"font", "/usr/share/fonts/truetype/dejavu/DejaVuSerif.ttf"},
        {"title", "To {pop}"},
    };
    struct lifegen_error error;
    struct lifegen *used = open_soup("50");
    for (size_t count = 1; count <= sizeof changes / sizeof *changes; count++) {
        struct lifegen *fresh = open_soup("50");
        struct lifegen_picture expected, picture;
        for (size_t i = 0; i < count; i++)
            assert_succeeds(lifegen_set(fresh, changes[i][0], changes[i][1], &error));
        assert_succeeds(lifegen_set(used, changes[count - 1][0], changes[count - 1][1], &error) &&
                        lifegen_render(fresh, &expected, &error) && lifegen_render(used, &picture, &error));
        assert_true(picture.width == expected.width && picture.height == expected.height);
        assert_int_equal(memcmp(picture.rgb, expected.rgb, 3 * (size_t)picture.width * (size_t)picture.height), 0);
        lifegen_free(fresh);
    }
    lifegen_free(used);
}

TEST(misuse_is_an_error)
{
    struct lifegen_error error;
    struct lifegen *life = lifegen_create(&error);
    assert_refused(lifegen_step(life, 1, &error), "nothing is loaded");
    assert_refused(lifegen_set(life, "szie", "1", &error), "did you mean --size?");
    assert_refused(lifegen_set(life, "size", NULL, &error), "needs a value");
    assert_refused(lifegen_set(life, "json", NULL, &error), "command line only");
    assert_refused(lifegen_load(life, "no-such.rle", &error), "no-such.rle");
    assert_succeeds(lifegen_load(life, "glider", &error));
    assert_refused(lifegen_set(life, "rule", "highlife", &error), "before lifegen_load");
    assert_refused(lifegen_step(life, -1, &error), "cannot step back");
    assert_int_equal(lifegen_generation(life), 0);
    lifegen_free(life);
}

static void cancel_at_half(void *life, const char *stage, double fraction)
{
    if (strcmp(stage, "rendering") == 0 && fraction >= 0.5)
        lifegen_cancel(life);
}

TEST(a_cancelled_save_leaves_nothing_and_can_be_repeated)
{
    struct lifegen_error error;
    char folder[] = "/tmp/lifegen-test-XXXXXX", path[64];
    assert_non_null(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/a.gif", folder);
    struct lifegen *life = open_soup("20");
    assert_succeeds(lifegen_step(life, 7, &error));
    lifegen_observe(life, (struct lifegen_observer){.progress = cancel_at_half, .context = life});
    assert_refused(lifegen_save(life, path, &error), "cancelled");
    assert_int_equal(error.status, LIFEGEN_CANCELLED);
    assert_int_equal(access(path, F_OK), -1);
    lifegen_observe(life, (struct lifegen_observer){0});
    assert_succeeds(lifegen_save(life, path, &error));
    assert_int_equal(lifegen_generation(life), 7);
    assert_true(unlink(path) == 0 && rmdir(folder) == 0);
    lifegen_free(life);
}

static void *cancel(void *life)
{
    lifegen_cancel(life);
    return NULL;
}

TEST(another_thread_can_cancel_a_step)
{
    struct lifegen_error error;
    struct lifegen *life = lifegen_create(&error);
    /* A board that repeats is soon done, so this one must stay chaotic. */
    assert_succeeds(life && lifegen_set(life, "size", "300", &error) && lifegen_set(life, "rule", "B23/S23", &error) &&
                    lifegen_load(life, NULL, &error));
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, cancel, life), 0);
    assert_refused(lifegen_step(life, INT64_C(1) << 50, &error), "cancelled");
    pthread_join(thread, NULL);
    assert_succeeds(lifegen_load(life, NULL, &error) && lifegen_step(life, 1, &error));
    lifegen_free(life);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_soup_reads_as_numpy_draws_it),
        cmocka_unit_test(the_picture_shows_the_cells),
        cmocka_unit_test(a_picture_does_not_depend_on_the_renders_before_it),
        cmocka_unit_test(misuse_is_an_error),
        cmocka_unit_test(a_cancelled_save_leaves_nothing_and_can_be_repeated),
        cmocka_unit_test(another_thread_can_cancel_a_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
