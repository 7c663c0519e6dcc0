/* The many ways of naming a tool and giving its arguments. Only what is unambiguous passes. */
#include "agent/model/call.h"

#include <string.h>

#include "agent/model/loose.h"

#define SPACE " \t\r\n"

static const char *const name_keys[] = {"name", "action", "tool", "tool_name", "function", NULL};
static const char *const argument_keys[] = {
    "arguments", "action_input", "action input", "parameters", "args", "input", "tool_input", NULL,
};
static const char *const no_call_words[] = {"none", "no", "null", "n/a", "nothing", NULL};

void call_clear(Call *call)
{
    json_object_put(call->input);
    g_free(call->answer);
    g_free(call->problem);
    *call = (Call){0};
}

static json_object *first_member(json_object *object, const char *const *keys)
{
    while (*keys && !json_get(object, *keys))
        keys++;
    return *keys ? json_get(object, *keys) : NULL;
}

static bool is_word_character(char c)
{
    return g_ascii_isalnum(c) || c == '_';
}

/* Where the name ends, if the text begins with it: as search_faq, Search FAQ or search\_faq. */
static const char *skip_name(const char *text, const char *name)
{
    for (; *name; name++) {
        if (*name == '_')
            text += strspn(text, "_- \\");
        else if (g_ascii_tolower(*text++) != *name)
            return NULL;
    }
    return is_word_character(*text) ? NULL : text;
}

/* The one tool named before any arguments on the first line. `rest` is what follows its name. */
static const struct tool *find_named(const struct tool *const *tools, const char *action,
                                     const char **rest)
{
    const struct tool *found = NULL;

    for (const char *at = action, *end = at + strcspn(at, "({\n"); at < end; at++) {
        if (at > action && is_word_character(at[-1]))
            continue;
        for (const struct tool *const *tool = tools; *tool; tool++) {
            const char *after = (*tool)->by_router ? NULL : skip_name(at, (*tool)->name);
            if (after && found && found != *tool)
                return NULL;
            if (after) {
                found = *tool;
                *rest = after;
            }
        }
    }
    return found;
}

static bool begins_with(const char *text, const char *name)
{
    return skip_name(text + strspn(text, "*`\"'[( "), name) != NULL;
}

static bool means_nothing(const char *text)
{
    for (const char *const *word = no_call_words; *word; word++)
        if (begins_with(text, *word))
            return true;
    return !*text;
}

/* Skips space, bold marks, and the opening of inline or fenced code. */
static const char *skip_decoration(const char *text)
{
    text += strspn(text, SPACE "*");
    if (g_str_has_prefix(text, "```")) {
        text += strspn(text, "`");
        size_t language = strspn(text, "abcdefghijklmnopqrstuvwxyzJSON_");
        text += strchr("\r\n {", text[language]) ? language : 0;
    }
    return text + strspn(text, SPACE "`");
}

static bool begins_with_parameter(const struct tool *tool, const char *text)
{
    for (const struct tool_param *param = tool->params; param && param->name; param++) {
        const char *after = skip_name(text + (*text == '"'), param->name);
        if (after && strspn(after + strspn(after, "\"' "), ":="))
            return true;
    }
    return false;
}

/* A value with no braces round it: the rest of its line. */
static json_object *read_bare(const char *text)
{
    size_t length = strcspn(text, "\n");

    while (length && strchr(SPACE "`*", text[length - 1]))
        length--;
    g_autofree char *line = g_strndup(text, length);
    g_autofree char *lower = g_ascii_strdown(line, -1);
    if (!length || g_strv_contains(no_call_words, lower))
        return json_object_new_object();
    return json_object_new_string(line);
}

/* NULL if the arguments are cut off or beyond repair. */
static json_object *read_arguments(const struct tool *tool, const char *text)
{
    text = skip_decoration(text);
    if (begins_with_parameter(tool, text)) {
        g_autofree char *call = g_strconcat("(", text, "\n)", NULL);
        char *fence = strstr(call, "\n```");
        if (fence)
            *fence = ')';
        return loose_arguments(call);
    }
    if (*text == '(')
        return loose_arguments(text);
    if (strspn(text, "{[\"'") || g_str_has_prefix(text, "“"))
        return loose_value(text);

    const char *brace = strchr(text, '{');
    bool has_object =
        brace && begins_with_parameter(tool, brace + 1 + strspn(brace + 1, SPACE "'"));
    return has_object ? loose_value(brace) : read_bare(text);
}

static bool declares_any(const struct tool *tool, json_object *arguments)
{
    for (const struct tool_param *param = tool->params; param && param->name; param++)
        if (json_get(arguments, param->name))
            return true;
    return false;
}

