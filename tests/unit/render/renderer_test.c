/* What a frame promises its sinks, under every kind of camera. What it shows is judged end to end. */
#include "render/renderer.h"

#include "base/memory.h"
#include "support/check.h"

enum { FRAMES = 14 };

static void check_runs(const struct frame *frame, const struct band *band)
{
    for (int y = band->top_px; y < band->top_px + band->height_px; y++) {
        const uint8_t *row = frame->rows[y];
        assert_in_range(row - frame->storage, 0, (frame->canvas->max_distinct_rows - 1) * frame->stride);
        bool is_sound = row[0] < frame->canvas->color_count;
        for (int x = 1; x < frame->canvas->width_px; x++) {
            is_sound &= row[x] < frame->canvas->color_count;
            is_sound &= row[x] == row[x - 1] || floor_modulo(x - band->origin_px, band->run_px) == 0;
        }
        assert_true(is_sound);
    }
}

static void check_changes(const struct frame *frame, const struct frame *previous, const struct band *band)
{
    struct rect changed = {0};
    for (int y = band->top_px; y < band->top_px + band->height_px; y++) {
        for (int x = 0; x < frame->canvas->width_px; x++) {
            if (!previous || frame->rows[y][x] != previous->rows[y][x])
                changed = rect_union(changed, (struct rect){x, y, x + 1, y + 1});
        }
    }
    assert_true(rect_equal(band->changed, changed));
}

static void check_frames(struct renderer *renderer, struct universe *universe, int least_run_px)
{
    struct lifegen_error error;
    struct frame frames[2];
    assert_succeeds(frame_init(&frames[0], renderer_canvas(renderer), &error));
    assert_succeeds(frame_init(&frames[1], renderer_canvas(renderer), &error));
    for (int index = 0; index < FRAMES; index++) {
        struct frame *frame = &frames[index % 2];
        const struct frame *previous = index ? &frames[1 - index % 2] : NULL;
        frame->index = index;
        assert_succeeds(renderer_advance(renderer, universe, index, &error));
        assert_succeeds(renderer_paint(renderer, universe, frame, &error));
        frame_find_changes(frame, previous);
        int top = 0;
        for (const struct band *band = frame->bands; band < frame->bands + BAND_COUNT; top += band++->height_px) {
            assert_int_equal(band->top_px, top);
            check_runs(frame, band);
            check_changes(frame, previous, band);
        }
        assert_int_equal(top, frame->canvas->height_px);
        assert_true(frame->bands[BAND_BOARD].run_px >= least_run_px);
    }
    frame_free(&frames[0]);
    frame_free(&frames[1]);
}

static void check_run(const char *rule_text, const struct look *look, struct camera_request request, int least_run_px)
{
    struct lifegen_error error;
    struct host host = host_default();
    struct grid grid;
    struct rule *rule = rule_parse(rule_text, NULL, &grid, &error);
    assert_succeeds(rule);
    struct universe *universe = universe_create(ENGINE_AUTO, rule, &grid, 0, &host, &error);
    assert_succeeds(universe);
    struct soup_recipe soup = {.seed = 5, .density = 0.4, .states = rule->states};
    assert_succeeds(universe_add_soup(universe, &soup, (struct rect){0, 0, 41, 29}, &error));
    struct timeline timeline = {PACE_STEADY, FRAMES, FRAMES - 1, 1, 1};
    struct camera camera;
    assert_succeeds(camera_plan(&camera, &request, universe, &timeline, &error));
    struct scene scene = {.start = universe, .timeline = &timeline, .camera = &camera};
    struct renderer *renderer = renderer_open(look, &scene, &error);
    assert_succeeds(renderer);
    check_frames(renderer, universe, least_run_px);
    renderer_free(renderer);
    camera_free(&camera);
    universe_free(universe);
    rule_free(rule);
}

static const char *const rules[] = {"B3/S23:T41,29", "B3/S23", "345/2/256:P41,29"};

TEST(a_board_at_rest_has_runs_of_whole_cells)
{
    for (int cell_px = 1; cell_px < 20; cell_px += 1 + cell_px / 4) {
        struct look look = {.cell_px = cell_px, .title = "{gen}: {pop}", .graph = cell_px % 2, .bare = cell_px == 4};
        check_run(rules[cell_px % COUNT_OF(rules)], &look, (struct camera_request){.pad = -1}, cell_px);
    }
}

static void check_every_look(int64_t last_x, double last_width)
{
    struct keyframe keyframes[] = {{.x = 20, .y = 9, .width = 25},
                                   {.generation = FRAMES - 1, .x = last_x, .y = -7, .width = last_width}};
    struct camera_request request = {.mode = VIEW_KEYFRAMES, .pad = -1, .keyframes = keyframes, .keyframe_count = 2};
    for (int i = 0; i < 15; i++) {
        struct look look = {.color_by = i % 5, .title = "{gen}", .bare = i % 2, .grid = i % 4 == 3, .graph = i == 2};
        look.cell_px = i < 7 ? 6 : 0;
        look.width_px = i < 7 ? 0 : 203;
        look.height_px = i < 7 ? 0 : 231;
        check_run(rules[i % COUNT_OF(rules)], &look, request, 1);
    }
}

TEST(a_pan_keeps_the_promises_even_off_the_board)
{
    check_every_look(70, 25);
}

TEST(a_zoom_keeps_the_promises_at_every_scale)
{
    check_every_look(3, 1);
    check_every_look(-30, 3000);
    check_every_look(0, 1e18);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_board_at_rest_has_runs_of_whole_cells),
        cmocka_unit_test(a_pan_keeps_the_promises_even_off_the_board),
        cmocka_unit_test(a_zoom_keeps_the_promises_at_every_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
