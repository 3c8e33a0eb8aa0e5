/* The work that sim can do itself. A kernel runs on the caller's thread and only queues: what it
 * needs of the plan, of the arguments and of host memory, it copies into the task. */
#include "sim.h"

#include <stdalign.h>
#include <string.h>
#include <time.h>

enum { LARGEST_ITEM = 16 }; /* in bytes: complex128 */

typedef struct copy_arguments {
    c10l_copy_kind kind;
    void *to;
    const void *from;
    size_t bytes;
} copy_arguments;

static bool run_copy(int32_t index, void *arguments) {
    const copy_arguments *copy = arguments;
    void *to =
        copy->kind == C10L_COPY_TO_HOST ? copy->to : sim_translate(index, copy->to, copy->bytes);
    const void *from = copy->kind == C10L_COPY_TO_DEVICE
                           ? copy->from
                           : sim_translate(index, copy->from, copy->bytes);
    if (to && from)
        memcpy(to, from, copy->bytes);
    return to && from;
}

c10l_status sim_copy(int32_t index, void *stream, c10l_copy_kind kind, void *to, const void *from,
                     size_t bytes) {
    const copy_arguments copy = {kind, to, from, bytes};
    return sim_launch(index, stream, run_copy, &copy, sizeof copy);
}

/* Computes the output element at[0] from the input elements at[1], at[2], ... */
typedef void (*formula)(char *const *at, size_t item_size);

typedef struct map_arguments {
    formula compute;
    c10l_iter iter;
    uint32_t constant_operands; /* a bit for each that is in `constants` */
    alignas(LARGEST_ITEM) char constants[C10L_MAX_OPERANDS][LARGEST_ITEM];
} map_arguments;

static bool run_map(int32_t index, void *arguments) {
    map_arguments *map = arguments;
    const c10l_iter *iter = &map->iter;
    const size_t item_size = (size_t)c10l_dtype_size(iter->dtypes[0]);
    char *at[C10L_MAX_OPERANDS];
    for (int32_t k = 0; k < iter->operand_count; k++) {
        size_t span = item_size;
        for (int32_t d = 0; d < iter->ndim; d++)
            span += (size_t)((iter->sizes[d] - 1) * iter->strides[d][k]);
        at[k] = map->constant_operands >> k & 1 ? map->constants[k]
                                                : sim_translate(index, iter->data[k], span);
        if (!at[k])
            return false;
    }
    int64_t position[C10L_MAX_DIMS] = {0};
    for (int64_t i = 0; i < iter->numel; i++) {
        map->compute(at, item_size);
        for (int32_t d = 0; d < iter->ndim; d++) {
            const int64_t steps = position[d] + 1 < iter->sizes[d] ? 1 : -position[d];
            position[d] += steps;
            for (int32_t k = 0; k < iter->operand_count; k++)
                at[k] += steps * iter->strides[d][k];
            if (steps == 1)
                break;
        }
    }
    return true;
}

static void add_constant(map_arguments *map, int32_t operand, const c10l_scalar *value) {
    c10l_element_store(map->constants[operand], map->iter.dtypes[0], value);
    map->constant_operands |= 1U << operand;
}

/* Queues a map. It converts nothing on the device, so it declines operands of another dtype. */
static c10l_status launch_map(const c10l_plan *plan, map_arguments *map) {
    const c10l_iter *iter = &plan->iter;
    for (int32_t k = 0; k < iter->operand_count; k++) {
        if (plan->host_operands >> k & 1) {
            const c10l_scalar value = c10l_element_load(iter->data[k], iter->dtypes[k]);
            add_constant(map, k, &value);
        } else if (iter->dtypes[k] != plan->dtype) {
            return C10L_DECLINED;
        }
    }
    return sim_launch(c10l_device_get_index(plan->device), plan->stream, run_map, map, sizeof *map);
}

static void copy_item(char *const *at, size_t item_size) {
    memmove(at[0], at[1], item_size);
}

