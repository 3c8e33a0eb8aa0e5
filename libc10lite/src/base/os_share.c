/* Unnamed shared memory, passed as a descriptor (SCM_RIGHTS) over an abstract Unix socket. */
#include "base/os_share.h"

#include "base/error.h"

#include <c10lite/cpu.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdalign.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

/* Linux fixes these numbers. Its headers, which name them, do not come with musl. */
enum { FUTEX_WAIT = 0, FUTEX_WAKE = 1 };

enum {
    PAUSE_MS = 5, /* between attempts to meet: a start-up delay against the cost of polling */
    REPLY_MS =
        200, /* for a server that has to be scheduled first; after that, the request is repeated */
};

/* Takes over the descriptor. */
static c10l_status map_segment(c10i_segment *segment, int descriptor) {
    struct stat file;
    void *data;
    if (fstat(descriptor, &file) != 0 ||
        !C10L_WITH_ROOM((data = mmap(NULL, (size_t)file.st_size, PROT_READ | PROT_WRITE, MAP_SHARED,
                                     descriptor, 0)) != MAP_FAILED)) {
        const c10l_status status =
            c10l_fail(C10L_ERROR_OUT_OF_MEMORY, "cannot map shared memory: %m");
        close(descriptor);
        return status;
    }
    *segment = (c10i_segment){data, (size_t)file.st_size, descriptor};
    return C10L_OK;
}

static const char *advice_for(int error) {
    return error == EMFILE   ? " (shared memory keeps a descriptor; raise `ulimit -n`)"
           : error == ENOSPC ? " (enlarge it, in Docker with --shm-size)"
                             : "";
}

c10l_status c10i_segment_create(c10i_segment *segment, size_t bytes) {
    int descriptor = open("/dev/shm", O_TMPFILE | O_EXCL | O_RDWR | O_CLOEXEC, 0600);
    if (descriptor < 0)
        descriptor = memfd_create("c10lite", MFD_CLOEXEC);
    int error = descriptor < 0 ? errno : EINTR;
    while (error == EINTR)
        error = posix_fallocate(descriptor, 0, (off_t)bytes);
    if (descriptor >= 0 && error == 0)
        return map_segment(segment, descriptor);
    if (descriptor >= 0)
        close(descriptor);
    errno = error;
    return c10l_fail(C10L_ERROR_OUT_OF_MEMORY,
                     "cannot reserve %zu bytes of shared memory in /dev/shm: %m%s", bytes,
                     advice_for(error));
}

c10l_status c10i_segment_open(c10i_segment *segment, int descriptor) {
    const int duplicate = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    if (duplicate < 0)
        return c10l_fail(C10L_ERROR_IO, "cannot open shared memory: %m%s", advice_for(errno));
    return map_segment(segment, duplicate);
}

void c10i_segment_close_descriptor(c10i_segment *segment) {
    if (segment->descriptor >= 0)
        close(segment->descriptor);
    segment->descriptor = -1;
}

void c10i_segment_close(c10i_segment *segment) {
    if (!segment->data)
        return;
    munmap(segment->data, segment->bytes);
    c10i_segment_close_descriptor(segment);
    segment->data = NULL;
}

static struct flock lock_on(int32_t index) {
    return (struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = index, .l_len = 1};
}

c10l_status c10i_segment_mark(const c10i_segment *segment, int32_t index) {
    const struct flock lock = lock_on(index);
    if (fcntl(segment->descriptor, F_SETLK, &lock) == 0)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_IO, "cannot lock shared memory: %m");
}

bool c10i_segment_is_marked(const c10i_segment *segment, int32_t index) {
    struct flock lock = lock_on(index);
    return fcntl(segment->descriptor, F_GETLK, &lock) != 0 || lock.l_type != F_UNLCK;
}

