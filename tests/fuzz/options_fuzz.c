/* The input is a line for each option: its name, a space and its value. */
#include "fuzz/fuzz.h"
#include "job/options.h"
#include "sweep/value_list.h"

/* Not @FILE, which would read whatever file the input names. */
static void check_values(const char *text)
{
    struct lifegen_error error;
    struct value_list values = {0};
    struct value_room room;
    if (*text != '@' && value_list_parse(&values, text, false, &error))
        require(values.count > 0 && value_list_at(&values, 0, &room) &&
                value_list_at(&values, values.count - 1, &room));
    value_list_free(&values);
}

static bool set_line(struct settings *settings, char *line, struct lifegen_error *error)
{
    enum option_id id;
    const char *name = strsep(&line, " ");
    if (line)
        check_values(line);
    return option_find(name, &id, error) && settings_set(settings, id,
                                                         !option_specs[id].argument ? NULL
                                                         : line                     ? line
                                                                                    : "",
                                                         error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct lifegen_error error;
    struct settings settings;
    settings_init(&settings);
    char *text = span_copy(fuzz_span(data, size), &error);
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));)
        if (*line && !set_line(&settings, line, &error))
            require_refusal(&error);
    if (!settings_check(&settings, &error))
        require_refusal(&error);
    struct buffer command = {0};
    settings_append_command(&command, &settings);
    require_printable(buffer_text(&command, &error));
    buffer_free(&command);
    free(text);
    return 0;
}
