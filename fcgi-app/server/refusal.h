/* What a request is told when it fails. */
#pragma once

#include "server/request.h"

/* Sends the status and {"error": sentence}. An internal error's message is never sent. */
void refusal_send(struct request *req, const GError *error);
