#include "sink/recorder.h"

#include <stdlib.h>

#include "base/memory.h"
#include "sink/frame_queue.h"

struct recorder {
    struct frame_queue *queue;
    size_t count;
    struct sink *sinks[];
};

bool recorder_check(const struct destination *destination, const struct recording *recording,
                    struct lifegen_error *error)
{
    const struct sink_type *type = destination->type;
    return output_check(destination->path, error) && (!type->check || type->check(recording, error));
}

static bool create_sink(struct recorder *recorder, const struct destination *destination,
                        const struct recording *recording, struct lifegen_error *error)
{
    size_t size = destination->type->size;
    struct sink *sink = allocate(1, size ? size : sizeof *sink, error);
    if (!sink)
        return false;
    *sink = (struct sink){.destination = destination, .recording = recording};
    recorder->sinks[recorder->count++] = sink;
    return true;
}

static bool open_sink(struct sink *sink, struct frame_queue *queue, bool held_back, struct lifegen_error *error)
{
    const struct sink_type *type = sink->destination->type;
    const char *path = sink->destination->path;
    sink->worker_count = type->needs & NEEDS_EVERY_FRAME ? frame_queue_thread_count(queue) : 1;
    sink->patience = frame_queue_patience(queue);
    sink->output = type->is_sequence ? output_open_scratch(path, error)
                                     : output_open(path, type->output_flags | (held_back ? OUTPUT_SEEKABLE : 0), error);
    if (!sink->output)
        return false;
    output_set_patience(sink->output, sink->patience);
    return !type->open || type->open(sink, error);
}

struct recorder *recorder_open(const struct destination *destinations, size_t count, const struct recording *recording,
                               bool held_back, struct lifegen_error *error)
{
    struct recorder *recorder = allocate(1, sizeof *recorder + count * sizeof(struct sink *), error);
    bool opened = recorder != NULL;
    for (size_t i = 0; opened && i < count; i++)
        opened = create_sink(recorder, &destinations[i], recording, error);
    opened = opened && (recorder->queue = frame_queue_create(recorder->sinks, count, recording, error)) != NULL;
    for (size_t i = 0; opened && i < count; i++)
        opened = open_sink(recorder->sinks[i], recorder->queue, held_back, error);
    if (opened)
        return recorder;
    recorder_free(recorder);
    return NULL;
}

struct frame *recorder_next(struct recorder *recorder, struct lifegen_error *error)
{
    return frame_queue_next(recorder->queue, error);
}

bool recorder_submit(struct recorder *recorder, struct lifegen_error *error)
{
    return frame_queue_submit(recorder->queue, error);
}

static bool give_last_frame(struct sink *sink, const struct frame *frame, struct lifegen_error *error)
{
    const struct sink_type *type = sink->destination->type;
    if (!frame || type->needs & NEEDS_EVERY_FRAME)
        return true;
    struct buffer packet = {0};
    struct sink_task task = {.frame = frame, .packet = &packet};
    bool given =
        (!type->encode || type->encode(sink, &task, error)) && (!type->write || type->write(sink, &task, error));
    buffer_free(&packet);
    return given;
}

bool recorder_finish(struct recorder *recorder, struct universe *last, struct lifegen_error *error)
{
    if (!frame_queue_drain(recorder->queue, error))
        return false;
    for (size_t i = 0; i < recorder->count; i++) {
        struct sink *sink = recorder->sinks[i];
        const struct sink_type *type = sink->destination->type;
        if (!give_last_frame(sink, frame_queue_last(recorder->queue), error) ||
            (type->finish && !type->finish(sink, last, error)) || !output_flush(sink->output, error))
            return false;
    }
    return true;
}

uint64_t recorder_size(const struct recorder *recorder, size_t destination)
{
    const struct sink *sink = recorder->sinks[destination];
    return sink->destination->type->is_sequence ? sink->sequence_bytes : output_size(sink->output);
}

/* A stream cannot be taken back but replaces nothing. A file can. A sequence takes itself back if it fails. */
enum commit_turn { TURN_STREAMS, TURN_FILES, TURN_SEQUENCES, TURN_COUNT };

static enum commit_turn turn_of(const struct sink *sink)
{
    if (sink->destination->type->is_sequence)
        return TURN_SEQUENCES;
    return output_is_stream(sink->output) ? TURN_STREAMS : TURN_FILES;
}

static bool commit_sink(struct sink *sink, bool is_last, struct lifegen_error *error)
{
    if (turn_of(sink) == TURN_SEQUENCES)
        return sink->destination->type->commit(sink, error);
    return turn_of(sink) == TURN_STREAMS || is_last ? output_commit(sink->output, error)
                                                    : output_commit_on_trial(sink->output, error);
}

bool recorder_commit_together(struct recorder *const *recorders, size_t count, struct lifegen_error *error)
{
    bool committed = true;
    size_t left = 0;
    for (size_t i = 0; i < count; i++)
        left += recorders[i]->count;
    for (enum commit_turn turn = 0; turn < TURN_COUNT; turn++)
        for (size_t i = 0; i < count; i++)
            for (size_t j = 0; committed && j < recorders[i]->count; j++)
                if (turn_of(recorders[i]->sinks[j]) == turn)
                    committed = commit_sink(recorders[i]->sinks[j], --left == 0, error);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < recorders[i]->count; j++)
            output_end_trial(recorders[i]->sinks[j]->output, committed);
    return committed;
}

bool recorder_commit(struct recorder *recorder, struct lifegen_error *error)
{
    return recorder_commit_together(&recorder, 1, error);
}

void recorder_free(struct recorder *recorder)
{
    if (!recorder)
        return;
    frame_queue_free(recorder->queue);
    for (size_t i = 0; i < recorder->count; i++) {
        struct sink *sink = recorder->sinks[i];
        if (sink->output)
            output_set_patience(sink->output, (struct patience){0});
        if (sink->output && sink->destination->type->close)
            sink->destination->type->close(sink);
        output_free(sink->output);
        free(sink);
    }
    free(recorder);
}
