/* What is known of models by their names: see data/words/models.txt. */
#pragma once

#include "base/settings.h"

/*
 * With a server but no LLM_MODELS, sets the model to the one most preferred among those that the
 * server lists, and logs which. If there is no list, the preset stands.
 */
void model_choose(Settings *settings);

/* Whether the model is too small to be an agent, by LLM_ROLE or else by its name. */
bool model_only_interprets(const Settings *settings, const char *model);
