/* The greatest common divisor and the least common multiple. */
#include "cpu/driver/elementwise.h"

static uint64_t magnitude(int64_t x) {
    return x < 0 ? -(uint64_t)x : (uint64_t)x;
}

/* Stein's binary algorithm, which needs no division. */
static uint64_t common_divisor(uint64_t a, uint64_t b) {
    if (a == 0 || b == 0)
        return a | b;
    const int twos = __builtin_ctzll(a | b);
    a >>= __builtin_ctzll(a);
    while (b != 0) {
        b >>= __builtin_ctzll(b);
        const uint64_t smaller = a < b ? a : b;
        b = a + b - 2 * smaller;
        a = smaller;
    }
    return a << twos;
}

static int64_t gcd_int(const int64_t *x) {
    return (int64_t)common_divisor(magnitude(x[0]), magnitude(x[1]));
}

static int64_t lcm_int(const int64_t *x) {
    const uint64_t divisor = (uint64_t)gcd_int(x);
    return divisor == 0 ? 0 : (int64_t)(magnitude(x[0]) / divisor * magnitude(x[1]));
}

C10I_DEFINE_INT_LOOPS(gcd, 2, 0)
C10I_DEFINE_KERNEL(gcd, C10I_INT_LOOPS(gcd), .cost = 64)

C10I_DEFINE_INT_LOOPS(lcm, 2, 0)
C10I_DEFINE_KERNEL(lcm, C10I_INT_LOOPS(lcm), .cost = 64)