static void add_floats(char *const *at, size_t item_size) {
    (void)item_size;
    *(float *)at[0] = *(const float *)at[1] + *(const float *)at[2];
}

static void multiply_floats(char *const *at, size_t item_size) {
    (void)item_size;
    *(float *)at[0] = *(const float *)at[1] * *(const float *)at[2];
}

static c10l_status copy_kernel(const c10l_plan *plan, const void *args) {
    (void)args;
    return launch_map(plan, &(map_arguments){copy_item, plan->iter});
}

static c10l_status fill_kernel(const c10l_plan *plan, const void *args) {
    map_arguments map = {copy_item, plan->iter};
    map.iter.operand_count = 2;
    for (int32_t d = 0; d < map.iter.ndim; d++)
        map.iter.strides[d][1] = 0;
    add_constant(&map, 1, &((const c10l_fill_args *)args)->value);
    return launch_map(plan, &map);
}

static c10l_status add_kernel(const c10l_plan *plan, const void *args) {
    const c10l_scalar alpha = ((const c10l_add_args *)args)->alpha;
    if (plan->dtype != C10L_FLOAT32 || alpha.kind != C10L_SCALAR_INT || alpha.integer != 1)
        return C10L_DECLINED;
    return launch_map(plan, &(map_arguments){add_floats, plan->iter});
}

static c10l_status mul_kernel(const c10l_plan *plan, const void *args) {
    (void)args;
    if (plan->dtype != C10L_FLOAT32)
        return C10L_DECLINED;
    return launch_map(plan, &(map_arguments){multiply_floats, plan->iter});
}

/* Stalls its stream until the flag is set; acquire, so that later work sees what was written before
 * that. It polls every 0.1 ms and gives up after half a minute, so that a test which goes wrong
 * does not hang. */
static bool run_hold(int32_t index, void *arguments) {
    (void)index;
    const int32_t *flag = *(const int32_t **)arguments;
    for (int i = 0; i < 300000 && !__atomic_load_n(flag, __ATOMIC_ACQUIRE); i++)
        nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
    return true;
}

/* An op of the back end's own, as a boxed kernel. */
static c10l_status hold_kernel(void *context, const c10l_op *op, c10l_keyset keys,
                               const c10l_value *args, c10l_value *results) {
    (void)context, (void)op, (void)keys, (void)results;
    const c10l_tensor *flag = args[0].tensor;
    if (!c10l_is_pinned(flag) || c10l_tensor_dtype(flag) != C10L_INT32)
        return c10l_fail(C10L_ERROR_VALUE, "the flag must be a pinned 0-d tensor of int32");
    const c10l_device device = (c10l_device)args[1].integer;
    const c10l_stream stream = c10l_current_stream(device);
    const void *address = c10l_data(flag);
    if (c10l_record_stream(flag, stream) != C10L_OK)
        return c10l_last_error();
    return sim_launch(c10l_device_get_index(c10l_stream_device(stream)), c10l_stream_handle(stream),
                      run_hold, (const void *)&address, sizeof address);
}

c10l_status sim_register_kernels(c10l_device_type type) {
    /* Unless a step fails, these are never released, so they hold forever. */
    static c10l_registration *kept[3];
    kept[0] = c10l_register_fallback(type, c10l_cpu_fallback, NULL, NULL);
    kept[1] = c10l_op_define("sim::hold(Tensor flag, Device device) -> ()");
    kept[2] = c10l_register_kernel(c10l_registration_op(kept[1]), type, hold_kernel, NULL, NULL);
    if (kept[0] && kept[2] && !c10l_register_device_kernel(type, "copy_on_device_", copy_kernel) &&
        !c10l_register_device_kernel(type, "fill_", fill_kernel) &&
        !c10l_register_device_kernel(type, "add", add_kernel) &&
        !c10l_register_device_kernel(type, "mul", mul_kernel))
        return C10L_OK;
    for (size_t i = 0; i < sizeof kept / sizeof *kept; i++)
        c10l_release(kept[i]);
    return c10l_last_error();
}
