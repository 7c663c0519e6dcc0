/* Turns a claimed row of the outbox into a mail. */
#pragma once

#include "base/json.h"
#include "base/settings.h"
#include "clients/courier.h"

void mail_send(Courier *courier, const Settings *settings, json_object *delivery);
