/* Encoders are tuned for camera footage. Life is different: a cell that lies on the codec's grid of 4-pixel blocks
 * is an exact copy of some cell nearby in the frame before, so whole-pixel motion of small blocks does nearly all the
 * work, and the tools that smooth, interpolate or look ahead only cost time. */
#include "sink/video_settings.h"

enum {
    KEY_FRAME_INTERVAL = 300,
    /* The count of threads is written into an H.264 stream, and changes how VP9 is coded. */
    PIXELS_A_THREAD = 512 * 512,
    MAX_THREADS = 8,
    VP9_MAX_QUANTISER = 63,
};

enum content {
    LARGE_CELLS,    /* whole 8-pixel blocks */
    TWO_TONE_CELLS, /* whole 4-pixel blocks, and nothing else in the picture */
    SMALL_CELLS,    /* whole 4-pixel blocks, with more colours or with text */
    UNEVEN_CELLS,   /* larger than a block, but off the grid */
    FINE_DETAIL,    /* cells of 2 or 3 pixels, grid lines, or shaded edges */
    GRAIN,          /* any pixel may differ from the next */
    CONTENT_COUNT,
};

/* A quantiser, and options. A quality's are added to the content's, and its options win. */
struct tuning {
    int quantiser;
    const char *options;
};

/* Each quantiser keeps luma above 40 dB on a fresh soup, the hardest case. A second reference frame makes period-2
 * ash nearly free. In grain, arithmetic coding would treble the time to save a tenth of the size. */
static const struct tuning h264_by_content[CONTENT_COUNT] = {
    [LARGE_CELLS] = {24, "cabac=1:partitions=p8x8:ref=1"},
    [TWO_TONE_CELLS] = {32, "cabac=1:partitions=p8x8,p4x4:ref=2:merange=8:ipratio=2:chroma-qp-offset=2"},
    [SMALL_CELLS] = {26, "cabac=1:partitions=p8x8,p4x4:ref=2:merange=8"},
    [UNEVEN_CELLS] = {22, "cabac=1:partitions=p8x8,p4x4:ref=2"},
    [FINE_DETAIL] = {20, "cabac=1:partitions=p8x8,p4x4:ref=2"},
    [GRAIN] = {19, "cabac=0:partitions=p8x8:ref=2"},
};

#define H264_THOROUGH "cabac=1:partitions=p8x8,p4x4,i4x4:ref=3:me=umh:merange=16"
#define H264_EXHAUSTIVE H264_THOROUGH ":subme=7:trellis=2:ref=5"

static const struct tuning h264_by_quality[] = {
    [QUALITY_FAST] = {0, "cabac=0:partitions=none:ref=1"},
    [QUALITY_BALANCED] = {0, ""},
    [QUALITY_BEST] = {-10, H264_THOROUGH},
    [QUALITY_SMALL] = {3, H264_THOROUGH},
    [QUALITY_SMALLER] = {9, H264_EXHAUSTIVE},
    [QUALITY_SMALLEST] = {17, H264_EXHAUSTIVE},
};

/* libvpx splits blocks finely enough for small cells only if told that they are screen content. */
static const struct tuning vp9_by_content[CONTENT_COUNT] = {
    [LARGE_CELLS] = {32, "cpu-used=5"},
    [TWO_TONE_CELLS] = {42, "cpu-used=5;tune-content=screen"},
    [SMALL_CELLS] = {22, "cpu-used=7;tune-content=screen"},
    [UNEVEN_CELLS] = {24, "cpu-used=7;tune-content=screen"},
    [FINE_DETAIL] = {18, "cpu-used=7;tune-content=screen"},
    [GRAIN] = {13, "cpu-used=8;tune-content=screen"},
};

#define VP9_THOROUGH "deadline=good;cpu-used=2"

static const struct tuning vp9_by_quality[] = {
    [QUALITY_FAST] = {0, "cpu-used=8"},     [QUALITY_BALANCED] = {0, ""},
    [QUALITY_BEST] = {-10, VP9_THOROUGH},   [QUALITY_SMALL] = {5, VP9_THOROUGH},
    [QUALITY_SMALLER] = {15, VP9_THOROUGH}, [QUALITY_SMALLEST] = {28, VP9_THOROUGH ";cpu-used=0"},
};

static enum content content_of(const struct frame *frame)
{
    const struct canvas *canvas = frame->canvas;
    const struct band *board = &frame->bands[BAND_BOARD];
    int64_t alignment = canvas->cell_px | board->origin_px | canvas->board.top;
    if (canvas->cell_px < 2)
        return GRAIN;
    if (canvas->cell_px < 4 || board->run_px < canvas->cell_px)
        return FINE_DETAIL;
    if (alignment % 4)
        return UNEVEN_CELLS;
    if (alignment % 8)
        return canvas->color_count <= 2 ? TWO_TONE_CELLS : SMALL_CELLS;
    return LARGE_CELLS;
}

static void append_shared(struct buffer *options, const struct canvas *canvas)
{
    int threads = (int)min_int64(1 + (int64_t)canvas->width_px * canvas->height_px / PIXELS_A_THREAD, MAX_THREADS);
    buffer_printf(options, "threads=%d;g=%d;", threads, KEY_FRAME_INTERVAL);
}

void video_settings_h264(struct buffer *options, const struct frame *first, enum quality quality)
{
    struct tuning content = h264_by_content[content_of(first)];
    struct tuning level = h264_by_quality[quality];
    append_shared(options, first->canvas);
    buffer_printf(
        options,
        "preset=ultrafast;mb_info=1;x264-params=cpu-independent=1:sync-lookahead=0:psy=0:mixed-refs=1:qp=%d:%s:%s",
        content.quantiser + level.quantiser, content.options, level.options);
}

void video_settings_vp9(struct buffer *options, const struct frame *first, enum quality quality)
{
    struct tuning content = vp9_by_content[content_of(first)];
    struct tuning level = vp9_by_quality[quality];
    append_shared(options, first->canvas);
    buffer_printf(options, "deadline=realtime;lag-in-frames=0;row-mt=1;frame-parallel=0;b=0;crf=%d;%s;%s",
                  min_int(content.quantiser + level.quantiser, VP9_MAX_QUANTISER), content.options, level.options);
}
