/* Turns a claimed row of the outbox into a signed POST. docs/mail.md tells how to check one. */
#pragma once

#include "base/json.h"
#include "clients/courier.h"

void webhook_send(Courier *courier, json_object *delivery);
