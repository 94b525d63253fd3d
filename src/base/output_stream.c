#include "base/output_stream.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

enum { WAIT_MS = 50, PIPE_BYTES = 1 << 20, OPEN_FLAGS = O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC };

/* The shell shares an inherited descriptor's flags, so it must stay blocking. A pipe can be opened anew; anything else
 * that has a reader gets no more at a time than poll promises room for. */
static bool open_inherited(struct stream *stream)
{
    const struct target *target = stream->target;
    if (S_ISFIFO(target->status.st_mode)) {
        char path[32];
        snprintf(path, sizeof path, "/dev/fd/%d", target->inherited);
        stream->descriptor = open(path, OPEN_FLAGS);
    }
    if (stream->descriptor < 0) {
        stream->descriptor = fcntl(target->inherited, F_DUPFD_CLOEXEC, 0);
        if (!S_ISREG(target->status.st_mode) && !S_ISCHR(target->status.st_mode))
            stream->most_bytes_a_write = PIPE_BUF;
    }
    return stream->descriptor >= 0;
}

static bool open_named(struct stream *stream)
{
    stream->descriptor = open(stream->target->path, OPEN_FLAGS);
    return stream->descriptor >= 0 || (errno == ENXIO && S_ISFIFO(stream->target->status.st_mode));
}

static bool connect_stream(struct stream *stream, struct lifegen_error *error)
{
    if (!(stream->target->inherited >= 0 ? open_inherited(stream) : open_named(stream)))
        return fail_writing(error, stream->label);
    if (stream->descriptor >= 0)
        fcntl(stream->descriptor, F_SETPIPE_SZ, PIPE_BYTES); /* fewer turns with the reader, where it is allowed */
    return true;
}

bool stream_open(struct stream *stream, const struct target *target, const char *label, struct lifegen_error *error)
{
    *stream = (struct stream){.target = target, .label = label, .descriptor = -1, .most_bytes_a_write = SSIZE_MAX};
    return connect_stream(stream, error);
}

static bool wait_for_room(struct stream *stream, struct lifegen_error *error)
{
    /* poll just sleeps while the descriptor is negative. */
    while (poll(&(struct pollfd){.fd = stream->descriptor, .events = POLLOUT}, 1, WAIT_MS) <= 0) {
        if (stream->patience.keep_waiting && !stream->patience.keep_waiting(stream->patience.context, error))
            return false;
        if (stream->descriptor < 0 && !connect_stream(stream, error))
            return false;
    }
    return true;
}

bool stream_write(struct stream *stream, const void *bytes, size_t count, struct lifegen_error *error)
{
    for (size_t done = 0; done < count;) {
        if (!wait_for_room(stream, error))
            return false;
        size_t piece = count - done < stream->most_bytes_a_write ? count - done : stream->most_bytes_a_write;
        ssize_t written = write(stream->descriptor, (const char *)bytes + done, piece);
        if (written < 0 && errno != EINTR && errno != EAGAIN)
            return fail_writing(error, stream->label);
        done += written < 0 ? 0 : (size_t)written;
    }
    return true;
}

void stream_close(struct stream *stream)
{
    /* A reader that came late to a FIFO is owed an end of file. */
    if (stream->descriptor < 0 && stream->target && S_ISFIFO(stream->target->status.st_mode))
        open_named(stream);
    if (stream->descriptor >= 0)
        close(stream->descriptor);
    *stream = (struct stream){.descriptor = -1};
}
