/* Every kind of call on the device, against the same call on the CPU in the same group. */
#include "gpu/collectives/ranks.h"

#include <string.h>

/* Whole numbers from -2 to 2 that differ between the ranks, so that no order of terms rounds
 * otherwise. A dtype without arithmetic gets any bytes. */
static c10l_tensor *sample(const member *self, c10l_dtype dtype, int64_t count) {
    c10l_tensor *tensor = MADE(c10l_empty_with(INTS(count), dtype, C10L_CPU));
    const int64_t item = c10l_dtype_size(dtype);
    const int64_t parts = c10l_dtype_is_complex(dtype) ? 2 : 1;
    const c10l_dtype part = dtype == C10L_COMPLEX32    ? C10L_FLOAT16
                            : dtype == C10L_COMPLEX64  ? C10L_FLOAT32
                            : dtype == C10L_COMPLEX128 ? C10L_FLOAT64
                                                       : dtype;
    for (int64_t i = 0; i < count * parts; i++) {
        const c10l_scalar *value = C10L_INT((i * (self->rank + 1) + i / 5 + self->rank) % 5 - 2);
        c10l_element_store((char *)c10l_data(tensor) + i * item / parts, part, value);
    }
    return tensor;
}

/* The same values on the device, as every other element of a larger tensor if `is_strided`. */
static c10l_tensor *device_twin(const member *self, c10l_tensor *tensor, bool is_strided) {
    if (!is_strided)
        return on_device(self, tensor);
    c10l_tensor *pairs = on_device(self, MADE(c10l_stack(TENSORS(tensor, tensor), 1)));
    return MADE(c10l_select(pairs, 1, 1));
}

static bool has_bytes_of(c10l_tensor *actual, c10l_tensor *expected) {
    const int64_t bytes = c10l_numel(expected) * c10l_dtype_size(c10l_tensor_dtype(expected));
    c10l_tensor *dense = MADE(c10l_contiguous(on_cpu(actual)));
    return bytes == 0 || memcmp(c10l_data(dense), c10l_data(expected), (size_t)bytes) == 0;
}

/* Both tensors must then be as on the CPU, so what the call only reads is checked too. */
static void check_call(const member *self, c10l_collective call, c10l_dtype dtype,
                       int64_t output_count, int64_t input_count, bool is_strided) {
    C10L_SCOPED(c10l_scope_begin());
    call.output = sample(self, dtype, output_count);
    call.input = MADE(c10l_narrow(sample(self, dtype, input_count + 1), 0, 1, input_count));
    c10l_collective twin = call;
    twin.output = device_twin(self, call.output, is_strided);
    twin.input = device_twin(self, call.input, is_strided);
    CHECK_OK(run_call(self, twin));
    const bool is_same_input = has_bytes_of(twin.input, call.input);
    CHECK_OK(run_call(self, call));
    if (!is_same_input || !has_bytes_of(twin.output, call.output))
        FAIL("kind %d with op %d differs from the CPU's on rank %d of %d, for %d %s", call.kind,
             call.op, self->rank, self->size, (int)output_count, c10l_dtype_name(dtype));
}

