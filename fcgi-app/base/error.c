#include "base/error.h"

typedef struct error_detail ShopdeskErrorPrivate;

static void shopdesk_error_private_init(struct error_detail *detail)
{
    *detail = (struct error_detail){CAUSE_UNKNOWN};
}

static void shopdesk_error_private_copy(const struct error_detail *from, struct error_detail *to)
{
    *to = (struct error_detail){from->cause, g_strdup(from->subject)};
}

static void shopdesk_error_private_clear(struct error_detail *detail)
{
    g_free(detail->subject);
}

G_DEFINE_EXTENDED_ERROR(ShopdeskError, shopdesk_error)

void error_explain(GError **error, enum error_cause cause, const char *subject)
{
    if (error)
        *shopdesk_error_get_private(*error) = (struct error_detail){cause, g_strdup(subject)};
}

const struct error_detail *error_detail(const GError *error)
{
    static const struct error_detail none;
    return error->domain == SHOPDESK_ERROR ? shopdesk_error_get_private(error) : &none;
}

bool error_is_refusal(const GError *error)
{
    return error->domain == SHOPDESK_ERROR && error->code < ERROR_INTERNAL;
}

const char *error_public_message(const GError *error)
{
    if (error_is_refusal(error))
        return error->message;
    if (error_detail(error)->cause == CAUSE_BUSY)
        return "Other work, such as an import, is using these records. Try again in a moment.";
    if (error_detail(error)->cause == CAUSE_DISK_FULL)
        return "The server's disk is full, so nothing can be saved. Please try again later.";
    if (g_error_matches(error, SHOPDESK_ERROR, ERROR_UNAVAILABLE))
        return "The database or another service is unavailable. Please try again in a moment.";
    return "Something went wrong on our side. Please try again.";
}
