/* cuda::hold, with which the back-end suite stalls a stream. */
#include "device/registration.cuh"
#include "device/tensors.cuh"

/* Polls every 0.1 ms, and gives up after about half a minute, so that a test which goes wrong does
 * not hang. */
static __global__ void wait_for_flag(const volatile int32_t *flag) {
    for (int i = 0; i < 300000 && !*flag; i++)
        sleep_nanoseconds(100000);
}

static c10l_status hold(void *, const c10l_op *, c10l_keyset, const c10l_value *args,
                        c10l_value *) {
    const c10l_tensor *flag = args[0].tensor;
    if (!c10l_is_pinned(flag) || c10l_tensor_dtype(flag) != C10L_INT32)
        return c10l_fail(C10L_ERROR_VALUE, "the flag must be a pinned 0-d tensor of int32");
    const c10l_stream stream = c10l_current_stream(static_cast<c10l_device>(args[1].integer));
    CUDA_TRY(c10l_record_stream(flag, stream));
    c10l_plan plan = {};
    plan.device = c10l_stream_device(stream);
    plan.stream = c10l_stream_handle(stream);
    return launch(&plan, wait_for_flag, 1, 1, data_of<const int32_t>(flag));
}

c10l_status cuda_register_hold(void) {
    c10l_registration *definition = c10l_op_define("cuda::hold(Tensor flag, Device device) -> ()");
    return cuda_keep(c10l_register_kernel(c10l_registration_op(definition), C10L_KEY_CUDA, hold,
                                          nullptr, nullptr));
}
