/* A ring of frames between the thread that paints them and the sinks that take every one.
 *
 * Any thread encodes any frame; each sink's writes go in order. The painting thread does such work itself whenever the
 * ring is full, so N threads means N - 1 workers, and one thread means none. */
#pragma once

#include "sink/sink.h"

struct frame_queue;

/* Of the sinks, which may open afterwards, it serves those with NEEDS_EVERY_FRAME. */
struct frame_queue *frame_queue_create(struct sink **sinks, size_t count, const struct recording *recording,
                                       struct lifegen_error *error);

int frame_queue_thread_count(const struct frame_queue *queue);

/* For any thread: it lasts until the run has failed or been cancelled. */
struct patience frame_queue_patience(struct frame_queue *queue);

struct frame *frame_queue_next(struct frame_queue *queue, struct lifegen_error *error);
bool frame_queue_submit(struct frame_queue *queue, struct lifegen_error *error);

/* Returns once every frame is written. */
bool frame_queue_drain(struct frame_queue *queue, struct lifegen_error *error);

/* NULL if none was submitted. */
const struct frame *frame_queue_last(const struct frame_queue *queue);

/* Stops the workers, after which the sinks may close. Takes NULL. */
void frame_queue_free(struct frame_queue *queue);
