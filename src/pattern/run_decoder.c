/* The cells of RLE and MCell files: counts, state letters, $ for a new row and ! for the end. */
#include <endian.h>
#include <string.h>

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
    return !state || packed_runs_add(&reading->pattern->runs, run, error);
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
    if ((letter <= ' ' || letter > '~') && span_skip_spaces(cells))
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

enum { QUICK_BYTES = 256, QUICK_DIGITS = 4 };

/* The count that ends just before byte `end` of the word and has `digit_count` digits; 1 if it has none. */
static inline uint32_t count_before(uint64_t bytes, int end, int digit_count)
{
    static const uint32_t masks[QUICK_DIGITS + 1] = {0, 0x0f000000, 0x0f0f0000, 0x0f0f0f00, 0x0f0f0f0f};
    uint32_t digits = (uint32_t)(bytes << (56 - 8 * end) >> 24) & masks[digit_count];
    uint32_t pairs = digits * (10 << 8 | 1) >> 8 & 0x00ff00ff;
    return (pairs * (100 << 16 | 1) >> 16) + !digit_count;
}

/* Nearly all of a two-state file is pairs like "12b3o". Their lengths cannot be predicted, so each pair is taken from
 * one word with no branch on them. This starts after a live run, and stops before anything else. */
static bool decode_pairs(struct run_decoder *decoder, struct span *cells, struct reading *reading,
                         struct lifegen_error *error)
{
    struct packed_runs *runs = &reading->pattern->runs;
    ptrdiff_t loadable = reading->lines.text.end - cells->start - (ptrdiff_t)sizeof(uint64_t);
    if (decoder->x > COORDINATE_LIMIT - SHORT_RUN_MAX_GAP * QUICK_BYTES || loadable < 0)
        return true;
    if (!reserve(&runs->words, &runs->word_capacity, runs->word_count + QUICK_BYTES, sizeof *runs->words, error))
        return false;
    const char *cursor = cells->start, *end = cursor + min_int64(loadable, QUICK_BYTES);
    uint32_t *word = runs->words + runs->word_count, advance = 0;
    while (cursor < end) {
        uint64_t bytes;
        memcpy(&bytes, cursor, sizeof bytes);
        bytes = le64toh(bytes);
        uint64_t others = other_than_digits(bytes);
        uint64_t later = others & (others - 1);
        if (!later)
            break;
        int dead = __builtin_ctzll(others) / 8, live = __builtin_ctzll(later) / 8;
        if (cursor[dead] != 'b' || cursor[live] != 'o' || dead > QUICK_DIGITS || live - dead > QUICK_DIGITS)
            break;
        uint32_t gap = count_before(bytes, dead, dead), length = count_before(bytes, live, live - dead - 1);
        if (!gap || !length || length > SHORT_RUN_MAX_LENGTH)
            break;
        *word++ = short_run(gap, length, 1);
        advance += gap + length;
        cursor += live + 1;
    }
    runs->word_count = (size_t)(word - runs->words);
    runs->end_x = decoder->x += advance;
    cells->start = cursor;
    return true;
}

bool run_decoder_feed(struct run_decoder *decoder, struct span cells, struct reading *reading,
                      struct lifegen_error *error)
{
    while (!span_is_empty(cells) && !decoder->has_ended) {
        bool is_live = *cells.start == 'o';
        if (!decode_one(decoder, &cells, reading, error) || (is_live && !decode_pairs(decoder, &cells, reading, error)))
            return false;
    }
    return true;
}