static void check_moves(const member *self, c10l_dtype dtype, int64_t part, bool is_strided) {
    const int64_t whole = part * self->size;
    const int32_t last = self->size - 1;
    const struct {
        c10l_collective call;
        int64_t output_count, input_count;
    } cases[] = {
        {{.kind = C10L_COLLECTIVE_BROADCAST, .peer = last}, part, 0},
        {{.kind = C10L_COLLECTIVE_ALL_GATHER}, whole, part},
        {{.kind = C10L_COLLECTIVE_GATHER, .peer = last}, whole, part},
        {{.kind = C10L_COLLECTIVE_SCATTER}, part, whole},
        {{.kind = C10L_COLLECTIVE_ALL_TO_ALL}, whole, whole},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        check_call(self, cases[i].call, dtype, cases[i].output_count, cases[i].input_count,
                   is_strided);
    if (self->size == 1 || (self->rank != 0 && self->rank != last))
        return;
    const c10l_collective send = {.kind = C10L_COLLECTIVE_SEND, .peer = 0};
    const c10l_collective receive = {.kind = C10L_COLLECTIVE_RECV, .peer = last};
    check_call(self, self->rank == last ? send : receive, dtype, part, part, is_strided);
}

static void check_reductions(const member *self, c10l_reduce_op op, c10l_dtype dtype, int64_t part,
                             bool is_strided) {
    c10l_collective call = {.kind = C10L_COLLECTIVE_ALL_REDUCE, .op = op, .peer = self->size - 1};
    check_call(self, call, dtype, part, 0, is_strided);
    call.kind = C10L_COLLECTIVE_REDUCE;
    check_call(self, call, dtype, part, 0, is_strided);
    call.kind = C10L_COLLECTIVE_REDUCE_SCATTER;
    check_call(self, call, dtype, part, part * self->size, is_strided);
}

RANK_TEST(nccl_moves_every_dtype) {
    for (c10l_dtype dtype = 0; dtype < C10L_KNOWN_DTYPE_COUNT; dtype++)
        check_moves(self, dtype, 7, false);
}

/* NCCL scales the terms of an average, which is exact only for a power of two. */
RANK_TEST(nccl_reduces_every_dtype_that_has_arithmetic) {
    for (c10l_dtype dtype = 0; dtype < C10L_DTYPE_COUNT; dtype++) {
        const bool is_complex = c10l_dtype_is_complex(dtype);
        const bool averages =
            (is_complex || c10l_dtype_is_floating_point(dtype)) && self->size != 3;
        for (c10l_reduce_op op = 0; op <= C10L_REDUCE_MAX && dtype != C10L_COMPLEX32; op++) {
            if (op == C10L_REDUCE_AVG ? averages : op == C10L_REDUCE_SUM || !is_complex)
                check_reductions(self, op, dtype, 25, false);
        }
    }
}

RANK_TEST(nccl_takes_any_size_and_strides) {
    const int64_t parts[] = {0, 1, 70001};
    for (int i = 0; i < COUNT_OF(parts); i++)
        check_moves(self, C10L_FLOAT32, parts[i], false);
    for (int i = 0; i < COUNT_OF(parts); i++)
        check_reductions(self, C10L_REDUCE_SUM, C10L_FLOAT32, parts[i], false);
    check_moves(self, C10L_FLOAT16, 9, true);
    check_reductions(self, C10L_REDUCE_MAX, C10L_INT16, 9, true);
}

RANK_TEST(nccl_swaps_unequal_parts) {
    int64_t input_counts[MOST_RANKS];
    int64_t output_counts[MOST_RANKS];
    int64_t sent = 0;
    int64_t received = 0;
    for (int32_t rank = 0; rank < self->size; rank++) {
        sent += input_counts[rank] = (2 * self->rank + rank + 2) % 3 * 5;
        received += output_counts[rank] = (2 * rank + self->rank + 2) % 3 * 5;
    }
    const c10l_collective call = {.kind = C10L_COLLECTIVE_ALL_TO_ALL,
                                  .output_counts = output_counts,
                                  .input_counts = input_counts};
    check_call(self, call, C10L_INT64, received, sent, false);
}

RANK_TEST(nccl_gathers_into_the_tensor_that_holds_the_input) {
    c10l_tensor *whole = on_device(self, ramp_from(10 * self->rank, self->size + 1));
    c10l_tensor *output = MADE(c10l_narrow(whole, 0, 1, self->size));
    CHECK_OK(c10l_all_gather(self->group, output, MADE(c10l_narrow(whole, 0, 1, 1))));
    const double *values = values_of(on_cpu(output));
    for (int32_t rank = 0; rank < self->size; rank++)
        CHECK(values[rank] == 10 * rank + 1);
}

RANK_TEST(a_subset_has_a_communicator_of_its_own) {
    const c10l_group_options options = nccl_options();
    const uint64_t all = ((uint64_t)1 << self->size) - 1;
    c10l_group *same = MADE(c10l_group_subset(self->group, all, &options));
    c10l_group *last = MADE(c10l_group_subset(self->group, all ^ all >> 1, &options));
    c10l_tensor *x = on_device(self, ramp_from(self->rank, 1));
    CHECK((last != (c10l_group *)C10L_NONE) == (self->rank == self->size - 1));
    if (self->rank == self->size - 1)
        CHECK_OK(c10l_all_reduce(last, x, C10L_REDUCE_SUM));
    CHECK_OK(c10l_all_reduce(same, x, C10L_REDUCE_MAX));
    CHECK_OK(c10l_all_reduce(self->group, x, C10L_REDUCE_SUM));
    CHECK_VALUES(on_cpu(x), self->size * (self->size - 1));
}
