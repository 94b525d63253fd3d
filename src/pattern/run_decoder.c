/* The cells of RLE and MCell files: counts, state letters, $ for a new row and ! for the end. */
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

enum { QUICK_BYTES = 64, QUICK_DIGITS = 4 };

/* The count in the last `digit_count` of eight bytes; 1 if there are none. */
static inline uint32_t count_at_end(uint64_t bytes, size_t digit_count)
{
    static const uint32_t masks[QUICK_DIGITS + 1] = {0, 0x0f000000, 0x0f0f0000, 0x0f0f0f00, 0x0f0f0f0f};
    uint32_t digits = (uint32_t)(bytes >> 32) & masks[digit_count];
    uint32_t pairs = digits * (10 << 8 | 1) >> 8 & 0x00ff00ff;
    return (pairs * (100 << 16 | 1) >> 16) + !digit_count;
}

/* A bit for each of the next QUICK_BYTES, up to the end of the cells, that is no digit. */
static uint64_t find_letters(struct span cells)
{
    uint64_t letters = 0;
#pragma GCC unroll 8
    for (int i = 0; i < QUICK_BYTES; i += 8)
        letters |= (uint64_t)gather_bits(other_than_digits(load_eight((const uint8_t *)cells.start + i)) >> 7) << i;
    return span_length(cells) < QUICK_BYTES ? letters & ((UINT64_C(1) << span_length(cells)) - 1) : letters;
}

static bool can_decode_quickly(const struct run_decoder *decoder, struct span cells, const struct reading *reading)
{
    const struct packed_runs *runs = &reading->pattern->runs;
    struct span text = reading->lines.text;
    return decoder->first_prefix == 'p' && !decoder->prefix && !decoder->has_count && runs->word_count &&
           runs->end_y == decoder->y && (uint64_t)decoder->x - (uint64_t)runs->end_x <= SHORT_RUN_MAX_GAP &&
           decoder->x < COORDINATE_LIMIT - SHORT_RUN_MAX_GAP * QUICK_BYTES && cells.start - text.start >= 8 &&
           text.end - cells.start >= QUICK_BYTES;
}

/* Nearly all of a file is short counts and plain letters. Neither their lengths nor their states can be predicted, so
 * this takes no branch on them. It continues a row that has a live run, and stops before anything else. */
static bool decode_quickly(struct run_decoder *decoder, struct span *cells, struct reading *reading,
                           struct lifegen_error *error)
{
#define FOUR_FROM(first) first, (first) + 1, (first) + 2, (first) + 3
    static const uint8_t states_plus_one[256] = {['.'] = 1,    ['b'] = 1,     ['o'] = 2,     ['A'] = FOUR_FROM(2),
                                                 FOUR_FROM(6), FOUR_FROM(10), FOUR_FROM(14), FOUR_FROM(18),
                                                 FOUR_FROM(22)};
    struct packed_runs *runs = &reading->pattern->runs;
    if (!reserve(&runs->words, &runs->word_capacity, runs->word_count + QUICK_BYTES, sizeof *runs->words, error))
        return false;
    const uint8_t *start = (const uint8_t *)cells->start;
    uint32_t *first = runs->words + runs->word_count, *word = first, gap = decoder->x - runs->end_x, advance = 0;
    uint32_t highest_state = reading->pattern->highest_state;
    size_t taken = 0;
    for (uint64_t letters = find_letters(*cells); letters; letters &= letters - 1) {
        size_t place = __builtin_ctzll(letters);
        uint32_t state = states_plus_one[start[place]] - 1U, if_live = -(uint32_t)(state != 0);
        if (state > highest_state || place - taken > QUICK_DIGITS || gap > SHORT_RUN_MAX_GAP)
            break;
        uint32_t count = count_at_end(load_eight(start + place - 8), place - taken);
        if (!count || (count & if_live) > SHORT_RUN_MAX_LENGTH)
            break;
        *word = short_run(gap, count, state);
        word += state != 0;
        gap = (gap + count) & ~if_live;
        advance += count;
        taken = place + 1;
    }
    runs->word_count += word - first;
    runs->can_extend |= word != first;
    decoder->x += advance;
    runs->end_x = decoder->x - gap;
    cells->start += taken;
    return true;
}

bool run_decoder_feed(struct run_decoder *decoder, struct span cells, struct reading *reading,
                      struct lifegen_error *error)
{
    while (!span_is_empty(cells) && !decoder->has_ended) {
        const char *start = cells.start;
        if ((can_decode_quickly(decoder, cells, reading) && !decode_quickly(decoder, &cells, reading, error)) ||
            (cells.start == start && !decode_one(decoder, &cells, reading, error)))
            return false;
    }
    return true;
}
