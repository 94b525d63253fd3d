#include "sweep/results.h"

bool results_visit(const struct results *results, int64_t count, struct result_visitor visitor,
                   struct lifegen_error *error)
{
    struct variation variation = {.sweep = results->sweep};
    struct journal_entry entry = {0};
    bool ok = true;
    for (int64_t job = 0; ok && job < count; job++) {
        struct table_search search = {.key = (uint64_t)job};
        ok = sweep_poll(results->host, results->status, visitor.stage, job, count, error) &&
             variation_select(&variation, job, error) && table_find(&results->places, &search, error) &&
             journal_read(&results->journal, search.value, &entry, error) &&
             visitor.visit(visitor.context, &(struct result){job, &variation, &entry.record}, error);
    }
    variation_free(&variation);
    buffer_free(&entry.line);
    return ok;
}
