/* Birth and survival by neighbour count, with Hensel's letters and Generations states: B3/S23, 23/3, B2-a/S12, /2/3. */
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "rule/spelling.h"

enum part { BIRTH, SURVIVAL, STATES, PART_COUNT, UNLABELLED = PART_COUNT };
enum { MOST_NEIGHBOURS = 8, LETTER_COUNT = 13, ALL_NEIGHBOURS = 0757 };

static const char letters[] = "aceijknqrtwyz";

/* One arrangement for each letter of the counts 1 to 4, as a block in octal; 0 where the count lacks the letter.
 * The counts 5 to 7 are their negatives. */
static const uint16_t arrangements[4][LETTER_COUNT] = {
    /* a     c     e     i     j     k     n     q     r     t     w     y     z */
    {0000, 0400, 0200, 0000, 0000, 0000, 0000, 0000, 0000, 0000, 0000, 0000, 0000},
    {0600, 0500, 0240, 0050, 0000, 0410, 0104, 0000, 0000, 0000, 0000, 0000, 0000},
    {0640, 0504, 0250, 0700, 0340, 0214, 0540, 0304, 0450, 0000, 0000, 0414, 0000},
    {0740, 0505, 0252, 0550, 0254, 0614, 0704, 0314, 0650, 0454, 0344, 0514, 0154},
};

struct conditions {
    /* For birth and survival, and each count: a bit for each letter that applies. */
    uint16_t chosen[2][MOST_NEIGHBOURS + 1];
    bool has_letters;
    int64_t states;
};

static unsigned letters_of_count(int count)
{
    int row = min_int(count, MOST_NEIGHBOURS - count) - 1;
    unsigned all = row < 0;
    for (int letter = 0; letter < LETTER_COUNT && row >= 0; letter++)
        all |= (unsigned)(arrangements[row][letter] != 0) << letter;
    return all;
}

static unsigned transposed(unsigned block)
{
    return (block & 0421) | (block & 0210) >> 2 | (block & 0042) << 2 | (block & 0100) >> 4 | (block & 0004) << 4;
}

/* Gives each block with a dead centre its letter's number. */
static void classify_blocks(uint8_t letter_of[BLOCK_COUNT])
{
    for (int row = 0; row < 4; row++)
        for (int letter = 0; letter < LETTER_COUNT; letter++) {
            unsigned block = arrangements[row][letter];
            for (int turn = 0; turn < 8 && block; turn++) {
                letter_of[block] = (uint8_t)letter;
                if (row < 3)
                    letter_of[block ^ ALL_NEIGHBOURS] = (uint8_t)letter;
                block = turn % 2 ? block_flipped(block) : transposed(block);
            }
        }
}

static bool read_counts(struct span text, uint16_t *chosen, bool *has_letters, struct lifegen_error *error)
{
    for (span_skip_spaces(&text); !span_is_empty(text); span_skip_spaces(&text)) {
        int count = *text.start - '0';
        if (count < 0 || count > MOST_NEIGHBOURS)
            return fail_input(error, "expected a neighbour count from 0 to 8 at \"%.*s\"", SPAN_QUOTE(text));
        text.start++;
        bool excludes = span_take(&text, "-");
        unsigned all = letters_of_count(count), listed = 0;
        for (const char *letter; span_peek(text) && (letter = strchr(letters, span_peek(text))); text.start++) {
            if (all == 1 || !(all >> (letter - letters) & 1))
                return fail_input(error, "the count %d has no letter %c", count, *letter);
            listed |= 1U << (letter - letters);
        }
        if (excludes && !listed)
            return fail_input(error, "the - after %d must be followed by letters", count);
        *has_letters |= listed != 0;
        chosen[count] |= excludes || !listed ? all & ~listed : listed;
    }
    return true;
}

static enum part take_label(struct span *text)
{
    span_skip_spaces(text);
    if (span_take(text, "b"))
        return BIRTH;
    if (span_take(text, "s"))
        return SURVIVAL;
    return span_take(text, "c") || span_take(text, "g") ? STATES : UNLABELLED;
}

/* Unlabelled parts take what the labelled ones leave, in the order survival, birth, states. */
static bool split_parts(struct span text, struct span parts[PART_COUNT], struct lifegen_error *error)
{
    struct span unlabelled[PART_COUNT];
    size_t unlabelled_count = 0;
    for (int count = 0;; count++) {
        enum part part = take_label(&text);
        if (count == PART_COUNT || (part != UNLABELLED && parts[part].start))
            return fail_input(error, "it must have birth, survival and states at most once each, as in B2/S/C3");
        struct span *body = part == UNLABELLED ? &unlabelled[unlabelled_count++] : &parts[part];
        *body = (struct span){text.start, text.start};
        while (span_peek(text) && !strchr("/_bsg", span_peek(text)))
            body->end = ++text.start;
        if (span_is_empty(text))
            break;
        text.start += *text.start == '/' || *text.start == '_';
    }
    static const enum part order[] = {SURVIVAL, BIRTH, STATES};
    for (size_t i = 0, used = 0; i < COUNT_OF(order); i++)
        if (!parts[order[i]].start)
            parts[order[i]] = used < unlabelled_count ? unlabelled[used++] : span_of(order[i] == STATES ? "2" : "");
    return true;
}

