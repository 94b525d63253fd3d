/* Golly's .rule files: finding one by name, and reading it. */
#pragma once

#include <limits.h>

#include "base/span.h"
#include "base/suggest.h"
#include "rule/rule.h"

/* Whether it can be a file's name in a folder, and a rule's name in a pattern file. */
bool is_rule_file_name(struct span name);

/* Looks for exactly NAME.rule in the user's folders. */
bool rule_file_find_own(const char *name, const struct rule_search *search, char path[PATH_MAX]);

/* Also tries it as a path if that is allowed, in Golly's folders, and in any letter case. Names seen are suggested. */
bool rule_file_find(const char *name, const struct rule_search *search, char path[PATH_MAX],
                    struct suggestion *suggestion);

/* Both fill a zeroed rule. Errors name the file and line. */
bool rule_file_read(const char *path, struct rule *rule, struct lifegen_error *error);
bool rule_file_parse(struct span bytes, const char *path, struct rule *rule, struct lifegen_error *error);
