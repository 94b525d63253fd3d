/* Animated GIF. giflib writes the file; gif_lzw.c hands it each frame as ready codes. */
#include <errno.h>
#include <gif_lib.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "sink/changes.h"
#include "sink/gif_lzw.h"
#include "sink/timing.h"

#define COMMAND_LABEL "lifegen command: "
#define INPUTS_LABEL "lifegen inputs: "

/* Browsers stretch a delay under 2 cs to 10 cs, so 50 fps is the ceiling. */
enum { MIN_DELAY_CS = 2, MAX_DELAY_CS = UINT16_MAX, CS_A_SECOND = 100 };
enum { MAX_SIDE_PX = UINT16_MAX, MAX_PLAYS = UINT16_MAX + 1, BLOCK_BYTES = 255 };

struct gif {
    struct sink sink;
    GifFileType *file;
    struct buffer pending; /* giflib ignores some failed writes, so it writes here */
    struct lzw **workers;
    int transparent_index, index_bits;
};

static bool gif_check(const struct recording *recording, struct lifegen_error *error)
{
    const struct canvas *canvas = recording->canvas;
    if (max_int(canvas->width_px, canvas->height_px) > MAX_SIDE_PX)
        return fail_input(error, "a GIF holds %d pixels a side, and this picture is %dx%d; lower --cell", MAX_SIDE_PX,
                          canvas->width_px, canvas->height_px);
    if ((int64_t)recording->fps_numerator * MIN_DELAY_CS > (int64_t)recording->fps_denominator * CS_A_SECOND)
        return fail_input(error, "a GIF plays at most %d frames a second; lower --fps or save an .mp4",
                          CS_A_SECOND / MIN_DELAY_CS);
    if (timing_longest_ticks(recording, CS_A_SECOND) > MAX_DELAY_CS)
        return fail_input(error, "a GIF frame lasts %d seconds at most; lower --hold or raise --fps",
                          MAX_DELAY_CS / CS_A_SECOND);
    return recording->plays <= MAX_PLAYS ||
           fail_input(error, "a GIF plays at most %d times; lower --plays, or drop it to loop for ever", MAX_PLAYS);
}

static int on_write(GifFileType *file, const GifByteType *bytes, int count)
{
    buffer_append(file->UserData, bytes, (size_t)count);
    return count;
}

static bool fail_giflib(int code, struct lifegen_error *error)
{
    if (code == E_GIF_ERR_NOT_ENOUGH_MEM)
        return fail_memory(error);
    return fail_run(error, "giflib failed: %s", GifErrorString(code) ? GifErrorString(code) : "unknown cause");
}

static bool write_pending(struct gif *gif, struct lifegen_error *error)
{
    size_t size = gif->pending.size;
    gif->pending.size = 0;
    return buffer_check(&gif->pending, error) && output_write(gif->sink.output, gif->pending.bytes, size, error);
}

static bool put_screen(struct gif *gif)
{
    const struct canvas *canvas = gif->sink.recording->canvas;
    GifColorType colors[PALETTE_MAX_COLORS + 1] = {0};
    for (int i = 0; i < canvas->color_count; i++)
        colors[i] = (GifColorType){canvas->colors[i].red, canvas->colors[i].green, canvas->colors[i].blue};
    colors[gif->transparent_index] = colors[0];
    ColorMapObject map = {.ColorCount = 1 << gif->index_bits, .BitsPerPixel = gif->index_bits, .Colors = colors};
    EGifSetGifVersion(gif->file, true);
    return EGifPutScreenDesc(gif->file, canvas->width_px, canvas->height_px, 8, 0, &map) == GIF_OK;
}

