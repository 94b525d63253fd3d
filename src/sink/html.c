/* One offline page: player.html with its {{fields}} filled in, and the frames as reels. A reel is a stretch of frames
 * that starts from nothing, deflated, in base64, so the player reaches any frame by unpacking only one. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/embed.h"
#include "base/memory.h"
#include "base/text.h"
#include "sink/html_layer.h"
#include "sink/sink.h"

DECLARE_EMBEDDED(player_html);
DECLARE_EMBEDDED(player_css);
DECLARE_EMBEDDED(player_js);

enum {
    /* A reel ends at either. The player may replay a whole one to step back a frame. */
    REEL_FRAMES = 500,
    REEL_BLOCKS = 1 << 23,
    DEFLATE_LEVEL = 5,
    MAX_SIDE_PX = 16384, /* of a canvas, in the strictest desktop browser */
    MAX_HEAD_BYTES = 1 << 20,
};

#define COMMAND_FIELD "<meta name=\"command\" content=\""
#define INPUTS_FIELD "<meta name=\"inputs\" content=\""
#define GENERATOR_FIELD "<meta name=\"generator\" content=\"lifegen\">"

struct html {
    struct sink sink;
    struct html_layer layers[2];
    int layer_count;
    struct buffer reel, deflated, text;
    int64_t reel_frames;
    const char *page_end; /* what follows the reels in player.html */
};

static void append_theme(struct buffer *text, const struct canvas *canvas)
{
    buffer_append_text(text, "--paper: ");
    color_append_hex(text, canvas->margin_color);
    buffer_append_text(text, "; --ink: ");
    color_append_hex(text, canvas->text_color);
}

static void append_film(struct buffer *text, const struct html *html)
{
    const struct recording *recording = html->sink.recording;
    const struct canvas *canvas = recording->canvas;
    buffer_printf(text, "{\"frames\":%" PRId64 ",\"rate\":[%d,%d],\"holdMs\":%d,\"plays\":%d,", recording->frames,
                  recording->fps_numerator, recording->fps_denominator, recording->hold_ms, recording->plays);
    buffer_append_text(text, "\"sizes\":[");
    for (int i = 0; i < html->layer_count; i++)
        buffer_printf(text, "%s[%d,%d]", i ? "," : "", (int)rect_width(html->layers[i].area),
                      (int)rect_height(html->layers[i].area));
    buffer_append_text(text, "],\"colors\":[");
    for (int i = 0; i < canvas->color_count; i++)
        buffer_printf(text, "%s[%d,%d,%d]", i ? "," : "", canvas->colors[i].red, canvas->colors[i].green,
                      canvas->colors[i].blue);
    buffer_append_text(text, "],\"live\":[");
    for (int i = 0; i < canvas->color_count; i++)
        buffer_printf(text, "%s%d", i ? "," : "", canvas->is_live[i]);
    buffer_append_text(text, "]}");
}

static bool is_field(const char *field, const char *name)
{
    return strncmp(field, name, strlen(name)) == 0;
}

static void append_field(struct buffer *text, const struct html *html, const char *field)
{
    const struct provenance *provenance = &html->sink.destination->provenance;
    if (is_field(field, "{{name}}"))
        text_append_html(text, html->sink.recording->name);
    else if (is_field(field, "{{command}}") && provenance->command)
        text_append_html(text, provenance->command);
    else if (is_field(field, "{{inputs}}") && provenance->inputs)
        text_append_html(text, provenance->inputs);
    else if (is_field(field, "{{theme}}"))
        append_theme(text, html->sink.recording->canvas);
    else if (is_field(field, "{{film}}"))
        append_film(text, html);
    else if (is_field(field, "{{style}}"))
        buffer_append(text, embedded_player_css, embedded_player_css_size);
    else if (is_field(field, "{{script}}"))
        buffer_append(text, embedded_player_js, embedded_player_js_size);
}

static bool write_text(struct html *html, struct lifegen_error *error)
{
    bool written =
        buffer_check(&html->text, error) && output_write(html->sink.output, html->text.bytes, html->text.size, error);
    html->text.size = 0;
    return written;
}

static bool html_check(const struct recording *recording, struct lifegen_error *error)
{
    const struct canvas *canvas = recording->canvas;
    return max_int(canvas->width_px, canvas->height_px) <= MAX_SIDE_PX ||
           fail_input(error,
                      "a page shows at most %d pixels a side, and this is %dx%d; lower --cell or set --resolution",
                      MAX_SIDE_PX, canvas->width_px, canvas->height_px);
}

/* Waits for the first frame, which says where the graph is. */
static bool write_page_start(struct html *html, const struct frame *frame, struct lifegen_error *error)
{
    const struct band *footer = &frame->bands[BAND_FOOTER];
    struct rect graph = {0, footer->top_px, frame->canvas->width_px, footer->top_px + footer->height_px};
    html->layers[html->layer_count++] = (struct html_layer){.band = BAND_BOARD, .area = frame->canvas->board};
    if (frame->canvas->has_graph)
        html->layers[html->layer_count++] = (struct html_layer){.band = BAND_FOOTER, .area = graph};

    const char *field;
    html->page_end = (const char *)embedded_player_html;
    do {
        field = strstr(html->page_end, "{{");
        buffer_append(&html->text, html->page_end, (size_t)(field - html->page_end));
        append_field(&html->text, html, field);
        html->page_end = strstr(field, "}}") + strlen("}}");
    } while (!is_field(field, "{{reels}}"));
    return write_text(html, error);
}

