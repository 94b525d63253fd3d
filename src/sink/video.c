/* H.264 and VP9 through libavcodec. The frame rate is constant: a held frame is repeated, since many players and
 * editors cut a long last frame short. */
#include <string.h>

#include "sink/timing.h"
#include "sink/video_file.h"
#include "sink/video_hints.h"
#include "sink/video_settings.h"
#include "sink/yuv.h"

enum {
    MAX_SIDE_PX = 16384,            /* x264's limit */
    MAX_AREA_PX = 8192 * 8192,      /* the encoders take some 60 bytes a pixel */
    PLAYABLE_AREA_PX = 4096 * 2304, /* H.264's level 5.2, where hardware decoders end */
};

struct codec {
    const char *encoder;
    void (*settings)(struct buffer *options, const struct frame *first, enum quality quality);
    int (*frame_flags)(const struct frame *frame, int64_t frame_count); /* may be NULL */
};

static const struct codec h264 = {"libx264", video_settings_h264, NULL};
static const struct codec vp9 = {"libvpx-vp9", video_settings_vp9, video_settings_vp9_flags};

/* QuickTime's own comment tag ends at 64 kB; a named one does not. */
static const struct container mp4 = {"mp4", "movflags=+faststart"};
static const struct container mov = {"mov", "movflags=+faststart+use_metadata_tags"};
static const struct container mkv = {"matroska", ""};
static const struct container webm = {"webm", ""};

struct video {
    struct sink sink;
    const struct codec *codec;
    struct ffmpeg av;
    struct video_file file;
    struct yuv_palette palette;
    AVCodecContext *encoder;
    AVFrame *picture; /* kept from frame to frame, so that only changes are converted */
    AVPacket *packet;
};

static const AVCodec *find_encoder(struct ffmpeg *av, const struct codec *codec, struct lifegen_error *error)
{
    if (!ffmpeg_load(av, error))
        return NULL;
    const AVCodec *encoder = av->avcodec_find_encoder_by_name(codec->encoder);
    if (!encoder)
        fail_run(error,
                 "this FFmpeg was built without %s; install one that has it (Debian: libavcodec%d), or save another "
                 "format",
                 codec->encoder, LIBAVCODEC_VERSION_MAJOR);
    return encoder;
}

static bool video_check(const struct recording *recording, const struct codec *codec, struct lifegen_error *error)
{
    const struct canvas *canvas = recording->canvas;
    if (max_int(canvas->width_px, canvas->height_px) > MAX_SIDE_PX ||
        canvas->width_px * canvas->height_px > MAX_AREA_PX)
        return fail_input(error,
                          "a video is at most %d pixels a side and 8192x8192 in all, and this is %dx%d; lower --cell "
                          "or set --resolution",
                          MAX_SIDE_PX, canvas->width_px, canvas->height_px);
    struct ffmpeg av;
    return find_encoder(&av, codec, error) != NULL;
}

/* x264 and libvpx report a failed allocation as a general fault, and it is their only likely one. */
static bool check_encoder(const struct ffmpeg *av, int status, struct lifegen_error *error)
{
    return ffmpeg_check(av, status, "encode the video", error) ||
           fail_run(error, "%s; if memory is short, lower --cell or --resolution", error->message);
}

static void describe_video(AVCodecContext *encoder, const struct recording *recording)
{
    encoder->width = yuv_padded(recording->canvas->width_px);
    encoder->height = yuv_padded(recording->canvas->height_px);
    encoder->sample_aspect_ratio = (AVRational){1, 1};
    encoder->framerate = (AVRational){recording->fps_numerator, recording->fps_denominator};
    encoder->time_base = av_inv_q(encoder->framerate);
    encoder->pix_fmt = AV_PIX_FMT_YUV420P;
    encoder->colorspace = AVCOL_SPC_BT709;
    encoder->color_primaries = AVCOL_PRI_BT709;
    encoder->color_trc = AVCOL_TRC_BT709;
    encoder->color_range = AVCOL_RANGE_MPEG;
    encoder->chroma_sample_location = AVCHROMA_LOC_CENTER;
    encoder->flags |= AV_CODEC_FLAG_BITEXACT;
}

