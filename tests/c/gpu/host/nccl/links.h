/* How the ranks of the host's NCCL reach each other: a local socket for each sender and receiver,
 * whether they are threads or processes. */
#pragma once

#include <collectives/nccl_abi.h>
#include <string>
#include <vector>

namespace host_nccl {

/* Notes the text that ncclGetLastError gives, and returns `result`. */
int warn(int result, const std::string &text);
const char *last_warning();

/* Both ends of a transfer must have the same `terms` and `bytes`. */
struct Transfer {
    int peer;
    bool is_send;
    void *data;
    size_t bytes;
    uint64_t terms;
};

class Links {
  public:
    Links() = default;
    Links(const Links &) = delete;
    Links &operator=(const Links &) = delete;
    ~Links();

    static int make_id(nccl_id &id);

    /* Waits for all ranks, and gives the device of each. */
    int connect(const nccl_id &id, int rank, int size, int device, std::vector<int> &devices);

    /* Runs all at once, at most one for each peer and direction. A send ends only when it has been
     * received. */
    int run(const std::vector<Transfer> &transfers);

    /* Waits until all other ranks have left too. */
    void leave();

    /* Fails all transfers, now and later, on both ends. */
    void cut();

  private:
    int run_one(const Transfer &transfer);

    std::vector<int> outgoing_; /* by rank */
    std::vector<int> incoming_;
};

} // namespace host_nccl
