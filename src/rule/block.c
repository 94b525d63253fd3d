/* Rules given as a next state for each 3x3 block: MAP, the elementary rules, and what B/S shares with them. */
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "rule/spelling.h"

enum { ALL_ALIVE = BLOCK_COUNT - 1, BITS_PER_LETTER = 6, LAST_ELEMENTARY = 255 };

static const char base64[] = BASE64_DIGITS;
static const enum neighbourhood block_shapes[] = {NEIGHBOURHOOD_MOORE, NEIGHBOURHOOD_HEXAGONAL,
                                                  NEIGHBOURHOOD_VON_NEUMANN};

/* In octal, a digit is a row. */
unsigned block_neighbours(enum neighbourhood neighbourhood)
{
    return neighbourhood == NEIGHBOURHOOD_MOORE ? 0757 : neighbourhood == NEIGHBOURHOOD_HEXAGONAL ? 0653 : 0252;
}

bool rule_set_states(struct rule *rule, int64_t states, struct lifegen_error *error)
{
    if (states < 2 || states > RULE_MAX_STATES)
        return fail_input(error, "the number of states must be from 2 to %d", RULE_MAX_STATES);
    rule->states = (int)states;
    return true;
}

/* Sets the phase's counts, if they say all that its blocks do. */
static bool reduce_to_counts(struct rule_phase *phase, enum neighbourhood neighbourhood)
{
    unsigned neighbours = block_neighbours(neighbourhood);
    unsigned counts[2][2] = {{0}}; /* by the centre, then by the result */
    for (unsigned block = 0; block < BLOCK_COUNT; block++)
        counts[(block & BLOCK_CENTRE) != 0][phase->next[block]] |= 1U << __builtin_popcount(block & neighbours);
    if ((counts[0][0] & counts[0][1]) || (counts[1][0] & counts[1][1]))
        return false;
    phase->birth = (uint16_t)counts[0][1];
    phase->survival = (uint16_t)counts[1][1];
    return true;
}

/* As in Golly: where space fills and stays full, run the rule's negative; where it would flash, hold every odd
 * generation as its negative. */
static void emulate_birth_in_space(struct rule *rule)
{
    const struct rule_phase literal = rule->phases[0];
    bool flashes = !literal.next[ALL_ALIVE];
    rule->phase_count = 1 + flashes;
    rule->emulates_b0 = true;
    for (unsigned block = 0; block < BLOCK_COUNT; block++) {
        rule->phases[0].next[block] = !literal.next[flashes ? block : block ^ ALL_ALIVE];
        rule->phases[1].next[block] = flashes && literal.next[block ^ ALL_ALIVE];
    }
}

bool block_rule_finish(struct rule *rule, int64_t states, struct lifegen_error *error)
{
    if (!rule_set_states(rule, states, error))
        return false;
    rule->range = 1;
    rule->phase_count = 1;
    if (rule->phases[0].next[0]) {
        if (states > 2)
            return fail_input(error, "a Generations rule cannot have B0");
        emulate_birth_in_space(rule);
    }
    rule->family = RULE_MAP;
    for (size_t i = 0; i <= COUNT_OF(block_shapes) && rule->family == RULE_MAP; i++) {
        enum neighbourhood shape = i ? block_shapes[i - 1] : rule->neighbourhood;
        if (reduce_to_counts(&rule->phases[0], shape) &&
            (rule->phase_count == 1 || reduce_to_counts(&rule->phases[1], shape))) {
            rule->family = RULE_TOTALISTIC;
            rule->neighbourhood = shape;
        }
    }
    return true;
}

/* The block's bits under the mask, closed up. */
static unsigned pick_bits(unsigned block, unsigned mask)
{
    unsigned gathered = 0;
    for (unsigned bit = BLOCK_COUNT / 2; bit; bit /= 2)
        if (mask & bit)
            gathered = 2 * gathered + ((block & bit) != 0);
    return gathered;
}

/* '/' is a letter of base64 too, so only the length tells where the letters end. */
static bool split_map(struct span text, enum neighbourhood shape, struct span *letters, int64_t *states)
{
    size_t bit_count = (size_t)2 << __builtin_popcount(block_neighbours(shape));
    size_t length = (bit_count + BITS_PER_LETTER - 1) / BITS_PER_LETTER;
    if (span_length(text) < length)
        return false;
    *letters = (struct span){text.start, text.start + length};
    text.start += length;
    span_take(&text, "==");
    *states = 2;
    return span_holds_only(*letters, base64) && (!span_take(&text, "/") || span_take_count(&text, states)) &&
           span_is_empty(text);
}

static bool resembles_map(struct span text)
{
    return span_take(&text, "map") && span_length(text) >= BITS_PER_LETTER;
}

static bool read_map(struct span text, struct rule *rule, struct lifegen_error *error)
{
    span_take(&text, "map");
    struct span letters;
    int64_t states;
    size_t shape = 0;
    while (!split_map(text, block_shapes[shape], &letters, &states))
        if (++shape == COUNT_OF(block_shapes))
            return fail_input(error, "MAP must be followed by 86, 22 or 6 letters of base64");
    rule->neighbourhood = block_shapes[shape];
    unsigned cells = block_neighbours(rule->neighbourhood) | BLOCK_CENTRE;
    /* Golly reads the rows of a two-state hexagonal map from the bottom up. */
    bool is_flipped = rule->neighbourhood == NEIGHBOURHOOD_HEXAGONAL && states == 2;
    for (unsigned block = 0; block < BLOCK_COUNT; block++) {
        unsigned bit = is_flipped ? pick_bits(block_flipped(block), block_flipped(cells)) : pick_bits(block, cells);
        ptrdiff_t value = strchr(base64, letters.start[bit / BITS_PER_LETTER]) - base64;
        rule->phases[0].next[block] = value >> (BITS_PER_LETTER - 1 - bit % BITS_PER_LETTER) & 1;
    }
    if (!block_rule_finish(rule, states, error))
        return false;
    struct buffer written = {0};
    buffer_printf(&written, "MAP%.*s", (int)span_length(letters), letters.start);
    if (states > 2)
        buffer_printf(&written, "/%d", rule->states);
    rule->text = buffer_take_text(&written, error);
    return rule->text != NULL;
}

const struct spelling map_spelling = {resembles_map, read_map};

static bool take_elementary(struct span text, int64_t *number)
{
    if (!span_take(&text, "w") && !span_take(&text, "rule"))
        return false;
    span_skip_spaces(&text);
    return span_take_count(&text, number) && span_is_empty(text);
}

static bool resembles_elementary(struct span text)
{
    return take_elementary(text, &(int64_t){0});
}

static bool read_elementary(struct span text, struct rule *rule, struct lifegen_error *error)
{
    int64_t number;
    if (!take_elementary(text, &number) || number > LAST_ELEMENTARY)
        return fail_input(error, "elementary rules run from W0 to W%d", LAST_ELEMENTARY);
    *rule = (struct rule){.family = RULE_ELEMENTARY, .states = 2, .range = 1, .phase_count = 1, .number = (int)number};
    /* In the plane, a live cell stays, and a dead one follows the three above it. */
    for (unsigned block = 0; block < BLOCK_COUNT && number % 2 == 0; block++)
        rule->phases[0].next[block] = (block & BLOCK_CENTRE) || (number >> (block >> 6) & 1);
    struct buffer written = {0};
    buffer_printf(&written, "W%d", rule->number);
    rule->text = buffer_take_text(&written, error);
    return rule->text != NULL;
}

const struct spelling elementary_spelling = {resembles_elementary, read_elementary};
