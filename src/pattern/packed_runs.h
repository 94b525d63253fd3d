/* Runs, packed. One that follows closely on the last, as nearly all do, takes 4 bytes. A zeroed list is empty. */
#pragma once

#include "pattern/cells.h"

struct packed_runs {
    uint32_t *words;
    size_t word_count, word_capacity;
    int64_t end_x, end_y; /* just after the last run */
    bool can_extend;      /* the last word is a short run */
    bool is_shuffled;     /* the runs are not in row order */
    uint64_t dx, dy;      /* added to what the words say, so that moving costs nothing */
};

enum { SHORT_RUN_MAX_LENGTH = 0xff, SHORT_RUN_MAX_GAP = 0xffff };

/* The word for a run that starts `gap` cells after the last. Whoever appends one must update `end_x`. */
static inline uint32_t short_run(uint32_t gap, uint32_t length, uint32_t state)
{
    return gap << 16 | length << 8 | state;
}

bool packed_runs_add(struct packed_runs *list, struct run run, struct lifegen_error *error);
void packed_runs_move(struct packed_runs *list, wide_int dx, wide_int dy);
struct measurement packed_runs_measure(const struct packed_runs *list);

/* In the order they were added, or in row order. */
bool packed_runs_visit(const struct packed_runs *list, struct run_visitor visitor, struct lifegen_error *error);
bool packed_runs_visit_rows(const struct packed_runs *list, struct run_visitor visitor, struct lifegen_error *error);

void packed_runs_free(struct packed_runs *list);
