/* Writes RLE. */
#include <inttypes.h>
#include <string.h>

#include "pattern/writer.h"

enum { LINE_LENGTH = 70, LETTER_STATES = 24, END_OF_ROW = -1, END_OF_PATTERN = -2, RUN_ROOM = 160 };

struct encoder {
    struct writer *writer;
    bool has_states;
    size_t line_length, column;
    int64_t left;
    struct run open; /* not written yet, since the next run may continue it */
};

static uint8_t *put_symbol(uint8_t *cursor, int state, bool has_states)
{
    if (state < 0 || !has_states) {
        *cursor++ = (uint8_t) "!$bo"[state - END_OF_PATTERN];
        return cursor;
    }
    if (state > LETTER_STATES)
        *cursor++ = (uint8_t)('p' + (state - 1) / LETTER_STATES - 1);
    *cursor++ = (uint8_t)(state ? 'A' + (state - 1) % LETTER_STATES : '.');
    return cursor;
}

static inline uint8_t *put_item(struct encoder *encoder, uint8_t *start, uint64_t count, int state)
{
    if (!count)
        return start;
    /* Most counts have one digit or none, in no order that a branch could predict. */
    *start = (uint8_t)('0' + count);
    uint8_t *end = put_symbol(count < 10 ? start + (count > 1) : put_number(start, count), state, encoder->has_states);
    size_t length = (size_t)(end - start);
    encoder->column += length;
    if (encoder->column <= encoder->line_length)
        return end;
    memmove(start + 1, start, length);
    *start = '\n';
    encoder->column = length;
    return end + 1;
}

/* In two if no count can hold it. */
static inline uint8_t *put_gap(struct encoder *encoder, uint8_t *cursor, int64_t from, int64_t to, int state)
{
    uint64_t count = (uint64_t)to - (uint64_t)from;
    if (count > COORDINATE_LIMIT) {
        cursor = put_item(encoder, cursor, COORDINATE_LIMIT, state);
        count -= COORDINATE_LIMIT;
    }
    return put_item(encoder, cursor, count, state);
}

static bool encode_runs(void *context, const struct run *runs, size_t count, struct lifegen_error *error)
{
    struct encoder encoder = *(struct encoder *)context; /* a copy, which the bytes written cannot alias */
    struct buffer *text = &encoder.writer->text;
    uint8_t *cursor = buffer_room(text, count * RUN_ROOM);
    if (!cursor)
        return fail_memory(error);
    for (const struct run *run = runs; run < runs + count; run++) {
        struct run open = encoder.open;
        int64_t x = open.x + open.length;
        if (run->x == x && run->y == open.y && run->state == open.state &&
            run->length <= PATTERN_MAX_RUN - open.length) {
            encoder.open.length += run->length;
            continue;
        }
        cursor = put_item(&encoder, cursor, open.length, open.state);
        cursor = put_gap(&encoder, cursor, open.y, run->y, END_OF_ROW);
        cursor = put_gap(&encoder, cursor, run->y == open.y ? x : encoder.left, run->x, 0);
        encoder.open = *run;
    }
    text->size = (size_t)(cursor - text->bytes);
    *(struct encoder *)context = encoder;
    return writer_drain(encoder.writer, error);
}

/* A few at a time, so that the room for their text stays small. */
static bool encode_batch(void *context, const struct run *runs, size_t count, struct lifegen_error *error)
{
    enum { FEW = 256 };
    for (size_t done = 0; done < count; done += FEW)
        if (!encode_runs(context, runs + done, count - done < FEW ? count - done : FEW, error))
            return false;
    return true;
}

static bool encode(struct writer *writer, const struct pattern *pattern, bool has_states, size_t line_length,
                   struct lifegen_error *error)
{
    struct rect bounds = pattern->bounds;
    struct encoder encoder = {writer, has_states, line_length, 0, bounds.left, {bounds.left, bounds.top, 0, 0}};
    if (!pattern_visit_rows(pattern, (struct run_visitor){encode_batch, &encoder}, error))
        return false;
    uint8_t last[RUN_ROOM], *end = put_item(&encoder, last, encoder.open.length, encoder.open.state);
    buffer_append(&writer->text, last, (size_t)(put_item(&encoder, end, 1, END_OF_PATTERN) - last));
    return buffer_check(&writer->text, error);
}

bool rle_write(struct writer *writer, struct pattern *pattern, struct lifegen_error *error)
{
    struct buffer *text = &writer->text;
    struct rect bounds = pattern->bounds;
    /* Golly heeds this line only at the very top. */
    buffer_printf(text, "#CXRLE Pos=%" PRId64 ",%" PRId64, bounds.left - writer->grid->width / 2,
                  bounds.top - writer->grid->height / 2);
    if (pattern->generation)
        buffer_printf(text, " Gen=%" PRId64, pattern->generation);
    if (pattern->name)
        buffer_printf(text, "\n#N %s", pattern->name);
    buffer_printf(text, "\nx = %" PRIu64 ", y = %" PRIu64 ", rule = ", rect_width(bounds), rect_height(bounds));
    writer_append_rule(writer);
    if (!encode(writer, pattern, writer->rule->states > 2, LINE_LENGTH, error))
        return false;
    buffer_append_byte(text, '\n');
    return true;
}

bool pattern_append_inline(struct buffer *buffer, const struct pattern *pattern, struct lifegen_error *error)
{
    struct writer writer = {.text = *buffer};
    bool succeeded = encode(&writer, pattern, pattern->highest_state > 1, SIZE_MAX, error);
    *buffer = writer.text;
    return succeeded;
}
