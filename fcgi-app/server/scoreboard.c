#include "server/scoreboard.h"

#include <poll.h>
#include <stdatomic.h>
#include <sys/mman.h>

#define FEWEST_WORKERS 2

/* Long enough for a worker that has sent `done` to come free, short enough to refuse quickly. */
#define PATIENCE_US (200 * G_TIME_SPAN_MILLISECOND)
#define RETRY_US (2 * G_TIME_SPAN_MILLISECOND)

struct scoreboard {
    int limit;
    int seats;
    _Atomic guint64 refused;
    _Atomic gint64 queue_since; /* when requests began to queue without a break; 0 if none do */
    _Atomic guint8 states[];
};

Scoreboard *scoreboard_new(int limit, bool sheds)
{
    int seats = limit + sheds;
    Scoreboard *board = mmap(NULL, sizeof *board + seats, PROT_READ | PROT_WRITE,
                             MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (board == MAP_FAILED)
        g_error("Out of memory.");
    board->limit = limit;
    board->seats = seats;
    return board;
}

void scoreboard_free(Scoreboard *board)
{
    munmap(board, sizeof *board + board->seats);
}

int scoreboard_seats(const Scoreboard *board)
{
    return board->seats;
}

void scoreboard_set(Scoreboard *board, int seat, enum seat_state state)
{
    board->states[seat] = state;
}

struct census scoreboard_census(const Scoreboard *board)
{
    struct census census = {.limit = board->limit, .refused = board->refused};

    for (int seat = 0; seat < board->seats; seat++)
        census.seats[board->states[seat]]++;
    return census;
}

/* A spare for each busy worker: forking must be over before a rising load leaves no CPU for it. */
static int spares_lacking(const struct census *census)
{
    int busy = census->seats[SEAT_BUSY];
    return MAX(FEWEST_WORKERS - busy, busy) - census->seats[SEAT_IDLE];
}

int scoreboard_shortfall(const Scoreboard *board)
{
    struct census census = scoreboard_census(board);
    return CLAMP(spares_lacking(&census), 0, census.seats[SEAT_EMPTY]);
}

/* Claims first and counts second, so two workers cannot both take the last place. */
static bool claim(Scoreboard *board, int seat)
{
    board->states[seat] = SEAT_BUSY;
    if (scoreboard_census(board).seats[SEAT_BUSY] <= board->limit)
        return true;
    board->states[seat] = SEAT_ASIDE;
    return false;
}

static bool has_backlog(int listener)
{
    return poll(&(struct pollfd){listener, POLLIN}, 1, 0) > 0;
}

/* The wait is timed for the whole queue, not for each request, so a flood is refused at once. */
bool scoreboard_admit(Scoreboard *board, int seat, int listener)
{
    bool admitted;

    while (!(admitted = claim(board, seat))) {
        gint64 now = g_get_monotonic_time(), since = 0;
        if (!atomic_compare_exchange_strong(&board->queue_since, &since, now) &&
            now - since > PATIENCE_US)
            break;
        g_usleep(RETRY_US);
    }
    if (board->queue_since && !has_backlog(listener))
        board->queue_since = 0;
    if (!admitted)
        board->refused++;
    return admitted;
}

bool scoreboard_retire(Scoreboard *board, int seat)
{
    board->states[seat] = SEAT_ASIDE;

    struct census census = scoreboard_census(board);
    if (spares_lacking(&census) <= 0)
        return true;
    board->states[seat] = SEAT_IDLE;
    return false;
}
