/* Such a frame never fills the dictionary, and nearly all its codes are of two kinds:
 *
 * - Ground. There is one long string, which grows by a pixel whenever it is used whole.
 * - A run of live pixels, and as much of the ground after it as has been learnt.
 *
 * Where nothing changed, transparency is as good as the right colour. So the long string is taught a window: a cell of
 * ground, two cells of transparency, and then ground for ever. A code that starts just before a run of survivors lets
 * them show through, and they need no code of their own. In return, no window may lie over a cell that died. */
#include "sink/gif_sparse.h"

#include <stdlib.h>

#include "base/memory.h"
#include "sink/gif_bits.h"
#include "sink/gif_dictionary.h"
#include "sink/gif_marks.h"

enum { GROUND, LIVE, TRANSPARENT, INDEX_COUNT, INDEX_BITS = 2, WINDOW_CELLS = 2 };

/* Where the parser does better. */
enum {
    MAX_MARKS = 9000,              /* more repay the learning of whole shapes */
    MAX_LIVE_CELLS = 8,            /* a run costs a code for each pixel of its width to learn */
    MIN_SURVIVORS_A_WINDOW_PX = 2, /* and so does the window */
};

struct sparse_coder {
    struct marks marks;
    struct dictionary dictionary;
    struct chain *ground;
    int64_t window_start, window_end; /* in the long string */

    struct bit_writer writer;
    int code_bits;
    struct chain *growing; /* the chain that the last code ended, or NULL */
    int growing_by;        /* the index that the next code must start with to lengthen it */

    int64_t position;
    const struct mark *mark; /* the first that ends after the position */
};

/* Where the ground gives out. The code that shows `mark` starts between `first` and `last`. */
struct stop {
    const struct mark *mark;
    int64_t first, last;
};

struct sparse_coder *sparse_coder_create(struct lifegen_error *error)
{
    struct sparse_coder *coder = allocate(1, sizeof *coder, error);
    if (coder && dictionary_init(&coder->dictionary, INDEX_COUNT, INDEX_BITS, error))
        return coder;
    free(coder);
    return NULL;
}

void sparse_coder_free(struct sparse_coder *coder)
{
    if (!coder)
        return;
    marks_free(&coder->marks);
    dictionary_free(&coder->dictionary);
    free(coder);
}

/* The first stop from `mark` on, for a code that starts no earlier than `position`. */
static inline struct stop find_stop(const struct sparse_coder *coder, const struct mark *mark, int64_t position)
{
    int64_t first = position;
    for (; mark->kind == MARK_DIED; mark++)
        first = max_int64(first, mark->end - coder->window_start);
    if (mark->kind == MARK_SURVIVED && coder->ground->length >= coder->window_end) {
        first = max_int64(first, mark->end - coder->window_end);
        int64_t last = min_int64(mark->start - coder->window_start, mark[1].start - coder->window_end);
        if (first <= last)
            return (struct stop){mark, first, last};
    }
    return (struct stop){mark, mark->start, mark->start};
}

/* Ends a code early, but after `least`, if the next one's window would lie over a death. */
static inline int64_t end_clear_of_deaths(const struct sparse_coder *coder, struct stop stop, int64_t least,
                                          int64_t end)
{
    if (end >= stop.first)
        return end;
    int64_t clear = end;
    for (const struct mark *after = stop.mark; after > coder->mark && after[-1].kind == MARK_DIED; after--) {
        if (after[-1].start < clear + coder->window_end && after[-1].end > clear + coder->window_start)
            clear = after[-1].start - coder->window_end;
    }
    return clear >= least ? clear : end;
}

/* The decoder numbers a new string after every code: that code's string, and the first index of the next. */
static inline void begin_code(struct sparse_coder *coder, int first_index)
{
    if (coder->growing && coder->growing_by == first_index)
        dictionary_extend(&coder->dictionary, coder->growing, coder->dictionary.next_code - 1);
}

/* Writes the string `stem` with so many pixels of one of its chains, and moves on to `end`. */
static inline void end_code(struct sparse_coder *coder, struct match match, int next_index, int64_t end)
{
    struct dictionary *dictionary = &coder->dictionary;
    put_bits(&coder->writer, dictionary_code(dictionary, &match), coder->code_bits);
    bool has_room = dictionary->next_code < LZW_MAX_CODES;
    coder->code_bits += has_room && dictionary->next_code == 1 << coder->code_bits;
    dictionary->next_code += has_room;
    coder->growing = has_room && match.taken == match.chain->length ? match.chain : NULL;
    coder->growing_by = next_index;
    coder->position = end;
    while (coder->mark->end <= end)
        coder->mark++;
}

