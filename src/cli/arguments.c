#include "cli/arguments.h"

#include <getopt.h>
#include <string.h>

#include "cli/commands.h"
#include "job/options.h"

/* getopt_long returns a letter, or this plus an option's id. */
enum { OPERAND = 1, FIRST_LONG_CODE = 256 };

const struct command commands[COMMAND_TOTAL] = {
    [COMMAND_RENDER] = {NULL, "[PATTERN] [options] [--save FILE]...", "Save a run, or play it in the terminal.",
                        render_command},
    [COMMAND_INFO] = {"info", "PATTERN|MEDIA [--json]", "Say what a pattern is, or how a file was made.", info_command},
    [COMMAND_SWEEP] = {"sweep", "--vary NAME=VALUES... --out DIR", "Run every combination of values.", sweep_command},
    [COMMAND_LIST] = {"list", "patterns|rules|cmaps|formats", "Show the names that options take.", list_command},
};

struct getopt_tables {
    struct option longs[OPTION_TOTAL];
    char letters[2 * OPTION_TOTAL];
};

static void fill_tables(struct getopt_tables *tables)
{
    /* '-' keeps operands in order whatever POSIXLY_CORRECT says; ':' leaves the messages to us. */
    *tables = (struct getopt_tables){.letters = "-:"};
    char *letter = tables->letters + strlen(tables->letters);
    for (int id = OPTION_PATTERN + 1; id < OPTION_TOTAL; id++) {
        const struct option_spec *spec = &option_specs[id];
        tables->longs[id - 1] =
            (struct option){spec->name, spec->type ? required_argument : no_argument, NULL, FIRST_LONG_CODE + id};
        if (spec->letter)
            *letter++ = spec->letter;
        if (spec->letter && spec->type)
            *letter++ = ':';
    }
}

static enum option_id option_of(int code)
{
    for (enum option_id id = 0; id < OPTION_TOTAL; id++)
        if (code == FIRST_LONG_CODE + (int)id || (code && code == option_specs[id].letter))
            return id;
    return OPTION_TOTAL;
}

static bool refuse_word(int code, const char *word, struct lifegen_error *error)
{
    enum option_id id = option_of(optopt);
    if (id != OPTION_TOTAL)
        return code == ':'
                   ? fail_input(error, "--%s needs a value: %s", option_specs[id].name, option_specs[id].argument)
                   : fail_input(error, "--%s takes no value", option_specs[id].name);
    if (optopt)
        return fail_input(error, "unknown option -%c; see lifegen --help", optopt);
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word + 2, "="), word + 2);
    if (!option_find(name, &id, error))
        return false;
    if (id == OPTION_PATTERN)
        return fail_input(error, "unknown option --%s; give the pattern on its own, as in lifegen glider", name);
    return fail_input(error, "unknown option --%s; did you mean --%s?", name, option_specs[id].name);
}

static bool add_operand(struct arguments *arguments, const char *word, bool may_be_command, struct lifegen_error *error)
{
    struct settings *settings = &arguments->settings;
    if (settings->pattern)
        return fail_input(error, "expected one pattern, but got %.80s and %.80s; name an output with --save",
                          settings->pattern, word);
    for (int i = COMMAND_RENDER + 1; may_be_command && arguments->command == commands && i < COMMAND_TOTAL; i++)
        if (strcmp(word, commands[i].name) == 0) {
            arguments->command = &commands[i];
            return true;
        }
    return settings_set(settings, OPTION_PATTERN, word, error);
}

static bool check_command_takes(const struct arguments *arguments, enum option_id id, struct lifegen_error *error)
{
    const struct option_spec *spec = &option_specs[id];
    ptrdiff_t command = arguments->command - commands;
    if (command == COMMAND_RENDER && spec->group == GROUP_SWEEP)
        return fail_input(error, "--%s is for sweeps; begin with lifegen sweep", spec->name);
    bool is_taken = command == COMMAND_INFO    ? spec->flags & FOR_INFO
                    : command == COMMAND_LIST  ? id == OPTION_PATTERN
                    : command == COMMAND_SWEEP ? !(spec->flags & FOR_TERMINAL)
                                               : true;
    return is_taken || fail_input(error, "lifegen %s does not take --%s", arguments->command->name, spec->name);
}

bool arguments_parse(struct arguments *arguments, int count, char **words, struct lifegen_error *error)
{
    struct settings *settings = &arguments->settings;
    struct getopt_tables tables;
    fill_tables(&tables);
    settings_init(settings);
    arguments->command = &commands[COMMAND_RENDER];
    for (int code; (code = getopt_long(count, words, tables.letters, tables.longs, NULL)) != -1;) {
        if (code == '?' || code == ':')
            return refuse_word(code, words[optind - 1], error);
        if (code == OPERAND ? !add_operand(arguments, optarg, true, error)
                            : !settings_set(settings, option_of(code), optarg, error))
            return false;
        arguments->wants_short_help = code == 'h';
        if (settings->given[OPTION_HELP] || settings->given[OPTION_VERSION])
            return true;
    }
    for (int i = optind; i < count; i++)
        if (!add_operand(arguments, words[i], false, error))
            return false;
    for (enum option_id id = 0; id < OPTION_TOTAL; id++)
        if (settings->given[id] && !check_command_takes(arguments, id, error))
            return false;
    return true;
}