static bool start_encoder(struct video *video, const struct frame *first, struct lifegen_error *error)
{
    const struct ffmpeg *av = &video->av;
    describe_video(video->encoder, video->sink.recording);
    if (video->file.muxer->oformat->flags & AVFMT_GLOBALHEADER)
        video->encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;

    struct buffer settings = {0};
    video->codec->settings(&settings, first, video->sink.recording->quality);
    const char *text = buffer_text(&settings, error);
    AVDictionary *options = NULL;
    int status = text ? av->av_dict_parse_string(&options, text, "=", ";", 0) : AVERROR(ENOMEM);
    if (status >= 0)
        status = av->avcodec_open2(video->encoder, NULL, &options);
    av->av_dict_free(&options);
    buffer_free(&settings);
    return check_encoder(av, status, error);
}

static bool make_picture(struct video *video, struct lifegen_error *error)
{
    video->picture->format = video->encoder->pix_fmt;
    video->picture->width = video->encoder->width;
    video->picture->height = video->encoder->height;
    video->picture->colorspace = video->encoder->colorspace;
    video->picture->color_range = video->encoder->color_range;
    video->picture->pts = 0;
    return ffmpeg_check(&video->av, video->av.av_frame_get_buffer(video->picture, 0), "make a video frame", error);
}

static bool video_open(struct sink *sink, const struct codec *codec, const struct container *container,
                       struct lifegen_error *error)
{
    struct video *video = (struct video *)sink;
    const struct canvas *canvas = sink->recording->canvas;
    const AVCodec *encoder = find_encoder(&video->av, codec, error);
    if (!encoder || !video_file_open(&video->file, &video->av, container, sink->output, error))
        return false;
    video->codec = codec;
    video->encoder = video->av.avcodec_alloc_context3(encoder);
    video->picture = video->av.av_frame_alloc();
    video->packet = video->av.av_packet_alloc();
    if (!video->encoder || !video->picture || !video->packet)
        return fail_memory(error);
    if (canvas->width_px * canvas->height_px > PLAYABLE_AREA_PX)
        host_notice(sink->recording->host, "many players cannot show a video of %dx%d; --resolution 4k is safe",
                    canvas->width_px, canvas->height_px);
    yuv_palette_init(&video->palette, canvas, YUV_BT709);
    return true;
}

/* The settings wait for the first frame, which shows what kind of picture this is. */
static bool start_video(struct video *video, const struct frame *first, struct lifegen_error *error)
{
    return start_encoder(video, first, error) && make_picture(video, error) &&
           video_file_start(&video->file, video->encoder, &video->sink.destination->provenance, error);
}

/* With no picture, drains the encoder. */
static bool encode(struct video *video, const AVFrame *picture, struct lifegen_error *error)
{
    const struct ffmpeg *av = &video->av;
    if (!check_encoder(av, av->avcodec_send_frame(video->encoder, picture), error))
        return false;
    int status;
    while ((status = av->avcodec_receive_packet(video->encoder, video->packet)) >= 0) {
        bool written = video_file_write(&video->file, video->packet, error);
        av->av_packet_unref(video->packet);
        if (!written)
            return false;
    }
    return status == AVERROR(EAGAIN) || status == AVERROR_EOF || check_encoder(av, status, error);
}

static bool encode_picture(struct video *video, struct lifegen_error *error)
{
    bool succeeded = encode(video, video->picture, error);
    video->picture->pts++;
    return succeeded;
}

/* Returns a status of FFmpeg's. */
static int advise_encoder(struct video *video, const struct sink_task *task)
{
    AVFrame *picture = video->picture;
    if (!video->codec->frame_flags)
        return video_hint_changes(&video->av, picture, task);
    int flags = video->codec->frame_flags(task->frame, video->sink.recording->frames);
    return video->av.av_dict_set_int(&picture->metadata, "vp8-flags", flags, 0);
}

