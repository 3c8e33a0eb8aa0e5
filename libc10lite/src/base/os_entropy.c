/* Random bits from getrandom, or else from the clock and the process id. */
#include "base/os_entropy.h"

#include "base/os_thread.h"

#include <sys/random.h>

uint64_t c10i_entropy(void) {
    uint64_t bits;
    if (getrandom(&bits, sizeof bits, GRND_NONBLOCK) == sizeof bits)
        return bits;
    /* Early in boot, or in a sandbox that forbids the call. */
    return (uint64_t)c10i_now_ns() ^ (uint64_t)c10i_process_id() << 40;
}
