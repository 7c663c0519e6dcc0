#include "base/error.h"

G_DEFINE_QUARK(shopdesk, shopdesk_error)

bool error_is_refusal(const GError *error)
{
    return error->domain == SHOPDESK_ERROR && error->code < ERROR_INTERNAL;
}

const char *error_public_message(const GError *error)
{
    if (error_is_refusal(error))
        return error->message;
    if (g_error_matches(error, SHOPDESK_ERROR, ERROR_UNAVAILABLE))
        return "The database or another service is unavailable. Please try again in a moment.";
    return "Something went wrong on our side. Please try again.";
}
