#include "cli/help.h"

#include <string.h>

#include "cli/arguments.h"
#include "job/values.h"

enum { SCREEN_COLUMNS = 79, DESCRIPTION_COLUMN = 26, EXAMPLE_COLUMN = 49 };

const char help_summary[] = "render Conway's Game of Life and other cellular automata";

const char help_conventions[] = "Names, rules and extensions ignore letter case. Counts may be written as 1e6\n"
                                "or 2^20. Options that contradict each other are an error. An output appears\n"
                                "whole or not at all, and a file already there survives a failed run.";

const char help_exit_status[] = "The exit status is 0 when done, 1 if the run failed (disk, memory, encoder or\n"
                                "a sweep's job), and 2 for bad usage or input. A signal ends it by that signal.";

const struct example help_examples[] = {
    {"lifegen --size 80 --gosper --save gosper.mp4", "a glider gun, as video"},
    {"lifegen pulsar --loop --save pulsar.gif", "a seamless loop"},
    {"lifegen --rule W30 --size 401x200 -o w30.png", "rule 30's triangle"},
    {"lifegen info acorn", "what becomes of a pattern"},
    {0},
};

void help_append_synopsis(struct buffer *buffer, const struct option_spec *spec)
{
    if (spec->letter)
        buffer_printf(buffer, "-%c, ", spec->letter);
    if (spec != &option_specs[OPTION_PATTERN])
        buffer_printf(buffer, "--%s%s", spec->name, spec->argument ? " " : "");
    buffer_append_text(buffer, spec->argument ? spec->argument : "");
}

void help_append_summary(struct buffer *buffer, const struct option_spec *spec)
{
    const char *end = strstr(spec->help, ". ");
    buffer_append(buffer, spec->help, end ? (size_t)(end - spec->help) : strlen(spec->help) - 1);
}

void help_append_description(struct buffer *buffer, const struct option_spec *spec)
{
    buffer_append_text(buffer, spec->help);
    if (spec->type == &choice_value) {
        buffer_printf(buffer, " %s: ", spec->argument);
        choices_append(buffer, spec->choices, ", ");
        buffer_append_byte(buffer, '.');
    }
    if (spec->initial)
        buffer_printf(buffer, " Default: %s.", spec->initial);
    if (spec->type && spec->type->capacity)
        buffer_append_text(buffer, " Repeatable.");
}

static void print_wrapped(const char *text, int column)
{
    while (*text) {
        int length = (int)strcspn(text, " ");
        if (column >= DESCRIPTION_COLUMN && column + 1 + length > SCREEN_COLUMNS) {
            putchar('\n');
            column = 0;
        }
        column += printf("%*s%.*s", max_int(1, DESCRIPTION_COLUMN - column), "", length, text);
        text += length + (text[length] == ' ');
    }
    putchar('\n');
}

static bool print_option(const struct option_spec *spec, bool is_short, struct lifegen_error *error)
{
    struct buffer synopsis = {0}, description = {0};
    help_append_synopsis(&synopsis, spec);
    if (is_short)
        help_append_summary(&description, spec);
    else
        help_append_description(&description, spec);
    const char *left = buffer_text(&synopsis, error), *right = buffer_text(&description, error);
    if (left && right) {
        int column = printf("  %s", left);
        if (column + 2 > DESCRIPTION_COLUMN) {
            putchar('\n');
            column = 0;
        }
        print_wrapped(right, column);
    }
    buffer_free(&synopsis);
    buffer_free(&description);
    return left && right;
}

bool help_print(bool is_short, struct lifegen_error *error)
{
    puts("Examples:");
    for (const struct example *example = help_examples; example->command; example++)
        printf("  %-*s# %s\n", EXAMPLE_COLUMN - 2, example->command, example->description);
    puts("\nUsage:");
    for (const struct command *command = commands; command < commands + COMMAND_TOTAL; command++) {
        printf("  lifegen %s%s%s\n", command->name ? command->name : "", command->name ? " " : "", command->usage);
        if (!is_short)
            print_wrapped(command->summary, 0);
    }
    if (is_short)
        puts("\nMain options:");
    for (enum option_id id = 0; id < OPTION_TOTAL; id++) {
        const struct option_spec *spec = &option_specs[id];
        if (!is_short && (id == 0 || spec->group != spec[-1].group))
            printf("\n%s:\n", option_group_titles[spec->group]);
        if ((!is_short || (spec->flags & IS_ESSENTIAL)) && !print_option(spec, is_short, error))
            return false;
    }
    if (!is_short)
        printf("\n%s\n\n%s\n", help_conventions, help_exit_status);
    return true;
}
