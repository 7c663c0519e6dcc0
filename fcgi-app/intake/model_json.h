/* The JSON that a model was asked for. */
#pragma once

#include "base/json.h"

/* The object in an answer, whatever reasoning, prose or fences surround it; NULL if there is none.
 */
json_object *model_json(const char *answer);
