/* From what a user names to a pattern: finds the bytes, then the format, by content alone. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#include "base/input.h"
#include "base/memory.h"
#include "base/suggest.h"
#include "base/text.h"
#include "pattern/format.h"

/* The first that recognises a text reads it. */
static const struct reader *const readers[] = {
    &macrocell_reader, &mcell_reader,  &rle_reader,       &life106_reader,  &life105_reader,
    &apgcode_reader,   &digits_reader, &plaintext_reader, &bare_rle_reader,
};

/* What people pass by mistake. */
static const struct {
    const char *start, *complaint;
} impostors[] = {
    {"<", "it is not a pattern but an HTML page; download the raw file"},
    {"{\\rtf", "it is rich text; save it as plain text"},
    {"@RULE", "it is a rule, not a pattern; pass it with --rule"},
    {"PK\3\4", "it is a zip archive; unpack it first"},
    {"GIF8", "it is a GIF image; only PNG images are read as patterns"},
    {"\xff\xd8\xff", "it is a JPEG image; only PNG images are read as patterns"},
};

static bool read_text(struct span bytes, struct reading *reading, struct lifegen_error *error)
{
    struct span first = {bytes.start, bytes.start};
    struct lines ahead = reading->lines;
    lines_next_filled(&ahead, &first);
    for (size_t i = 0; i < COUNT_OF(impostors); i++)
        if (span_starts_with(first, impostors[i].start))
            return fail_input(error, "%s", impostors[i].complaint);
    if (!input_check_text(bytes, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        if (readers[i]->recognises(reading->lines, first))
            return readers[i]->read(reading, error);
    return fail_input(
        error,
        "it is not a pattern in any known format: RLE, plaintext, Life 1.05 or 1.06, macrocell, MCell, apgcode or PNG");
}

static bool read_content(struct span bytes, struct pattern *pattern, int *line, struct lifegen_error *error)
{
    if (image_recognises(bytes))
        return image_read(bytes, pattern, error);
    struct reading reading = {.lines = lines_of(bytes), .pattern = pattern};
    if (!read_text(bytes, &reading, error)) {
        *line = lines_number_at(&reading.lines, reading.lines.blamed);
        return false;
    }
    pattern->rule_line = lines_number_at(&reading.lines, reading.rule_place);
    if (pattern->highest_state > 1)
        pattern->highest_state_line = lines_number_at(&reading.lines, reading.highest_state_place);
    return true;
}

static bool parse_bytes(struct span bytes, const char *label, bool has_lines, struct pattern *pattern,
                        struct lifegen_error *error)
{
    *pattern = (struct pattern){.source_crc = (uint32_t)crc32_z(0, (const Bytef *)bytes.start, span_length(bytes))};
    struct buffer unpacked = {0};
    bool is_packed = input_is_gzip(bytes);
    int line = 0;
    pattern->label = copy_text(label, error);
    bool succeeded = pattern->label && (!is_packed || input_gunzip(bytes, PATTERN_MAX_BYTES, &unpacked, error)) &&
                     read_content(is_packed ? input_span(&unpacked) : bytes, pattern, &line, error) &&
                     pattern_measure(pattern, error);
    buffer_free(&unpacked);
    if (!has_lines)
        line = pattern->rule_line = pattern->highest_state_line = 0;
    if (!succeeded)
        pattern_free(pattern);
    return succeeded || input_blame(label, line, error);
}

bool pattern_parse(const void *bytes, size_t size, const char *label, struct pattern *pattern,
                   struct lifegen_error *error)
{
    const char *start = size ? bytes : "";
    return parse_bytes((struct span){start, start + size}, label, true, pattern, error);
}

static bool set_name(struct pattern *pattern, struct span name, struct lifegen_error *error)
{
    return reading_set_name(&(struct reading){.pattern = pattern}, name, error);
}

static struct span stem_of(const char *path)
{
    struct span stem = span_of(text_base_name(path));
    span_take_suffix(&stem, ".gz");
    const char *dot = memrchr(stem.start, '.', span_length(stem));
    return dot && dot > stem.start ? (struct span){stem.start, dot} : stem;
}

static bool load_file(const char *path, struct pattern *pattern, struct lifegen_error *error)
{
    bool is_stream = strcmp(path, "-") == 0;
    struct buffer content = {0};
    bool succeeded = input_read(path, PATTERN_MAX_BYTES, &content, error) &&
                     pattern_parse(content.bytes, content.size, is_stream ? "standard input" : path, pattern, error);
    buffer_free(&content);
    if (!succeeded || is_stream)
        return succeeded;
    pattern->file = copy_text(path, error);
    return pattern->file && set_name(pattern, stem_of(path), error);
}

static bool load_source(const char *source, struct pattern *pattern, struct lifegen_error *error)
{
    if (strcmp(source, "-") == 0 || stat(source, &(struct stat){0}) == 0 || errno == EACCES)
        return load_file(source, pattern, error);
    struct span text = span_trimmed(span_of(source));
    struct suggestion suggestion = suggestion_for(source);
    for (const struct catalogue_entry *entry = pattern_catalogue; entry->name; entry++)
        if (span_is(text, entry->name))
            return parse_bytes(span_of(entry->rle), entry->name, false, pattern, error) &&
                   set_name(pattern, span_of(entry->name), error);
    if (!span_is_empty(text) && text.end[-1] == '!')
        return parse_bytes(text, "the RLE text", span_holds_any(text, "\r\n"), pattern, error);
    if (apgcode_reader.recognises(lines_of(text), text) && !span_holds_any(text, "./"))
        return parse_bytes(text, source, false, pattern, error);
    for (const struct catalogue_entry *entry = pattern_catalogue; entry->name; entry++)
        suggestion_offer(&suggestion, entry->name);
    const char *advice = span_holds_any(text, "$") ? "; RLE text must end in !" : "; see lifegen list patterns";
    if (!*suggestion.hint && span_holds_any(text, "./") && !span_holds_any(text, "$"))
        return fail_input(error, "%.200s: no such file", source);
    return fail_input(error, "%.200s: no such file or built-in pattern%s", source,
                      *suggestion.hint ? suggestion.hint : advice);
}

bool pattern_load(const char *source, struct pattern *pattern, struct lifegen_error *error)
{
    *pattern = (struct pattern){0};
    bool succeeded = load_source(source, pattern, error);
    if (!succeeded)
        pattern_free(pattern);
    return succeeded;
}
