#include "server/listener.h"

#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#define BACKLOG 4096

static int close_keeping_errno(int descriptor)
{
    int cause = errno;
    close(descriptor);
    errno = cause;
    return -1;
}

static int listen_at(const struct sockaddr *address, socklen_t length)
{
    const int on = 1;
    int listener = socket(address->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);

    if (address->sa_family != AF_UNIX) {
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
        setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    }
    if (bind(listener, address, length) < 0 || listen(listener, BACKLOG) < 0)
        return close_keeping_errno(listener);
    return listener;
}

static bool is_abandoned(const struct sockaddr_un *address)
{
    struct stat file;
    int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);
    bool refused = connect(probe, address, sizeof *address) < 0 && errno == ECONNREFUSED;

    close(probe);
    return refused && lstat(address->sun_path, &file) == 0 && S_ISSOCK(file.st_mode);
}

static int listen_on_path(const char *path)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};

    if (g_strlcpy(address.sun_path, path, sizeof address.sun_path) >= sizeof address.sun_path) {
        errno = ENAMETOOLONG;
        return -1;
    }
    if (is_abandoned(&address))
        unlink(path);

    mode_t mask = umask(0111);
    int listener = listen_at((struct sockaddr *)&address, sizeof address);
    umask(mask);
    return listener;
}

static int listen_on_port(const char *address)
{
    g_autofree char *url = g_strconcat("tcp://", address, NULL);
    g_autofree char *host = NULL;
    struct addrinfo *found = NULL;
    int port = 0;

    if (!g_uri_split_network(url, 0, NULL, &host, &port, NULL) || port <= 0) {
        errno = EINVAL;
        return -1;
    }
    if (getaddrinfo(host, strrchr(address, ':') + 1, &(struct addrinfo){.ai_socktype = SOCK_STREAM},
                    &found)) {
        errno = EADDRNOTAVAIL;
        return -1;
    }

    int listener = listen_at(found->ai_addr, found->ai_addrlen);
    freeaddrinfo(found);
    return listener;
}

int listener_open(const char *address, const char *setting, GError **error)
{
    int listener = strchr(address, '/') ? listen_on_path(address) : listen_on_port(address);

    if (listener < 0 && errno == EADDRINUSE)
        (void)fail(error, ERROR_CONFLICT,
                   "%s is already in use. Stop the program that has it, or change %s.", address,
                   setting);
    else if (listener < 0)
        (void)fail(error, ERROR_INVALID, "Cannot listen on %s: %s. Change %s.", address,
                   g_strerror(errno), setting);
    return listener;
}

bool listener_is(int descriptor)
{
    int listening = 0;
    socklen_t size = sizeof listening;

    return getsockopt(descriptor, SOL_SOCKET, SO_ACCEPTCONN, &listening, &size) == 0 && listening;
}

bool listeners_inherit(int *sockets, int count)
{
    const char *announced = g_getenv("LISTEN_FDS");
    if (!announced || !g_ascii_string_to_signed(announced, 10, count, count, NULL, NULL))
        return false;

    g_unsetenv("LISTEN_FDS");
    for (int i = 0; i < count; i++) {
        sockets[i] = FIRST_PASSED_SOCKET + i;
        if (!listener_is(sockets[i]))
            return false;
        fcntl(sockets[i], F_SETFD, FD_CLOEXEC);
    }
    return true;
}

void listeners_bequeath(const int *sockets, int count)
{
    g_autofree char *announced = g_strdup_printf("%d", count);
    g_autofree int *copies = g_new(int, count);

    /* By way of copies, since one socket may stand where another is to go. */
    for (int i = 0; i < count; i++)
        copies[i] = fcntl(sockets[i], F_DUPFD_CLOEXEC, FIRST_PASSED_SOCKET + count);
    for (int i = 0; i < count; i++)
        dup2(copies[i], FIRST_PASSED_SOCKET + i);
    g_setenv("LISTEN_FDS", announced, true);
}
