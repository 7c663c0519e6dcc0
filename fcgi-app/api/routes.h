/* Every route table. Defining `const struct route name_routes[]` in api/ adds one. */
#pragma once

#include "server/route.h"

extern const struct route *const api_routes[];
