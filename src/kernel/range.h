/* Rules that count one state over a long range: Larger than Life, HROT and the wider cyclic rules. */
#pragma once

#include "kernel/bytes.h"

enum { MAX_COUNT_SPANS = 8 };

/* The counts from `least` to `least + extra`. */
struct count_span {
    uint32_t least, extra;
};

/* Comparing with a few spans is vector work; with more of them, each cell looks its count up. */
struct count_set {
    const uint8_t *members; /* NULL when the spans say it all */
    struct count_span spans[MAX_COUNT_SPANS];
    int span_count;
};

struct range_rule {
    const struct rule *rule;
    struct count_set born, survives; /* cyclic: `born` is the counts that reach the threshold */
};

/* Whether this kernel suits the rule better than the one in bytes.h. */
bool rule_runs_on_counts(const struct rule *rule);

void range_prepare(struct range_rule *prepared, const struct rule *rule);

size_t range_scratch_bytes(const struct rule *rule, int width, int height);

/* Counts are kept in four lines, one for each byte of a 32-bit lane, which spares widening and narrowing them. */
enum { COUNT_PHASES = 4, COUNT_MARGIN = 64 };

/* The length of each line for that many cells. */
static inline size_t count_line_length(size_t cells)
{
    return (cells / COUNT_MARGIN + 3) * (COUNT_MARGIN / COUNT_PHASES);
}

struct range_kernel {
    /* Writes whole vectors to each row of block->next. */
    void (*step)(const struct range_rule *prepared, const struct byte_block *block, void *scratch);
};

DECLARE_VARIANTS(struct range_kernel, range_kernel);
