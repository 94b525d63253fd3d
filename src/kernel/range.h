/* Rules that count one state over a long range: Larger than Life, HROT and the wider cyclic rules. */
#pragma once

#include "kernel/bytes.h"

enum { MAX_COUNT_SPANS = 8, SMALL_SQUARE_RANGE = 5 };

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

/* The quickest that the CPU has for blocks of this width. */
const struct range_kernel *range_kernel_for(const struct rule *rule, enum cpu_level cpu, int width);

size_t range_scratch_bytes(const struct rule *rule, int width, int height);

/* The room in a line of counts for that many cells, with margins for whole vectors. */
static inline size_t count_line_cells(size_t cells)
{
    return (cells / BYTE_KERNEL_SLACK + 3) * BYTE_KERNEL_SLACK;
}

/* Of a block's rows and those round it, the ones outside this stretch are known to be empty. */
struct row_span {
    int top, bottom;
};

struct range_kernel {
    int vector_bytes;
    /* Writes whole vectors to each row of block->next. */
    void (*step)(const struct range_rule *prepared, const struct byte_block *block, struct row_span occupied,
                 void *scratch);
};

/* By the bits in a count. */
DECLARE_VARIANTS(struct range_kernel, range8_kernel);
DECLARE_VARIANTS(struct range_kernel, range16_kernel);
DECLARE_VARIANTS(struct range_kernel, range32_kernel);
