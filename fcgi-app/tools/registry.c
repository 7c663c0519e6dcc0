#include "tools/registry.h"

#define ENTRY(symbol) extern const struct tool symbol;
#include "tools.list"
#undef ENTRY

static const struct tool *const all[] = {
#define ENTRY(symbol) &(symbol),
#include "tools.list"
    NULL,
};

const struct tool **tools_for(enum agent_kind agent)
{
    const struct tool **tools = g_new0(const struct tool *, G_N_ELEMENTS(all));
    size_t count = 0;

    for (const struct tool *const *tool = all; *tool; tool++) {
        if ((*tool)->agents & agent)
            tools[count++] = *tool;
    }
    return tools;
}
