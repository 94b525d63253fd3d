/* The cells of RLE and MCell files: counts, state letters, $ for a new row and ! for the end. */
#include "base/memory.h"
#include "pattern/format.h"

enum { LETTER_STATES = 24, PREFIX_COUNT = 10 };

/* Spends the count on cells of one state. */
static bool put_cells(struct run_decoder *decoder, int state, struct reading *reading, struct lifegen_error *error)
{
    int64_t count = decoder->has_count ? decoder->count : 1;
    if (state && count > PATTERN_MAX_RUN)
        return fail_input(error, "the run length is over the limit of %d live cells", PATTERN_MAX_RUN);
    if (count > (wide_int)COORDINATE_LIMIT - decoder->x)
        return fail_input(error, "the run length takes cells past the limit of 3 * 2^61 from the origin");
    if (state >= RULE_MAX_STATES)
        return fail_input(error, "state %d is above the highest, %d", state, RULE_MAX_STATES - 1);
    struct run run = {decoder->x, decoder->y, (uint32_t)count, (uint8_t)state};
    reading_note_state(reading, state, reading->lines.blamed);
    decoder->x += count;
    decoder->count = 0;
    decoder->has_count = false;
    decoder->prefix = '\0';
    return !state || pattern_add_runs(reading->pattern, &run, 1, error);
}

static bool end_rows(struct run_decoder *decoder, struct lifegen_error *error)
{
    int64_t count = decoder->has_count ? decoder->count : 1;
    if (count >= (wide_int)COORDINATE_LIMIT - decoder->y)
        return fail_input(error, "the run length takes rows past the limit of 3 * 2^61 from the origin");
    decoder->y += count;
    decoder->x = decoder->left;
    decoder->count = 0;
    decoder->has_count = false;
    return true;
}

/* A prefix that no capital follows is a live cell, as in Golly. */
bool run_decoder_finish(struct run_decoder *decoder, struct reading *reading, struct lifegen_error *error)
{
    if (decoder->prefix && !put_cells(decoder, 1, reading, error))
        return false;
    return !decoder->has_count || fail_input(error, "a count has no cell after it; the pattern may be cut short");
}

static bool decode_one(struct run_decoder *decoder, struct span *cells, struct reading *reading,
                       struct lifegen_error *error)
{
    char letter = *cells->start;
    bool is_capital = letter >= 'A' && letter < 'A' + LETTER_STATES;
    if (decoder->prefix && !is_capital && !put_cells(decoder, 1, reading, error))
        return false;
    if (span_skip_spaces(cells))
        return !decoder->has_count || fail_input(error, "a space parts a count from its cell; remove it");
    cells->start++;
    if (is_digit(letter)) {
        decoder->count = decoder->count < INT64_MAX / 10 ? decoder->count * 10 + (letter - '0') : INT64_MAX;
        decoder->has_count = true;
        return true;
    }
    if (decoder->has_count && !decoder->count)
        return fail_input(error, "the run length is 0, which programs read in different ways; remove it");
    if (is_capital) {
        int high = decoder->prefix ? decoder->prefix - decoder->first_prefix + 1 : 0;
        return put_cells(decoder, high * LETTER_STATES + letter - 'A' + 1, reading, error);
    }
    if (letter >= decoder->first_prefix && letter < decoder->first_prefix + PREFIX_COUNT) {
        decoder->prefix = letter;
        return true;
    }
    if (letter == 'b' || letter == '.' || letter == 'o' || letter == '*')
        return put_cells(decoder, letter == 'o' || letter == '*', reading, error);
    if (letter == '$')
        return end_rows(decoder, error);
    decoder->has_ended = letter == '!';
    return decoder->has_ended ||
           fail_unexpected((struct span){cells->start - 1, cells->end}, "cells are b, o, . or A to X", error);
}

/* For each byte of the commonest cells. Any other ends the quick loop. */
enum { SLOW, DEAD, LIVE, DIGIT };
static const uint8_t kinds[256] = {
    ['.'] = DEAD,  ['b'] = DEAD,  ['o'] = LIVE,  ['A'] = LIVE,  ['0'] = DIGIT, ['1'] = DIGIT, ['2'] = DIGIT,
    ['3'] = DIGIT, ['4'] = DIGIT, ['5'] = DIGIT, ['6'] = DIGIT, ['7'] = DIGIT, ['8'] = DIGIT, ['9'] = DIGIT,
};

enum { QUICK_BYTES = 256, QUICK_COUNT_LIMIT = 1000000 };

/* A soup's letters cannot be predicted, so this takes no branch on them: it writes a run for every byte, and keeps
 * those of live letters. It stops before anything that needs a check. */
static bool decode_quickly(struct run_decoder *decoder, struct span *cells, struct pattern *pattern,
                           struct lifegen_error *error)
{
    if (decoder->prefix || decoder->has_count || decoder->x > COORDINATE_LIMIT - INT64_C(10) * QUICK_COUNT_LIMIT * QUICK_BYTES)
        return true;
    if (!reserve(&pattern->runs, &pattern->run_capacity, pattern->run_count + QUICK_BYTES, sizeof(struct run), error))
        return false;
    const char *cursor = cells->start, *end = span_length(*cells) < QUICK_BYTES ? cells->end : cursor + QUICK_BYTES;
    struct run *run = pattern->runs + pattern->run_count;
    int64_t x = decoder->x, y = decoder->y;
    uint32_t count = 0;
    for (; cursor < end; cursor++) {
        unsigned kind = kinds[(uint8_t)*cursor];
        if (kind == SLOW || count >= QUICK_COUNT_LIMIT || (count | (uint32_t)(*cursor - '0')) == 0)
            break;
        uint32_t digit_mask = -(uint32_t)(kind == DIGIT), length = (count + !count) & ~digit_mask;
        *run = (struct run){x, y, length, 1};
        run += kind == LIVE;
        x += length;
        count = (count * 10 + (uint32_t)(*cursor - '0')) & digit_mask;
    }
    pattern->run_count = (size_t)(run - pattern->runs);
    decoder->x = x;
    decoder->count = count;
    decoder->has_count = count != 0;
    cells->start = cursor;
    return true;
}

bool run_decoder_feed(struct run_decoder *decoder, struct span cells, struct reading *reading,
                      struct lifegen_error *error)
{
    while (!span_is_empty(cells) && !decoder->has_ended) {
        if (decoder->first_prefix > 'b' && !decode_quickly(decoder, &cells, reading->pattern, error))
            return false;
        if (!span_is_empty(cells) && !decode_one(decoder, &cells, reading, error))
            return false;
    }
    return true;
}
