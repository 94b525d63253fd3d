#include "sink/recorder.h"

#include <stdatomic.h>

#include "sink/timing.h"
#include "support/check.h"
#include "support/scratch.h"

enum { FRAMES = 2000, MOST_THREADS = 8, FAILING_FRAME = 777 };

/* A sink that fails unless the recorder keeps every promise in sink.h. */
struct witness {
    struct sink sink;
    atomic_bool is_busy[MOST_THREADS];
    int64_t written;
};

static bool witness_encode(struct sink *sink, const struct sink_task *task, struct lifegen_error *error)
{
    struct witness *witness = (struct witness *)sink;
    if (task->worker >= sink->worker_count || atomic_exchange(&witness->is_busy[task->worker], true))
        return fail_run(error, "a worker number was shared");
    buffer_append(task->packet, &task->frame->index, sizeof task->frame->index);
    witness->is_busy[task->worker] = false;
    return true;
}

static bool witness_write(struct sink *sink, const struct sink_task *task, struct lifegen_error *error)
{
    int64_t index = ((struct witness *)sink)->written++;
    if (index == FAILING_FRAME && strcmp(sink->destination->path, "failing") == 0)
        return fail_run(error, "as planned");
    bool is_right = task->packet->size == sizeof index && memcmp(task->packet->bytes, &index, sizeof index) == 0 &&
                    (index ? task->previous->index == index - 1 : !task->previous);
    return is_right ? sink_write_packet(sink, task, error) : fail_run(error, "a frame was out of order");
}

static const struct sink_type witness_sink = {
    .needs = NEEDS_PIXELS | NEEDS_EVERY_FRAME,
    .size = sizeof(struct witness),
    .encode = witness_encode,
    .write = witness_write,
};

static bool record(const char *second_path, int threads, struct lifegen_error *error)
{
    static const uint8_t row[1 + FRAME_ROW_SLACK];
    struct host host = {.threads = threads};
    struct canvas canvas = {.width_px = 1, .height_px = 1, .max_distinct_rows = 1};
    struct recording recording = {.canvas = &canvas, .host = &host, .frames = FRAMES};
    struct destination destinations[] = {{.type = &witness_sink, .path = "first"},
                                         {.type = &witness_sink, .path = second_path}};
    struct recorder *recorder = recorder_open(destinations, 2, &recording, false, error);
    bool recorded = recorder != NULL;
    for (int64_t index = 0; recorded && index < FRAMES; index++) {
        struct frame *frame = recorder_next(recorder, error);
        if (frame) {
            frame->index = index;
            frame->rows[0] = row;
        }
        recorded = frame && recorder_submit(recorder, error);
    }
    recorded = recorded && recorder_finish(recorder, NULL, error) &&
               recorder_size(recorder, 1) == FRAMES * sizeof(int64_t) && recorder_commit(recorder, error);
    recorder_free(recorder);
    return recorded;
}

TEST(every_sink_gets_every_frame_in_order)
{
    struct lifegen_error error;
    for (int threads = 1; threads <= MOST_THREADS; threads++)
        assert_succeeds(record("second", threads, &error));
    assert_int_equal(scratch_count_files(), 2);
}

TEST(one_failing_sink_discards_all_outputs)
{
    struct lifegen_error error;
    for (int threads = 1; threads <= MOST_THREADS; threads++)
        assert_refused(record("failing", threads, &error), "as planned");
    assert_int_equal(scratch_count_files(), 0);
}

TEST(rounding_is_carried_and_the_last_frame_is_held)
{
    struct recording recording = {.frames = 91, .fps_numerator = 30, .fps_denominator = 1, .hold_ms = 1500};
    int64_t total_cs = 0;
    for (int frame = 0; frame < 90; frame++) {
        assert_in_range(timing_duration_ticks(&recording, frame, 100), 3, 4);
        total_cs += timing_duration_ticks(&recording, frame, 100);
    }
    assert_int_equal(total_cs, 300);
    assert_int_equal(timing_duration_ticks(&recording, 90, 100), 150);
    assert_int_equal(timing_repeats(&recording, 89), 1);
    assert_int_equal(timing_repeats(&recording, 90), 45);
}

TEST(types_are_told_by_name)
{
    struct lifegen_error error;
    assert_string_equal(sink_type_for("a.b/C.RLE.Gz", NULL, false, &error)->extension, "rle.gz");
    assert_string_equal(sink_type_for("a.png", "GIF", false, &error)->extension, "gif");
    assert_true(sink_type_for("%04d.png", NULL, false, &error)->is_sequence);
    assert_true(sink_type_for("a.png", NULL, true, &error)->uses & USES_COLUMNS);
    assert_refused(sink_type_for("a.giff", NULL, false, &error), "did you mean gif?");
    assert_refused(sink_type_for("a.b/c", NULL, false, &error), "--format");
    assert_refused(sink_type_for("%d.png", NULL, true, &error), "--columns");
    assert_refused(sink_type_for("%d%d.png", NULL, false, &error), "keep one");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(every_sink_gets_every_frame_in_order),
        scratch_test(one_failing_sink_discards_all_outputs),
        cmocka_unit_test(rounding_is_carried_and_the_last_frame_is_held),
        cmocka_unit_test(types_are_told_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
