#include "job/inputs.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "base/input.h"
#include "base/text.h"

static void append_hash(struct buffer *buffer, size_t first_offset, const char *path, uint32_t crc)
{
    buffer_append_text(buffer, buffer->size > first_offset ? ", " : "");
    text_append_shell_word(buffer, text_base_name(path));
    buffer_printf(buffer, " crc32:%08" PRIx32, crc);
}

/* Standard input counts as a file. */
static const char *file_of(const struct settings *settings, const struct start *start, size_t index)
{
    if (start->patterns[index].file)
        return start->patterns[index].file;
    return index == 0 && settings->pattern && strcmp(settings->pattern, "-") == 0 ? "/dev/stdin" : NULL;
}

bool inputs_append_hashes(struct buffer *buffer, const struct settings *settings, const struct start *start,
                          const bool *is_left_out, struct lifegen_error *error)
{
    size_t first_offset = buffer->size;
    for (size_t i = 0; i < start->pattern_count; i++)
        if (file_of(settings, start, i) && !(is_left_out && is_left_out[i]))
            append_hash(buffer, first_offset, file_of(settings, start, i), start->patterns[i].source_crc);
    if (start->rule->file)
        append_hash(buffer, first_offset, start->rule->file, start->rule->file_crc);
    if (settings->font_file) {
        uint32_t crc = 0;
        const char *reason = input_add_crc(settings->font_file, &crc, &(uint64_t){0});
        if (reason)
            return fail_input(error, "cannot read the font %s: %s", settings->font_file, reason);
        append_hash(buffer, first_offset, settings->font_file, crc);
    }
    return buffer_check(buffer, error);
}

static bool check_spared(const char *input, const struct sink_type *type, const char *path, struct lifegen_error *error)
{
    struct stat status;
    return !input || stat(input, &status) != 0 || !S_ISREG(status.st_mode) || !sink_would_write(type, path, input) ||
           fail_input(error, "saving to %s would replace the input %s; choose another name", path, input);
}

bool inputs_check_spared(const struct settings *settings, const struct start *start, const struct sink_type *type,
                         const char *path, struct lifegen_error *error)
{
    for (size_t i = 0; i < start->pattern_count; i++)
        if (!check_spared(file_of(settings, start, i), type, path, error))
            return false;
    return check_spared(start->rule->file, type, path, error) && check_spared(settings->font_file, type, path, error);
}
