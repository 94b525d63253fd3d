/* Flies a glider for twelve generations, prints it, and saves a loop of it.
 *
 *     cc fly.c -o fly $(pkg-config --cflags --libs lifegen) && ./fly
 */
#include <inttypes.h>
#include <stdio.h>

#include <lifegen/lifegen.h>

enum { SIDE = 3 };

static bool print_glider(struct lifegen *life, struct lifegen_error *error)
{
    struct lifegen_area bounds;
    uint8_t states[SIDE * SIDE];
    if (!lifegen_bounds(life, &bounds, error) ||
        !lifegen_read_cells(life, (struct lifegen_area){bounds.x, bounds.y, SIDE, SIDE}, states, error))
        return false;
    printf("generation %" PRId64 ", at %" PRId64 ",%" PRId64 "\n", lifegen_generation(life), bounds.x, bounds.y);
    for (int i = 0; i < SIDE * SIDE; i++)
        printf("%c%s", states[i] ? 'O' : '.', i % SIDE == SIDE - 1 ? "\n" : "");
    return true;
}

int main(void)
{
    struct lifegen_error error;
    struct lifegen *life = lifegen_create(&error);
    bool succeeded = life && lifegen_load(life, "glider", &error) && lifegen_step(life, 12, &error) &&
                     print_glider(life, &error) && lifegen_set(life, "cmap", "viridis", &error) &&
                     lifegen_set(life, "loop", NULL, &error) && lifegen_save(life, "glider.gif", &error);
    if (!succeeded)
        fprintf(stderr, "fly: %s\n", error.message);
    lifegen_free(life);
    return !succeeded;
}
