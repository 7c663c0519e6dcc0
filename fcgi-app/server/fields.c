#include "server/fields.h"

#include <math.h>

#include "base/text.h"

static const struct {
    enum json_type json;
    const char *name;
} types[] = {
    [FIELD_TEXT] = {json_type_string, "text"},
    [FIELD_INTEGER] = {json_type_int, "a whole number"},
    [FIELD_NUMBER] = {json_type_double, "a number"},
    [FIELD_FLAG] = {json_type_boolean, "true or false"},
    [FIELD_UUID] = {json_type_string, "a UUID"},
    [FIELD_LIST] = {json_type_array, "a list"},
    [FIELD_OBJECT] = {json_type_object, "an object"},
};

static bool has_type(json_object *value, enum field_type type)
{
    if (type == FIELD_NUMBER && json_object_is_type(value, json_type_int))
        return true;
    if (!json_object_is_type(value, types[type].json))
        return false;
    if (type == FIELD_NUMBER) /* json-c lets NaN and Infinity through. */
        return isfinite(json_object_get_double(value));
    return type != FIELD_UUID || g_uuid_string_is_valid(json_object_get_string(value));
}

static bool check_field(const struct field *field, json_object *value, GError **error)
{
    if (!value)
        return !field->required || fail(error, ERROR_INVALID, "'%s' is missing.", field->name);
    if (!has_type(value, field->type))
        return fail(error, ERROR_INVALID, "'%s' must be %s.", field->name, types[field->type].name);
    if (field->type != FIELD_TEXT)
        return true;

    const char *text = json_object_get_string(value);
    if (field->max_chars && (size_t)g_utf8_strlen(text, -1) > field->max_chars)
        return fail(error, ERROR_TOO_LARGE, "'%s' is too long: the limit is %zu characters.",
                    field->name, field->max_chars);
    if (field->required && text_is_blank(text))
        return fail(error, ERROR_INVALID, "'%s' is empty.", field->name);
    return true;
}

bool fields_check(const struct field *fields, json_object *body, GError **error)
{
    if (!json_object_is_type(body, json_type_object))
        return fail(error, ERROR_INVALID, "The body must be a JSON object.");

    for (const struct field *field = fields; field && field->name; field++) {
        if (!check_field(field, json_get(body, field->name), error))
            return false;
    }
    return true;
}
