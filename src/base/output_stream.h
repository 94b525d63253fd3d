/* Writing in place to a pipe, a device or an inherited descriptor, without ever blocking past a cancellation. */
#pragma once

#include "base/output_target.h"

struct stream {
    const struct target *target;
    const char *label;
    struct patience patience;
    int descriptor; /* -1 until a FIFO has a reader */
    size_t most_bytes_a_write;
};

/* Does not wait for a FIFO's reader; the first write does. */
bool stream_open(struct stream *stream, const struct target *target, const char *label, struct lifegen_error *error);
bool stream_write(struct stream *stream, const void *bytes, size_t count, struct lifegen_error *error);
void stream_close(struct stream *stream);
