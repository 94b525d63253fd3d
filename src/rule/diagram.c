/* The tree is built from the root. After some inputs have been read, all that matters is what the transitions that
 * still match ask of the other inputs: their tails. Tails are shared, and a list of them is tidied (no repeats, nothing
 * after a tail that matches everything, no order among neighbours with one output), so that most paths that lead to the
 * same subtree also lead to the same list and the subtree is built once. */
#include "rule/diagram.h"

#include <stdlib.h>

#include "base/memory.h"

/* A step is a few nanoseconds, so that a table past the limits is refused within a second. */
enum { MOST_STEPS = 150000000, STEPS_PER_LOOKUP = 16 };

/* The words of a tail. */
enum { TAIL_SET, TAIL_NEXT, TAIL_OUTPUT, TAIL_MATCHES_ALL, TAIL_WORDS };

static bool spend(struct diagram *diagram, size_t steps, struct lifegen_error *error)
{
    diagram->steps += steps;
    size_t bytes = interner_bytes(&diagram->sets) + interner_bytes(&diagram->tails) + interner_bytes(&diagram->lists) +
                   interner_bytes(&diagram->nodes);
    if (diagram->steps <= MOST_STEPS && bytes <= RULE_MAX_TABLE_BYTES)
        return true;
    return fail_input(error,
                      "the table is over the limit for compiling (%d million steps and %d MiB); give it as a @TREE",
                      MOST_STEPS / 1000000, RULE_MAX_TABLE_BYTES >> 20);
}

static bool has_state(const uint32_t *set, int state)
{
    return set[state / 32] >> state % 32 & 1;
}

bool diagram_name_set(struct diagram *diagram, const struct state_set *states, uint32_t *name,
                      struct lifegen_error *error)
{
    struct interned *entry = intern(&diagram->sets, 0, states->words, STATE_SET_WORDS, error);
    if (entry)
        *name = entry->offset;
    return entry && spend(diagram, STEPS_PER_LOOKUP, error);
}

bool diagram_start(struct diagram *diagram, struct rule *rule, struct lifegen_error *error)
{
    diagram->rule = rule;
    struct state_set all = {{0}};
    for (int state = 0; state < diagram->rule->states; state++)
        state_set_add(&all, state);
    return diagram_name_set(diagram, &all, &(uint32_t){0}, error);
}

bool diagram_add(struct diagram *diagram, const uint32_t *sets, int output, struct lifegen_error *error)
{
    uint32_t tail[TAIL_WORDS] = {[TAIL_OUTPUT] = (uint32_t)output, [TAIL_MATCHES_ALL] = true};
    int input_count = tree_input_count(diagram->rule);
    for (int input = input_count - 1; input >= 0; input--) {
        tail[TAIL_SET] = sets[input];
        tail[TAIL_MATCHES_ALL] &= sets[input] == ALL_STATES;
        const struct interned *entry = intern(&diagram->tails, (uint32_t)input, tail, TAIL_WORDS, error);
        if (!entry)
            return false;
        tail[TAIL_NEXT] = entry->offset;
    }
    if (!reserve(&diagram->transitions, &diagram->capacity, diagram->count + 1, sizeof *diagram->transitions, error))
        return false;
    diagram->transitions[diagram->count++] = tail[TAIL_NEXT];
    return spend(diagram, (size_t)input_count * STEPS_PER_LOOKUP / 2, error);
}

struct list {
    uint32_t *tails;
    size_t count;
};

