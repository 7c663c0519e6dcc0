#include "base/error.h"

G_DEFINE_QUARK(shopdesk, shopdesk_error)

bool error_is_refusal(const GError *error)
{
    return error->domain == SHOPDESK_ERROR && error->code < ERROR_INTERNAL;
}
