/* index.html: gallery.html with its {{fields}} filled in. The jobs are lines of tab-separated text, under a heading. */
#include <inttypes.h>
#include <string.h>

#include "base/embed.h"
#include "base/text.h"
#include "sweep/outcome.h"
#include "sweep/reports.h"

DECLARE_EMBEDDED(gallery_html);
DECLARE_EMBEDDED(gallery_css);
DECLARE_EMBEDDED(gallery_js);
DECLARE_EMBEDDED(gallery_plot_js);

/* Past this size of page, jobs go without their thumbnails. */
enum { MAX_PICTURED_BYTES = 96 << 20 };

struct gallery {
    const struct results *results;
    struct output *output;
    struct buffer text;
};

static bool is_shown(int field)
{
    return field == FIELD_COMMAND || (field >= FIELD_STATUS && field <= FIELD_REASON);
}

static void append_cell(struct buffer *text, const char *cell)
{
    text_append_html(text, cell);
    buffer_append_byte(text, '\t');
}

static bool write_text(struct gallery *gallery, struct lifegen_error *error)
{
    struct buffer *text = &gallery->text;
    bool ok = buffer_check(text, error) && output_write(gallery->output, text->bytes, text->size, error);
    text->size = 0;
    return ok;
}

static bool write_job(void *context, const struct result *result, struct lifegen_error *error)
{
    struct gallery *gallery = context;
    struct buffer *text = &gallery->text;
    const struct variation *variation = result->variation;
    buffer_append_byte(text, '\n');
    for (size_t i = 0; i < variation->sweep->axis_count; i++)
        append_cell(text, variation->values[i]);
    for (int field = 0; field < FIELD_COUNT; field++)
        if (is_shown(field))
            append_cell(text, result->record->fields[field]);
    if (output_size(gallery->output) < MAX_PICTURED_BYTES)
        buffer_append_text(text, result->record->fields[FIELD_THUMBNAIL]);
    for (size_t i = 0; record_is_ok(result->record) && i < variation->file_count; i++) {
        buffer_append_byte(text, '\t');
        text_append_html(text, variation->names[i]);
    }
    return write_text(gallery, error);
}

static bool write_jobs(struct gallery *gallery, struct lifegen_error *error)
{
    const struct sweep *sweep = gallery->results->sweep;
    for (size_t i = 0; i < sweep->axis_count; i++)
        append_cell(&gallery->text, sweep->axes[i].name);
    for (int field = 0; field < FIELD_COUNT; field++)
        if (is_shown(field))
            append_cell(&gallery->text, field_specs[field].name);
    buffer_append_text(&gallery->text, field_specs[FIELD_THUMBNAIL].name);
    return results_visit(gallery->results, min_int64(sweep->job_count, GALLERY_MAX_JOBS),
                         (struct result_visitor){"writing the gallery", write_job, gallery}, error);
}

static bool fill(struct gallery *gallery, struct span field, struct lifegen_error *error)
{
    struct buffer *text = &gallery->text;
    if (span_is(field, "style"))
        buffer_append(text, embedded_gallery_css, embedded_gallery_css_size);
    else if (span_is(field, "plot"))
        buffer_append(text, embedded_gallery_plot_js, embedded_gallery_plot_js_size);
    else if (span_is(field, "script"))
        buffer_append(text, embedded_gallery_js, embedded_gallery_js_size);
    else if (span_is(field, "total"))
        buffer_printf(text, "%" PRId64, gallery->results->sweep->job_count);
    else
        return write_jobs(gallery, error);
    return true;
}

bool gallery_write(const struct results *results, const char *path, struct lifegen_error *error)
{
    struct gallery gallery = {.results = results, .output = output_open(path, 0, error)};
    const char *rest = (const char *)embedded_gallery_html;
    bool ok = gallery.output;
    for (const char *opening; ok && (opening = strstr(rest, "{{"));) {
        struct span field = {opening + 2, strstr(opening, "}}")};
        buffer_append(&gallery.text, rest, (size_t)(opening - rest));
        ok = fill(&gallery, field, error);
        rest = field.end + 2;
    }
    buffer_append_text(&gallery.text, rest);
    ok = ok && write_text(&gallery, error) && output_commit(gallery.output, error);
    output_free(gallery.output);
    buffer_free(&gallery.text);
    return ok;
}
