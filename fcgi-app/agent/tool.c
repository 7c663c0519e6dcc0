#include "agent/tool.h"

#include "base/text.h"

#define DEFAULT_MAX_CHARS 200

const char *tool_arg(const struct tool_call *call, const char *name)
{
    return json_get_text(call->input, name);
}

const struct tool *tool_find(const struct tool *const *tools, const char *name)
{
    while (*tools && g_strcmp0((*tools)->name, name) != 0)
        tools++;
    return *tools;
}

const struct tool *tool_with(const struct tool *const *tools, enum tool_trait trait)
{
    while (*tools && !((*tools)->traits & trait))
        tools++;
    return *tools;
}

static bool add_choice(const struct tool_param *param, const char *text, json_object *input,
                       GError **error)
{
    g_autofree char *choice = g_ascii_strdown(text, -1);

    if (!g_strv_contains(param->one_of, choice)) {
        g_autofree char *choices = g_strjoinv(", ", (char **)param->one_of);
        return fail(error, ERROR_INVALID, "\"%s\" must be one of: %s.", param->name, choices);
    }
    json_set_text(input, param->name, choice);
    return true;
}

/* A number stands for its digits: models write {"order_id": 482910}. */
static bool add_argument(const struct tool_param *param, json_object *value, json_object *input,
                         GError **error)
{
    if (json_object_is_type(value, json_type_object) || json_object_is_type(value, json_type_array))
        return fail(error, ERROR_INVALID, "\"%s\" must be a string.", param->name);
    if (text_is_blank(json_object_get_string(value)))
        return !param->required || fail(error, ERROR_INVALID, "\"%s\" is missing.", param->name);

    g_autofree char *text = g_strstrip(g_utf8_make_valid(json_object_get_string(value), -1));
    if (param->one_of)
        return add_choice(param, text, input, error);

    g_autofree char *short_text =
        text_shorten(text, param->max_chars ? param->max_chars : DEFAULT_MAX_CHARS);
    json_set_text(input, param->name, short_text);
    return true;
}

json_object *tool_validate(const struct tool *tool, json_object *arguments, GError **error)
{
    g_autoptr(json_object) input = json_object_new_object();

    for (const struct tool_param *param = tool->params; param && param->name; param++) {
        if (!add_argument(param, json_get(arguments, param->name), input, error))
            return NULL;
    }
    return g_steal_pointer(&input);
}

void tool_word(const Turn *turn, const Step *step, GString *out)
{
    const struct tool *tool = tool_find(turn->tools, step->tool);

    if (tool && tool->answer && !json_get(step->result, "error"))
        tool->answer(step->result, turn, out);
    else
        g_string_append(out, step->output);
}

static json_object *param_schema(const struct tool_param *param)
{
    json_object *schema = json_texts("type", "string", NULL);

    if (param->about)
        json_set_text(schema, "description", param->about);
    if (param->one_of) {
        json_set(schema, "enum", json_object_new_array());
        for (const char *const *choice = param->one_of; *choice; choice++)
            json_object_array_add(json_get(schema, "enum"), json_object_new_string(*choice));
    }
    return schema;
}

json_object *tool_schema(const struct tool *tool)
{
    json_object *schema = json_texts("type", "object", NULL);
    json_object *properties = json_object_new_object(), *required = json_object_new_array();

    for (const struct tool_param *param = tool->params; param && param->name; param++) {
        json_set(properties, param->name, param_schema(param));
        if (param->required)
            json_object_array_add(required, json_object_new_string(param->name));
    }
    json_set(schema, "properties", properties);
    json_set(schema, "required", required);
    return schema;
}

const Step *tool_find_repeat(const Turn *turn, const struct tool *tool, json_object *input)
{
    for (size_t i = 0; i < turn->steps->len; i++) {
        const Step *step = turn->steps->pdata[i];
        if (g_str_equal(step->tool, tool->name) && json_object_equal(step->input, input))
            return step;
    }
    return NULL;
}