/* Finishes a code whose string so far is `stem`, up to `position`, with some of the ground from there to `mark`. */
static void put_with_ground(struct sparse_coder *coder, int stem, int64_t position, const struct mark *mark)
{
    struct chain *chain = &coder->dictionary.chains[GROUND][stem];
    struct stop stop = find_stop(coder, mark, position);
    int64_t end = end_clear_of_deaths(coder, stop, position, min_int64(position + chain->length, stop.last));
    end_code(coder, (struct match){.taken = (uint32_t)(end - position), .chain = chain, .stem = stem}, GROUND, end);
}

static inline void put_live(struct sparse_coder *coder)
{
    struct dictionary *dictionary = &coder->dictionary;
    struct chain *chain = &dictionary->chains[LIVE][dictionary->clear_code];
    begin_code(coder, LIVE);
    int64_t width = coder->mark->end - coder->position;
    if (width > chain->length)
        end_code(coder, (struct match){.taken = chain->length, .chain = chain}, LIVE, coder->position + chain->length);
    else
        put_with_ground(coder, dictionary->codes[chain->start + width], coder->mark->end, coder->mark + 1);
}

/* At a stop, the window covers its survivors and the code runs on to the next. Elsewhere a death cuts the window. */
static inline void put_ground(struct sparse_coder *coder)
{
    begin_code(coder, GROUND);
    int64_t position = coder->position, least = position + 1, end = position + coder->ground->length;
    struct stop stop = find_stop(coder, coder->mark, position);
    if (position >= stop.first) {
        least = stop.mark->end;
        stop = find_stop(coder, stop.mark + 1, least);
    } else {
        for (const struct mark *died = coder->mark; died < stop.mark && died->start < position + coder->window_end;
             died++) {
            if (died->end > position + coder->window_start)
                end = min_int64(end, max_int64(died->start, position + coder->window_start));
        }
    }
    end = end_clear_of_deaths(coder, stop, least, min_int64(end, stop.last));
    int64_t taken = end - position;
    end_code(coder, (struct match){.taken = (uint32_t)taken, .chain = coder->ground},
             taken >= coder->window_start && taken < coder->window_end ? TRANSPARENT : GROUND, end);
}

static inline void put_code(struct sparse_coder *coder)
{
    bool is_marked = coder->mark->start <= coder->position;
    if (is_marked && coder->mark->kind != MARK_DIED) {
        put_live(coder);
    } else if (!is_marked && coder->growing && coder->growing_by == TRANSPARENT) {
        /* The window is learnt a pixel at a time, from codes that start with transparency. */
        begin_code(coder, TRANSPARENT);
        put_with_ground(coder, TRANSPARENT, coder->position + 1, coder->mark);
    } else {
        put_ground(coder);
    }
}

static void encode(struct sparse_coder *coder, int cell_px, struct buffer *codes)
{
    struct dictionary *dictionary = &coder->dictionary;
    dictionary_clear(dictionary);
    coder->ground = &dictionary->chains[GROUND][dictionary->clear_code];
    coder->window_start = cell_px;
    coder->window_end = (1 + WINDOW_CELLS) * cell_px;
    coder->writer = (struct bit_writer){0};
    coder->code_bits = INDEX_BITS + 1;
    coder->growing = NULL;
    coder->position = 0;
    coder->mark = coder->marks.items;
    if (!make_room_for_batch(&coder->writer, codes))
        return;
    put_bits(&coder->writer, dictionary->clear_code, coder->code_bits);
    for (int count = 1; coder->mark->kind != MARK_END || coder->position < coder->mark->start; count++) {
        if (count % BATCH_CODES == 0 && !make_room_for_batch(&coder->writer, codes))
            return;
        put_code(coder);
    }
    put_last_bits(&coder->writer, dictionary->clear_code + 1, coder->code_bits, codes);
}

static bool suits(const struct marks *marks, int cell_px)
{
    int64_t survivors = 0, widest_px = 0;
    for (const struct mark *mark = marks->items; mark < marks->items + marks->count; mark++) {
        survivors += mark->kind == MARK_SURVIVED;
        widest_px = max_int64(widest_px, mark->kind == MARK_DIED ? 0 : mark->end - mark->start);
    }
    return survivors >= MIN_SURVIVORS_A_WINDOW_PX * WINDOW_CELLS * cell_px && widest_px <= MAX_LIVE_CELLS * cell_px;
}

bool sparse_coder_try(struct sparse_coder *coder, const struct frame *frame, const struct frame *previous,
                      struct rect area, struct buffer *codes, struct lifegen_error *error)
{
    int cell_px = frame->canvas->cell_px;
    if (!marks_find(&coder->marks, frame, previous, area, MAX_MARKS, error))
        return false;
    if (coder->marks.count <= MAX_MARKS && suits(&coder->marks, cell_px))
        encode(coder, cell_px, codes);
    return buffer_check(codes, error);
}
