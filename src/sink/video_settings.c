/* Encoders are tuned for camera footage. Life is different: a cell that lies on the codec's grid of 4-pixel blocks
 * is an exact copy of some cell nearby in the frame before, so whole-pixel motion of small blocks does nearly all the
 * work, and the tools that smooth, interpolate or look ahead only cost time. */
#include "sink/video_settings.h"

#include "sink/yuv.h"

enum {
    KEY_FRAME_INTERVAL = 300,
    /* The count of threads is written into an H.264 stream, and changes how VP9 is coded. */
    PIXELS_FOR_TWO_THREADS = 160 * 160,
    PIXELS_A_THREAD = 512 * 512,
    MAX_THREADS = 8,
    FULL_CONTRAST = 56,      /* fainter cells would be lost in the tables' quantisers */
    VP9_LEAST_CONTRAST = 14, /* libvpx skips fainter changes at any quantiser, unless it is lossless */
};

/* How the cells lie on the codecs' blocks. */
enum geometry {
    LARGE_CELLS, /* whole 8-pixel blocks */
    SMALL_CELLS, /* whole 4-pixel blocks */
    EVEN_CELLS,  /* larger than a block and off the grid, but whole samples of colour */
    ODD_CELLS,   /* larger than a block, and off every grid */
    LINED_CELLS, /* with --grid */
    FINE_DETAIL, /* off the grid, and no larger than a block */
    GRAIN,       /* cells of 1 pixel */
    SHADED,      /* cells of no whole size */
    GEOMETRY_COUNT,
};

/* A quantiser, and options. A quality's are added to the picture's, and its options win. */
struct tuning {
    int quantiser;
    const char *options;
};

/* Cells of two tones make few enough shapes that a wider search finds exact copies. With more, it finds little. */
struct tunings {
    struct tuning two_tones[GEOMETRY_COUNT], many_tones[GEOMETRY_COUNT];
    int coarsest_for_text; /* a titled picture is for show: this keeps its digits and flat colours clean */
    struct tuning by_quality[QUALITY_FAST + 1];
};

#define H264_THOROUGH "cabac=1:partitions=p8x8,p4x4,i4x4:ref=3:me=umh:merange=16"
#define H264_EXHAUSTIVE H264_THOROUGH ":subme=7:trellis=2:ref=5"

/* Each quantiser keeps luma above 40 dB on fresh noise, the hardest case. A second reference frame makes period-2 ash
 * nearly free. In grain, arithmetic coding would take four times as long to save an eighth of the size. */
static const struct tunings h264 = {
    .two_tones =
        {
            [LARGE_CELLS] = {28, "partitions=p8x8:ref=2:8x8dct=1"},
            [SMALL_CELLS] = {32, "partitions=p8x8,p4x4:ref=2:merange=8:ipratio=2:chroma-qp-offset=2"},
            [EVEN_CELLS] = {28, "partitions=p8x8:ref=2:me=umh"},
            [ODD_CELLS] = {25, "partitions=p8x8:ref=2:me=umh:chroma-qp-offset=2"},
            [LINED_CELLS] = {23, "partitions=p8x8:ref=2:me=umh:chroma-qp-offset=2"},
            [FINE_DETAIL] = {22, "partitions=p8x8,p4x4:ref=2:chroma-qp-offset=3"},
            [GRAIN] = {22, "cabac=0:ref=2"},
            [SHADED] = {22, "cabac=0:partitions=p8x8,i4x4:ref=2"},
        },
    .many_tones =
        {
            [LARGE_CELLS] = {28, "partitions=p8x8:8x8dct=1"},
            [SMALL_CELLS] = {29, "partitions=p8x8,p4x4:merange=8:chroma-qp-offset=-1"},
            [EVEN_CELLS] = {26, "partitions=p8x8,p4x4"},
            [ODD_CELLS] = {24, "partitions=p8x8,p4x4:chroma-qp-offset=1"},
            [LINED_CELLS] = {22, "partitions=p8x8:me=umh:chroma-qp-offset=2"},
            [FINE_DETAIL] = {22, "partitions=p8x8,p4x4:chroma-qp-offset=1"},
            [GRAIN] = {22, "cabac=0:ref=2"},
            [SHADED] = {22, "cabac=0:partitions=p8x8,i4x4:ref=2"},
        },
    .coarsest_for_text = 26,
    .by_quality =
        {
            [QUALITY_FAST] = {0, "cabac=0:partitions=none:ref=1:me=dia"},
            [QUALITY_BALANCED] = {0, ""},
            [QUALITY_BEST] = {-13, H264_THOROUGH},
            [QUALITY_SMALL] = {3, H264_THOROUGH},
            [QUALITY_SMALLER] = {9, H264_EXHAUSTIVE},
            [QUALITY_SMALLEST] = {17, H264_EXHAUSTIVE},
        },
};

#define VP9_THOROUGH "deadline=good;cpu-used=2"

