/* Turns a claimed row of the outbox into a POST: signed JSON, or a message for a chat service. */
#pragma once

#include "base/json.h"
#include "base/settings.h"
#include "clients/courier.h"

void webhook_send(Courier *courier, const Settings *settings, json_object *delivery);
