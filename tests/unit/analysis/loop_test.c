#include "analysis/loop.h"

#include "support/check.h"
#include "support/specimen.h"

enum { CAP = 10000 };

static const struct camera_request usual = {.pad = -1};

/* The cells that the camera ends on must be those that it began on. */
static struct loop seamless_loop(struct specimen *specimen, int64_t step, const struct camera_request *request)
{
    struct lifegen_error error;
    struct loop loop;
    struct camera camera;
    assert_succeeds(loop_find(specimen->universe, CAP, step, request, &loop, &camera, &error));
    struct view first = camera_view(&camera, 0), next = camera_view(&camera, loop.generations / step);
    assert_true(first.left == next.left && first.top == next.top);
    specimen_step(specimen, loop.first_generation);
    struct universe *later = universe_clone(specimen->universe, &error);
    assert_succeeds(later && universe_step(later, loop.generations, &error));
    bool equal = false;
    assert_succeeds(universe_equal(specimen->universe, later, camera.home, next.anchor_x - first.anchor_x,
                                   next.anchor_y - first.anchor_y, &equal, &error));
    assert_true(equal);
    universe_free(later);
    camera_free(&camera);
    specimen_free(specimen);
    return loop;
}

TEST(a_step_makes_a_common_multiple)
{
    assert_int_equal(seamless_loop(specimen_of("life", "pulsar"), 1, &usual).generations, 3);
    assert_int_equal(seamless_loop(specimen_of("life", "pentadecathlon"), 6, &usual).generations, 30);
    assert_int_equal(seamless_loop(specimen_of("life", "glider"), 3, &usual).generations, 12);
    assert_int_equal(seamless_loop(specimen_of("B3/S23:T8,6", "glider"), 1, &usual).generations, 96);
}

TEST(a_gun_waits_for_its_stream_to_cross_the_view)
{
    struct loop loop = seamless_loop(specimen_of("life", "gosper"), 1, &usual);
    assert_int_equal(loop.period, 30);
    assert_in_range(loop.first_generation, 90, 500);
    struct camera_request far = {.mode = VIEW_FIXED, .fixed = {1000, 1000, 1100, 1100}};
    assert_true(seamless_loop(specimen_of("life", "gosper"), 1, &far).first_generation > 4300);
}

TEST(ash_waits_for_its_gliders_to_leave)
{
    assert_int_equal(seamless_loop(specimen_of("life", "r-pentomino"), 1, &usual).first_generation, 1103);
    struct camera_request wide = {.pad = 1000};
    assert_true(seamless_loop(specimen_of("life", "r-pentomino"), 1, &wide).first_generation > 4000);
}

static void assert_no_loop(struct specimen *specimen, int64_t cap, const char *cause)
{
    struct lifegen_error error;
    struct loop loop;
    struct camera camera;
    assert_refused(loop_find(specimen->universe, cap, 1, &usual, &loop, &camera, &error), cause);
    specimen_free(specimen);
}

TEST(says_why_there_is_no_loop)
{
    assert_no_loop(specimen_of("life", "acorn"), 500, "not repeated by generation 500");
    assert_no_loop(specimen_of("life", "diehard"), CAP, "dies at generation 130");
    assert_no_loop(specimen_of("life", "3o$o$bo3$8bo$9bo$7b3o!"), CAP, "fly apart");
    assert_no_loop(specimen_of("B3/S23:T80,80", "gosper"), 500, "--edge open");
}

static bool blames_the_edge(const char *rule, const char *source)
{
    struct lifegen_error error;
    struct loop loop;
    struct camera camera;
    struct specimen *specimen = specimen_of(rule, source);
    assert_succeeds(loop_find(specimen->universe, CAP, 1, &usual, &loop, &camera, &error));
    bool blames = strstr(specimen->notice, "--edge open");
    specimen_free(specimen);
    return blames;
}

TEST(blames_an_edge_only_where_it_changed_the_pattern)
{
    assert_true(blames_the_edge("B3/S23:T80,80", "gosper"));
    assert_true(blames_the_edge("B3/S23:P20,20", "glider"));
    assert_false(blames_the_edge("B3/S23:T20,20", "glider"));
    assert_false(blames_the_edge("B3/S23:T20,20", "4o!"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_makes_a_common_multiple),
        cmocka_unit_test(a_gun_waits_for_its_stream_to_cross_the_view),
        cmocka_unit_test(ash_waits_for_its_gliders_to_leave),
        cmocka_unit_test(says_why_there_is_no_loop),
        cmocka_unit_test(blames_an_edge_only_where_it_changed_the_pattern),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
