/* The multi-state rules that need no file: WireWorld, and the History of any two-state rule. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "rule/spelling.h"
#include "rule/tree.h"

/* Both rules see only a summary of the neighbours: the block of those that count, and whether one is a wall. */
enum { TOUCHES_WALL = BLOCK_COUNT, NO_WALL = -1 };

struct recipe {
    int states;
    unsigned counted_states; /* a bit each */
    int wall_state;
    const struct color *colors;
    int (*next)(const struct rule *rule, int centre, unsigned summary);
};

/* The block's bit for each of the tree's inputs but the centre. */
static const unsigned input_bits[] = {0400, 0100, 0004, 0001, 0200, 0040, 0010, 0002};

struct growth {
    const struct recipe *recipe;
    struct rule *rule;
    struct interner nodes;
    uint16_t known[TREE_MAX_INPUTS][2 * BLOCK_COUNT]; /* each summary's node, plus 1 */
};

static bool grow(struct growth *growth, size_t input, unsigned summary, uint32_t *node, struct lifegen_error *error)
{
    const struct recipe *recipe = growth->recipe;
    uint16_t *known = &growth->known[input][summary];
    if (*known) {
        *node = *known - 1U;
        return true;
    }
    uint32_t branches[RULE_MAX_STATES];
    for (int state = 0; state < recipe->states; state++) {
        if (input == COUNT_OF(input_bits)) {
            branches[state] = (uint32_t)recipe->next(growth->rule, state, summary);
            continue;
        }
        unsigned seen =
            state == recipe->wall_state ? TOUCHES_WALL : (recipe->counted_states >> state & 1) * input_bits[input];
        if (!grow(growth, input + 1, summary | seen, &branches[state], error))
            return false;
    }
    if (!tree_add_node(&growth->nodes, growth->rule, (int)input, branches, node, error))
        return false;
    *known = (uint16_t)(*node + 1);
    return true;
}

static bool follow_recipe(const struct recipe *recipe, struct rule *rule, struct lifegen_error *error)
{
    struct growth growth = {.recipe = recipe, .rule = rule};
    rule->states = recipe->states;
    rule->neighbourhood = NEIGHBOURHOOD_MOORE;
    rule->has_colors = true;
    memcpy(rule->colors, recipe->colors, (size_t)recipe->states * sizeof *recipe->colors);
    uint32_t root;
    bool succeeded = grow(&growth, 0, 0, &root, error);
    if (succeeded)
        tree_finish(&growth.nodes, root, rule);
    interner_free(&growth.nodes);
    return succeeded;
}

enum { NOTHING, HEAD, TAIL, WIRE, WIREWORLD_STATES };

static int wireworld_next(const struct rule *rule, int centre, unsigned summary)
{
    (void)rule;
    if (centre != WIRE)
        return centre == NOTHING ? NOTHING : centre + 1;
    int heads = __builtin_popcount(summary);
    return heads == 1 || heads == 2 ? HEAD : WIRE;
}

bool tree_make_wireworld(struct rule *rule, struct lifegen_error *error)
{
    static const struct color colors[] = {{48, 48, 48}, {0, 128, 255}, {255, 255, 255}, {255, 128, 0}};
    static const struct recipe recipe = {WIREWORLD_STATES, 1 << HEAD, NO_WALL, colors, wireworld_next};
    rule->text = copy_text("WireWorld", error);
    return rule->text && follow_recipe(&recipe, rule, error);
}

enum { UNTOUCHED, ALIVE, VISITED, MARKED_ALIVE, MARKED_DEAD, STARTED_ALIVE, WALL, HISTORY_STATES };

static int history_next(const struct rule *rule, int centre, unsigned summary)
{
    const uint8_t *next = rule->phases[0].next;
    if (centre == WALL)
        return WALL;
    if (centre % 2 == 0)
        return !next[summary % TOUCHES_WALL] ? centre : centre == MARKED_DEAD ? MARKED_ALIVE : ALIVE;
    if (!(summary & TOUCHES_WALL) && next[summary | BLOCK_CENTRE])
        return centre;
    return centre == ALIVE ? VISITED : MARKED_DEAD;
}

bool tree_add_history(struct rule *rule, struct lifegen_error *error)
{
    static const struct color colors[] = {{48, 48, 48}, {0, 255, 0},   {0, 0, 128}, {216, 255, 216},
                                          {255, 0, 0},  {255, 255, 0}, {96, 96, 96}};
    static const struct recipe recipe = {HISTORY_STATES, 1 << ALIVE | 1 << MARKED_ALIVE | 1 << STARTED_ALIVE, WALL,
                                         colors, history_next};
    if (rule->family > RULE_MAP || rule->states > 2 || rule->emulates_b0)
        return fail_input(error, "History needs a two-state rule of range 1 without B0");
    struct buffer text = {0};
    buffer_printf(&text, "%sHistory", strcmp(rule->text, "B3/S23") == 0 ? "Life" : rule->text);
    free(rule->text);
    rule->text = buffer_take_text(&text, error);
    return rule->text && follow_recipe(&recipe, rule, error);
}
