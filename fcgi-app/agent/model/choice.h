/* Which model to ask when LLM_MODELS names none. */
#pragma once

#include "base/settings.h"

/*
 * With a server but no LLM_MODELS, sets the model to the one most preferred among those that the
 * server lists, and logs which. If there is no list, the preset stands.
 */
void model_choose(Settings *settings);