/* Unpadded, which browsers accept. */
static void append_base64(struct buffer *text, const uint8_t *bytes, size_t count)
{
    static const char digits[] = BASE64_DIGITS;
    size_t length = (count * 8 + 5) / 6;
    uint8_t *room = buffer_room(text, length);
    for (size_t i = 0; room && i < length; i++) {
        size_t byte = i * 6 / 8;
        unsigned pair = (unsigned)bytes[byte] << 8 | (byte + 1 < count ? bytes[byte + 1] : 0);
        room[i] = (uint8_t)digits[pair >> (10 - i * 6 % 8) & 63];
    }
    text->size += room ? length : 0;
}

/* Z_FILTERED drops the short matches that chance makes among random cells, which cost more than they save. */
static bool deflate_reel(struct html *html, struct lifegen_error *error)
{
    z_stream stream = {.next_in = html->reel.bytes, .avail_in = (uInt)html->reel.size};
    if (deflateInit2(&stream, DEFLATE_LEVEL, Z_DEFLATED, MAX_WBITS, MAX_MEM_LEVEL, Z_FILTERED) != Z_OK)
        return fail_memory(error);
    stream.avail_out = (uInt)deflateBound(&stream, html->reel.size);
    html->deflated.size = 0;
    stream.next_out = buffer_room(&html->deflated, stream.avail_out);
    bool is_complete = stream.next_out && deflate(&stream, Z_FINISH) == Z_STREAM_END;
    html->deflated.size = stream.total_out;
    deflateEnd(&stream);
    return is_complete || fail_memory(error);
}

static bool write_reel(struct html *html, struct lifegen_error *error)
{
    if (!deflate_reel(html, error))
        return false;
    buffer_printf(&html->text, "<script type=\"text/plain\" data-frames=\"%" PRId64 "\">", html->reel_frames);
    append_base64(&html->text, html->deflated.bytes, html->deflated.size);
    buffer_append_text(&html->text, "</script>\n");
    html->reel.size = 0;
    html->reel_frames = 0;
    return write_text(html, error);
}

/* A frame's record is its caption, which ends with a NUL, and then each layer's. */
static bool html_write(struct sink *sink, const struct sink_task *task, struct lifegen_error *error)
{
    struct html *html = (struct html *)sink;
    const struct frame *frame = task->frame;
    if (!task->previous && !write_page_start(html, frame, error))
        return false;
    buffer_printf(&html->reel, "%" PRId64 " %s %s", frame->census.generation,
                  count_to_text(frame->census.population).digits, frame->title);
    buffer_append_byte(&html->reel, '\0');
    uint64_t reel_blocks = 0;
    for (struct html_layer *layer = html->layers; layer < html->layers + html->layer_count; layer++) {
        if ((!html->reel_frames && !html_layer_forget(layer, error)) ||
            !html_layer_record(layer, frame, &html->reel, error))
            return false;
        reel_blocks += layer->blocks_recorded;
    }
    bool reel_is_full = ++html->reel_frames == REEL_FRAMES || reel_blocks >= REEL_BLOCKS;
    return !reel_is_full || write_reel(html, error);
}

static bool html_finish(struct sink *sink, struct universe *last, struct lifegen_error *error)
{
    (void)last;
    struct html *html = (struct html *)sink;
    return (!html->reel_frames || write_reel(html, error)) &&
           output_write(sink->output, html->page_end, strlen(html->page_end), error);
}

static void html_close(struct sink *sink)
{
    struct html *html = (struct html *)sink;
    for (int i = 0; i < html->layer_count; i++)
        html_layer_free(&html->layers[i]);
    buffer_free(&html->reel);
    buffer_free(&html->deflated);
    buffer_free(&html->text);
}

static bool html_recognises(const uint8_t *head, size_t size)
{
    return memmem(head, size, GENERATOR_FIELD, strlen(GENERATOR_FIELD)) != NULL;
}

/* Undoes text_append_html. A field that is missing, empty or cut short leaves `value` NULL. */
static bool read_field(const char *head, const char *opening, char **value, struct lifegen_error *error)
{
    const char *cursor = strstr(head, opening);
    cursor = cursor ? cursor + strlen(opening) : "";
    const char *end = strchr(cursor, '"');
    if (!end || end == cursor)
        return true;
    struct buffer text = {0};
    while (cursor < end) {
        bool is_reference = is_field(cursor, "&#") && strspn(cursor + 2, "0123456789") == 2 && cursor[4] == ';';
        buffer_append_byte(&text, is_reference ? (cursor[2] - '0') * 10 + cursor[3] - '0' : *cursor);
        cursor += is_reference ? strlen("&#34;") : 1;
    }
    return (*value = buffer_take_text(&text, error)) != NULL;
}

static bool html_read_provenance(FILE *file, struct provenance *provenance, struct lifegen_error *error)
{
    char *head = allocate(MAX_HEAD_BYTES + 1, 1, error);
    if (!head)
        return false;
    head[fread(head, 1, MAX_HEAD_BYTES, file)] = '\0';
    bool succeeded = read_field(head, COMMAND_FIELD, &provenance->command, error) &&
                     read_field(head, INPUTS_FIELD, &provenance->inputs, error);
    free(head);
    return succeeded;
}

const struct sink_type html_sink = {
    .extension = "html",
    .description = "one offline page with a player",
    .needs = NEEDS_PIXELS | NEEDS_EVERY_FRAME | NEEDS_POPULATION,
    .uses = USES_TIMING | USES_PLAYS | USES_NAME,
    .size = sizeof(struct html),
    .check = html_check,
    .write = html_write,
    .finish = html_finish,
    .close = html_close,
    .recognises = html_recognises,
    .read_provenance = html_read_provenance,
};
