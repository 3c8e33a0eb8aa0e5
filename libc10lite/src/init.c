/* Runs when the library is loaded. It allocates nothing and starts no thread. */
#include "autograd/record.h"
#include "base/lock.h"
#include "cpu/driver/choose_isa.h"
#include "device/cpu_memory.h"
#include "device/meta.h"
#include "ops/core/builtin.h"
#include "thread/guard_requests.h"
#include "thread/intra_op_pool.h"
#include "thread/state.h"

static void reset_in_child(void) {
    c10i_intra_op_pool_reset();
    c10i_hazards_reset(&c10i_state()->hazards);
    c10i_guard_requests_reset(c10i_state());
}

/* The priority puts this before the constructors of a program that links the static library. */
__attribute__((constructor(101))) static void initialize(void) {
    c10i_locks_init(reset_in_child);
    c10i_hazards_init();
    c10l_device_type type;
    c10l_register_backend(&c10i_cpu_backend, &type);
    c10l_register_backend(&c10i_meta_backend, &type);
    c10i_autograd_kernel.builtin = c10i_record_call;
    c10i_publish_builtin_ops();
    c10i_cpu_select(c10i_isa_choose());
}
