#include "sink/video_file.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* The tag that players show: the command and, on a second line, the hashes of its inputs. */
#define PROVENANCE_TAG "comment"
#define COMMAND_START "lifegen "

static int io_status(struct video_file *file, bool succeeded, int status)
{
    file->io_failed |= !succeeded;
    return succeeded ? status : AVERROR(EIO);
}

static int write_output(void *context, ffmpeg_written_bytes bytes, int count)
{
    struct video_file *file = context;
    return io_status(file, output_write(file->output, bytes, (size_t)count, &file->io_error), count);
}

/* libavformat turns relative seeks into absolute ones before it calls this. */
static int64_t seek_output(void *context, int64_t offset, int whence)
{
    struct video_file *file = context;
    if (whence == AVSEEK_SIZE)
        return (int64_t)output_size(file->output);
    if (whence != SEEK_SET)
        return AVERROR(EINVAL);
    int status = io_status(file, output_seek(file->output, (uint64_t)offset, &file->io_error), 0);
    return status < 0 ? status : offset;
}

static int read_back(void *context, uint8_t *bytes, int count)
{
    struct video_file *file = context;
    count = (int)min_int64(count, (int64_t)(output_size(file->output) - file->read_offset));
    if (count <= 0)
        return AVERROR_EOF;
    bool succeeded = output_read_at(file->output, file->read_offset, bytes, (size_t)count, &file->io_error);
    file->read_offset += (uint64_t)count;
    return io_status(file, succeeded, count);
}

static int64_t seek_back(void *context, int64_t offset, int whence)
{
    struct video_file *file = context;
    if (whence != SEEK_SET)
        return AVERROR(EINVAL);
    file->read_offset = (uint64_t)offset;
    return offset;
}

/* To put an MP4's index first, libavformat opens the file again and moves the frames up. */
static int reopen_output(AVFormatContext *muxer, AVIOContext **io, const char *url, int flags, AVDictionary **options)
{
    (void)url, (void)flags, (void)options;
    struct video_file *file = muxer->opaque;
    file->read_offset = 0;
    *io = ffmpeg_io_open(file->av, (struct ffmpeg_io_calls){.read = read_back, .seek = seek_back}, file);
    return *io ? 0 : AVERROR(ENOMEM);
}

static int close_reopened(AVFormatContext *muxer, AVIOContext *io)
{
    const struct video_file *file = muxer->opaque;
    ffmpeg_io_free(file->av, io);
    return 0;
}

static bool check_written(const struct video_file *file, int status, struct lifegen_error *error)
{
    if (file->io_failed)
        *error = file->io_error;
    return !file->io_failed && ffmpeg_check(file->av, status, "write the video", error);
}

bool video_file_open(struct video_file *file, const struct ffmpeg *av, const struct container *container,
                     struct output *output, struct lifegen_error *error)
{
    *file = (struct video_file){.av = av, .container = container, .output = output};
    if (!check_written(file, av->avformat_alloc_output_context2(&file->muxer, NULL, container->format, ""), error))
        return false;
    AVFormatContext *muxer = file->muxer;
    muxer->flags |= AVFMT_FLAG_CUSTOM_IO | AVFMT_FLAG_BITEXACT; /* no random identifiers, no clock */
    muxer->flush_packets = 0;
    muxer->opaque = file;
    muxer->io_open = reopen_output;
    muxer->io_close2 = close_reopened;
    muxer->pb = ffmpeg_io_open(av, (struct ffmpeg_io_calls){.write = write_output, .seek = seek_output}, file);
    return muxer->pb || fail_memory(error);
}

static int store_provenance(struct video_file *file, const struct provenance *provenance)
{
    if (!provenance->command)
        return 0;
    struct buffer text = {0};
    buffer_printf(&text, provenance->inputs ? "%s\n%s" : "%s", provenance->command, provenance->inputs);
    int status = text.failed ? AVERROR(ENOMEM)
                             : file->av->av_dict_set(&file->muxer->metadata, PROVENANCE_TAG, (char *)text.bytes, 0);
    buffer_free(&text);
    return status;
}

static int write_header(struct video_file *file)
{
    const struct ffmpeg *av = file->av;
    AVDictionary *options = NULL;
    int status = av->av_dict_parse_string(&options, file->container->options, "=", ":", 0);
    /* In MP4's default of milliseconds, most durations would be rounded. Matroska ignores this. */
    if (status >= 0)
        status = av->av_dict_set_int(&options, "movie_timescale", file->frame_time.den, 0);
    if (status >= 0)
        status = av->avformat_write_header(file->muxer, &options);
    av->av_dict_free(&options);
    return status;
}

