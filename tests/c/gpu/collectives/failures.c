/* What the device transport refuses, and how NCCL's errors arrive. */
#include "gpu/check.h"
#include "gpu/collectives/ranks.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void check_group_goes_on(const member *self) {
    c10l_tensor *x = on_device(self, ramp_from(1, 1));
    CHECK_OK(c10l_all_reduce(self->group, x, C10L_REDUCE_SUM));
    CHECK_VALUES(on_cpu(x), self->size);
}

RANK_TEST(a_refused_dtype_leaves_the_tensor_and_the_group_as_they_were) {
    c10l_tensor *values = vector_of(C10L_COMPLEX64, REALS(2, 3));
    c10l_tensor *z = on_device(self, values);
    CHECK_ERROR(c10l_all_reduce(self->group, z, C10L_REDUCE_PRODUCT), C10L_ERROR_NOT_IMPLEMENTED,
                "'nccl' has no such reduction for complex64");
    CHECK(same_bits(on_cpu(z), values));
    c10l_tensor *integers = on_device(self, counting(C10L_INT32, INTS(2)));
    CHECK_ERROR(c10l_all_reduce(self->group, integers, C10L_REDUCE_AVG), C10L_ERROR_RUNTIME,
                "does not take int32");
    check_group_goes_on(self);
}

PAIR_TEST(a_second_device_and_a_receive_from_any_rank_are_refused) {
    const member other = {.device = c10l_device_make(C10L_DEVICE_TYPE_CUDA, 1 - self->rank)};
    c10l_tensor *here = on_device(self, ramp_from(0, 2));
    c10l_tensor *there = on_device(&other, ramp_from(0, 1));
    CHECK_OK(c10l_barrier(self->group)); /* or that copy could wait behind the other rank's call */
    check_group_goes_on(self);
    CHECK_ERROR(c10l_all_reduce(self->group, there, C10L_REDUCE_SUM), C10L_ERROR_RUNTIME,
                "in this group, and so cannot use cuda:");
    CHECK_ERROR(c10l_all_gather(self->group, here, there), C10L_ERROR_RUNTIME,
                "the tensors are on");
    CHECK_ERROR(c10l_recv(self->group, here, &(int32_t){-1}, 0), C10L_ERROR_NOT_IMPLEMENTED,
                "cannot receive from any rank");
    check_group_goes_on(self);
}

PAIR_TEST(two_ranks_on_one_device_get_nccls_own_error) {
    const member first = {.device = c10l_device_make(C10L_DEVICE_TYPE_CUDA, 0)};
    c10l_tensor *x = on_device(&first, ramp_from(0, 1));
    CHECK(c10l_all_reduce(self->group, x, C10L_REDUCE_SUM) == C10L_ERROR_RUNTIME);
    CHECK(strstr(c10l_last_error_message(), "ncclCommInitRank: invalid usage"));
    c10l_clear_error();
    CHECK_ERROR(c10l_barrier(self->group), C10L_ERROR_RUNTIME, "the group has stopped");
}

PAIR_TEST(a_rank_must_expect_what_it_sends_itself) {
    c10l_collective call = {.kind = C10L_COLLECTIVE_ALL_TO_ALL,
                            .output = on_device(self, ramp_from(0, 3)),
                            .input = on_device(self, ramp_from(0, 3)),
                            .output_counts = (int64_t[]){1, 2},
                            .input_counts = (int64_t[]){2, 1}};
    CHECK_ERROR(run_call(self, call), C10L_ERROR_RUNTIME, "this rank sends itself");
}

/* Only the host's NCCL notices calls that do not match; a real one may hang. */
PAIR_TEST(an_asynchronous_error_fails_the_next_call) {
    if (!host_nccl_variable("host_nccl_communicators"))
        return;
    c10l_tensor *x = on_device(self, ramp_from(0, 2 + self->rank));
    CHECK_OK(c10l_all_reduce(self->group, x, C10L_REDUCE_SUM));
    CHECK_OK(c10l_device_synchronize(self->device));
    CHECK_ERROR(c10l_all_reduce(self->group, x, C10L_REDUCE_SUM), C10L_ERROR_RUNTIME,
                "an earlier call has failed: invalid usage");
    CHECK_ERROR(c10l_barrier(self->group), C10L_ERROR_RUNTIME, "calls do not match");
}

/* The variable is read once, so the case runs itself again with each bad value. */
TEST(a_missing_nccl_is_named_when_a_group_asks_for_it) {
    const char *bad[][2] = {{"/no/such/nccl.so", "/no/such/nccl.so"},
                            {"libm.so.6", "ncclGetErrorString"},
                            {"off", "C10LITE_NCCL is 'off'"}};
    const char *named = getenv("C10LITE_NCCL");
    for (int i = 0; i < COUNT_OF(bad); i++) {
        if (named && strcmp(named, bad[i][0]) == 0) {
            cuda_device();
            c10l_group_options options = nccl_options();
            options.name = "never joined";
            options.size = 1;
            CHECK_ERROR(!c10l_group_join(&options), C10L_ERROR_RUNTIME, bad[i][1]);
            CHECK_ERROR(c10l_check_device_backend("nccl"), C10L_ERROR_RUNTIME, "C10LITE_NCCL");
            return;
        }
    }
    for (int i = 0; i < COUNT_OF(bad); i++) {
        const pid_t child = fork();
        if (child == 0) {
            setenv("C10LITE_NCCL", bad[i][0], 1);
            execl("/proc/self/exe", "c_tests", __func__, (char *)NULL);
            _exit(1);
        }
        int status;
        CHECK(child > 0 && waitpid(child, &status, 0) == child && status == 0);
    }
}
