#include "sweep/reports.h"

#include <unistd.h>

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
    if (!type->write(results, draft, error) || !find_voucher(results, type->name, draft, &voucher, error))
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

bool reports_write(struct results *results, uint64_t sizes_bytes[REPORT_COUNT], struct lifegen_error *error)
{
    struct buffer path_buffer = {0}, draft_buffer = {0};
    const char *folder = results->sweep->folder;
    const char *draft = files_join(&draft_buffer, folder, JOURNAL_FOLDER "/draft", error);
    bool ok = draft;
    for (size_t i = 0; ok && i < REPORT_COUNT; i++) {
        const char *path = files_join(&path_buffer, folder, report_types[i].name, error);
        ok = path && publish(results, &report_types[i], draft, path, &sizes_bytes[i], error);
    }
    if (draft && !ok)
        unlink(draft);
    buffer_free(&path_buffer);
    buffer_free(&draft_buffer);
    return ok;
}
