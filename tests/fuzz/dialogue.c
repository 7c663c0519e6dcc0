/* The readers of a customer's reply. */
#include <stdint.h>
#include <string.h>

#include "agent/assent.h"
#include "agent/builtin/clauses.h"
#include "intake/mail/gist.h"
#include "text/language.h"
#include "text/order_number.h"
#include "text/postal.h"
#include "tools/orders/returns.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_utf8_make_valid((const char *)data, (gssize)size);
    g_autofree char *address = postal_find(text, true);

    g_assert_true(!address || (strstr(text, address) && g_utf8_validate(address, -1, NULL)));
    g_free(postal_correct("12 Elm St, Leeds", text));
    g_strfreev(order_numbers(text, ORDER_AWAITED));
    g_strfreev(clauses_split(text));
    assent_read(text, "cancel 1042");
    language_foreign(text);
    g_free(gist_of_letter("Re: order 1042", text));

    g_autoptr(json_object) choices = json_parse(
        "[{\"line\": 1, \"name\": \"Mug - Blue\"}, {\"line\": 2, \"name\": \"Mug - Red\"}]", -1,
        NULL);

    json_object_put(returns_pick(choices, text, size % 2));
    return 0;
}