/* The count is of repeats after the first play, 0 meaning for ever; a file without one plays once. */
static bool put_plays(GifFileType *file, int plays)
{
    static const char application[] = "NETSCAPE2.0";
    int repeats = max_int(plays - 1, 0);
    const uint8_t count[] = {1, repeats & 0xff, repeats >> 8};
    return plays == 1 ||
           (EGifPutExtensionLeader(file, APPLICATION_EXT_FUNC_CODE) == GIF_OK &&
            EGifPutExtensionBlock(file, sizeof application - 1, application) == GIF_OK &&
            EGifPutExtensionBlock(file, sizeof count, count) == GIF_OK && EGifPutExtensionTrailer(file) == GIF_OK);
}

static bool put_comment(struct gif *gif, const char *label, const char *text, struct lifegen_error *error)
{
    if (!text)
        return true;
    struct buffer comment = {0};
    buffer_printf(&comment, "%s%s", label, text);
    const char *content = buffer_text(&comment, error);
    bool put = content && (EGifPutComment(gif->file, content) == GIF_OK || fail_giflib(gif->file->Error, error));
    buffer_free(&comment);
    return put;
}

static bool gif_open(struct sink *sink, struct lifegen_error *error)
{
    struct gif *gif = (struct gif *)sink;
    gif->transparent_index = sink->recording->canvas->color_count;
    gif->index_bits = max_int(GifBitSize(gif->transparent_index + 1), 2);
    gif->workers = allocate((size_t)sink->worker_count, sizeof(struct lzw *), error);
    if (!gif->workers)
        return false;
    int code = 0;
    gif->file = EGifOpen(&gif->pending, on_write, &code);
    if (!gif->file)
        return fail_giflib(code, error);
    if (!put_screen(gif) || !put_plays(gif->file, sink->recording->plays))
        return fail_giflib(gif->file->Error, error);
    const struct provenance *provenance = &sink->destination->provenance;
    return put_comment(gif, COMMAND_LABEL, provenance->command, error) &&
           put_comment(gif, INPUTS_LABEL, provenance->inputs, error);
}

/* A packet is the codes, and then a byte that says whether their rows are interlaced. */
static bool gif_encode(struct sink *sink, const struct sink_task *task, struct lifegen_error *error)
{
    struct gif *gif = (struct gif *)sink;
    struct lzw **lzw = &gif->workers[task->worker];
    if (!*lzw)
        *lzw = lzw_create(sink->recording->canvas, gif->index_bits, error);
    bool is_interlaced = false;
    if (!*lzw || !lzw_encode(*lzw, task->frame, task->previous, area_to_redraw(task->frame), task->packet,
                             &is_interlaced, error))
        return false;
    buffer_append(task->packet, &(uint8_t){is_interlaced}, 1);
    return buffer_check(task->packet, error);
}

static bool put_codes(GifFileType *file, const struct buffer *codes)
{
    for (size_t done = 0; done < codes->size; done += BLOCK_BYTES) {
        uint8_t block[1 + BLOCK_BYTES];
        block[0] = (uint8_t)min_int64((int64_t)(codes->size - done), BLOCK_BYTES);
        memcpy(block + 1, codes->bytes + done, block[0]);
        if (EGifPutCodeNext(file, block) != GIF_OK)
            return false;
    }
    return EGifPutCodeNext(file, NULL) == GIF_OK;
}

static bool gif_write(struct sink *sink, const struct sink_task *task, struct lifegen_error *error)
{
    struct gif *gif = (struct gif *)sink;
    GraphicsControlBlock control = {
        .DisposalMode = DISPOSE_DO_NOT,
        .DelayTime = (int)timing_duration_ticks(sink->recording, task->frame->index, CS_A_SECOND),
        .TransparentColor = task->previous ? gif->transparent_index : NO_TRANSPARENT_COLOR,
    };
    GifByteType extension[4];
    int extension_size = (int)EGifGCBToExtension(&control, extension);
    struct rect area = area_to_redraw(task->frame);
    bool is_interlaced = task->packet->bytes[--task->packet->size];
    /* The descriptor ends with the code size. giflib keeps the clear code after it to itself: the codes have one. */
    if (EGifPutExtension(gif->file, GRAPHICS_EXT_FUNC_CODE, extension_size, extension) != GIF_OK ||
        EGifPutImageDesc(gif->file, (int)area.left, (int)area.top, (int)rect_width(area), (int)rect_height(area),
                         is_interlaced, NULL) != GIF_OK ||
        !put_codes(gif->file, task->packet))
        return fail_giflib(gif->file->Error, error);
    return write_pending(gif, error);
}