/* libvpx splits blocks finely enough for small cells only if told that they are screen content. */
static const struct tunings vp9 = {
    .two_tones =
        {
            [LARGE_CELLS] = {32, "cpu-used=5"},
            [SMALL_CELLS] = {36, "tune-content=screen;cpu-used=5"},
            [EVEN_CELLS] = {32, "tune-content=screen;cpu-used=5"},
            [ODD_CELLS] = {26, "tune-content=screen;cpu-used=5"},
            [LINED_CELLS] = {18, "tune-content=screen;cpu-used=6"},
            [FINE_DETAIL] = {18, "tune-content=screen;cpu-used=6"},
            [GRAIN] = {13, "tune-content=screen;cpu-used=8"},
            [SHADED] = {13, "tune-content=screen;cpu-used=8"},
        },
    .many_tones =
        {
            [LARGE_CELLS] = {32, "cpu-used=5"},
            [SMALL_CELLS] = {22, "tune-content=screen;cpu-used=6"},
            [EVEN_CELLS] = {24, "tune-content=screen;cpu-used=6"},
            [ODD_CELLS] = {22, "tune-content=screen;cpu-used=6"},
            [LINED_CELLS] = {18, "tune-content=screen;cpu-used=6"},
            [FINE_DETAIL] = {17, "tune-content=screen;cpu-used=6"},
            [GRAIN] = {13, "tune-content=screen;cpu-used=8"},
            [SHADED] = {13, "tune-content=screen;cpu-used=8"},
        },
    .coarsest_for_text = 32,
    .by_quality =
        {
            [QUALITY_FAST] = {0, "cpu-used=8"},
            [QUALITY_BALANCED] = {0, ""},
            [QUALITY_BEST] = {0, "lossless=1;crf=0"},
            [QUALITY_SMALL] = {5, VP9_THOROUGH},
            [QUALITY_SMALLER] = {15, VP9_THOROUGH},
            [QUALITY_SMALLEST] = {27, VP9_THOROUGH ";cpu-used=0"},
        },
};

/* The bitwise or of the places where cells start, across and down. */
static int64_t cell_edges(const struct frame *frame)
{
    int64_t edges = frame->canvas->cell_px | frame->bands[BAND_BOARD].origin_px;
    for (int64_t y = frame->canvas->board.top + 1; y < frame->canvas->board.bottom; y++)
        edges |= frame->rows[y] != frame->rows[y - 1] ? y : 0;
    return edges;
}

static enum geometry geometry_of(const struct frame *frame)
{
    const struct canvas *canvas = frame->canvas;
    if (canvas->cell_px < 2)
        return canvas->cell_px ? GRAIN : SHADED;
    if (canvas->has_grid)
        return LINED_CELLS;
    int64_t alignment = canvas->pans ? 1 : cell_edges(frame);
    if (canvas->cell_px <= 4 && alignment % 4)
        return FINE_DETAIL;
    return alignment % 2 ? ODD_CELLS : alignment % 4 ? EVEN_CELLS : alignment % 8 ? SMALL_CELLS : LARGE_CELLS;
}

static bool has_two_tones(const struct canvas *canvas)
{
    return canvas->cell_color_count <= 2;
}

static struct tuning picture_tuning(const struct tunings *codec, const struct frame *first)
{
    return (has_two_tones(first->canvas) ? codec->two_tones : codec->many_tones)[geometry_of(first)];
}

/* Never 0, which would take H.264 to a profile that few players have. */
static int quantiser_for(const struct tunings *codec, const struct frame *first, enum quality quality)
{
    const struct canvas *canvas = first->canvas;
    int quantiser = picture_tuning(codec, first).quantiser;
    if (canvas->color_count > canvas->cell_color_count)
        quantiser = min_int(quantiser, codec->coarsest_for_text);
    quantiser = quantiser * min_int(yuv_cell_contrast(canvas), FULL_CONTRAST) / FULL_CONTRAST;
    return max_int(1, quantiser + codec->by_quality[quality].quantiser);
}

static void append_shared(struct buffer *options, const struct canvas *canvas)
{
    int64_t area_px = (int64_t)canvas->width_px * canvas->height_px;
    int64_t threads = 1 + max_int64(area_px / PIXELS_A_THREAD, area_px >= PIXELS_FOR_TWO_THREADS);
    buffer_printf(options, "threads=%d;g=%d;", (int)min_int64(threads, MAX_THREADS), KEY_FRAME_INTERVAL);
}

/* A narrow dead zone rounds to the nearer level, which gains 3 dB for a hundredth of the size. */
void video_settings_h264(struct buffer *options, const struct frame *first, enum quality quality)
{
    append_shared(options, first->canvas);
    buffer_printf(options,
                  "preset=ultrafast;mb_info=1;x264-params=cpu-independent=1:sync-lookahead=0:psy=0:mixed-refs=1:"
                  "cabac=1:deadzone-inter=4:deadzone-intra=4:qp=%d:%s:%s",
                  quantiser_for(&h264, first, quality), picture_tuning(&h264, first).options,
                  h264.by_quality[quality].options);
}

void video_settings_vp9(struct buffer *options, const struct frame *first, enum quality quality)
{
    if (yuv_cell_contrast(first->canvas) < VP9_LEAST_CONTRAST)
        quality = QUALITY_BEST;
    append_shared(options, first->canvas);
    buffer_printf(options, "deadline=realtime;lag-in-frames=0;row-mt=1;frame-parallel=0;b=0;crf=%d;%s;%s",
                  quantiser_for(&vp9, first, quality), picture_tuning(&vp9, first).options,
                  vp9.by_quality[quality].options);
}

/* The key frame stays a reference: a soup's start holds every small pattern of cells, so it is the best to copy from.
 * Where ash is costly, odd frames replace nothing, so that even ones find it as it was. */
int video_settings_vp9_flags(const struct frame *frame, int64_t frame_count)
{
    enum { KEEP_LAST = 1 << 18, KEEP_GOLDEN = 1 << 22, KEEP_ALTERNATE = 1 << 23 }; /* VP8_EFLAG_NO_UPD_* */
    const struct canvas *canvas = frame->canvas;
    bool has_costly_ash = has_two_tones(canvas) && !canvas->pans && canvas->cell_px > 1 && canvas->cell_px % 8;
    bool may_be_held = frame->index == frame_count - 1;
    return KEEP_GOLDEN | KEEP_ALTERNATE | (has_costly_ash && frame->index % 2 && !may_be_held ? KEEP_LAST : 0);
}
