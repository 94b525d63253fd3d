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
    if (count > COORDINATE_LIMIT || count > (wide_int)COORDINATE_LIMIT - decoder->x)
        return fail_input(error, "the run length takes cells past the limit of 3 * 2^61 from the origin");
    if (state >= RULE_MAX_STATES)
        return fail_input(error, "state %d is above the highest, %d", state, RULE_MAX_STATES - 1);
    struct run run = {decoder->x, decoder->y, (uint32_t)count, (uint8_t)state};
    reading_note_state(reading, state, reading->lines.blamed);
    decoder->x += count;
    decoder->count = 0;
    decoder->has_count = false;
    decoder->prefix = '\0';
    return !state || run_list_add(&reading->pattern->runs, run, error);
}

static bool end_rows(struct run_decoder *decoder, struct lifegen_error *error)
{
    int64_t count = decoder->has_count ? decoder->count : 1;
    if (count > COORDINATE_LIMIT || count >= (wide_int)COORDINATE_LIMIT - decoder->y)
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

/* What a byte does in the quick loop. A row of zeros ends it. */
static const struct action {
    int8_t is_digit, is_letter, is_live; /* all ones, or 0 */
    uint8_t value;                       /* of a digit, or a letter's state */
} actions[256] = {
#define DIGIT(value) ['0' + (value)] = {-1, 0, 0, value}
#define CAPITAL(state) ['A' - 1 + (state)] = {0, -1, -1, state}
    DIGIT(0), DIGIT(1), DIGIT(2), DIGIT(3), DIGIT(4), DIGIT(5), DIGIT(6), DIGIT(7), DIGIT(8), DIGIT(9),
    ['.'] = {0, -1, 0, 0}, ['b'] = {0, -1, 0, 0}, ['o'] = {0, -1, -1, 1},
    CAPITAL(1), CAPITAL(2), CAPITAL(3), CAPITAL(4), CAPITAL(5), CAPITAL(6), CAPITAL(7), CAPITAL(8),
};

enum { QUICK_BYTES = 256 };

/* A soup's letters cannot be predicted, so this takes no branch on them: it writes a short run for every byte, and
 * keeps those of live letters. It stops before anything else, and before a state that has not been noted. */
static bool decode_quickly(struct run_decoder *decoder, struct span *cells, struct pattern *pattern,
                           struct lifegen_error *error)
{
    struct run_list *runs = &pattern->runs;
    uint64_t gap = (uint64_t)decoder->x - (uint64_t)runs->end_x;
    if (decoder->prefix || decoder->has_count || !runs->can_extend || runs->end_y != decoder->y ||
        gap > SHORT_RUN_MAX_GAP || decoder->x > COORDINATE_LIMIT - SHORT_RUN_MAX_GAP * QUICK_BYTES)
        return true;
    if (!reserve(&runs->words, &runs->word_capacity, runs->word_count + QUICK_BYTES, sizeof *runs->words, error))
        return false;
    const char *cursor = cells->start, *end = span_length(*cells) < QUICK_BYTES ? cells->end : cursor + QUICK_BYTES;
    uint32_t *word = runs->words + runs->word_count;
    uint32_t count = 0, advance = 0, highest_state = (uint32_t)pattern->highest_state;
    for (; cursor < end; cursor++) {
        struct action action = actions[(uint8_t)*cursor];
        uint32_t length = (count + !count) & action.is_letter, next_count = (count * 10 + action.value) & action.is_digit;
        if (!(length | next_count) || gap + length + next_count > SHORT_RUN_MAX_GAP ||
            (length & action.is_live) > SHORT_RUN_MAX_LENGTH || (action.value & action.is_live) > highest_state)
            break;
        *word = short_run((uint32_t)gap, length, action.value);
        word -= action.is_live;
        gap = (gap + length) & ~action.is_live;
        advance += length;
        count = next_count;
    }
    runs->word_count = (size_t)(word - runs->words);
    decoder->x += advance;
    runs->end_x = decoder->x - (int64_t)gap;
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
