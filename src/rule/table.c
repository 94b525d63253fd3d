/* Reads Golly's @TABLE section: descriptors, variables and transitions. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "rule/spelling.h"
#include "rule/symmetry.h"

enum { NAME_WORDS = 16, MOST_TERMS = MOST_IN_RING + 2, MOST_VARIABLES = 1 << 16 };

/* A variable, or a state, which stands for itself. */
struct term {
    char name[NAME_WORDS * sizeof(uint32_t)];
    uint32_t set;
    int count;
    uint8_t states[RULE_MAX_STATES]; /* in the order given, which decides between overlapping expansions */
};

struct table {
    struct rule *rule;
    const struct table_shape *shape;
    struct span symmetry_name;
    struct symmetry symmetry;
    struct diagram diagram;
    struct term *terms; /* the states, then the variables */
    size_t term_count, term_capacity;
    struct interner names; /* the value is the variable's index */
};

static bool add_term(struct table *table, struct term *term, struct lifegen_error *error)
{
    struct state_set set = {{0}};
    for (int i = 0; i < term->count; i++)
        state_set_add(&set, term->states[i]);
    if (table->term_count == (size_t)table->rule->states + MOST_VARIABLES)
        return fail_input(error, "the table is over the limit of %d variables", MOST_VARIABLES);
    if (!diagram_name_set(&table->diagram, &set, &term->set, error) ||
        !reserve(&table->terms, &table->term_capacity, table->term_count + 1, sizeof *term, error))
        return false;
    table->terms[table->term_count++] = *term;
    return true;
}

/* At the first line that is no descriptor. */
static bool start(struct table *table, struct lifegen_error *error)
{
    if (!table->rule->states || !table->shape || !table->symmetry_name.start)
        return fail_input(error, "a table must start with n_states:, neighborhood: and symmetries:");
    table->rule->neighbourhood = table->shape->neighbourhood;
    if (!symmetry_parse(table->symmetry_name, table->shape, &table->symmetry, error) ||
        !diagram_start(&table->diagram, table->rule, error))
        return false;
    for (int state = 0; state < table->rule->states; state++)
        if (!add_term(table, &(struct term){.count = 1, .states = {(uint8_t)state}}, error))
            return false;
    return true;
}

static bool read_descriptor(struct table *table, struct span line, struct lifegen_error *error)
{
    struct span key = line, value = {line.end, line.end};
    span_take_word(&line, ":", &key);
    span_take_word(&line, ":", &value);
    if (span_is(key, "symmetries")) {
        table->symmetry_name = value;
        return !table->shape || symmetry_parse(value, table->shape, &table->symmetry, error);
    }
    if (table->term_count)
        return fail_input(error, "%.*s: cannot come after variables or transitions", SPAN_QUOTE(key));
    if (span_is(key, "neighborhood") || span_is(key, "neighbourhood")) {
        table->shape = table_shape_named(value, error);
        return table->shape != NULL;
    }
    int64_t states;
    if (!span_is(key, "n_states") || !span_take_count(&value, &states) || !span_is_empty(value))
        return fail_input(error, "expected n_states: and a number, neighborhood: or symmetries:");
    return rule_set_states(table->rule, states, error);
}

static struct interned *look_up(struct table *table, struct span name, struct lifegen_error *error)
{
    uint32_t words[NAME_WORDS] = {0};
    if (span_length(name) >= sizeof words) {
        fail_input(error, "the name %.*s... is over the limit of %zu characters", SPAN_QUOTE(name), sizeof words - 1);
        return NULL;
    }
    memcpy(words, name.start, span_length(name));
    return intern(&table->names, 0, words, span_length(name) / sizeof *words + 1, error);
}

static const struct term *find_term(struct table *table, struct span word, struct lifegen_error *error)
{
    struct span rest = word;
    int64_t state;
    if (span_take_count(&rest, &state) && span_is_empty(rest)) {
        if (state < table->rule->states)
            return &table->terms[state];
        fail_input(error, "state %.*s is not one of the table's %d", SPAN_QUOTE(word), table->rule->states);
        return NULL;
    }
    const struct interned *entry = look_up(table, word, error);
    if (entry && !entry->value)
        fail_input(error, "the variable %.*s is not defined above this line", SPAN_QUOTE(word));
    return entry && entry->value ? &table->terms[entry->value] : NULL;
}

