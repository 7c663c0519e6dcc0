#include "api/routes.h"

#define ENTRY(symbol) extern const struct route symbol[];
#include "routes.list"
#undef ENTRY

const struct route *const api_routes[] = {
#define ENTRY(symbol) symbol,
#include "routes.list"
    NULL,
};
