/* The C test harness. A file defines its cases with TEST; all files link into one program, which
 * takes a folder or a test's name as its argument.
 *
 * Each case runs inside a scope, so it can c10l_defer freely. It fails if it leaves memory
 * allocated, a guard open or an error pending. */
#pragma once

#include <c10lite/c10lite.h>

#define TEST(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void register_##name(void) {                               \
        static test_case entry = {__FILE__, #name, name, NULL};                                    \
        test_register(&entry);                                                                     \
    }                                                                                              \
    static void name(void)

/* A check that fails ends the program, from any thread. */
#define CHECK(condition) ((condition) ? (void)0 : test_fail(__FILE__, __LINE__, "%s", #condition))
#define CHECK_OK(status) CHECK((status) == C10L_OK)
#define CHECK_EQ(actual, expected) test_check_eq(__FILE__, __LINE__, #actual, (actual), (expected))
#define FAIL(...) test_fail(__FILE__, __LINE__, __VA_ARGS__)

/* `failed` is true, and the pending error has that kind and contains that text. Clears it. */
#define CHECK_ERROR(failed, status, text)                                                          \
    test_check_error(__FILE__, __LINE__, (failed) != 0, status, text)

/* The tensor has exactly these values, in row-major order. */
#define CHECK_VALUES(tensor, ...) test_check_values(__FILE__, __LINE__, tensor, REALS(__VA_ARGS__))
#define CHECK_SHAPE(tensor, ...) test_check_shape(__FILE__, __LINE__, tensor, INTS(__VA_ARGS__))

/* A list as the two arguments that functions take: c10l_view(x, INTS(2, 3)). */
#define LIST_OF(type, ...) (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}) / sizeof(type)
#define INTS(...) LIST_OF(const int64_t, __VA_ARGS__)
#define REALS(...) LIST_OF(const double, __VA_ARGS__)
#define TENSORS(...) LIST_OF(c10l_tensor *const, __VA_ARGS__)
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* Checks that a call made its object, and defers it. */
#define MADE(call) test_made(__FILE__, __LINE__, #call, (call))

/* These return deferred tensors. */
c10l_tensor *vector_of(c10l_dtype dtype, const double *values, int64_t count);
c10l_tensor *counting(c10l_dtype dtype, const int64_t *sizes, int64_t ndim); /* 0, 1, 2, ... */

/* Seeded values, spread evenly from -4 to 4; for integers from -100 to 100. The memory ends right
 * before a page that cannot be touched, so that a kernel which overruns it crashes. */
c10l_tensor *random_tensor(c10l_dtype dtype, const int64_t *sizes, int64_t ndim);

/* A seeded stream of numbers below `limit`, restarted for each case. */
uint64_t random_below(uint64_t limit);

/* The elements as doubles in row-major order, valid to the end of the scope. */
const double *values_of(c10l_tensor *tensor);

/* Equal in shape, dtype and every bit, but that any NaN equals any other. */
bool same_bits(c10l_tensor *a, c10l_tensor *b);

/* `compute` returns a new reference, or NULL on failure. It is called several times. */
typedef c10l_tensor *(*test_computation)(void *context);

/* Runs it with the portable kernels on one thread, then with each other instruction set that this
 * machine has at 1 and 3 threads, and checks that all give the same bits. Returns that, deferred.
 */
#define CHECK_SAME_BITS_EVERYWHERE(compute, context)                                               \
    test_check_everywhere(__FILE__, __LINE__, compute, context)

/* Fails the first allocation, then the second, and so on until it succeeds. Each failure must give
 * an out-of-memory error (or the usual result) and leak nothing. faults.h has other faults. */
#define CHECK_SURVIVES_ALLOCATION_FAILURES(compute, context)                                       \
    test_check_allocation_failures(__FILE__, __LINE__, compute, context)

/* Fails the allocation after the next `count`, once; -1 disarms. Counts malloc and mmap alike. */
void fail_allocation_after(int64_t count);

/* Blocks from malloc that the library or the test holds. */
int64_t live_allocations(void);

/* For a case that makes something which lives for good, such as a back end. */
void allow_lasting_allocations(void);

/* While set, no thread can be created. */
void fail_thread_creation(bool fail);

/* What the macros above expand to. */
typedef struct test_case {
    const char *file;
    const char *name;
    void (*run)(void);
    struct test_case *next;
} test_case;

void test_register(test_case *entry);
_Noreturn void test_fail(const char *file, int line, const char *format, ...) C10L_PRINTF(3);
void test_check_eq(const char *file, int line, const char *text, int64_t actual, int64_t expected);
void test_check_error(const char *file, int line, bool failed, c10l_status status,
                      const char *text);
void test_check_values(const char *file, int line, c10l_tensor *tensor, const double *expected,
                       int64_t count);
void test_check_shape(const char *file, int line, const c10l_tensor *tensor, const int64_t *sizes,
                      int64_t ndim);
void *test_made(const char *file, int line, const char *text, void *object);
c10l_tensor *test_check_everywhere(const char *file, int line, test_computation compute,
                                   void *context);
void test_check_allocation_failures(const char *file, int line, test_computation compute,
                                    void *context);
void test_restart_random(void);
