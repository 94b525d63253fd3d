/* A word whose state is 0 is not a short run: it is a jump, followed by x and y, or it starts a long run, whose state
 * stands in place of a gap and whose length follows. */
#include "pattern/packed_runs.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { JUMP = 0, POINT_WORDS = 4, MOST_WORDS_PER_RUN = POINT_WORDS + 3, BATCH_RUNS = 16384 };

bool packed_runs_add(struct packed_runs *list, struct run run, struct lifegen_error *error)
{
    if (list->word_capacity - list->word_count < MOST_WORDS_PER_RUN &&
        !reserve(&list->words, &list->word_capacity, list->word_count + MOST_WORDS_PER_RUN, sizeof *list->words, error))
        return false;
    uint32_t *word = list->words + list->word_count;
    uint64_t gap = (uint64_t)run.x - (uint64_t)list->end_x;
    bool is_short = run.length <= SHORT_RUN_MAX_LENGTH;
    if (!list->word_count || run.y != list->end_y || gap > (is_short ? SHORT_RUN_MAX_GAP : 0)) {
        list->is_shuffled |= list->word_count && (run.y < list->end_y || (run.y == list->end_y && run.x < list->end_x));
        *word++ = JUMP;
        memcpy(word, (uint64_t[]){(uint64_t)run.x - list->dx, (uint64_t)run.y - list->dy}, POINT_WORDS * sizeof *word);
        word += POINT_WORDS;
        gap = 0;
        list->can_extend = false;
    }
    if (!is_short) {
        *word++ = short_run(run.state, 0, 0);
        *word++ = run.length;
    } else if (!gap && list->can_extend && (uint8_t)word[-1] == run.state &&
               (uint8_t)(word[-1] >> 8) + run.length <= SHORT_RUN_MAX_LENGTH) {
        word[-1] += short_run(0, run.length, 0);
    } else {
        *word++ = short_run((uint32_t)gap, run.length, run.state);
    }
    list->word_count = (size_t)(word - list->words);
    list->can_extend = is_short;
    list->end_x = run.x + run.length;
    list->end_y = run.y;
    return true;
}

void packed_runs_move(struct packed_runs *list, wide_int dx, wide_int dy)
{
    list->dx += (uint64_t)dx;
    list->dy += (uint64_t)dy;
    list->end_x = (int64_t)(list->end_x + dx);
    list->end_y = (int64_t)(list->end_y + dy);
}

/* Turns `run`, the one before, into the one at `word`, and returns the word after. */
static inline const uint32_t *unpack(const struct packed_runs *list, const uint32_t *word, struct run *run)
{
    run->x += run->length;
    if (*word == JUMP) {
        uint64_t point[2];
        memcpy(point, word + 1, sizeof point);
        run->x = (int64_t)(point[0] + list->dx);
        run->y = (int64_t)(point[1] + list->dy);
        word += 1 + POINT_WORDS;
    }
    if (__builtin_expect(!(uint8_t)*word, 0)) {
        run->state = (uint8_t)(*word >> 16);
        run->length = word[1];
        return word + 2;
    }
    *run = (struct run){run->x + (*word >> 16), run->y, (uint8_t)(*word >> 8), (uint8_t)*word};
    return word + 1;
}

struct measurement packed_runs_measure(const struct packed_runs *list)
{
    struct measurement measured = {0};
    struct run run = {0};
    for (const uint32_t *word = list->words, *end = list->word_count ? word + list->word_count : word; word != end;) {
        word = unpack(list, word, &run);
        int64_t left = run.x;
        uint64_t population = run.length;
        int highest_state = run.state;
        while (word != end && *word != JUMP) {
            word = unpack(list, word, &run);
            population += run.length;
            highest_state = max_int(highest_state, run.state);
        }
        measured.bounds = rect_union(measured.bounds, (struct rect){left, run.y, run.x + run.length, run.y + 1});
        measured.population += population;
        measured.highest_state = max_int(measured.highest_state, highest_state);
    }
    return measured;
}

/* In batches of at most `capacity`, each sorted if asked. */
static bool visit(const struct packed_runs *list, size_t capacity, bool sorts, struct run_visitor visitor,
                  struct lifegen_error *error)
{
    if (!list->word_count)
        return true;
    struct run *batch = allocate_unset(capacity, sizeof *batch, error), run = {0};
    bool succeeded = batch != NULL;
    for (const uint32_t *word = list->words, *end = word + list->word_count; succeeded && word != end;) {
        size_t count = 0;
        for (; count < capacity && word != end; batch[count++] = run)
            word = unpack(list, word, &run);
        succeeded = (!sorts || runs_sort(batch, count, error)) && visitor.visit(visitor.context, batch, count, error);
    }
    free(batch);
    return succeeded;
}

bool packed_runs_visit(const struct packed_runs *list, struct run_visitor visitor, struct lifegen_error *error)
{
    return visit(list, list->word_count < BATCH_RUNS ? list->word_count : BATCH_RUNS, false, visitor, error);
}

bool packed_runs_visit_rows(const struct packed_runs *list, struct run_visitor visitor, struct lifegen_error *error)
{
    return list->is_shuffled ? visit(list, list->word_count, true, visitor, error)
                             : packed_runs_visit(list, visitor, error);
}

void packed_runs_free(struct packed_runs *list)
{
    free(list->words);
    *list = (struct packed_runs){0};
}
