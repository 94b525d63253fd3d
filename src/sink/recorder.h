/* Feeds the frames of one run to all its sinks, through a bounded queue, so that painting and encoding overlap. */
#pragma once

#include "sink/sink.h"

struct recorder;

/* Says whether the destination can be written, and can hold this recording, without creating anything. */
bool recorder_check(const struct destination *destination, const struct recording *recording,
                    struct lifegen_error *error);

/* With `held_back`, even a stream gets nothing before the commit. */
struct recorder *recorder_open(const struct destination *destinations, size_t count, const struct recording *recording,
                               bool held_back, struct lifegen_error *error);

/* A frame for the caller to fill, index included, and submit. Indexes rise; they skip only if no sink needs every
 * frame. The recorder finds the changed rectangles. */
struct frame *recorder_next(struct recorder *recorder, struct lifegen_error *error);
bool recorder_submit(struct recorder *recorder, struct lifegen_error *error);

/* Completes every output, which is then measurable but not yet in place. */
bool recorder_finish(struct recorder *recorder, struct universe *last, struct lifegen_error *error);
uint64_t recorder_size(const struct recorder *recorder, size_t destination);
bool recorder_commit(struct recorder *recorder, struct lifegen_error *error);

/* The files of all of them appear, or none. */
bool recorder_commit_together(struct recorder *const *recorders, size_t count, struct lifegen_error *error);

/* Discards whatever was not committed. Takes NULL. */
void recorder_free(struct recorder *recorder);
