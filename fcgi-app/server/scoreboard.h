/*
 * What each worker of a pool is doing, in memory shared with the supervisor. A worker writes only
 * its own seat and totals are counted afresh, so one that is killed leaves no count wrong.
 */
#pragma once

#include "base/error.h"

enum seat_state {
    SEAT_EMPTY,
    SEAT_IDLE,
    SEAT_BUSY,
    SEAT_ASIDE, /* neither serving nor listening: awaiting admission, closing or leaving */
    SEAT_STATES,
};

typedef struct scoreboard Scoreboard;

/*
 * At most `limit` requests are served at once. A pool that `sheds` has one seat more, whose worker
 * turns the excess away; in any other the excess waits in the socket's backlog.
 */
Scoreboard *scoreboard_new(int limit, bool sheds);
void scoreboard_free(Scoreboard *board);

int scoreboard_seats(const Scoreboard *board);
void scoreboard_set(Scoreboard *board, int seat, enum seat_state state);

struct census {
    int seats[SEAT_STATES];
    int limit;
    guint64 refused;
};
struct census scoreboard_census(const Scoreboard *board);

/* How many workers to start now, so that the next requests find one waiting. */
int scoreboard_shortfall(const Scoreboard *board);

/* Marks the seat busy, unless the pool stays at its limit for a moment. */
bool scoreboard_admit(Scoreboard *board, int seat, int listener);

/* Gives up an idle seat, unless the pool would miss it. */
bool scoreboard_retire(Scoreboard *board, int seat);
