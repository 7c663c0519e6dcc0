#include "base/json.h"

#include <json-c/json_visit.h>
#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_tokener, json_tokener_free)

static int replace_nuls(json_object *value, int flags G_GNUC_UNUSED,
                        json_object *parent G_GNUC_UNUSED, const char *key G_GNUC_UNUSED,
                        size_t *index G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
    if (json_object_is_type(value, json_type_string)) {
        g_autofree char *whole =
            g_utf8_make_valid(json_object_get_string(value), json_object_get_string_len(value));
        json_object_set_string(value, whole);
    }
    return JSON_C_VISIT_RETURN_CONTINUE;
}

json_object *json_parse(const char *text, gssize length, GError **error)
{
    if (length < 0)
        length = strlen(text);
    if (length > G_MAXINT)
        return fail(error, ERROR_TOO_LARGE, "The JSON is too large.");
    /* json-c's own check lets overlong forms and surrogates through. */
    if (!g_utf8_validate_len(text, length, NULL))
        return fail(error, ERROR_INVALID, "The JSON is not valid UTF-8 text.");

    g_autoptr(json_tokener) tokener = json_tokener_new();
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
    g_autoptr(json_object) value = json_tokener_parse_ex(tokener, text, length);
    if (json_tokener_get_error(tokener) == json_tokener_continue)
        value = json_tokener_parse_ex(tokener, "", 1); /* A bare number ends only at a NUL. */

    enum json_tokener_error status = json_tokener_get_error(tokener);
    if (status != json_tokener_success)
        return fail(error, ERROR_INVALID, "The JSON is malformed: %s.",
                    json_tokener_error_desc(status));
    if (!value)
        return fail(error, ERROR_INVALID, "The JSON holds nothing but null.");
    if (memmem(text, length, "\\u0000", 6))
        json_c_visit(value, 0, replace_nuls, NULL);
    return g_steal_pointer(&value);
}

const char *json_dump(json_object *value)
{
    return json_object_to_json_string_ext(value, JSON_C_TO_STRING_NOSLASHESCAPE);
}

void json_append_string(GString *out, const char *text, gssize length)
{
    const char *end = text + (length < 0 ? strlen(text) : (size_t)length);

    g_string_append_c(out, '"');
    while (text < end) {
        const char *plain = text;
        while (text < end && (guchar)*text >= ' ' && *text != '"' && *text != '\\')
            text++;
        g_string_append_len(out, plain, text - plain);
        if (text == end)
            break;
        if (*text == '\n')
            g_string_append(out, "\\n");
        else
            g_string_append_printf(out, *text < ' ' ? "\\u%04x" : "\\%c", *text);
        text++;
    }
    g_string_append_c(out, '"');
}

json_object *json_get(json_object *object, const char *key)
{
    return json_object_object_get(object, key);
}

const char *json_get_text(json_object *object, const char *key)
{
    return json_object_get_string(json_get(object, key));
}

gint64 json_get_int(json_object *object, const char *key)
{
    return json_object_get_int64(json_get(object, key));
}

double json_get_double(json_object *object, const char *key)
{
    return json_object_get_double(json_get(object, key));
}

bool json_get_bool(json_object *object, const char *key)
{
    return json_object_get_boolean(json_get(object, key));
}

void json_set(json_object *object, const char *key, json_object *value)
{
    json_object_object_add(object, key, value);
}

void json_set_text(json_object *object, const char *key, const char *text)
{
    json_set(object, key, text ? json_object_new_string(text) : NULL);
}

void json_set_int(json_object *object, const char *key, gint64 number)
{
    json_set(object, key, json_object_new_int64(number));
}

void json_set_double(json_object *object, const char *key, double number)
{
    /* Fifteen digits print 0.1 as 0.1, where json-c's seventeen show the binary remainder. */
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof digits, "%.15g", number);
    json_set(object, key, json_object_new_double_s(number, digits));
}

void json_set_bool(json_object *object, const char *key, bool truth)
{
    json_set(object, key, json_object_new_boolean(truth));
}

json_object *json_texts(const char *key, ...)
{
    json_object *object = json_object_new_object();
    va_list args;

    va_start(args, key);
    for (; key; key = va_arg(args, const char *))
        json_set_text(object, key, va_arg(args, const char *));
    va_end(args);
    return object;
}

size_t json_length(json_object *array)
{
    return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

json_object *json_at(json_object *array, size_t index)
{
    return index < json_length(array) ? json_object_array_get_idx(array, index) : NULL;
}
