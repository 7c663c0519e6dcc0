/* Loads a shop's folder, laid out as in tests/shops/README.md, for `shopdesk eval`. */
#pragma once

#include "agent/services.h"

/* Into the empty shop that the services' settings name. Returns once all is found by meaning. */
bool eval_shop_load(const Services *services, const char *folder, int signals, GError **error);