static bool read_conditions(struct span text, struct conditions *conditions, enum neighbourhood *neighbourhood,
                            struct lifegen_error *error)
{
    struct span parts[PART_COUNT] = {{0}};
    if (!split_parts(text, parts, error))
        return false;
    *neighbourhood = NEIGHBOURHOOD_MOORE;
    for (int part = 0; part < PART_COUNT && *neighbourhood == NEIGHBOURHOOD_MOORE; part++) {
        if (span_take_suffix(&parts[part], "v"))
            *neighbourhood = NEIGHBOURHOOD_VON_NEUMANN;
        else if (span_take_suffix(&parts[part], "h"))
            *neighbourhood = NEIGHBOURHOOD_HEXAGONAL;
    }
    struct span states = span_trimmed(parts[STATES]);
    if (!span_take_count(&states, &conditions->states) || !span_is_empty(states))
        return fail_input(error, "its third part must be the number of states, as in 345/2/4");
    return read_counts(parts[BIRTH], conditions->chosen[BIRTH], &conditions->has_letters, error) &&
           read_counts(parts[SURVIVAL], conditions->chosen[SURVIVAL], &conditions->has_letters, error);
}

static bool check_neighbourhood(const struct conditions *conditions, enum neighbourhood neighbourhood,
                                struct lifegen_error *error)
{
    int most = __builtin_popcount(block_neighbours(neighbourhood));
    if (conditions->has_letters && most < MOST_NEIGHBOURS)
        return fail_input(error, "Hensel's letters cannot go with V or H");
    for (int count = most + 1; count <= MOST_NEIGHBOURS; count++)
        if (conditions->chosen[BIRTH][count] || conditions->chosen[SURVIVAL][count])
            return fail_input(error, "it counts %d neighbours in a neighbourhood of %d", count, most);
    return true;
}

/* With a minus wherever that is shorter. */
static void append_counts(struct buffer *buffer, const char *before, const uint16_t *chosen)
{
    buffer_append_text(buffer, before);
    for (int count = 0; count <= MOST_NEIGHBOURS; count++) {
        unsigned listed = chosen[count], missing = letters_of_count(count) & ~listed;
        if (!listed)
            continue;
        buffer_append_byte(buffer, '0' + count);
        if (!missing)
            continue;
        if (__builtin_popcount(missing) + 1 < __builtin_popcount(listed)) {
            buffer_append_byte(buffer, '-');
            listed = missing;
        }
        for (; listed; listed &= listed - 1)
            buffer_append_byte(buffer, letters[__builtin_ctz(listed)]);
    }
}

static char *write_conditions(const struct conditions *conditions, enum neighbourhood neighbourhood,
                              struct lifegen_error *error)
{
    struct buffer text = {0};
    if (conditions->states == 2) {
        append_counts(&text, "B", conditions->chosen[BIRTH]);
        append_counts(&text, "/S", conditions->chosen[SURVIVAL]);
    } else {
        append_counts(&text, "", conditions->chosen[SURVIVAL]);
        append_counts(&text, "/", conditions->chosen[BIRTH]);
        buffer_printf(&text, "/%d", (int)conditions->states);
    }
    if (neighbourhood != NEIGHBOURHOOD_MOORE)
        buffer_append_byte(&text, neighbourhood == NEIGHBOURHOOD_HEXAGONAL ? 'H' : 'V');
    return buffer_take_text(&text, error);
}

static bool resembles_lifelike(struct span text)
{
    if (span_is_empty(text) || !strchr("bsg/012345678", span_peek(text)))
        return false;
    if (span_holds_any(text, "/") || span_is(text, "bs"))
        return true;
    if (take_label(&text) == UNLABELLED)
        return false;
    take_label(&text);
    return is_digit(span_peek(text));
}

static bool read_lifelike(struct span text, struct rule *rule, struct lifegen_error *error)
{
    struct conditions conditions = {0};
    enum neighbourhood neighbourhood;
    if (!read_conditions(text, &conditions, &neighbourhood, error) ||
        !check_neighbourhood(&conditions, neighbourhood, error))
        return false;
    uint8_t letter_of[BLOCK_COUNT] = {0};
    classify_blocks(letter_of);
    for (unsigned block = 0; block < BLOCK_COUNT; block++) {
        unsigned neighbours = block & block_neighbours(neighbourhood);
        const uint16_t *chosen = conditions.chosen[block & BLOCK_CENTRE ? SURVIVAL : BIRTH];
        rule->phases[0].next[block] = chosen[__builtin_popcount(neighbours)] >> letter_of[neighbours] & 1;
    }
    rule->neighbourhood = neighbourhood;
    if (!block_rule_finish(rule, conditions.states, error))
        return false;
    rule->text = write_conditions(&conditions, neighbourhood, error);
    return rule->text != NULL;
}

const struct spelling lifelike_spelling = {resembles_lifelike, read_lifelike};
