/* An LZW encoder may end a string early, and may keep a full dictionary. Both suit pictures of cells:
 *
 * - Greedy strings start anywhere inside a cell, so the dictionary learns each shape once for every offset. Here a
 *   string that starts inside a cell stops at a cell's edge, and once the dictionary is full they all do.
 * - The longest string is not always the best: a shorter one wins if the string after it then reaches further.
 * - Under a full dictionary a repeated row soon falls into step with the row above, and its codes are copied.
 *
 * A frame too plain to fill the dictionary gains little from all this. */
#include "sink/gif_parser.h"

#include <stdlib.h>

#include "base/memory.h"
#include "sink/gif_bits.h"
#include "sink/gif_dictionary.h"

enum {
    LOG_CODES = 8192,
    MIN_ALIGNED_CELL_PX = 3,    /* smaller cells have too few offsets to pay for the shorter strings */
    MAX_PLAIN_RUNS = 12000,     /* a frame with more spends most of its codes under a full dictionary */
    LEARNING_COST_CODES = 1500, /* about what a new dictionary loses while it fills */
};

/* A code, and where its string starts. */
struct phrase {
    uint32_t position;
    uint16_t code;
    const struct pixel_run *run;
};

struct tally {
    int64_t codes, runs, pixels;
};

struct parser {
    struct buffer *output;
    struct bit_writer writer;
    int index_bits, code_bits;
    uint32_t position;
    uint32_t cell_px;
    uint64_t cell_reciprocal;
    bool is_plain;

    struct tally learning, recent; /* while the dictionary filled, and since the last review */
    int64_t excess_codes;

    int log_count, log_cursor; /* the cursor is at about one period before the position */
    struct phrase log[LOG_CODES];
    struct dictionary dictionary;
};

struct parser *parser_create(int index_count, int index_bits, struct lifegen_error *error)
{
    struct parser *parser = allocate(1, sizeof *parser, error);
    if (!parser)
        return NULL;
    parser->index_bits = index_bits;
    if (dictionary_init(&parser->dictionary, index_count, index_bits, error))
        return parser;
    free(parser);
    return NULL;
}

void parser_free(struct parser *parser)
{
    if (parser)
        dictionary_free(&parser->dictionary);
    free(parser);
}

static void clear(struct parser *parser)
{
    put_bits(&parser->writer, parser->dictionary.clear_code, parser->code_bits);
    dictionary_clear(&parser->dictionary);
    parser->code_bits = parser->index_bits + 1;
    parser->learning = parser->recent = (struct tally){0};
    parser->excess_codes = parser->log_count = parser->log_cursor = 0;
}

void parser_begin(struct parser *parser, int cell_px, int64_t expected_runs, struct buffer *codes)
{
    parser->is_plain = expected_runs <= MAX_PLAIN_RUNS;
    parser->output = codes;
    parser->writer = (struct bit_writer){0};
    parser->code_bits = parser->index_bits + 1;
    parser->position = 0;
    parser->cell_px = (uint32_t)cell_px;
    parser->cell_reciprocal = UINT64_MAX / parser->cell_px + 1;
    if (make_room_for_batch(&parser->writer, parser->output))
        clear(parser);
}

/* How far a place is past a cell's edge, given how far it is from the end of its run. The product is a remainder. */
static inline uint32_t past_cell_edge(const struct parser *parser, uint32_t left_px)
{
    uint64_t fraction = parser->cell_reciprocal * (left_px - 1);
    return parser->cell_px - 1 - (uint32_t)((cell_count)fraction * parser->cell_px >> 64);
}

/* Gives up the pixels past the last cell's edge, unless they are all there is. */
static inline void end_at_cell_edge(const struct parser *parser, struct match *match, uint32_t position)
{
    uint32_t spare = past_cell_edge(parser, match->run->end - match->start - match->taken);
    bool can_spare = (spare <= match->taken) & (match->start + match->taken - spare > position);
    match->taken -= can_spare ? spare : 0;
}

/* Where the next string ends, if this one has so many pixels of its last run. */
static inline uint32_t reach(const struct dictionary *dictionary, const struct match *match, uint32_t taken)
{
    struct match next = dictionary_match(dictionary, match->run, match->start + taken);
    return next.start + next.taken;
}

/* A shortened string teaches the dictionary nothing, so it must gain half a cell, and pays only in a plain frame. */
static inline void shorten_while_learning(const struct parser *parser, struct match *match, const struct pixel_run *run,
                                          uint32_t position)
{
    const struct dictionary *dictionary = &parser->dictionary;
    uint32_t longest = match->taken;
    bool starts_at_edge = past_cell_edge(parser, run->end - position) == 0;
    if (starts_at_edge && !parser->is_plain)
        return;
    end_at_cell_edge(parser, match, position);
    if (starts_at_edge && match->taken != longest &&
        reach(dictionary, match, match->taken) <= reach(dictionary, match, longest) + parser->cell_px / 2)
        match->taken = longest;
}