static int compare_tails(const void *a, const void *b)
{
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static void sort_within_outputs(struct diagram *diagram, struct list list)
{
    const uint32_t *words = diagram->tails.words;
    for (size_t first = 0, end; first < list.count; first = end) {
        uint32_t output = words[list.tails[first] + TAIL_OUTPUT];
        bool is_sorted = true;
        for (end = first + 1; end < list.count && words[list.tails[end] + TAIL_OUTPUT] == output; end++)
            is_sorted &= list.tails[end - 1] < list.tails[end];
        if (!is_sorted) {
            qsort(list.tails + first, end - first, sizeof *list.tails, compare_tails);
            diagram->steps += (end - first) * (size_t)(64 - __builtin_clzll(end - first)) * 2;
        }
    }
}

/* What remains of the list once its first input is known to be `state`. */
static struct list narrow(struct diagram *diagram, struct list list, int state, uint32_t *room)
{
    const uint32_t *words = diagram->tails.words;
    struct list rest = {room, 0};
    diagram->stamp++;
    size_t matches = 0;
    for (size_t i = 0; i < list.count; i++) {
        room[matches] = list.tails[i];
        matches += has_state(diagram->sets.words + words[list.tails[i] + TAIL_SET], state);
    }
    for (size_t i = 0; i < matches; i++) {
        const uint32_t *tail = words + room[i];
        uint32_t next = tail[TAIL_NEXT];
        if (diagram->stamps[next / TAIL_WORDS] == diagram->stamp)
            continue;
        if (words[next + TAIL_MATCHES_ALL]) {
            while (rest.count && words[room[rest.count - 1] + TAIL_OUTPUT] == tail[TAIL_OUTPUT])
                rest.count--;
            room[rest.count++] = next;
            break;
        }
        diagram->stamps[next / TAIL_WORDS] = diagram->stamp;
        room[rest.count++] = next;
    }
    sort_within_outputs(diagram, rest);
    return rest;
}

/* For each state of the centre, the output of the first tail that has it. */
static void find_outputs(struct diagram *diagram, struct list list, uint32_t *outputs)
{
    for (int state = 0; state < diagram->rule->states; state++)
        outputs[state] = (uint32_t)state;
    for (int word = 0; 32 * word < diagram->rule->states; word++) {
        uint32_t open = UINT32_MAX;
        for (size_t i = 0; i < list.count; i++) {
            const uint32_t *tail = diagram->tails.words + list.tails[i];
            uint32_t states = diagram->sets.words[tail[TAIL_SET] + word] & open;
            for (open ^= states; states; states &= states - 1)
                outputs[32 * word + __builtin_ctz(states)] = tail[TAIL_OUTPUT];
        }
        diagram->steps += list.count;
    }
}

/* The states that some tail treats otherwise than the state before. */
static struct state_set turning_states(const struct diagram *diagram, struct list list)
{
    struct state_set turns = {{1}};
    for (size_t i = 0; i < list.count; i++) {
        const uint32_t *set = diagram->sets.words + diagram->tails.words[list.tails[i] + TAIL_SET];
        for (int word = 0; 32 * word < diagram->rule->states; word++)
            turns.words[word] |= set[word] ^ (set[word] << 1 | (word ? set[word - 1] >> 31 : 0));
    }
    return turns;
}

static bool build(struct diagram *diagram, int input, struct list list, uint32_t *node, struct lifegen_error *error);

static bool build_branches(struct diagram *diagram, int input, struct list list, uint32_t *branches,
                           struct lifegen_error *error)
{
    if (input == tree_input_count(diagram->rule) - 1) {
        find_outputs(diagram, list, branches);
        return spend(diagram, (size_t)diagram->rule->states, error);
    }
    struct state_set turns = turning_states(diagram, list);
    uint32_t *room = diagram->scratch + (size_t)input * diagram->count;
    for (int state = 0; state < diagram->rule->states; state++) {
        if (state && !has_state(turns.words, state)) {
            branches[state] = branches[state - 1];
        } else if (!spend(diagram, list.count + STEPS_PER_LOOKUP, error) ||
                   !build(diagram, input + 1, narrow(diagram, list, state, room), &branches[state], error)) {
            return false;
        }
    }
    return spend(diagram, (size_t)diagram->rule->states, error);
}

/* A list's value is its node plus 1. */
static bool build(struct diagram *diagram, int input, struct list list, uint32_t *node, struct lifegen_error *error)
{
    struct interned *known = intern(&diagram->lists, (uint32_t)input, list.tails, list.count, error);
    if (known && !known->value) {
        uint32_t branches[RULE_MAX_STATES];
        if (!build_branches(diagram, input, list, branches, error) ||
            !tree_add_node(&diagram->nodes, diagram->rule, input, branches, node, error))
            return false;
        known = intern(&diagram->lists, (uint32_t)input, list.tails, list.count, error);
        if (known)
            known->value = *node + 1;
    }
    if (known)
        *node = known->value - 1;
    return known != NULL;
}

bool diagram_finish(struct diagram *diagram, struct lifegen_error *error)
{
    diagram->scratch = allocate(diagram->count * TREE_MAX_INPUTS, sizeof *diagram->scratch, error);
    diagram->stamps = allocate(diagram->tails.count, sizeof *diagram->stamps, error);
    struct list all = {diagram->count ? diagram->transitions : diagram->scratch, diagram->count};
    uint32_t root;
    if (!diagram->scratch || !diagram->stamps || !build(diagram, 0, all, &root, error))
        return false;
    tree_finish(&diagram->nodes, root, diagram->rule);
    return true;
}

void diagram_free(struct diagram *diagram)
{
    interner_free(&diagram->sets);
    interner_free(&diagram->tails);
    interner_free(&diagram->lists);
    interner_free(&diagram->nodes);
    free(diagram->transitions);
    free(diagram->scratch);
    free(diagram->stamps);
}