static bool read_variable(struct table *table, struct span line, struct lifegen_error *error)
{
    static const char separators[] = "={,}";
    struct term variable = {0};
    struct span name = line;
    bool is_listed[RULE_MAX_STATES] = {false};
    span_take_word(&line, separators, &name);
    for (struct span word; span_take_word(&line, separators, &word);) {
        const struct term *member = find_term(table, word, error);
        if (!member)
            return false;
        for (int i = 0; i < member->count && variable.count < table->rule->states; i++) {
            variable.states[variable.count] = member->states[i];
            variable.count += !is_listed[member->states[i]];
            is_listed[member->states[i]] = true;
        }
    }
    if (!variable.count || span_holds_only(name, "0123456789"))
        return fail_input(error, "a variable must read like var a={0,1,2}");
    struct interned *entry = look_up(table, name, error);
    if (!entry)
        return false;
    entry->value = (uint32_t)table->term_count;
    memcpy(variable.name, name.start, span_length(name));
    return add_term(table, &variable, error);
}

/* A variable that appears twice has one state throughout. Returns those, in the order of their names, as Golly does. */
static int find_bound(const struct term *const *terms, int count, const struct term **bound)
{
    int bound_count = 0;
    for (int i = 0; i < count; i++) {
        int earlier = 0;
        for (int j = 0; j < i; j++)
            earlier += terms[j] == terms[i];
        if (earlier != 1 || terms[i]->count == 1)
            continue;
        int place = bound_count++;
        for (; place && strcmp(bound[place - 1]->name, terms[i]->name) > 0; place--)
            bound[place] = bound[place - 1];
        bound[place] = terms[i];
    }
    return bound_count;
}

static bool expand(struct table *table, const struct term *const *terms, int count, struct lifegen_error *error)
{
    const struct term *bound[MOST_TERMS];
    int bound_count = find_bound(terms, count, bound);
    size_t choice_count = 1;
    for (int i = 0; i < bound_count; i++)
        choice_count *= (size_t)bound[i]->count;
    if (choice_count > RULE_MAX_TRANSITIONS)
        return fail_expansion(error);
    for (size_t choice = 0; choice < choice_count; choice++) {
        uint32_t sets[MOST_TERMS];
        const struct term *term = terms[0];
        for (int i = 0; i < count; i++) {
            term = terms[i];
            size_t rest = choice;
            for (int j = 0; j < bound_count; rest /= (size_t)bound[j++]->count)
                if (bound[j] == terms[i])
                    term = &table->terms[bound[j]->states[rest % (size_t)bound[j]->count]];
            sets[i] = term->set;
        }
        if (term->count > 1)
            return fail_input(error, "the output %s must also be an input, or it has no one state", term->name);
        if (!symmetry_expand(&table->symmetry, sets, term->states[0], &table->diagram, error))
            return false;
    }
    return true;
}

static bool read_transition(struct table *table, struct span line, struct lifegen_error *error)
{
    const struct term *terms[MOST_TERMS] = {table->terms};
    int count = table->shape->ring_size + 2;
    bool is_packed = table->rule->states <= 10 && span_holds_only(line, "0123456789");
    for (int i = 0; i < count; i++) {
        struct span word = {line.start, line.start + !span_is_empty(line)};
        if (is_packed ? span_is_empty(word) : !span_take_word(&line, ",", &word))
            return fail_input(error, "a transition must have %d entries, not %d", count, i);
        line.start = word.end;
        terms[i] = find_term(table, word, error);
        if (!terms[i])
            return false;
    }
    if (span_take_word(&line, ",", &line))
        return fail_input(error, "a transition must have %d entries, not more", count);
    return expand(table, terms, count, error);
}

static bool read_lines(struct table *table, struct lines *lines, struct lifegen_error *error)
{
    for (struct span line; section_next_line(lines, &line);) {
        if (span_holds_any(line, ":")) {
            if (!read_descriptor(table, line, error))
                return false;
            continue;
        }
        bool is_variable = span_take(&line, "var ") || span_take(&line, "var\t");
        if ((!table->term_count && !start(table, error)) ||
            !(is_variable ? read_variable : read_transition)(table, line, error))
            return false;
    }
    lines->blamed = NULL;
    return (table->term_count || start(table, error)) && diagram_finish(&table->diagram, error);
}

bool table_read(struct lines *lines, struct rule *rule, struct lifegen_error *error)
{
    struct table table = {.rule = rule};
    bool succeeded = read_lines(&table, lines, error);
    diagram_free(&table.diagram);
    interner_free(&table.names);
    free(table.terms);
    return succeeded;
}
