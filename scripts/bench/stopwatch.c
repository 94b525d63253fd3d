/* Runs its arguments as a command, then prints the seconds taken and the peak memory in bytes on standard error. */
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"

int main(int argc, char **argv)
{
    double start = clock_seconds();
    pid_t child;
    int status;
    struct rusage usage;
    if (argc < 2 || posix_spawnp(&child, argv[1], NULL, NULL, argv + 1, environ) != 0 ||
        wait4(child, &status, 0, &usage) < 0) {
        fputs("cannot run the command\n", stderr);
        return 1;
    }
    fprintf(stderr, "\n%.6f %ld\n", clock_seconds() - start, usage.ru_maxrss * 1024);
    return status != 0;
}
