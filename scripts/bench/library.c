/* Usage: library TASK SIZE GENERATIONS [RULE]. Does through the C API what a command line would do, for comparison.
 * TASK is "step" (one generation a call), "rgb" (every frame to standard output) or the name of a file to save. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lifegen/lifegen.h"

static bool print_frame(struct lifegen *life, struct lifegen_error *error)
{
    struct lifegen_picture picture;
    if (!lifegen_render(life, &picture, error))
        return false;
    fwrite(picture.rgb, 3 * (size_t)picture.width, (size_t)picture.height, stdout);
    return true;
}

static bool run(struct lifegen *life, const char *task, const char *generations, struct lifegen_error *error)
{
    bool prints = strcmp(task, "rgb") == 0;
    if (!prints && strcmp(task, "step") != 0)
        return lifegen_set(life, "generations", generations, error) && lifegen_save(life, task, error);
    for (long left = strtol(generations, NULL, 10); left >= 0; left--)
        if ((prints && !print_frame(life, error)) || (left && !lifegen_step(life, 1, error)))
            return false;
    return true;
}

int main(int argc, char **argv)
{
    struct lifegen_error error = {.message = "usage: library TASK SIZE GENERATIONS [RULE]"};
    struct lifegen *life = argc == 4 || argc == 5 ? lifegen_create(&error) : NULL;
    bool is_done = life && lifegen_set(life, "size", argv[2], &error) &&
                   (argc == 4 || lifegen_set(life, "rule", argv[4], &error)) && lifegen_load(life, NULL, &error) &&
                   run(life, argv[1], argv[3], &error);
    if (!is_done)
        fprintf(stderr, "%s\n", error.message);
    lifegen_free(life);
    return !is_done;
}
