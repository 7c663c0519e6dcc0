#include "intake/model_json.h"

#include <string.h>

json_object *model_json(const char *answer)
{
    const char *thought = g_strrstr(answer, "</think>");
    const char *start = strchr(thought ?: answer, '{'), *end = strrchr(answer, '}');

    return start && end > start ? json_parse(start, end + 1 - start, NULL) : NULL;
}
