/* Every tool. Defining `const struct tool tool_name` in tools/ adds one. */
#pragma once

#include "agent/tool.h"

/* One agent's tools, NULL-terminated and always in the same order. Free with g_free(). */
const struct tool **tools_for(enum agent_kind agent);
