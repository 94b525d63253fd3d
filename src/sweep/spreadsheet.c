/* results.csv: a row a job. */
#include <string.h>

#include "base/text.h"
#include "sweep/reports.h"

struct spreadsheet {
    struct output *output;
    struct buffer row, names;
};

/* A spreadsheet would run such a cell. A signed number is harmless, and must stay a number. */
static bool looks_like_formula(const char *text)
{
    text += strspn(text, " ");
    bool is_signed = *text == '-' || *text == '+';
    return *text == '=' || *text == '@' || (is_signed && text[1 + strspn(text + 1, "0123456789.")]);
}

/* Semicolons are quoted too, since in many countries a spreadsheet splits cells at them. */
static void append_cell(struct buffer *row, const char *text)
{
    const char *quote = strpbrk(text, ",;\"") ? "\"" : "";
    buffer_append_text(row, quote);
    buffer_append_text(row, looks_like_formula(text) ? "'" : "");
    for (const char *mark; (mark = strchr(text, '"')); text = mark + 1) {
        buffer_append(row, text, (size_t)(mark - text));
        buffer_append_text(row, "\"\"");
    }
    buffer_append_text(row, text);
    buffer_append_text(row, quote);
    buffer_append_byte(row, ',');
}

static bool end_row(struct spreadsheet *sheet, struct lifegen_error *error)
{
    struct buffer *row = &sheet->row;
    if (!buffer_text(row, error))
        return false;
    text_make_printable((char *)row->bytes);
    row->bytes[row->size - 1] = '\n';
    size_t size = row->size;
    row->size = 0;
    return output_write(sheet->output, row->bytes, size, error);
}

static bool write_heading(struct spreadsheet *sheet, const struct sweep *sweep, struct lifegen_error *error)
{
    for (size_t i = 0; i < sweep->axis_count; i++)
        append_cell(&sheet->row, sweep->axes[i].name);
    for (int field = FIELD_STATUS; field <= FIELD_CLASS; field++)
        append_cell(&sheet->row, field_specs[field].name);
    append_cell(&sheet->row, "files");
    append_cell(&sheet->row, field_specs[FIELD_COMMAND].name);
    append_cell(&sheet->row, field_specs[FIELD_REASON].name);
    return end_row(sheet, error);
}

static bool write_row(void *context, const struct result *result, struct lifegen_error *error)
{
    struct spreadsheet *sheet = context;
    const struct variation *variation = result->variation;
    sheet->names.size = 0;
    for (size_t i = 0; record_is_ok(result->record) && i < variation->file_count; i++)
        buffer_printf(&sheet->names, "%s%s", i ? "|" : "", variation->names[i]);
    const char *names = buffer_text(&sheet->names, error);
    if (!names)
        return false;
    for (size_t i = 0; i < variation->sweep->axis_count; i++)
        append_cell(&sheet->row, variation->values[i]);
    for (int field = FIELD_STATUS; field <= FIELD_CLASS; field++)
        append_cell(&sheet->row, result->record->fields[field]);
    append_cell(&sheet->row, names);
    append_cell(&sheet->row, result->record->fields[FIELD_COMMAND]);
    append_cell(&sheet->row, result->record->fields[FIELD_REASON]);
    return end_row(sheet, error);
}

bool spreadsheet_write(const struct results *results, const char *path, struct lifegen_error *error)
{
    struct spreadsheet sheet = {.output = output_open(path, 0, error)};
    struct result_visitor visitor = {"writing the results", write_row, &sheet};
    bool ok = sheet.output && write_heading(&sheet, results->sweep, error) &&
              results_visit(results, results->sweep->job_count, visitor, error) && output_commit(sheet.output, error);
    output_free(sheet.output);
    buffer_free(&sheet.row);
    buffer_free(&sheet.names);
    return ok;
}
