/* What came just before the message, which gives a short one its meaning. */
#pragma once

#include "agent/turn.h"

bool recall_answer_said(const Turn *turn, const char *words);

/* The previous answer's last call of this tool, or NULL. */
const Step *recall_step(const Turn *turn, const char *tool);

/* The customer's previous message; this one if it is their first. */
const char *recall_question(const Turn *turn);

/* Whether the message follows one from a member of staff. */
bool recall_staff_wrote(const Turn *turn);
