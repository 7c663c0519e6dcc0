/* What a request is told when it fails. */
#pragma once

#include "server/request.h"

/* Sends the status and {"error": sentence}. No word of a fault's own message is among them. */
void refusal_send(struct request *req, const GError *error);