static void name_by_position(const struct tool *tool, json_object *arguments)
{
    for (int i = 0; tool->params && tool->params[i].name; i++) {
        json_object *value = json_get(arguments, (char[]){'0' + i, 0});
        if (value && !json_get(arguments, tool->params[i].name))
            json_set(arguments, tool->params[i].name, json_object_get(value));
    }
}

/* Peels off lists, wrappers and a second encoding; a lone value is the first parameter's. */
static json_object *as_object(const struct tool *tool, json_object *value)
{
    const char *first = tool->params ? tool->params->name : NULL;

    if (json_object_is_type(value, json_type_array))
        return json_length(value) == 1 ? as_object(tool, json_at(value, 0)) : NULL;
    if (json_object_is_type(value, json_type_string)) {
        const char *text = json_object_get_string(value);
        if (text[strspn(text, SPACE)] != '{')
            return json_texts(first, text, NULL);
        return loose_value(text + strspn(text, SPACE));
    }

    json_object *inner = json_get(value, "1") ? NULL : json_get(value, "0");
    inner = inner ?: first_member(value, argument_keys);
    if (inner && !declares_any(tool, value))
        return as_object(tool, inner);
    if (value)
        name_by_position(tool, value);
    return json_object_get(value);
}

static Call validate(const struct tool *tool, json_object *value)
{
    g_autoptr(json_object) arguments = as_object(tool, value);
    g_autoptr(GError) error = NULL;

    if (!arguments)
        return (Call){.problem = g_strdup_printf(
                          "The arguments of %s must be one complete JSON object.", tool->name)};

    json_object *input = tool_validate(tool, arguments, &error);
    return input ? (Call){tool, input} : (Call){.problem = g_strdup(error->message)};
}

static Call unknown_tool(const struct tool *const *tools)
{
    GString *problem = g_string_new("There is no such tool. Name exactly one of:");

    for (; *tools; tools++)
        if (!(*tools)->by_router)
            g_string_append_printf(problem, " %s,", (*tools)->name);
    problem->str[problem->len - 1] = '.';
    return (Call){.problem = g_string_free(problem, false)};
}

static Call as_answer(json_object *text)
{
    if (!json_object_is_type(text, json_type_string))
        return (Call){.problem = g_strdup("The final answer must be plain text.")};
    return (Call){.answer = g_strdup(json_object_get_string(text))};
}

Call call_read_object(const struct tool *const *tools, const char *text)
{
    g_autoptr(json_object) whole = loose_value(text);

    if (!whole) {
        const char *key = text + strspn(text, SPACE "[{");
        bool is_json = *key == '"' || *key == '\'' || !*key;
        return (Call){.problem = is_json ? g_strdup("The JSON is cut off or malformed.") : NULL};
    }

    json_object *object = json_at(json_get(whole, "tool_calls") ?: whole, 0) ?: whole;
    if (json_object_is_type(json_get(object, "function"), json_type_object))
        object = json_get(object, "function");
    const char *name = json_object_get_string(first_member(object, name_keys)), *rest;
    json_object *arguments = first_member(object, argument_keys);
    const struct tool *tool = name ? find_named(tools, name, &rest) : NULL;

    if (tool)
        return validate(tool, arguments ?: object);
    if (json_get(object, "final_answer"))
        return as_answer(json_get(object, "final_answer"));
    if (name && begins_with(name, "final_answer"))
        return as_answer(arguments);
    return (name && arguments) || json_get(object, "thought") ? unknown_tool(tools) : (Call){0};
}

/* What follows the name, if it is arguments: name(...), name[text] or name {...}. */
static json_object *read_attached(const char *rest)
{
    rest += strspn(rest, "`*");
    if (*rest == '(' || (*rest == ' ' && rest[1] == '(' && strpbrk(rest, "\"'=")))
        return loose_arguments(strchr(rest, '('));
    if (strchr(rest, '{'))
        return loose_value(strchr(rest, '{'));
    return *rest == '[' ? loose_value(rest) : json_object_new_object();
}

Call call_read(const struct tool *const *tools, const char *action, const char *input)
{
    const char *rest = "";

    action = skip_decoration(action);
    if (action[strspn(action, SPACE "[")] == '{')
        return call_read_object(tools, action);
    if (means_nothing(action))
        return (Call){0};
    if (input && begins_with(action, "final_answer")) {
        g_autoptr(json_object) quoted = loose_value(input + strspn(input, SPACE));
        return quoted ? as_answer(quoted) : (Call){.answer = g_strdup(input)};
    }

    const struct tool *tool = find_named(tools, action, &rest);
    if (!tool || strcasestr(action, "one of ["))
        return unknown_tool(tools);

    g_autoptr(json_object) value = read_arguments(tool, input ?: "");
    bool is_empty =
        json_object_is_type(value, json_type_object) && json_object_object_length(value) == 0;
    g_autoptr(json_object) attached = is_empty ? read_attached(rest) : NULL;

    return validate(tool, is_empty ? attached : value);
}
