/* The container around a video's packets, and the command stored in it. */
#pragma once

#include "sink/ffmpeg.h"
#include "sink/sink.h"

struct container {
    const char *format;  /* libavformat's name */
    const char *options; /* key=value:key=value */
};

/* Zeroed before video_file_open, and not moved after it. */
struct video_file {
    const struct ffmpeg *av;
    const struct container *container;
    struct output *output;
    AVFormatContext *muxer;
    AVRational frame_time;
    uint64_t read_offset;
    bool io_failed; /* FFmpeg passes on only a number, so the message waits here */
    struct lifegen_error io_error;
};

bool video_file_open(struct video_file *file, const struct ffmpeg *av, const struct container *container,
                     struct output *output, struct lifegen_error *error);

/* Writes the header, for an encoder that is open. */
bool video_file_start(struct video_file *file, const AVCodecContext *encoder, const struct provenance *provenance,
                      struct lifegen_error *error);

/* Takes one frame, with its timestamps counted in frames. */
bool video_file_write(struct video_file *file, AVPacket *packet, struct lifegen_error *error);

bool video_file_finish(struct video_file *file, struct lifegen_error *error);
void video_file_close(struct video_file *file);

/* `format` is libavformat's name for what the file must be. */
bool video_file_read_provenance(FILE *stream, const char *format, struct provenance *provenance,
                                struct lifegen_error *error);
