#include "sink/sink.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/output_series.h"
#include "base/suggest.h"
#include "base/text.h"

enum { HEAD_BYTES = 256 };

extern const struct sink_type mp4_sink, mov_sink, mkv_sink, webm_sink, html_sink, y4m_sink;
extern const struct sink_type gif_sink, png_still_sink, png_sequence_sink, png_sheet_sink, apng_sink;
extern const struct sink_type rgb_sink, csv_sink;
extern const struct sink_type rle_sink, cells_sink, macrocell_sink;
extern const struct sink_type gzipped_rle_sink, gzipped_cells_sink, gzipped_macrocell_sink;

const struct sink_type *const sink_types[] = {
    &mp4_sink,           &mov_sink,
    &mkv_sink,           &webm_sink,
    &html_sink,          &gif_sink,
    &apng_sink,          &png_still_sink,
    &png_sequence_sink,  &png_sheet_sink,
    &y4m_sink,           &rgb_sink,
    &rle_sink,           &cells_sink,
    &macrocell_sink,     &gzipped_rle_sink,
    &gzipped_cells_sink, &gzipped_macrocell_sink,
    &csv_sink,           NULL,
};

/* What follows the last dot, or the one before it in a gzipped name; NULL if there is none. */
static const char *extension_of(const char *path)
{
    const char *name = text_base_name(path);
    const char *dot = strrchr(name, '.');
    const char *earlier = dot && text_ends_with(name, ".gz") ? memrchr(name, '.', (size_t)(dot - name)) : NULL;
    return earlier ? earlier + 1 : dot && dot[1] ? dot + 1 : NULL;
}

static const struct sink_type *find_type(const char *extension, struct lifegen_error *error)
{
    struct suggestion suggestion = suggestion_for(extension);
    for (const struct sink_type *const *type = sink_types; *type; type++)
        if (strcasecmp(extension, (*type)->extension) == 0)
            return *type;
    for (const struct sink_type *const *type = sink_types; *type; type++)
        suggestion_offer(&suggestion, (*type)->extension);
    fail_input(error, "unknown output type '%.100s'%s", extension,
               suggestion.hint[0] ? suggestion.hint : "; see 'lifegen list formats'");
    return NULL;
}

static const struct sink_type *pick_png_type(const char *path, bool has_columns, struct lifegen_error *error)
{
    int places = series_count_places(path);
    if (places == 0)
        return has_columns ? &png_sheet_sink : &png_still_sink;
    if (places > 1)
        fail_input(error, "%.300s has %d places for the frame number; keep one", path, places);
    else if (has_columns)
        fail_input(error, "--columns puts all frames in one sheet, but %.300s names one file a frame; drop one", path);
    else
        return &png_sequence_sink;
    return NULL;
}

const struct sink_type *sink_type_for(const char *path, const char *format, bool has_columns,
                                      struct lifegen_error *error)
{
    const char *extension = format ? format + (format[0] == '.') : extension_of(path);
    if (!extension) {
        fail_input(error, "cannot tell what to write to '%.300s'; end the name in .mp4, .gif or .png, or pass --format",
                   path);
        return NULL;
    }
    const struct sink_type *type = find_type(extension, error);
    return type == &png_still_sink ? pick_png_type(path, has_columns, error) : type;
}

bool sink_would_write(const struct sink_type *type, const char *path, const char *file)
{
    return type->is_sequence ? series_would_replace(path, file) : output_would_replace(path, file);
}

static bool read_provenance(FILE *file, struct provenance *provenance, struct lifegen_error *error)
{
    uint8_t head[HEAD_BYTES];
    size_t size = fread(head, 1, sizeof head, file);
    for (const struct sink_type *const *type = sink_types; *type; type++) {
        if ((*type)->recognises && (*type)->recognises(head, size)) {
            rewind(file);
            return (*type)->read_provenance(file, provenance, error);
        }
    }
    return true;
}

bool sink_read_provenance(const char *path, struct provenance *provenance, struct lifegen_error *error)
{
    /* Looking into a pipe would use up a pattern; what cannot be opened is the pattern reader's to explain. */
    *provenance = (struct provenance){0};
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;
    if (!file)
        return true;
    bool succeeded = read_provenance(file, provenance, error) || fail_within(error, "%s: ", path);
    fclose(file);
    if (!succeeded || !provenance->command) {
        provenance_free(provenance);
        return succeeded;
    }
    text_make_printable(provenance->command);
    if (provenance->inputs)
        text_make_printable(provenance->inputs);
    return true;
}

void provenance_free(struct provenance *provenance)
{
    free(provenance->command);
    free(provenance->inputs);
    *provenance = (struct provenance){0};
}

bool sink_write_packet(struct sink *sink, const struct sink_task *task, struct lifegen_error *error)
{
    return output_write(sink->output, task->packet->bytes, task->packet->size, error);
}
