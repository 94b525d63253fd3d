#include "analysis/camera.h"

#include <math.h>

#include "base/memory.h"
#include "support/check.h"
#include "support/specimen.h"

static struct timeline steady(int64_t generations, int64_t step)
{
    return (struct timeline){PACE_STEADY, ceiling_divide(generations, step) + 1, generations, step, step};
}

static struct camera plan(struct specimen *specimen, struct camera_request request, struct timeline timeline)
{
    struct lifegen_error error;
    struct camera camera;
    assert_succeeds(camera_plan(&camera, &request, specimen->universe, &timeline, &error));
    specimen_free(specimen);
    return camera;
}

static struct rect fit(struct specimen *specimen, int64_t generations)
{
    struct camera camera = plan(specimen, (struct camera_request){.mode = VIEW_FIT}, steady(generations, 1));
    assert_false(camera.pans || camera.zooms);
    struct rect home = camera.home;
    camera_free(&camera);
    return home;
}

static double centre_x(const struct camera *camera, int64_t frame)
{
    struct view view = camera_view(camera, frame);
    return (double)view.anchor_x + view.left + view.width / 2;
}

TEST(a_board_is_shown_whole)
{
    struct camera camera =
        plan(specimen_of("B3/S23:T80,60", "glider"), (struct camera_request){.pad = -1}, steady(9, 1));
    assert_true(rect_equal(camera.home, (struct rect){0, 0, 80, 60}));
}

TEST(a_fit_holds_every_phase_and_a_ships_whole_path)
{
    struct rect view = fit(specimen_of("life", "pentadecathlon"), 720);
    assert_int_equal(rect_width(view) * rect_height(view), 16 * 9);
    assert_true(rect_equal(fit(specimen_of("life", "glider"), 400), (struct rect){0, 0, 103, 103}));
    assert_true(rect_equal(fit(specimen_of("life", "3o!"), 0), (struct rect){0, 0, 3, 1}));
}

TEST(escaping_gliders_do_not_shrink_a_fit)
{
    for (int64_t generations = 2000; generations < 10000000; generations *= 50) {
        assert_in_range(rect_width(fit(specimen_of("life", "r-pentomino"), generations)), 100, 130);
        struct specimen *still = specimen_of("life", "r-pentomino");
        specimen_step(still, generations);
        assert_in_range(rect_width(fit(still, 0)), 100, 130);
    }
}

TEST(a_gun_shows_a_stretch_of_its_stream)
{
    for (int64_t generations = 300; generations < 100000; generations *= 10) {
        struct rect view = fit(specimen_of("life", "gosper"), generations);
        assert_true(rect_contains(view, (struct rect){0, 0, 36, 30}) && rect_width(view) < 70);
    }
}

TEST(a_glider_on_its_way_in_is_framed)
{
    struct specimen *specimen = specimen_of("life", "glider");
    specimen_place(specimen, "pulsar", TRANSFORM_NONE, 300, 300);
    assert_true(rect_contains(fit(specimen, 100), (struct rect){0, 0, 313, 313}));
}

TEST(a_far_stray_is_left_out_of_a_large_pattern)
{
    struct lifegen_error error;
    struct specimen *specimen = specimen_create("life", ENGINE_AUTO);
    struct rect soup = {0, 0, 1000, 1000};
    assert_succeeds(universe_add_soup(specimen->universe, &(struct soup_recipe){1, 0.5, 2}, soup, &error));
    specimen_place(specimen, "block", TRANSFORM_NONE, -5000000, 9000000);
    struct rect view = fit(specimen, 0);
    assert_true(rect_contains(view, soup) && rect_contains(rect_padded(soup, 500), view));
}

TEST(follow_keeps_a_ships_pace)
{
    struct camera_request request = {.mode = VIEW_FOLLOW, .pad = -1};
    struct camera camera = plan(specimen_of("life", "glider"), request, steady(1000, 1));
    assert_true(camera.pans && !camera.zooms && rect_width(camera.home) < 16);
    for (int64_t frame = 1; frame <= 1000; frame++) {
        assert_float_equal(centre_x(&camera, frame), 1.5 + (double)frame / 4, 1);
        assert_float_equal(centre_x(&camera, frame) - centre_x(&camera, frame - 1), 0.25, 0.02);
    }
    camera_free(&camera);
}

