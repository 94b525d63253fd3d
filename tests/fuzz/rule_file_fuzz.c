#include "fuzz/fuzz.h"
#include "rule/file.h"
#include "rule/tree.h"

/* The input's own bytes choose the paths. */
static void check_paths(const struct rule *rule, const uint8_t *data, size_t size)
{
    size_t input_count = (size_t)tree_input_count(rule);
    for (size_t start = 0; start + input_count <= size; start += input_count) {
        uint32_t node = rule->tree.root;
        for (size_t input = 0; input < input_count; input++) {
            require(node + (size_t)rule->states <= rule->tree.branch_count);
            node = rule->tree.branches[node + data[start + input] % rule->states];
        }
        require(node < (uint32_t)rule->states);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct lifegen_error error;
    struct rule *rule = calloc(1, sizeof *rule);
    require(rule);
    if (rule_file_parse(fuzz_span(data, size), "input", rule, &error)) {
        require_printable(rule->text);
        check_paths(rule, data, size);
    } else {
        require_refusal(&error);
    }
    rule_free(rule);
    return 0;
}
