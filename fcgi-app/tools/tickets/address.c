#include "tools/tickets/address.h"

#include "base/text.h"

#define PROMISES_MAIL "\\b(?:by|via|check your|sent to (?:the|your)) e-?mail\\b"
#define ASKS_FOR_ADDRESS "\\?|\\b(?:provide|give|share|leave|tell|send me|let me know|if you)\\b"

void address_ask_if_assumed(Turn *turn)
{
    if (text_matches(turn->answer->str, PROMISES_MAIL) &&
        !text_matches(turn->answer->str, ASKS_FOR_ADDRESS))
        g_string_append(turn->answer,
                        "\n\nWe have no e-mail address for you yet, so the reply will "
                        "appear here. What address should we also send it to?");
}
