/* How the module uses cuBLAS or hipBLAS. What only the host's library can tell is checked when
 * C10LITE_CUBLAS names that. */
#include "gpu/check.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct blas_facts {
    int alloc_failed, execution_failed, not_supported;
    const char *alloc_message, *execution_message, *first_symbol;
} blas_facts;

static blas_facts facts_of_vendor(void) {
    if (c10l_dlpack_type(cuda_device()) == C10L_DL_CUDA)
        return (blas_facts){3, 13, 15, "cuBLAS status 3", "cuBLAS status 13", "cublasCreate_v2"};
    return (blas_facts){2, 5, 7, "hipBLAS status 2", "hipBLAS status 5", "hipblasCreate"};
}

/* A variable of the host's cuBLAS, which a product must have opened; or NULL with another one. */
static void *host_variable(const char *name) {
    return fixture_variable("C10LITE_CUBLAS", name);
}

static c10l_tensor *counting_on(c10l_device device, const int64_t *sizes, int64_t ndim) {
    return MADE(
        c10l_to_device(counting(C10L_FLOAT32, sizes, ndim), C10L_DTYPE_AUTO, device, false));
}

static c10l_tensor *on_cpu(c10l_tensor *tensor) {
    return MADE(c10l_to_device(tensor, C10L_DTYPE_AUTO, C10L_CPU, false));
}

static void check_product(c10l_tensor *a, c10l_tensor *b) {
    CHECK(same_bits(on_cpu(MADE(c10l_matmul(a, b))), MADE(c10l_matmul(on_cpu(a), on_cpu(b)))));
}

TEST(cublas_gets_transposed_and_padded_factors_as_they_are) {
    c10l_tensor *x = counting_on(cuda_device(), INTS(3, 6, 6));
    c10l_tensor *transposed = MADE(c10l_transpose(x, 1, 2));
    c10l_tensor *padded = MADE(c10l_narrow(x, 2, 1, 4));
    c10l_tensor *pairs[][2] = {
        {x, transposed},
        {transposed, padded},
        {x, MADE(c10l_select(padded, 0, 1))},
        {MADE(c10l_select(transposed, 0, 2)), x},
        {x, MADE(c10l_select(MADE(c10l_select(x, 0, 0)), 1, 2))},
    };
    check_product(x, x);
    atomic_int *calls = host_variable("host_cublas_calls");
    _Atomic(const void *) *factors = host_variable("host_cublas_newest_factors");
    for (int i = 0; i < COUNT_OF(pairs); i++) {
        const int before = calls ? *calls : 0;
        check_product(pairs[i][0], pairs[i][1]);
        if (calls) {
            CHECK_EQ(*calls, before + 1);
            CHECK(factors[0] == c10l_data(pairs[i][1]) && factors[1] == c10l_data(pairs[i][0]));
        }
    }
}

TEST(our_kernel_takes_what_cublas_does_not_support_and_other_failures_are_errors) {
    c10l_tensor *x = counting_on(cuda_device(), INTS(2, 2));
    check_product(x, x);
    atomic_int *next_status = host_variable("host_cublas_next_status");
    if (!next_status)
        return;
    const blas_facts blas = facts_of_vendor();
    *next_status = blas.not_supported;
    CHECK_VALUES(on_cpu(MADE(c10l_addmm(x, x, x))), 2, 4, 8, 14);
    CHECK_EQ(*next_status, 0);
    *next_status = blas.execution_failed;
    CHECK_ERROR(!c10l_matmul(x, x), C10L_ERROR_RUNTIME, blas.execution_message);
    *next_status = blas.alloc_failed;
    CHECK_ERROR(!c10l_matmul(x, x), C10L_ERROR_OUT_OF_MEMORY, blas.alloc_message);
    check_product(x, x);
}

static void *multiply_on_each_device(void *unused) {
    C10L_SCOPED(c10l_scope_begin());
    for (int32_t index = 0; index < c10l_device_count(C10L_DEVICE_TYPE_CUDA); index++) {
        const c10l_device device = c10l_device_make(C10L_DEVICE_TYPE_CUDA, index);
        C10L_SCOPED(c10l_stream_begin(c10l_stream_from_pool(device, 0)));
        c10l_tensor *x = counting_on(device, INTS(5, 5));
        check_product(x, x);
    }
    return unused;
}

TEST(threads_and_streams_share_a_few_handles) {
    enum { AT_ONCE = 3, ROUNDS = 4 };
    const int devices = c10l_device_get_index(cuda_device()) + 1;
    multiply_on_each_device(NULL);
    atomic_int *handles = host_variable("host_cublas_handles");
    const int before = handles ? *handles : 0;
    for (int round = 0; round < ROUNDS; round++) {
        pthread_t threads[AT_ONCE];
        for (int i = 0; i < AT_ONCE; i++)
            CHECK(pthread_create(&threads[i], NULL, multiply_on_each_device, NULL) == 0);
        for (int i = 0; i < AT_ONCE; i++)
            CHECK(pthread_join(threads[i], NULL) == 0);
    }
    CHECK(!handles || *handles - before <= (AT_ONCE - 1) * devices);
}

/* The variable is read once, so the case runs itself again with each bad value. */
TEST(a_named_cublas_that_cannot_be_used_fails_products_alone) {
    const char *bad[][2] = {{"/no/such/cublas.so", "/no/such/cublas.so"},
                            {"libm.so.6", facts_of_vendor().first_symbol}};
    const char *named = getenv("C10LITE_CUBLAS");
    for (int i = 0; i < COUNT_OF(bad); i++) {
        if (named && strcmp(named, bad[i][0]) == 0) {
            c10l_tensor *x = counting_on(cuda_device(), INTS(2, 2));
            CHECK_ERROR(!c10l_matmul(x, x), C10L_ERROR_RUNTIME, "C10LITE_CUBLAS");
            CHECK_ERROR(!c10l_matmul(x, x), C10L_ERROR_RUNTIME, bad[i][1]);
            CHECK_VALUES(on_cpu(x), 0, 1, 2, 3);
            return;
        }
    }
    for (int i = 0; i < COUNT_OF(bad); i++) {
        const pid_t child = fork();
        if (child == 0) {
            setenv("C10LITE_CUBLAS", bad[i][0], 1);
            execl("/proc/self/exe", "c_tests", __func__, (char *)NULL);
            _exit(1);
        }
        int status;
        CHECK(child > 0 && waitpid(child, &status, 0) == child && status == 0);
    }
}
