/* FFmpeg's libraries, loaded only when a video is asked for: linking them would add more to every start than most
 * runs take. */
#pragma once

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>

#include "base/error.h"

#define FFMPEG_HAS_HINTS (LIBAVUTIL_VERSION_INT >= AV_VERSION_INT(58, 29, 100)) /* FFmpeg 6.1 */

#if FFMPEG_HAS_HINTS
#include <libavutil/video_hint.h>
#define FFMPEG_HINT_FUNCTIONS(X) X(av_frame_remove_side_data) X(av_video_hint_create_side_data)
#else
#define FFMPEG_HINT_FUNCTIONS(X)
#endif

#define FFMPEG_FUNCTIONS(X) \
    FFMPEG_HINT_FUNCTIONS(X) \
    X(av_dict_free) \
    X(av_dict_get) \
    X(av_dict_parse_string) \
    X(av_dict_set) \
    X(av_dict_set_int) \
    X(av_find_input_format) \
    X(av_frame_alloc) \
    X(av_frame_free) \
    X(av_frame_get_buffer) \
    X(av_frame_make_writable) \
    X(av_free) \
    X(av_log_set_level) \
    X(av_malloc) \
    X(av_packet_alloc) \
    X(av_packet_free) \
    X(av_packet_rescale_ts) \
    X(av_packet_unref) \
    X(av_strerror) \
    X(av_write_frame) \
    X(av_write_trailer) \
    X(avcodec_alloc_context3) \
    X(avcodec_find_encoder_by_name) \
    X(avcodec_free_context) \
    X(avcodec_open2) \
    X(avcodec_parameters_from_context) \
    X(avcodec_receive_packet) \
    X(avcodec_send_frame) \
    X(avformat_alloc_context) \
    X(avformat_alloc_output_context2) \
    X(avformat_close_input) \
    X(avformat_free_context) \
    X(avformat_new_stream) \
    X(avformat_open_input) \
    X(avformat_write_header) \
    X(avio_alloc_context) \
    X(avio_context_free)

struct ffmpeg {
#define FFMPEG_MEMBER(name) __typeof__(name) *(name);
    FFMPEG_FUNCTIONS(FFMPEG_MEMBER)
#undef FFMPEG_MEMBER
};

/* The libraries stay loaded, so only the first call is slow. It turns their log off for the whole process. */
bool ffmpeg_load(struct ffmpeg *av, struct lifegen_error *error);

/* Turns a negative `status` into "cannot ACTION: CAUSE". */
bool ffmpeg_check(const struct ffmpeg *av, int status, const char *action, struct lifegen_error *error);

#if LIBAVFORMAT_VERSION_MAJOR >= 61
typedef const uint8_t *ffmpeg_written_bytes;
#else
typedef uint8_t *ffmpeg_written_bytes;
#endif

/* FFmpeg sees files only through these, so it never takes a name for a URL. One of `read` and `write` is NULL. */
struct ffmpeg_io_calls {
    int (*read)(void *context, uint8_t *bytes, int count);
    int (*write)(void *context, ffmpeg_written_bytes bytes, int count);
    int64_t (*seek)(void *context, int64_t offset, int whence);
};

/* NULL when out of memory. */
AVIOContext *ffmpeg_io_open(const struct ffmpeg *av, struct ffmpeg_io_calls calls, void *context);

/* Takes NULL. */
void ffmpeg_io_free(const struct ffmpeg *av, AVIOContext *io);