static bool gif_finish(struct sink *sink, struct universe *last, struct lifegen_error *error)
{
    (void)last;
    struct gif *gif = (struct gif *)sink;
    int code = 0;
    bool closed = EGifCloseFile(gif->file, &code) == GIF_OK;
    gif->file = NULL; /* freed either way */
    return closed ? write_pending(gif, error) : fail_giflib(code, error);
}

static void gif_close(struct sink *sink)
{
    struct gif *gif = (struct gif *)sink;
    if (gif->file)
        EGifCloseFile(gif->file, NULL);
    buffer_free(&gif->pending);
    for (int i = 0; gif->workers && i < sink->worker_count; i++)
        lzw_free(gif->workers[i]);
    free(gif->workers);
}

static bool gif_recognises(const uint8_t *head, size_t size)
{
    return size >= GIF_STAMP_LEN &&
           (memcmp(head, GIF87_STAMP, GIF_STAMP_LEN) == 0 || memcmp(head, GIF89_STAMP, GIF_STAMP_LEN) == 0);
}

static int on_read(GifFileType *file, GifByteType *bytes, int count)
{
    return (int)fread(bytes, 1, (size_t)count, file->UserData);
}

/* False at the first picture, and where the file is damaged. `comment` is left empty by other extensions. */
static bool read_extension(GifFileType *file, struct buffer *comment)
{
    GifRecordType record;
    GifByteType *block;
    int function;
    comment->size = 0;
    if (DGifGetRecordType(file, &record) != GIF_OK || record != EXTENSION_RECORD_TYPE ||
        DGifGetExtension(file, &function, &block) != GIF_OK)
        return false;
    while (block && comment->size <= PROVENANCE_MAX_BYTES) {
        if (function == COMMENT_EXT_FUNC_CODE)
            buffer_append(comment, block + 1, block[0]);
        if (DGifGetExtensionNext(file, &block) != GIF_OK)
            return false;
    }
    return !block;
}

static bool copy_if_labelled(const char *comment, const char *label, char **copy, struct lifegen_error *error)
{
    return *copy || strncmp(comment, label, strlen(label)) != 0 ||
           (*copy = copy_text(comment + strlen(label), error)) != NULL;
}

static bool gif_read_provenance(FILE *stream, struct provenance *provenance, struct lifegen_error *error)
{
    /* giflib reports no memory for the palette as a missing header. */
    errno = 0;
    GifFileType *file = DGifOpen(stream, on_read, NULL);
    if (!file)
        return errno == ENOMEM ? fail_memory(error) : fail_input(error, "the GIF ends inside its header");
    struct buffer comment = {0};
    bool copied = true;
    while (copied && read_extension(file, &comment)) {
        const char *text = buffer_text(&comment, error);
        copied = text && copy_if_labelled(text, COMMAND_LABEL, &provenance->command, error) &&
                 copy_if_labelled(text, INPUTS_LABEL, &provenance->inputs, error);
    }
    buffer_free(&comment);
    DGifCloseFile(file, NULL);
    return copied;
}

const struct sink_type gif_sink = {
    .extension = "gif",
    .description = "lossless animation that plays everywhere",
    .needs = NEEDS_PIXELS | NEEDS_EVERY_FRAME,
    .uses = USES_TIMING | USES_PLAYS,
    .size = sizeof(struct gif),
    .check = gif_check,
    .open = gif_open,
    .encode = gif_encode,
    .write = gif_write,
    .finish = gif_finish,
    .close = gif_close,
    .recognises = gif_recognises,
    .read_provenance = gif_read_provenance,
};
