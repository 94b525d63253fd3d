#include "sweep/variation.h"

#include <string.h>
#include <zlib.h>

#include "base/suggest.h"
#include "base/text.h"
#include "job/options.h"

enum { MAX_VALUE_BYTES = 100 };

struct span variation_short_value(const struct variation *variation, size_t axis)
{
    const char *value = variation->values[axis];
    if (variation->sweep->axes[axis].option != OPTION_PATTERN || text_ends_with(value, "!"))
        return span_of(value);
    struct span stem = span_of(text_base_name(value));
    span_take_suffix(&stem, ".gz");
    const char *dot = memrchr(stem.start, '.', span_length(stem));
    if (dot && dot > stem.start)
        stem.end = dot;
    return stem;
}

/* What is left means nothing to a shell or to any common file system, and is never hidden. */
static void append_safe_name(struct buffer *buffer, struct span value)
{
    const char *cursor = value.start;
    while (cursor < value.end && cursor - value.start < MAX_VALUE_BYTES) {
        const char *start = cursor;
        int32_t character = text_next_character(&cursor);
        char letter = lower_case(*start);
        if (character > 0xa0 || (letter >= 'a' && letter <= 'z') || is_digit(letter) || strchr("-+,@", letter) ||
            (letter == '.' && start > value.start))
            buffer_append(buffer, start, (size_t)(cursor - start));
        else
            buffer_append_byte(buffer, '_');
    }
    if (cursor < value.end || span_is_empty(value))
        buffer_printf(buffer, "_%08lx", crc32_z(0, (const Bytef *)value.start, span_length(value)));
}

static bool append_value(struct variation *variation, struct span name, struct lifegen_error *error)
{
    const struct sweep *sweep = variation->sweep;
    for (size_t i = 0; i < sweep->axis_count; i++) {
        if (span_is(name, sweep->axes[i].name)) {
            append_safe_name(&variation->storage, variation_short_value(variation, i));
            return true;
        }
    }
    char typed[64];
    snprintf(typed, sizeof typed, "%.*s", SPAN_QUOTE(name));
    struct suggestion suggestion = suggestion_for(typed);
    for (size_t i = 0; i < sweep->axis_count; i++)
        suggestion_offer(&suggestion, sweep->axes[i].name);
    return fail_input(error, "{%s} is not a varied option%s", typed, suggestion.hint);
}

static bool append_part(struct variation *variation, struct span part, struct lifegen_error *error)
{
    if (span_is(part, ".."))
        return fail_input(error, "a name cannot lead out of the --out folder");
    while (!span_is_empty(part)) {
        if (!span_take(&part, "{")) {
            buffer_append_byte(&variation->storage, *part.start++);
            continue;
        }
        const char *end = memchr(part.start, '}', span_length(part));
        if (!end)
            return fail_input(error, "a '{' has no '}'");
        if (!append_value(variation, (struct span){part.start, end}, error))
            return false;
        part.start = end + 1;
    }
    return true;
}

/* Without "./" or doubled slashes, so that one file has one name. */
static bool append_name(struct variation *variation, const char *template, struct lifegen_error *error)
{
    if (*template == '/' || strcmp(template, "-") == 0)
        return fail_input(error, "a sweep saves under the --out folder; give a name such as {%s}.gif",
                          variation->sweep->axes[0].name);
    for (const char *start = template, *end = start; *end; start = end + 1) {
        end = strchrnul(start, '/');
        struct span part = {start, end};
        if (span_is_empty(part) || span_is(part, "."))
            continue;
        if (!append_part(variation, part, error))
            return false;
        buffer_append(&variation->storage, end, *end == '/');
    }
    buffer_append_byte(&variation->storage, '\0');
    return true;
}

bool variation_select(struct variation *variation, int64_t job, struct lifegen_error *error)
{
    const struct sweep *sweep = variation->sweep;
    for (size_t i = 0; i < sweep->axis_count; i++)
        variation->values[i] =
            value_list_at(&sweep->axes[i].values, axis_index(&sweep->axes[i], job), &variation->rooms[i]);

    const struct text_list *templates = &sweep->settings->saves;
    const char *separator = text_ends_with(sweep->folder, "/") ? "" : "/";
    variation->storage.size = 0;
    variation->file_count = templates->count;
    for (size_t i = 0; i < templates->count; i++) {
        buffer_printf(&variation->storage, "%s%s", sweep->folder, separator);
        if (!append_name(variation, templates->items[i], error))
            return fail_within(error, "--save %.80s: ", templates->items[i]);
    }
    if (!buffer_check(&variation->storage, error))
        return false;
    const char *path = (const char *)variation->storage.bytes;
    for (size_t i = 0; i < templates->count; i++, path += strlen(path) + 1) {
        variation->paths[i] = path;
        variation->names[i] = path + strlen(sweep->folder) + strlen(separator);
    }
    return true;
}

void variation_free(struct variation *variation)
{
    buffer_free(&variation->storage);
}

static bool apply_value(struct settings *settings, const struct axis *axis, const char *value,
                        struct lifegen_error *error)
{
    struct span text = span_of(value);
    if (axis->option == OPTION_SEED && span_is(text, "random"))
        return fail_input(error, "a sweep must be able to resume, so give the seeds as numbers, such as 1..100");
    if (option_specs[axis->option].type)
        return settings_set(settings, axis->option, value, error);
    if (span_is(text, "yes") || span_is(text, "true") || span_is(text, "on") || span_is(text, "1"))
        return settings_set(settings, axis->option, NULL, error);
    return span_is(text, "no") || span_is(text, "false") || span_is(text, "off") || span_is(text, "0") ||
           fail_input(error, "--%s takes no value, so vary it over yes,no", axis->name);
}

bool variation_apply(const struct variation *variation, struct settings *settings, struct lifegen_error *error)
{
    const struct sweep *sweep = variation->sweep;
    *settings = sweep->common;
    for (size_t i = 0; i < sweep->axis_count; i++)
        if (!apply_value(settings, &sweep->axes[i], variation->values[i], error))
            return false;
    for (size_t i = 0; i < variation->file_count; i++)
        if (!settings_set(settings, OPTION_SAVE, variation->paths[i], error))
            return false;
    return true;
}

void variation_append_label(struct buffer *buffer, const struct variation *variation)
{
    for (size_t i = 0; i < variation->sweep->axis_count; i++)
        buffer_printf(buffer, "%s%s=%.80s", i ? " " : "", variation->sweep->axes[i].name, variation->values[i]);
}

bool variation_blame(const struct variation *variation, struct lifegen_error *error)
{
    struct buffer buffer = {0};
    variation_append_label(&buffer, variation);
    const char *label = buffer_text(&buffer, error);
    if (label)
        error_prefix(error, "job %.200s: ", label);
    buffer_free(&buffer);
    return false;
}
