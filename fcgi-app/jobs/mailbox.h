/* Takes new mail from the connected mailbox. One host at a time does, and each mail counts once. */
#pragma once

#include "jobs/chore.h"

/* A fault of the mailbox is recorded for the owner, and is no failure of the round. */
extern const struct chore_kind mailbox_chore;