/* A name of any length fits, as its FNV-1a hash. The leading zero makes the address abstract. */
static struct sockaddr_un address_of(const char *name) {
    uint64_t hash = 0xCBF29CE484222325U;
    for (; *name; name++)
        hash = (hash ^ (uint8_t)*name) * 0x100000001B3U;
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "c10lite-%u-%016" PRIx64, geteuid(),
             hash);
    return address;
}

static int new_socket(void) {
    return socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
}

int c10i_offer_begin(const char *name) {
    const struct sockaddr_un address = address_of(name);
    const int offer = new_socket();
    if (offer >= 0 && bind(offer, (const struct sockaddr *)&address, sizeof address) == 0 &&
        listen(offer, SOMAXCONN) == 0)
        return offer;
    if (errno == EADDRINUSE)
        c10l_fail(C10L_ERROR_RUNTIME, "another rank 0 is starting a group named '%s'", name);
    else
        c10l_fail(C10L_ERROR_IO, "cannot open a local socket: %m");
    if (offer >= 0)
        close(offer);
    return -1;
}

void c10i_offer_end(int offer) {
    close(offer);
}

static bool is_readable(int descriptor, int milliseconds) {
    return poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, milliseconds) > 0;
}

static bool is_same_user(int connection) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
           peer.uid == geteuid();
}

/* One byte that carries one descriptor. */
typedef struct descriptor_message {
    char byte;
    struct iovec part;
    alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    struct msghdr message;
} descriptor_message;

static void prepare_message(descriptor_message *packet) {
    *packet = (descriptor_message){.part = {&packet->byte, 1}};
    packet->message = (struct msghdr){.msg_iov = &packet->part,
                                      .msg_iovlen = 1,
                                      .msg_control = packet->control,
                                      .msg_controllen = sizeof packet->control};
}

void c10i_offer_serve(int offer, const c10i_segment *segment) {
    const int connection =
        is_readable(offer, PAUSE_MS) ? accept4(offer, NULL, NULL, SOCK_CLOEXEC) : -1;
    if (connection < 0)
        return;
    descriptor_message packet;
    prepare_message(&packet);
    const struct cmsghdr header = {
        .cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(packet.control, &header, sizeof header);
    memcpy(packet.control + CMSG_LEN(0), &segment->descriptor, sizeof(int));
    /* If this fails, the other side asks again. */
    if (is_same_user(connection))
        sendmsg(connection, &packet.message, MSG_NOSIGNAL);
    close(connection);
}

c10l_status c10i_segment_request(c10i_segment *segment, const char *name) {
    const struct sockaddr_un address = address_of(name);
    const int connection = new_socket();
    if (connection < 0)
        return c10l_fail(C10L_ERROR_IO, "cannot open a local socket: %m");
    descriptor_message packet;
    prepare_message(&packet);
    const bool has_arrived =
        connect(connection, (const struct sockaddr *)&address, sizeof address) == 0 &&
        is_same_user(connection) && is_readable(connection, REPLY_MS) &&
        recvmsg(connection, &packet.message, MSG_CMSG_CLOEXEC) == 1 &&
        packet.message.msg_controllen >= CMSG_LEN(sizeof(int));
    close(connection);
    if (!has_arrived) {
        poll(NULL, 0, PAUSE_MS);
        return C10L_OK;
    }
    int descriptor;
    memcpy(&descriptor, packet.control + CMSG_LEN(0), sizeof descriptor);
    return map_segment(segment, descriptor);
}

void c10i_shared_wait(_Atomic uint32_t *word, uint32_t expected, int64_t timeout_ns) {
    const struct timespec limit = {timeout_ns / 1000000000, timeout_ns % 1000000000};
    syscall(SYS_futex, word, FUTEX_WAIT, expected, &limit, NULL, 0);
}

void c10i_shared_wake_all(_Atomic uint32_t *word) {
    syscall(SYS_futex, word, FUTEX_WAKE, INT32_MAX, NULL, NULL, 0);
}
