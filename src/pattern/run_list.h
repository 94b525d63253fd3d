/* Runs, packed. One that follows closely on the last, as nearly all do, takes 4 bytes. A zeroed list is empty. */
#pragma once

#include "pattern/cells.h"

struct run_list {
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

bool run_list_add(struct run_list *list, struct run run, struct lifegen_error *error);
void run_list_move(struct run_list *list, wide_int dx, wide_int dy);
struct measurement run_list_measure(const struct run_list *list);

/* In the order they were added, or in row order. */
bool run_list_visit(const struct run_list *list, struct run_visitor visitor, struct lifegen_error *error);
bool run_list_visit_rows(const struct run_list *list, struct run_visitor visitor, struct lifegen_error *error);

void run_list_free(struct run_list *list);
