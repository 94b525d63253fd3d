#include "sink/ffmpeg.h"

#include <dlfcn.h>

/* Structures change between major versions, so only the version of the headers will do. It brings in the libavcodec
 * and libavutil of its own release. */
#define FORMAT_MAJOR AV_STRINGIFY(LIBAVFORMAT_VERSION_MAJOR)
#define FORMAT_LIBRARY "libavformat.so." FORMAT_MAJOR

enum { IO_BUFFER_BYTES = 1 << 16 };

bool ffmpeg_load(struct ffmpeg *av, struct lifegen_error *error)
{
    void *library = dlopen(FORMAT_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        return fail_run(error,
                        "video needs FFmpeg's libraries (%s); install them (Debian: libavformat" FORMAT_MAJOR
                        "), or save a .gif, .apng or .html",
                        dlerror());

    bool complete = true;
#define FFMPEG_FIND(name) complete &= (av->name = (__typeof__(av->name))dlsym(library, #name)) != NULL;
    FFMPEG_FUNCTIONS(FFMPEG_FIND)
#undef FFMPEG_FIND
    if (!complete)
        return fail_run(error, FORMAT_LIBRARY " lacks functions that video needs; reinstall FFmpeg's libraries");
    av->av_log_set_level(AV_LOG_QUIET);
    return true;
}

bool ffmpeg_check(const struct ffmpeg *av, int status, const char *action, struct lifegen_error *error)
{
    if (status >= 0)
        return true;
    if (status == AVERROR(ENOMEM))
        return fail_memory(error);
    char cause[AV_ERROR_MAX_STRING_SIZE];
    av->av_strerror(status, cause, sizeof cause);
    return fail_run(error, "cannot %s: %s", action, cause);
}

AVIOContext *ffmpeg_io_open(const struct ffmpeg *av, struct ffmpeg_io_calls calls, void *context)
{
    uint8_t *buffer = av->av_malloc(IO_BUFFER_BYTES);
    if (!buffer)
        return NULL;
    AVIOContext *io = av->avio_alloc_context(buffer, IO_BUFFER_BYTES, calls.write != NULL, context, calls.read,
                                             calls.write, calls.seek);
    if (!io)
        av->av_free(buffer);
    return io;
}

void ffmpeg_io_free(const struct ffmpeg *av, AVIOContext *io)
{
    if (!io)
        return;
    av->av_free(io->buffer); /* not always the one it was given */
    av->avio_context_free(&io);
}
