/* Joining a group and a subset, and calls in both, while memory or the system fails for either
 * rank. */
#include "support/faults.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

typedef struct member {
    int32_t rank;
    c10l_tensor *tensor; /* its term, and then its result */
    c10l_status status;
    atomic_bool *has_any_failed;
} member;

/* A rank that fails before it has a seat cannot tell the other, which would wait for its timeout.
 */
static c10l_status give_up_on_a_failure(void *has_any_failed) {
    if (atomic_load((atomic_bool *)has_any_failed))
        return c10l_set_error(C10L_ERROR_CANCELLED, "the other rank has failed");
    return C10L_OK;
}

static c10l_status start_and_wait(c10l_group *group, const c10l_collective *call) {
    c10l_work *work = c10l_group_start(group, call);
    const c10l_status status = c10l_work_wait(work, -1);
    c10l_release(work);
    return status;
}

static c10l_status broadcast_in_a_subset(c10l_group *group, const c10l_group_options *options,
                                         c10l_tensor *tensor) {
    c10l_group *subset = c10l_group_subset(group, 3, options);
    const c10l_collective call = {sizeof call, C10L_COLLECTIVE_BROADCAST, tensor};
    const c10l_status status = start_and_wait(subset, &call);
    c10l_release(subset);
    return status;
}

/* The ranks hold equal tensors, so neither call changes them. */
static c10l_status exchange(c10l_group *group, int32_t rank, c10l_tensor *tensor) {
    c10l_collective message = {sizeof message, C10L_COLLECTIVE_RECV, tensor};
    if (rank == 0)
        message = (c10l_collective){sizeof message, C10L_COLLECTIVE_SEND, NULL, tensor, .peer = 1};
    c10l_status status = start_and_wait(group, &message);
    if (status != C10L_OK)
        return status;
    c10l_tensor *parts = c10l_empty_like(tensor);
    c10l_collective scatter = {sizeof scatter, C10L_COLLECTIVE_ALL_TO_ALL, parts, tensor};
    status = parts ? c10l_group_run(group, &scatter) : c10l_last_error();
    c10l_release(parts);
    return status;
}

static void *join_and_reduce(void *context) {
    member *self = context;
    char name[32];
    snprintf(name, sizeof name, "faults %d", getpid());
    const c10l_group_options options = {
        .struct_size = sizeof(c10l_group_options),
        .name = name,
        .rank = self->rank,
        .size = 2,
        .timeout_ns = 120000000000,
        .poll = give_up_on_a_failure,
        .poll_context = self->has_any_failed,
    };
    c10l_group *group = c10l_group_join(&options);
    self->tensor = c10l_clone(self->tensor);
    c10l_tensor *strided = c10l_t(self->tensor);
    self->status = c10l_all_reduce(group, strided, C10L_REDUCE_SUM);
    if (self->status == C10L_OK)
        self->status = broadcast_in_a_subset(group, &options, strided);
    if (self->status == C10L_OK)
        self->status = exchange(group, self->rank, strided);
    if (self->status != C10L_OK)
        atomic_store(self->has_any_failed, true);
    c10l_release(strided);
    c10l_release(group);
    return NULL;
}

/* The error of a rank whose own call went well. */
static bool is_consequence(c10l_status status) {
    return status == C10L_OK || status == C10L_ERROR_CANCELLED || status == C10L_ERROR_RUNTIME;
}

static c10l_tensor *sum_over_two_ranks(void *tensor) {
    atomic_bool has_any_failed = false;
    member ranks[] = {{0, tensor, C10L_OK, &has_any_failed}, {1, tensor, C10L_OK, &has_any_failed}};
    pthread_t thread;
    CHECK_EQ(pthread_create(&thread, NULL, join_and_reduce, &ranks[1]), 0);
    join_and_reduce(&ranks[0]);
    CHECK_EQ(pthread_join(thread, NULL), 0);
    CHECK(has_any_failed || same_bits(ranks[0].tensor, ranks[1].tensor));
    c10l_release(ranks[1].tensor);
    if (!has_any_failed)
        return ranks[0].tensor;
    c10l_release(ranks[0].tensor);
    if (is_consequence(ranks[0].status))
        c10l_set_error(ranks[1].status, "from rank 1");
    return NULL;
}

TEST(a_group_forms_or_each_rank_gets_an_error) {
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(2, 2));
    CHECK_VALUES(MADE(sum_over_two_ranks(x)), 0, 2, 4, 6);
    CHECK_SURVIVES_ALLOCATION_FAILURES(sum_over_two_ranks, x);
    CHECK_SURVIVES(FAULT_SHARED_MEMORY, C10L_ERROR_OUT_OF_MEMORY, sum_over_two_ranks, x);
    CHECK_SURVIVES(FAULT_FILE, C10L_ERROR_OUT_OF_MEMORY, sum_over_two_ranks, x);
    CHECK_SURVIVES(FAULT_SOCKET, C10L_ERROR_IO, sum_over_two_ranks, x);
}
