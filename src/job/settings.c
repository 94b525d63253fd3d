#include "job/settings.h"

#include <string.h>

#include "base/text.h"
#include "job/values.h"

static void *value_of(const struct settings *settings, const struct option_spec *spec)
{
    return (char *)settings + spec->offset;
}

static bool is_list(const struct option_spec *spec)
{
    return spec->type && spec->type->capacity;
}

static void *item_of(const struct settings *settings, const struct option_spec *spec, size_t index)
{
    return (char *)value_of(settings, spec) + index * spec->type->item_size;
}

static size_t *count_of(const struct settings *settings, const struct option_spec *spec)
{
    return item_of(settings, spec, spec->type->capacity);
}

void settings_unset(struct settings *settings, enum option_id id)
{
    const struct option_spec *spec = &option_specs[id];
    struct lifegen_error never;
    settings->given[id] = false;
    if (is_list(spec))
        *count_of(settings, spec) = 0;
    else
        memset(value_of(settings, spec), 0, spec->size);
    if (spec->initial)
        spec->type->parse(spec, spec->initial, value_of(settings, spec), &never);
}

void settings_init(struct settings *settings)
{
    for (enum option_id id = 0; id < OPTION_TOTAL; id++)
        settings_unset(settings, id);
}

static bool add_item(struct settings *settings, const struct option_spec *spec, const char *text,
                     struct lifegen_error *error)
{
    size_t *count = count_of(settings, spec);
    if (*count == spec->type->capacity)
        return fail_input(error, "this option can be given at most %zu times", *count);
    void *item = memset(item_of(settings, spec, *count), 0, spec->type->item_size);
    if (!spec->type->parse(spec, text, item, error))
        return false;
    ++*count;
    return true;
}

static bool check_same(const struct option_spec *spec, const void *old_value, const void *new_value,
                       struct lifegen_error *error)
{
    struct buffer old_buffer = {0}, new_buffer = {0};
    spec->type->print(spec, old_value, &old_buffer);
    spec->type->print(spec, new_value, &new_buffer);
    const char *old_text = buffer_text(&old_buffer, error), *new_text = buffer_text(&new_buffer, error);
    bool same = old_text && new_text &&
                (strcmp(old_text, new_text) == 0 || fail_input(error, "%s was given already; keep one", old_text));
    buffer_free(&old_buffer);
    buffer_free(&new_buffer);
    return same;
}

static bool set_value(struct settings *settings, enum option_id id, const char *text, struct lifegen_error *error)
{
    const struct option_spec *spec = &option_specs[id];
    union {
        struct color_list largest;
        int cpu;
        max_align_t alignment;
    } value;
    memset(&value, 0, spec->size);
    if (!spec->type->parse(spec, text, &value, error) ||
        (settings->given[id] && !check_same(spec, value_of(settings, spec), &value, error)))
        return false;
    if (id == OPTION_CPU && value.cpu > (int)machine_cpu_level())
        return fail_input(error, "this CPU does not have that instruction set; use --cpu auto");
    memcpy(value_of(settings, spec), &value, spec->size);
    return true;
}

bool settings_set(struct settings *settings, enum option_id id, const char *text, struct lifegen_error *error)
{
    const struct option_spec *spec = &option_specs[id];
    if (!spec->type != !text)
        return fail_input(error, text ? "--%s takes no value" : "--%s needs a value", spec->name);
    if (text && !(is_list(spec) ? add_item(settings, spec, text, error) : set_value(settings, id, text, error)))
        return fail_within(error, "%s%s %.80s: ", id == OPTION_PATTERN ? "" : "--", spec->name, *text ? text : "''");
    settings->given[id] = true;
    return true;
}

static void append_value(struct buffer *buffer, const struct option_spec *spec, const void *value)
{
    struct lifegen_error ignored;
    struct buffer printed = {0};
    spec->type->print(spec, value, &printed);
    const char *text = buffer_text(&printed, &ignored);
    buffer->failed |= !text;
    if (text) {
        /* A pattern's file name must not be read as an option. */
        bool needs_folder = spec == &option_specs[OPTION_PATTERN] && text[0] == '-' && text[1];
        buffer_append_text(buffer, needs_folder ? " ./" : " ");
        text_append_shell_word(buffer, text);
    }
    buffer_free(&printed);
}

void settings_append_command(struct buffer *buffer, const struct settings *settings)
{
    buffer_append_text(buffer, "lifegen");
    for (enum option_id id = 0; id < OPTION_TOTAL; id++) {
        const struct option_spec *spec = &option_specs[id];
        size_t count = is_list(spec) ? *count_of(settings, spec) : settings->given[id];
        for (size_t i = 0; i < count; i++) {
            if (id != OPTION_PATTERN)
                buffer_printf(buffer, " --%s", spec->name);
            if (spec->type)
                append_value(buffer, spec, item_of(settings, spec, i));
        }
    }
}

struct host settings_host(const struct settings *settings)
{
    struct host host = host_default();
    if (settings->given[OPTION_THREADS])
        host.threads = (int)settings->threads;
    if (settings->cpu != CPU_AUTO)
        host.cpu = (enum cpu_level)settings->cpu;
    if (settings->given[OPTION_MAX_MEMORY])
        host.max_memory_bytes = (uint64_t)settings->max_memory_bytes;
    return host;
}

struct look settings_look(const struct settings *settings)
{
    const bool *given = settings->given;
    struct look look = {
        .cell_px = (int)settings->cell_px,
        .width_px = (int)settings->resolution.width,
        .height_px = (int)settings->resolution.height,
        .cmap = settings->cmap,
        .color_count = settings->colors.count,
        .color_by = (enum color_by)settings->color_by,
        .has_background = given[OPTION_BACKGROUND],
        .background = settings->background,
        .title = given[OPTION_TITLE] ? settings->title : "{gen} generation",
        .font_file = settings->font_file,
        .bare = given[OPTION_BARE],
        .grid = given[OPTION_GRID],
        .graph = given[OPTION_GRAPH],
    };
    memcpy(look.colors, settings->colors.items, sizeof look.colors);
    if (look.bare || given[OPTION_NO_TITLE] || !*look.title)
        look.title = NULL;
    return look;
}
