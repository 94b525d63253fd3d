/* Writes the formats that list cells row by row: RLE and plaintext. */
#include <inttypes.h>
#include <string.h>

#include "pattern/writer.h"

enum { LINE_LENGTH = 70, LETTER_STATES = 24, END_OF_ROW = -1, END_OF_PATTERN = -2, ITEM_ROOM = 32 };

struct encoder {
    struct writer *writer;
    bool has_states;
    size_t line_length, column;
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

static void put_item(struct encoder *encoder, uint64_t count, int state)
{
    struct buffer *text = &encoder->writer->text;
    uint8_t *start = count ? buffer_room(text, ITEM_ROOM) : NULL;
    if (!start)
        return;
    size_t length = (size_t)(put_symbol(count > 1 ? put_number(start, count) : start, state, encoder->has_states) - start);
    encoder->column += length;
    if (encoder->column > encoder->line_length) {
        memmove(start + 1, start, length);
        *start = '\n';
        text->size++;
        encoder->column = length;
    }
    text->size += length;
}

/* Splits a gap that no count can hold. */
static void put_gap(struct encoder *encoder, int64_t from, int64_t to, int state)
{
    if (from < 0 && to > 0 && (wide_int)to - from > COORDINATE_LIMIT) {
        put_item(encoder, (uint64_t)-from, state);
        from = 0;
    }
    put_item(encoder, (uint64_t)(to - from), state);
}

static bool encode(struct encoder *encoder, const struct pattern *pattern, struct lifegen_error *error)
{
    int64_t x = pattern->bounds.left, y = pattern->bounds.top;
    for (size_t i = 0; i < pattern->run_count;) {
        const struct run *run = &pattern->runs[i++];
        int64_t end = run->x + run->length;
        for (const struct run *next = run + 1; i < pattern->run_count && next->x == end && next->y == run->y &&
                                               next->state == run->state;
             next++, i++)
            end += next->length;
        if (run->y != y) {
            put_gap(encoder, y, run->y, END_OF_ROW);
            x = pattern->bounds.left;
            y = run->y;
        }
        put_gap(encoder, x, run->x, 0);
        for (x = run->x; x < end; x += min_int64(end - x, PATTERN_MAX_RUN))
            put_item(encoder, (uint64_t)min_int64(end - x, PATTERN_MAX_RUN), run->state);
        if (!writer_drain(encoder->writer, error))
            return false;
    }
    put_item(encoder, 1, END_OF_PATTERN);
    return true;
}

bool rle_write(struct writer *writer, struct pattern *pattern, struct lifegen_error *error)
{
    if (!pattern_flatten(pattern, error))
        return false;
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
    if (!encode(&(struct encoder){writer, writer->rule->states > 2, LINE_LENGTH, 0}, pattern, error))
        return false;
    buffer_append_byte(text, '\n');
    return true;
}

static bool copy_runs(void *copy, const struct run *runs, size_t count, struct lifegen_error *error)
{
    return pattern_add_runs(copy, runs, count, error);
}

bool pattern_append_inline(struct buffer *buffer, const struct pattern *pattern, struct lifegen_error *error)
{
    struct pattern copy = {.bounds = pattern->bounds};
    struct writer writer = {.text = *buffer};
    bool succeeded = pattern_visit(pattern, (struct run_visitor){copy_runs, &copy}, error) &&
                     pattern_flatten(&copy, error) &&
                     encode(&(struct encoder){&writer, pattern->highest_state > 1, SIZE_MAX, 0}, &copy, error);
    *buffer = writer.text;
    pattern_free(&copy);
    return succeeded && buffer_check(buffer, error);
}

bool plaintext_write(struct writer *writer, struct pattern *pattern, struct lifegen_error *error)
{
    struct rect bounds = pattern->bounds;
    uint64_t width = rect_width(bounds);
    if (pattern->highest_state > 1)
        return fail_input(error, "a .cells file holds only two states; save as .rle");
    if (((cell_count)width + 1) * rect_height(bounds) > PATTERN_MAX_BYTES / 2)
        return fail_input(error, "%" PRIu64 "x%" PRIu64 " cells are over the limit of %d for a .cells file; save as .rle",
                          width, rect_height(bounds), PATTERN_MAX_BYTES / 2);
    if (!pattern_flatten(pattern, error))
        return false;
    buffer_printf(&writer->text, "!Name: %s\n", pattern->name ? pattern->name : "");
    size_t next = 0;
    for (int64_t y = bounds.top; y < bounds.bottom; y++) {
        uint8_t *row = buffer_room(&writer->text, width + 1);
        if (!row)
            return fail_memory(error);
        memset(row, '.', width);
        for (; next < pattern->run_count && pattern->runs[next].y == y; next++)
            memset(row + (pattern->runs[next].x - bounds.left), 'O', pattern->runs[next].length);
        row[width] = '\n';
        writer->text.size += width + 1;
        if (!writer_drain(writer, error))
            return false;
    }
    return true;
}