TEST(follow_keeps_up_with_a_growing_step)
{
    struct timeline timeline = {PACE_GROWING, 200, 0, 1, 100000};
    for (int64_t frame = 0; frame < timeline.frames; frame++)
        timeline.generations += timeline_step_before(&timeline, frame);
    struct camera_request request = {.mode = VIEW_FOLLOW, .pad = -1};
    struct camera camera = plan(specimen_of("life", "glider"), request, timeline);
    for (int64_t frame = 0, generation = 0; frame < timeline.frames; frame++) {
        generation += timeline_step_before(&timeline, frame);
        assert_true(fabs(centre_x(&camera, frame) - 1.5 - (double)generation / 4) < 2);
    }
    camera_free(&camera);
}

TEST(follow_zooms_out_with_growth)
{
    struct camera_request request = {.mode = VIEW_FOLLOW, .pad = -1};
    struct camera camera = plan(specimen_of("B1357/S1357", "o!"), request, steady(200, 1));
    assert_true(camera.zooms && camera_view(&camera, 0).width < 60);
    for (int64_t frame = 1; frame <= 200; frame++) {
        double width = camera_view(&camera, frame).width;
        assert_true(width >= (double)(2 * frame + 1) && width >= camera_view(&camera, frame - 1).width);
    }
    camera_free(&camera);
}

static struct camera tour(const struct keyframe *keyframes, size_t count, struct timeline timeline)
{
    struct camera_request request = {.mode = VIEW_KEYFRAMES, .keyframes = keyframes, .keyframe_count = count};
    return plan(specimen_of("life", "block"), request, timeline);
}

TEST(keyframes_ease_a_pan_and_hold_outside_it)
{
    const struct keyframe keyframes[] = {{.generation = 160, .x = 100, .width = 40}, {.generation = 40, .width = 40}};
    struct camera camera = tour(keyframes, COUNT_OF(keyframes), steady(200, 2));
    assert_true(camera.pans && !camera.zooms);
    assert_true(centre_x(&camera, 0) == 0 && centre_x(&camera, 20) == 0 && centre_x(&camera, 21) < 0.1);
    assert_true(centre_x(&camera, 50) == 50 && centre_x(&camera, 80) == 100 && centre_x(&camera, 100) == 100);
    camera_free(&camera);
}

TEST(keyframes_zoom_by_logarithm_and_keep_the_close_view_in_sight)
{
    const struct keyframe keyframes[] = {{.at_percent = true, .width = 10},
                                         {.at_percent = true, .percent = 100, .x = 30000, .width = 100000}};
    struct camera camera = tour(keyframes, COUNT_OF(keyframes), steady(100, 1));
    assert_float_equal(camera_view(&camera, 50).width, 1000, 0.001);
    for (int64_t frame = 0; frame <= 100; frame++)
        assert_true(centre_x(&camera, frame) < camera_view(&camera, frame).width / 2);
    camera_free(&camera);
}

TEST(a_zoom_runs_on_through_a_keyframe)
{
    const struct keyframe keyframes[] = {
        {.width = 10}, {.generation = 50, .width = 100}, {.generation = 100, .width = 1000}};
    struct camera camera = tour(keyframes, COUNT_OF(keyframes), steady(100, 1));
    assert_true(camera_view(&camera, 50).width == 100 && camera_view(&camera, 51).width > 104);
    camera_free(&camera);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_board_is_shown_whole),
        cmocka_unit_test(a_fit_holds_every_phase_and_a_ships_whole_path),
        cmocka_unit_test(escaping_gliders_do_not_shrink_a_fit),
        cmocka_unit_test(a_gun_shows_a_stretch_of_its_stream),
        cmocka_unit_test(a_glider_on_its_way_in_is_framed),
        cmocka_unit_test(a_far_stray_is_left_out_of_a_large_pattern),
        cmocka_unit_test(follow_keeps_a_ships_pace),
        cmocka_unit_test(follow_keeps_up_with_a_growing_step),
        cmocka_unit_test(follow_zooms_out_with_growth),
        cmocka_unit_test(keyframes_ease_a_pan_and_hold_outside_it),
        cmocka_unit_test(keyframes_zoom_by_logarithm_and_keep_the_close_view_in_sight),
        cmocka_unit_test(a_zoom_runs_on_through_a_keyframe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
