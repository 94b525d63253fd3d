#include "sweep/reports.h"

#include <limits.h>
#include <unistd.h>

#include "base/crew.h"
#include "base/output_target.h"
#include "sweep/files.h"

const struct report_type report_types[REPORT_COUNT] = {
    {"results.csv", spreadsheet_write},
    {"index.html", gallery_write},
    {"contact-sheet.png", contact_sheet_write},
};

/* The record that vouches for one version of a report, and whether the journal has it. */
struct voucher {
    struct fingerprint fingerprint;
    struct fingerprint_text text;
    struct record record;
    bool is_known;
};

static bool find_voucher(const struct results *results, const char *name, const char *path, struct voucher *voucher,
                         struct lifegen_error *error)
{
    *voucher = (struct voucher){.record = record_empty()};
    if (!fingerprint_add_file(&voucher->fingerprint, path, error))
        return false;
    voucher->text = fingerprint_to_text(voucher->fingerprint);
    voucher->record.fields[FIELD_COMMAND] = "report";
    voucher->record.fields[FIELD_INPUTS] = voucher->text.text;
    voucher->record.fields[FIELD_NAMES] = name;
    voucher->record.fields[FIELD_STATUS] = "ok";

    struct table_search search = {0};
    struct journal_entry entry = {0};
    bool ok = journal_find(&results->journal, &voucher->record, &search, &entry, error);
    voucher->is_known = search.is_found;
    buffer_free(&entry.line);
    return ok;
}

static bool check_is_ours(const struct results *results, const char *name, const char *path,
                          struct lifegen_error *error)
{
    struct stat status;
    struct voucher voucher;
    return lstat(path, &status) != 0 ||
           (find_voucher(results, name, path, &voucher, error) &&
            (voucher.is_known ||
             fail_input(error, "%s was not written by this sweep, or has been edited; move it, or pass --no-reports",
                        path)));
}

bool reports_check(const struct results *results, struct lifegen_error *error)
{
    struct buffer buffer = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < REPORT_COUNT; i++) {
        const char *path = files_join(&buffer, results->sweep->folder, report_types[i].name, error);
        ok = path && check_is_ours(results, report_types[i].name, path, error);
    }
    buffer_free(&buffer);
    return ok;
}

/* The journal vouches for a report before it is in place, so a kill at any moment leaves no report disowned. */
static bool publish(struct results *results, const struct report_type *type, const char *draft, const char *path,
                    uint64_t *size_bytes, struct lifegen_error *error)
{
    struct voucher voucher;
    if (!find_voucher(results, type->name, draft, &voucher, error))
        return false;
    *size_bytes = voucher.fingerprint.size_bytes;
    struct buffer line = {0};
    uint64_t place;
    record_append_line(&line, &voucher.record);
    bool ok = (voucher.is_known || journal_append(&results->journal, &line, &place, error)) &&
              check_is_ours(results, type->name, path, error) &&
              (rename(draft, path) == 0 || fail_writing(error, path));
    buffer_free(&line);
    return ok;
}

struct drafts {
    const struct results *results;
    int threads;
    struct draft {
        char path[PATH_MAX];
        bool is_written;
        struct lifegen_error error;
    } each[REPORT_COUNT];
};

/* Only the calling thread may poll the host. It takes the first task, which is the one report of unbounded length; the
 * contact sheet, usually the slowest, starts next. */
static bool write_draft(void *context, int task, int worker)
{
    struct drafts *drafts = context;
    int index = (REPORT_COUNT - task) % REPORT_COUNT;
    struct draft *draft = &drafts->each[index];
    struct results results = *drafts->results;
    struct host host = *results.host;
    struct sweep_status unseen;
    host.threads = drafts->threads;
    results.host = &host;
    if (worker) {
        host.keep_going = NULL;
        host.notice = NULL;
        results.status = &unseen;
    }
    draft->is_written = report_types[index].write(&results, draft->path, &draft->error);
    return true;
}

static bool write_drafts(struct drafts *drafts, struct lifegen_error *error)
{
    struct crew *crew = crew_create(min_int(drafts->threads, REPORT_COUNT), error);
    bool ok = crew && crew_run(crew, write_draft, drafts, REPORT_COUNT);
    crew_free(crew);
    return ok;
}

bool reports_write(struct results *results, int threads, uint64_t sizes_bytes[REPORT_COUNT],
                   struct lifegen_error *error)
{
    struct buffer buffer = {0};
    const char *folder = results->sweep->folder;
    struct drafts drafts = {.results = results, .threads = threads};
    for (int i = 0; i < REPORT_COUNT; i++)
        if (snprintf(drafts.each[i].path, PATH_MAX, "%s/" JOURNAL_FOLDER "/draft%d", folder, i) >= PATH_MAX)
            return fail_input(error, "the name of the folder %s is too long", folder);
    bool ok = write_drafts(&drafts, error);
    for (int i = 0; i < REPORT_COUNT; i++) {
        const struct draft *draft = &drafts.each[i];
        if (ok && !draft->is_written)
            *error = draft->error;
        const char *path = ok && draft->is_written ? files_join(&buffer, folder, report_types[i].name, error) : NULL;
        ok = path && publish(results, &report_types[i], draft->path, path, &sizes_bytes[i], error);
        if (!ok)
            unlink(draft->path);
    }
    buffer_free(&buffer);
    return ok;
}
