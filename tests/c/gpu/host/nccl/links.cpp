/* The sockets of the host's NCCL. They have abstract names, and so leave no file behind. */
#include "links.h"

#include <chrono>
#include <cstring>
#include <mutex>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <thread>
#include <unistd.h>

namespace host_nccl {
namespace {

constexpr size_t ID_BYTES = 16; /* of an id, which make it unique */

std::mutex warning_lock;
char warning[256];

bool send_all(int socket, const void *data, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        const ssize_t count =
            send(socket, static_cast<const char *>(data) + done, bytes - done, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return false;
        done += count < 0 ? 0 : static_cast<size_t>(count);
    }
    return true;
}

bool receive_all(int socket, void *data, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        const ssize_t count = recv(socket, static_cast<char *>(data) + done, bytes - done, 0);
        if (count == 0 || (count < 0 && errno != EINTR))
            return false;
        done += count < 0 ? 0 : static_cast<size_t>(count);
    }
    return true;
}

int new_socket() {
    return socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
}

sockaddr_un address_of(const nccl_id &id, int rank) {
    sockaddr_un address = {AF_UNIX, {}};
    memcpy(address.sun_path + 1, id.bytes, ID_BYTES);
    memcpy(address.sun_path + 1 + ID_BYTES, &rank, sizeof rank);
    return address;
}

/* The other rank may not be listening yet. */
bool dial(int socket, const sockaddr_un &address) {
    while (::connect(socket, reinterpret_cast<const sockaddr *>(&address), sizeof address) != 0) {
        if (errno != ECONNREFUSED && errno != EINTR)
            return false;
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return true;
}

struct Greeting {
    int rank;
    int device;
};

} // namespace

int warn(int result, const std::string &text) {
    const std::lock_guard<std::mutex> guard(warning_lock);
    snprintf(warning, sizeof warning, "%s", text.c_str());
    return result;
}

const char *last_warning() {
    thread_local char copy[sizeof warning];
    const std::lock_guard<std::mutex> guard(warning_lock);
    return static_cast<char *>(memcpy(copy, warning, sizeof warning));
}

Links::~Links() {
    for (const auto *sockets : {&outgoing_, &incoming_}) {
        for (const int socket : *sockets) {
            if (socket >= 0)
                close(socket);
        }
    }
}

int Links::make_id(nccl_id &id) {
    id = {};
    return getentropy(id.bytes, ID_BYTES) == 0 ? NCCL_SUCCESS
                                               : warn(NCCL_SYSTEM_ERROR, "getentropy failed");
}

int Links::connect(const nccl_id &id, int rank, int size, int device, std::vector<int> &devices) {
    incoming_.assign(static_cast<size_t>(size), -1);
    devices.resize(static_cast<size_t>(size));
    const int listener = new_socket();
    const sockaddr_un own = address_of(id, rank);
    bool is_sound = bind(listener, reinterpret_cast<const sockaddr *>(&own), sizeof own) == 0 &&
                    listen(listener, size) == 0;
    const Greeting ours = {rank, device};
    for (int peer = 0; peer < size && is_sound; peer++) {
        outgoing_.push_back(new_socket());
        is_sound = dial(outgoing_.back(), address_of(id, peer)) &&
                   send_all(outgoing_.back(), &ours, sizeof ours);
    }
    for (int accepted = 0; accepted < size && is_sound; accepted++) {
        const auto socket =
            static_cast<int>(TEMP_FAILURE_RETRY(accept4(listener, nullptr, nullptr, SOCK_CLOEXEC)));
        Greeting theirs = {};
        is_sound = receive_all(socket, &theirs, sizeof theirs) && theirs.rank < size;
        if (is_sound) {
            incoming_[static_cast<size_t>(theirs.rank)] = socket;
            devices[static_cast<size_t>(theirs.rank)] = theirs.device;
        }
    }
    close(listener);
    return is_sound ? NCCL_SUCCESS : warn(NCCL_SYSTEM_ERROR, "the ranks could not connect");
}

/* The two ends show each other their terms, and the receiver says when it has the data. */
int Links::run_one(const Transfer &transfer) {
    const auto peer = static_cast<size_t>(transfer.peer);
    const uint64_t ours[] = {transfer.terms, transfer.bytes};
    uint64_t theirs[] = {0, 0};
    const int socket = transfer.is_send ? outgoing_[peer] : incoming_[peer];
    if (!send_all(socket, ours, sizeof ours) || !receive_all(socket, theirs, sizeof theirs))
        return NCCL_REMOTE_ERROR;
    if (memcmp(ours, theirs, sizeof ours) != 0)
        return warn(NCCL_INVALID_USAGE, "the ranks' calls do not match");
    char receipt = 0;
    const bool is_done =
        transfer.is_send
            ? send_all(socket, transfer.data, transfer.bytes) && receive_all(socket, &receipt, 1)
            : receive_all(socket, transfer.data, transfer.bytes) && send_all(socket, &receipt, 1);
    return is_done ? NCCL_SUCCESS : NCCL_REMOTE_ERROR;
}

int Links::run(const std::vector<Transfer> &transfers) {
    std::vector<int> results(transfers.size());
    std::vector<std::thread> threads;
    for (size_t i = 0; i < transfers.size(); i++)
        threads.emplace_back([&, i] { results[i] = run_one(transfers[i]); });
    int outcome = NCCL_SUCCESS;
    for (size_t i = 0; i < transfers.size(); i++) {
        threads[i].join();
        if (outcome == NCCL_SUCCESS || results[i] == NCCL_INVALID_USAGE)
            outcome = results[i];
    }
    return outcome;
}

/* A rank that is still sending gets no answer, and waits as it would on a GPU. */
void Links::leave() {
    for (const int socket : outgoing_)
        shutdown(socket, SHUT_WR);
    for (const int socket : incoming_) {
        char ignored;
        while (receive_all(socket, &ignored, 1)) {
        }
    }
}

void Links::cut() {
    for (const auto *sockets : {&outgoing_, &incoming_}) {
        for (const int socket : *sockets)
            shutdown(socket, SHUT_RDWR);
    }
}

} // namespace host_nccl