bool video_file_start(struct video_file *file, const AVCodecContext *encoder, const struct provenance *provenance,
                      struct lifegen_error *error)
{
    AVStream *stream = file->av->avformat_new_stream(file->muxer, NULL);
    if (!stream)
        return fail_memory(error);
    stream->time_base = file->frame_time = encoder->time_base;
    stream->avg_frame_rate = encoder->framerate;
    stream->sample_aspect_ratio = encoder->sample_aspect_ratio;
    return check_written(file, file->av->avcodec_parameters_from_context(stream->codecpar, encoder), error) &&
           check_written(file, store_provenance(file, provenance), error) &&
           check_written(file, write_header(file), error);
}

bool video_file_write(struct video_file *file, AVPacket *packet, struct lifegen_error *error)
{
    packet->stream_index = 0;
    packet->duration = 1; /* or the last frame may last no time */
    file->av->av_packet_rescale_ts(packet, file->frame_time, file->muxer->streams[0]->time_base);
    return check_written(file, file->av->av_write_frame(file->muxer, packet), error);
}

bool video_file_finish(struct video_file *file, struct lifegen_error *error)
{
    return check_written(file, file->av->av_write_trailer(file->muxer), error);
}

void video_file_close(struct video_file *file)
{
    if (!file->muxer)
        return;
    AVIOContext *io = file->muxer->pb;
    file->av->avformat_free_context(file->muxer);
    ffmpeg_io_free(file->av, io);
    file->muxer = NULL;
}

static int read_stream(void *stream, uint8_t *bytes, int count)
{
    size_t got = fread(bytes, 1, (size_t)count, stream);
    return got ? (int)got : ferror(stream) ? AVERROR(EIO) : AVERROR_EOF;
}

static int64_t seek_stream(void *stream, int64_t offset, int whence)
{
    if (whence == AVSEEK_SIZE)
        return AVERROR(ENOSYS); /* libavformat then seeks to the end */
    return fseeko(stream, offset, whence) == 0 ? ftello(stream) : AVERROR(EIO);
}

/* A QuickTime file can name other files to take its frames from. */
static int refuse_to_open(AVFormatContext *reader, AVIOContext **io, const char *url, int flags, AVDictionary **options)
{
    (void)reader, (void)io, (void)url, (void)flags, (void)options;
    return AVERROR(EPERM);
}

static bool split_provenance(const AVDictionaryEntry *tag, struct provenance *provenance, struct lifegen_error *error)
{
    if (!tag || strncmp(tag->value, COMMAND_START, strlen(COMMAND_START)) != 0)
        return true;
    if (!(provenance->command = copy_text(tag->value, error)))
        return false;
    char *line_end = strchr(provenance->command, '\n');
    if (!line_end)
        return true;
    *line_end = '\0';
    return (provenance->inputs = copy_text(line_end + 1, error)) != NULL;
}

static bool read_tags(const struct ffmpeg *av, AVIOContext *io, const char *format, struct provenance *provenance,
                      struct lifegen_error *error)
{
    const AVInputFormat *demuxer = av->av_find_input_format(format);
    if (!demuxer)
        return ffmpeg_check(av, AVERROR_DEMUXER_NOT_FOUND, "read the video", error);
    AVFormatContext *reader = av->avformat_alloc_context();
    if (!reader)
        return fail_memory(error);
    reader->pb = io;
    reader->io_open = refuse_to_open;
    int status = av->avformat_open_input(&reader, "", demuxer, NULL); /* frees the reader if it fails */
    if (status == AVERROR(ENOMEM))                                    /* also its answer to an absurd count */
        return fail_input(error, "the video is damaged, or too large for the memory left");
    if (status < 0)
        return fail_input(error, "the video is damaged or cut short");
    bool succeeded = split_provenance(av->av_dict_get(reader->metadata, PROVENANCE_TAG, NULL, 0), provenance, error);
    av->avformat_close_input(&reader);
    return succeeded;
}

bool video_file_read_provenance(FILE *stream, const char *format, struct provenance *provenance,
                                struct lifegen_error *error)
{
    struct ffmpeg av;
    if (!ffmpeg_load(&av, error))
        return false;
    AVIOContext *io = ffmpeg_io_open(&av, (struct ffmpeg_io_calls){.read = read_stream, .seek = seek_stream}, stream);
    bool succeeded = io ? read_tags(&av, io, format, provenance, error) : fail_memory(error);
    ffmpeg_io_free(&av, io);
    return succeeded;
}
