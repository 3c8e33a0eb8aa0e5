/* Complex arithmetic. complex64 is computed in double, where the product of two parts is exact and
 * cannot overflow, and is rounded once. */
#include "cpu/pointwise/complex.h"

#include "cpu/driver/elementwise.h"
#include "ops/shape/copy.h"

#include <math.h>

typedef struct complex64 {
    float real;
    float imag;
} complex64;

typedef struct complex128 {
    double real;
    double imag;
} complex128;

static inline complex128 widened(complex64 z) {
    return (complex128){z.real, z.imag};
}

static inline complex64 narrowed(complex128 z) {
    return (complex64){(float)z.real, (float)z.imag};
}

/* `result` is an expression in the elements `a` and, with two inputs, `b`. */
#define DEFINE_LOOP(name, out_type, in_type, input_count, result)                                  \
    static void name(void *out, const void *const *in, const void *constants, int64_t count) {     \
        const in_type *first = in[0];                                                              \
        const in_type *last = in[(input_count) - 1];                                               \
        (void)constants;                                                                           \
        C10I_INDEPENDENT                                                                           \
        for (int64_t i = 0; i < count; i++) {                                                      \
            const in_type a = first[i];                                                            \
            const in_type b = last[i];                                                             \
            (void)b;                                                                               \
            ((out_type *)out)[i] = (result);                                                       \
        }                                                                                          \
    }

static inline complex128 scaled(complex128 z, double factor) {
    return (complex128){z.real * factor, z.imag * factor};
}

static inline complex128 sum(complex128 a, complex128 b) {
    return (complex128){a.real + b.real, a.imag + b.imag};
}

/* The fma is a plain subtraction. Written as one, GCC 12 would fuse it with a product, whatever its
 * flags say, and change the bits. */
static inline complex128 product(complex128 a, complex128 b) {
    return (complex128){fma(-1, a.imag * b.imag, a.real * b.real),
                        a.real * b.imag + a.imag * b.real};
}

/* A real alpha scales each part alone, so that an infinite one does not make the other NaN. */
static inline complex128 scaled_sum(complex128 a, complex128 b, complex128 alpha) {
    return sum(a, alpha.imag == 0 ? scaled(b, alpha.real) : product(b, alpha));
}

DEFINE_LOOP(add_c64, complex64, complex64, 2,
            narrowed(scaled_sum(widened(a), widened(b), widened(*(const complex64 *)constants))))
DEFINE_LOOP(add_c128, complex128, complex128, 2, scaled_sum(a, b, *(const complex128 *)constants))
const c10i_complex_loops c10i_complex_add = {add_c64, add_c128};

DEFINE_LOOP(mul_c64, complex64, complex64, 2, narrowed(product(widened(a), widened(b))))
DEFINE_LOOP(mul_c128, complex128, complex128, 2, product(a, b))
const c10i_complex_loops c10i_complex_mul = {mul_c64, mul_c128};

/* Smith's method, which squares nothing. Over zero, each part is divided alone. */
static inline complex128 quotient(complex128 a, complex128 b) {
    if (fabs(b.real) < fabs(b.imag)) {
        a = (complex128){a.imag, -a.real};
        b = (complex128){b.imag, -b.real};
    }
    if (b.real == 0 && b.imag == 0)
        return scaled(a, INFINITY);
    const double slope = b.imag / b.real;
    const double divisor = b.real + b.imag * slope;
    return (complex128){(a.real + a.imag * slope) / divisor, (a.imag - a.real * slope) / divisor};
}

/* The power of two that keeps the sums in Smith's method from overflowing, and their terms from
 * being denormal. */
static inline double safe_scale(complex128 z) {
    const double larger = fabs(z.real) < fabs(z.imag) ? fabs(z.imag) : fabs(z.real);
    return larger >= 0x1p1023 ? 0.5 : larger < 0x1p-900 ? 0x1p200 : 1;
}

static inline complex128 quotient_of_any_size(complex128 a, complex128 b) {
    const double for_a = safe_scale(a);
    const double for_b = safe_scale(b);
    return scaled(quotient(scaled(a, for_a), scaled(b, for_b)), for_b / for_a);
}

DEFINE_LOOP(div_c64, complex64, complex64, 2, narrowed(quotient(widened(a), widened(b))))
DEFINE_LOOP(div_c128, complex128, complex128, 2, quotient_of_any_size(a, b))
const c10i_complex_loops c10i_complex_div = {div_c64, div_c128};

DEFINE_LOOP(neg_c64, complex64, complex64, 1, ((complex64){-a.real, -a.imag}))
DEFINE_LOOP(neg_c128, complex128, complex128, 1, ((complex128){-a.real, -a.imag}))
const c10i_complex_loops c10i_complex_neg = {neg_c64, neg_c128};

/* As with hypot, an infinite part wins over NaN. */
static inline float magnitude(complex64 z) {
    const float root = (float)sqrt((double)z.real * z.real + (double)z.imag * z.imag);
    return fabsf(z.real) == INFINITY || fabsf(z.imag) == INFINITY ? INFINITY : root;
}

DEFINE_LOOP(abs_c64, float, complex64, 1, magnitude(a))
DEFINE_LOOP(abs_c128, double, complex128, 1, c10i_hypotenuse(a.real, a.imag))
const c10i_complex_loops c10i_complex_abs = {abs_c64, abs_c128};

DEFINE_LOOP(eq_c64, uint8_t, complex64, 2, a.real == b.real && a.imag == b.imag)
DEFINE_LOOP(eq_c128, uint8_t, complex128, 2, a.real == b.real && a.imag == b.imag)
const c10i_complex_loops c10i_complex_eq = {eq_c64, eq_c128};

DEFINE_LOOP(ne_c64, uint8_t, complex64, 2, a.real != b.real || a.imag != b.imag)
DEFINE_LOOP(ne_c128, uint8_t, complex128, 2, a.real != b.real || a.imag != b.imag)
const c10i_complex_loops c10i_complex_ne = {ne_c64, ne_c128};

DEFINE_LOOP(conj_c64, complex64, complex64, 1, ((complex64){a.real, -a.imag}))
DEFINE_LOOP(conj_c128, complex128, complex128, 1, ((complex128){a.real, -a.imag}))

c10l_status c10i_cpu_conj_physical(const c10l_plan *plan, const c10l_conj_physical_args *args) {
    static const c10i_complex_loops conjugate = {conj_c64, conj_c128};
    static const c10i_loops loops = {.for_complex = &conjugate};
    if (c10i_is_among(plan->dtype, C10I_CPU_REALS))
        return c10i_copy(plan->outputs[0], args->self);
    return c10i_elementwise(plan, &loops, NULL, 0);
}

DEFINE_LOOP(pair_f32, complex64, float, 2, ((complex64){a, b}))
DEFINE_LOOP(pair_f64, complex128, double, 2, ((complex128){a, b}))
C10I_DEFINE_KERNEL(complex, .f32 = pair_f32, .f64 = pair_f64)
