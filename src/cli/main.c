#include <errno.h>
#include <string.h>

#include "cli/arguments.h"
#include "cli/help.h"
#include "cli/interrupt.h"
#include "cli/report.h"

static bool run(int count, char **words, struct lifegen_error *error)
{
    struct arguments arguments;
    if (!arguments_parse(&arguments, count, words, error))
        return false;
    if (arguments.settings.given[OPTION_HELP])
        return help_print(arguments.wants_short_help, error);
    if (!arguments.settings.given[OPTION_VERSION])
        return arguments.command->run(&arguments.settings, error);
    puts("lifegen " LIFEGEN_VERSION);
    return true;
}

static bool flush_standard_output(struct lifegen_error *error)
{
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           fail_run(error, "cannot write to standard output: %s", strerror(errno));
}

int main(int argc, char **argv)
{
    struct lifegen_error error;
    if (run(argc, argv, &error) && flush_standard_output(&error)) {
        interrupt_deliver();
        return 0;
    }
    report_line("%s", interrupt_is_pending() ? "interrupted" : error.message);
    interrupt_deliver();
    return error.status == LIFEGEN_BAD_INPUT ? LIFEGEN_BAD_INPUT : LIFEGEN_FAILED;
}