static bool video_write(struct sink *sink, const struct sink_task *task, struct lifegen_error *error)
{
    struct video *video = (struct video *)sink;
    AVFrame *picture = video->picture;
    if (!task->previous && !start_video(video, task->frame, error))
        return false;
    /* Copies the picture if the encoder still holds it. */
    if (!ffmpeg_check(&video->av, video->av.av_frame_make_writable(picture), "make a video frame", error))
        return false;
    struct yuv_picture planes = {{picture->data[0], picture->data[1], picture->data[2]},
                                 {picture->linesize[0], picture->linesize[1], picture->linesize[2]}};
    yuv_update(&planes, task->frame, &video->palette);
    return ffmpeg_check(&video->av, advise_encoder(video, task), "make a video frame", error) &&
           encode_picture(video, error);
}

static bool video_finish(struct sink *sink, struct universe *last, struct lifegen_error *error)
{
    struct video *video = (struct video *)sink;
    const struct recording *recording = sink->recording;
    for (int64_t left = timing_repeats(recording, recording->frames - 1) - 1; left > 0; left--)
        if (!host_poll(recording->host, last->generation, error) || !encode_picture(video, error))
            return false;
    return encode(video, NULL, error) && video_file_finish(&video->file, error);
}

static void video_close(struct sink *sink)
{
    struct video *video = (struct video *)sink;
    if (video->encoder)
        video->av.avcodec_free_context(&video->encoder);
    if (video->picture)
        video->av.av_frame_free(&video->picture);
    if (video->packet)
        video->av.av_packet_free(&video->packet);
    video_file_close(&video->file);
}

static bool h264_check(const struct recording *recording, struct lifegen_error *error)
{
    return video_check(recording, &h264, error);
}

static bool vp9_check(const struct recording *recording, struct lifegen_error *error)
{
    return video_check(recording, &vp9, error);
}

static bool mp4_open(struct sink *sink, struct lifegen_error *error)
{
    return video_open(sink, &h264, &mp4, error);
}

static bool mov_open(struct sink *sink, struct lifegen_error *error)
{
    return video_open(sink, &h264, &mov, error);
}

static bool mkv_open(struct sink *sink, struct lifegen_error *error)
{
    return video_open(sink, &h264, &mkv, error);
}

static bool webm_open(struct sink *sink, struct lifegen_error *error)
{
    return video_open(sink, &vp9, &webm, error);
}

static bool mp4_recognises(const uint8_t *head, size_t size)
{
    return size >= 8 && memcmp(head + 4, "ftyp", 4) == 0;
}

static bool mp4_read_provenance(FILE *file, struct provenance *provenance, struct lifegen_error *error)
{
    return video_file_read_provenance(file, mp4.format, provenance, error);
}

static bool mkv_recognises(const uint8_t *head, size_t size)
{
    return size >= 4 && memcmp(head, "\x1a\x45\xdf\xa3", 4) == 0;
}

static bool mkv_read_provenance(FILE *file, struct provenance *provenance, struct lifegen_error *error)
{
    return video_file_read_provenance(file, mkv.format, provenance, error);
}

/* A MOV is read back as an MP4 is, and a WebM as an MKV. */
#define VIDEO_SINK(name, text, codec, family) \
    const struct sink_type name##_sink = { \
        .extension = #name, \
        .description = (text), \
        .needs = NEEDS_PIXELS | NEEDS_EVERY_FRAME, \
        .uses = USES_TIMING | USES_QUALITY, \
        .output_flags = OUTPUT_SEEKABLE, \
        .size = sizeof(struct video), \
        .check = codec##_check, \
        .open = name##_open, \
        .write = video_write, \
        .finish = video_finish, \
        .close = video_close, \
        .recognises = family##_recognises, \
        .read_provenance = family##_read_provenance, \
    }

VIDEO_SINK(mp4, "H.264 video that plays everywhere", h264, mp4);
VIDEO_SINK(mov, "H.264 video in QuickTime's container", h264, mp4);
VIDEO_SINK(mkv, "H.264 video in Matroska", h264, mkv);
VIDEO_SINK(webm, "VP9 video for the web", vp9, mkv);