/* Tries one cell less, and none of the last run. */
static inline void shorten_when_full(const struct parser *parser, struct match *match)
{
    const struct dictionary *dictionary = &parser->dictionary;
    uint32_t best = reach(dictionary, match, match->taken);
    for (uint32_t taken = match->taken - parser->cell_px;; taken = 0) {
        uint32_t end = reach(dictionary, match, taken);
        match->taken = end > best ? taken : match->taken;
        best = end > best ? end : best;
        if (taken == 0)
            return;
    }
}

/* Each of these writes up to a batch of codes, and returns how many. */

static int parse_while_learning(struct parser *parser, struct passage *passage)
{
    struct dictionary *dictionary = &parser->dictionary;
    struct bit_writer writer = parser->writer;
    const struct pixel_run *run = passage->next;
    uint32_t position = parser->position;
    bool aligns = parser->cell_px >= MIN_ALIGNED_CELL_PX;
    int count = 0;
    for (; count < BATCH_CODES && dictionary->next_code < LZW_MAX_CODES; count++) {
        struct match match = dictionary_match(dictionary, run, position);
        if (match.run >= passage->stop)
            break;
        if (aligns && match.run != run)
            shorten_while_learning(parser, &match, run, position);
        put_bits(&writer, dictionary_code(dictionary, &match), parser->code_bits);
        parser->code_bits += dictionary->next_code == 1 << parser->code_bits;
        /* The decoder numbers a new string even where it is one that it knows. */
        if (match.taken == match.chain->length)
            dictionary_extend(dictionary, match.chain, dictionary->next_code);
        dictionary->next_code++;
        run = match.run;
        position = match.start + match.taken;
    }
    parser->writer = writer;
    parser->position = position;
    passage->next = run;
    return count;
}

static int parse_when_full(struct parser *parser, struct passage *passage)
{
    const struct dictionary *dictionary = &parser->dictionary;
    if (parser->log_count >= LOG_CODES - BATCH_CODES)
        parser->log_count = parser->log_cursor = 0;
    struct bit_writer writer = parser->writer;
    struct phrase *first = parser->log + parser->log_count, *now = first, *above = parser->log + parser->log_cursor;
    const struct pixel_run *run = passage->next, *stop = passage->stop;
    uint32_t position = parser->position, period_px = passage->period_px;
    for (; now < first + BATCH_CODES; now++) {
        *now = (struct phrase){.position = position, .run = run};
        while (position - above->position > period_px)
            above++;
        if (position - above->position == period_px && above->run >= passage->periodic &&
            stop - above[1].run > passage->period_runs) {
            now->code = above->code;
            above++;
            run = above->run + passage->period_runs;
            position = above->position + period_px;
        } else {
            struct match match = dictionary_match(dictionary, run, position);
            if (match.run >= stop)
                break;
            end_at_cell_edge(parser, &match, position);
            if (match.run != run && match.taken >= parser->cell_px)
                shorten_when_full(parser, &match);
            now->code = (uint16_t)dictionary_code(dictionary, &match);
            run = match.run;
            position = match.start + match.taken;
        }
        put_bits(&writer, now->code, MAX_CODE_BITS);
    }
    parser->log_count = (int)(now - parser->log);
    parser->log_cursor = (int)(above - parser->log);
    parser->writer = writer;
    parser->position = position;
    passage->next = run;
    return (int)(now - first);
}

/* A full dictionary that needs more codes a run, or a pixel, than it did while it filled has met another kind of
 * picture. */
static void review(struct parser *parser)
{
    const struct tally *learning = &parser->learning, *recent = &parser->recent;
    int64_t expected = min_int64(recent->runs * learning->codes / (learning->runs + 1),
                                 recent->pixels * learning->codes / learning->pixels);
    parser->excess_codes = max_int64(0, parser->excess_codes + recent->codes - expected);
    parser->recent = (struct tally){0};
    if (parser->excess_codes > LEARNING_COST_CODES)
        clear(parser);
}

void parser_advance(struct parser *parser, struct passage *passage)
{
    parser->log_count = parser->log_cursor = 0;
    while (make_room_for_batch(&parser->writer, parser->output)) {
        const struct pixel_run *run = passage->next;
        uint32_t position = parser->position;
        bool was_full = parser->dictionary.next_code == LZW_MAX_CODES;
        int count = was_full ? parse_when_full(parser, passage) : parse_while_learning(parser, passage);
        struct tally *tally = was_full ? &parser->recent : &parser->learning;
        tally->codes += count;
        tally->runs += passage->next - run;
        tally->pixels += parser->position - position;
        if (parser->recent.codes >= BATCH_CODES)
            review(parser);
        if (count < BATCH_CODES && was_full == (parser->dictionary.next_code == LZW_MAX_CODES))
            return;
    }
}

void parser_end(struct parser *parser, struct passage *passage)
{
    parser_advance(parser, passage);
    if (!make_room_for_batch(&parser->writer, parser->output))
        return;
    struct dictionary *dictionary = &parser->dictionary;
    struct match match = dictionary_match(dictionary, passage->next, parser->position);
    put_bits(&parser->writer, match.stem, parser->code_bits);
    parser->code_bits += dictionary->next_code == 1 << parser->code_bits && parser->code_bits < MAX_CODE_BITS;
    put_last_bits(&parser->writer, dictionary->clear_code + 1, parser->code_bits, parser->output);
}
