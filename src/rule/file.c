/* The sections of a .rule file, and its colours. */
#include "rule/file.h"

#include <zlib.h>

#include "base/input.h"
#include "base/memory.h"
#include "base/text.h"
#include "rule/tree.h"

/* Moves to just after the first section with either name, and returns that name. */
static const char *find_section(struct lines *lines, const char *name, const char *other_name)
{
    for (struct span line, word; lines_next_filled(lines, &line);)
        if (*line.start == '@' && span_take_word(&line, "#", &word) &&
            (span_is(word, name) || span_is(word, other_name)))
            return span_is(word, name) ? name : other_name;
    lines->blamed = NULL;
    return NULL;
}

static uint8_t blend(int from, int to, int step, int steps)
{
    return (uint8_t)(steps ? (from * (steps - step) + to * step + steps / 2) / steps : from);
}

static void set_gradient(struct rule *rule, struct color from, struct color to)
{
    for (int step = 0, steps = rule->states - 2; step <= steps; step++)
        rule->colors[step + 1] =
            (struct color){blend(from.red, to.red, step, steps), blend(from.green, to.green, step, steps),
                           blend(from.blue, to.blue, step, steps)};
}

static struct color color_at(const int64_t *numbers)
{
    return (struct color){(uint8_t)numbers[0], (uint8_t)numbers[1], (uint8_t)numbers[2]};
}

/* As in Golly, the lines change a default scheme, and one that makes no sense is passed over. */
static void read_colors(struct lines *lines, struct rule *rule)
{
    rule->colors[0] = (struct color){48, 48, 48};
    set_gradient(rule, (struct color){255, 0, 0}, (struct color){255, 255, 0});
    for (struct span line; section_next_line(lines, &line);) {
        int64_t numbers[6];
        size_t count = 0;
        while (count < COUNT_OF(numbers) && span_take_integer(&line, &numbers[count]))
            count++;
        if (count == COUNT_OF(numbers))
            set_gradient(rule, color_at(numbers), color_at(numbers + 3));
        else if (count >= 4 && numbers[0] >= 0 && numbers[0] < rule->states)
            rule->colors[numbers[0]] = color_at(numbers + 1);
        rule->has_colors |= count >= 4;
    }
}

/* The file's name is how a saved pattern finds the rule again, so that comes first. */
static bool read_name(struct lines *lines, const char *path, struct rule *rule, struct lifegen_error *error)
{
    struct span line = {0}, stem = span_of(text_base_name(path)), name = span_of("");
    while (lines_next_filled(lines, &line) && *line.start == '#')
        continue;
    if (!span_take(&line, "@RULE"))
        return fail_input(error, "it is not a rule file, which starts with @RULE and a name");
    span_take_word(&line, "", &name);
    if (span_take_suffix(&stem, ".rule") && is_rule_file_name(stem))
        name = stem;
    if (!is_rule_file_name(name))
        return fail_input(error, "@RULE must be followed by a name of letters, digits, - and _");
    rule->text = span_copy(name, error);
    if (rule->text)
        text_make_printable(rule->text);
    return rule->text != NULL;
}

static bool read_sections(struct lines *lines, const char *path, struct rule *rule, struct lifegen_error *error)
{
    if (!read_name(lines, path, rule, error))
        return false;
    struct lines colors = *lines;
    const char *section = find_section(lines, "@TABLE", "@TREE");
    if (!section)
        return fail_input(error, "it has no @TABLE or @TREE section");
    if (!(span_is(span_of(section), "@TABLE") ? table_read : tree_read)(lines, rule, error))
        return false;
    if (find_section(&colors, "@COLORS", "@COLOURS"))
        read_colors(&colors, rule);
    return true;
}

bool rule_file_parse(struct span bytes, const char *path, struct rule *rule, struct lifegen_error *error)
{
    struct lines lines = lines_of(bytes);
    rule->file = copy_text(path, error);
    rule->file_crc = (uint32_t)crc32_z(0, (const Bytef *)bytes.start, span_length(bytes));
    return (rule->file && input_check_text(bytes, error) && read_sections(&lines, path, rule, error)) ||
           input_blame(path, lines_number_at(&lines, lines.blamed), error);
}

bool rule_file_read(const char *path, struct rule *rule, struct lifegen_error *error)
{
    struct buffer content = {0};
    bool succeeded = input_read(path, RULE_MAX_FILE_BYTES, &content, error) &&
                     rule_file_parse(input_span(&content), path, rule, error);
    buffer_free(&content);
    return succeeded;
}
