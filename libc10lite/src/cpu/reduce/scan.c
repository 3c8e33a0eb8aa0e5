/* The loops of the scans, which carry doubles or int64s down the columns of a tile. Most have a
 * loop apart for a single column, which keeps its number in a register. */
#include "cpu/driver/cast.h"
#include "cpu/driver/dtypes.h"
#include "cpu/driver/lanes.h"
#include "cpu/pointwise/complex_math.h"
#include "cpu/reduce/scan_driver.h"
#include "cpu_kernels.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and operators */

/* A single column goes four rows at a time, so that only one addition in four waits for the last.
 * Sums of terms that are not negative still never fall. */
#define DEFINE_SUMS(name, dtype, type, wide)                                                       \
    static void name##_tile(const c10i_scan_tile *tile, c10i_scan_carry *carry) {                  \
        type *y = tile->to;                                                                        \
        const type *x = tile->from;                                                                \
        const int64_t width = tile->width;                                                         \
        int64_t rows = tile->rows;                                                                 \
        wide *restrict running = (wide *)&carry->running;                                          \
        const wide *base = (wide *)&carry->other;                                                  \
        const wide first_base = *base;                                                             \
        wide sum = *running;                                                                       \
        for (; width == 1 && rows >= 4; rows -= 4, x += 4, y += 4) {                               \
            const wide one = x[0];                                                                 \
            const wide two = one + x[1];                                                           \
            const wide three = two + x[2];                                                         \
            const wide four = three + x[3];                                                        \
            y[0] = (type)(first_base + (sum + one));                                               \
            y[1] = (type)(first_base + (sum + two));                                               \
            y[2] = (type)(first_base + (sum + three));                                             \
            y[3] = (type)(first_base + (sum += four));                                             \
        }                                                                                          \
        *running = sum;                                                                            \
        for (; rows > 0; rows--, x += width, y += width) {                                         \
            C10I_INDEPENDENT                                                                       \
            for (int64_t i = 0; i < width; i++)                                                    \
                y[i] = (type)(base[i] + (running[i] += x[i]));                                     \
        }                                                                                          \
    }                                                                                              \
    static void name##_short_columns(void *to, const void *from, int64_t count, int64_t length) {  \
        for (int64_t first = 0; first < count * length; first += length) {                         \
            wide sum = 0;                                                                          \
            for (int64_t i = first; i < first + length; i++)                                       \
                ((type *)to)[i] = (type)(sum += ((const type *)from)[i]);                          \
        }                                                                                          \
    }                                                                                              \
    static void name##_add(void *totals, const void *terms, int64_t width) {                       \
        for (int64_t i = 0; i < width; i++)                                                        \
            ((wide *)totals)[i] += ((const wide *)terms)[i];                                       \
    }                                                                                              \
    static const c10i_scan name = {dtype, {0}, name##_tile, name##_short_columns, name##_add};

/* Products are never cut into blocks, since one could overflow after an earlier 0. */
#define DEFINE_PRODUCTS(name, dtype, type, wide, member)                                           \
    static void name##_tile(const c10i_scan_tile *tile, c10i_scan_carry *carry) {                  \
        type *y = tile->to;                                                                        \
        const type *x = tile->from;                                                                \
        const int64_t width = tile->width;                                                         \
        int64_t rows = tile->rows;                                                                 \
        wide *restrict running = carry->running.member;                                            \
        wide product = *running;                                                                   \
        for (; width == 1 && rows > 0; rows--)                                                     \
            *y++ = (type)(product *= *x++);                                                        \
        *running = product;                                                                        \
        for (; rows > 0; rows--, x += width, y += width) {                                         \
            C10I_INDEPENDENT                                                                       \
            for (int64_t i = 0; i < width; i++)                                                    \
                y[i] = (type)(running[i] *= x[i]);                                                 \
        }                                                                                          \
    }                                                                                              \
    static void name##_short_columns(void *to, const void *from, int64_t count, int64_t length) {  \
        for (int64_t first = 0; first < count * length; first += length) {                         \
            wide product = 1;                                                                      \
            for (int64_t i = first; i < first + length; i++)                                       \
                ((type *)to)[i] = (type)(product *= ((const type *)from)[i]);                      \
        }                                                                                          \
    }                                                                                              \
    static const c10i_scan name = {dtype, {.member = 1}, name##_tile, name##_short_columns};

/* The last of equal elements wins, and so does the last NaN. */
#define DEFINE_EXTREMES(name, dtype, type, wide, member, worst, reaches)                           \
    static void name##_tile(const c10i_scan_tile *tile, c10i_scan_carry *carry) {                  \
        type *y = tile->to;                                                                        \
        const type *x = tile->from;                                                                \
        int64_t *indices = tile->indices;                                                          \
        const int64_t width = tile->width;                                                         \
        const int64_t end = tile->first_row + tile->rows;                                          \
        int64_t row = tile->first_row;                                                             \
        wide *restrict bests = carry->running.member;                                              \
        int64_t *restrict places = carry->other.i64;                                               \
        wide best = *bests;                                                                        \
        int64_t place = *places;                                                                   \
        for (; width == 1 && row < end; row++) {                                                   \
            const wide value = *x++;                                                               \
            if (value reaches best || value != value) {                                            \
                best = value;                                                                      \
                place = row;                                                                       \
            }                                                                                      \
            *y++ = (type)best;                                                                     \
            *indices++ = place;                                                                    \
        }                                                                                          \
        *bests = best;                                                                             \
        *places = place;                                                                           \
        for (; row < end; row++, x += width, y += width, indices += width) {                       \
            C10I_INDEPENDENT                                                                       \
            for (int64_t i = 0; i < width; i++) {                                                  \
                const wide value = x[i];                                                           \
                const bool wins = (value reaches bests[i]) | (value != value);                     \
                y[i] = (type)(bests[i] = wins ? value : bests[i]);                                 \
                indices[i] = places[i] = wins ? row : places[i];                                   \
            }                                                                                      \
        }                                                                                          \
    }                                                                                              \
    static const c10i_scan name = {dtype, {.member = worst}, name##_tile};
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_SUMS(sums_f32, C10L_FLOAT32, float, double)
DEFINE_SUMS(sums_f64, C10L_FLOAT64, double, double)
DEFINE_SUMS(sums_i64, C10L_INT64, int64_t, int64_t)
DEFINE_PRODUCTS(products_f32, C10L_FLOAT32, float, double, f64)
DEFINE_PRODUCTS(products_f64, C10L_FLOAT64, double, double, f64)
DEFINE_PRODUCTS(products_i64, C10L_INT64, int64_t, int64_t, i64)
DEFINE_EXTREMES(maxima_f32, C10L_FLOAT32, float, double, f64, -INFINITY, >=)
DEFINE_EXTREMES(maxima_f64, C10L_FLOAT64, double, double, f64, -INFINITY, >=)
DEFINE_EXTREMES(maxima_i64, C10L_INT64, int64_t, int64_t, i64, INT64_MIN, >=)
DEFINE_EXTREMES(minima_f32, C10L_FLOAT32, float, double, f64, INFINITY, <=)
DEFINE_EXTREMES(minima_f64, C10L_FLOAT64, double, double, f64, INFINITY, <=)
DEFINE_EXTREMES(minima_i64, C10L_INT64, int64_t, int64_t, i64, INT64_MAX, <=)

typedef struct complex_number {
    double real;
    double imag;
} complex_number;

static complex_number plus(complex_number a, complex_number b) {
    return (complex_number){a.real + b.real, a.imag + b.imag};
}

static complex_number times(complex_number a, complex_number b) {
    return (complex_number){a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
}

static complex_number log_of_sum(complex_number last, complex_number next) {
    const double _Complex sum = c10i_complex_log_of_sum(__builtin_complex(next.real, next.imag),
                                                        __builtin_complex(last.real, last.imag));
    return (complex_number){__real__ sum, __imag__ sum};
}

/* A column carries its real part in `running`, and its imaginary part in `other`. */
static void scan_complex(const c10i_scan_tile *tile, c10i_scan_carry *carry,
                         complex_number (*join)(complex_number, complex_number)) {
    const complex_number *x = tile->from;
    const complex_number *factors = tile->factors;
    complex_number *y = tile->to;
    for (int64_t i = 0; i < tile->width; i++) {
        complex_number last = {carry->running.f64[i], carry->other.f64[i]};
        for (int64_t at = i; at < tile->rows * tile->width; at += tile->width) {
            if (factors && (at >= tile->width || tile->first_row > 0)) {
                const bool cuts_off = factors[at].real == 0 && factors[at].imag == 0;
                last = cuts_off ? (complex_number){0} : times(last, factors[at]);
            }
            y[at] = last = join(last, x[at]);
        }
        carry->running.f64[i] = last.real;
        carry->other.f64[i] = last.imag;
    }
}

static void complex_sums_tile(const c10i_scan_tile *tile, c10i_scan_carry *carry) {
    scan_complex(tile, carry, plus);
}

static void complex_products_tile(const c10i_scan_tile *tile, c10i_scan_carry *carry) {
    scan_complex(tile, carry, times);
}

static void complex_exponentials_tile(const c10i_scan_tile *tile, c10i_scan_carry *carry) {
    scan_complex(tile, carry, log_of_sum);
}

static const c10i_scan complex_sums = {C10L_COMPLEX128, {0}, complex_sums_tile};
static const c10i_scan complex_products = {C10L_COMPLEX128, {1}, complex_products_tile};
static const c10i_scan complex_exponentials = {
    C10L_COMPLEX128, {-INFINITY}, complex_exponentials_tile};

static inline double recur(double last, double factor, double term) {
    return term + (factor == 0 ? 0 : factor * last);
}

static void recurrence_tile(const c10i_scan_tile *tile, c10i_scan_carry *carry) {
    double *y = tile->to;
    const double *x = tile->from;
    const double *factors = tile->factors;
    double *restrict running = carry->running.f64;
    const int64_t width = tile->width;
    const int64_t count = tile->rows * width;
    int64_t at = 0;
    for (; tile->first_row == 0 && at < width; at++)
        y[at] = running[at] = x[at];
    double last = *running;
    for (; width == 1 && at < count; at++)
        y[at] = last = recur(last, factors[at], x[at]);
    *running = last;
    for (; at < count; at += width) {
        C10I_INDEPENDENT
        for (int64_t i = 0; i < width; i++)
            y[at + i] = running[i] = recur(running[i], factors[at + i], x[at + i]);
    }
}

static const c10i_scan recurrence = {C10L_FLOAT64, {0}, recurrence_tile};

/* Functions of each of some doubles, in place, to the precision of float32 or of float64. */
typedef void array_function(double *values, int64_t count);

VEC_INLINE void apply_in_float32(vec_f32 (*function)(vec_f32), double *values, int64_t count) {
    float floats[C10I_SCAN_TILE];
    c10i_cast(floats, C10L_FLOAT32, values, C10L_FLOAT64, count);
    for (int64_t i = 0; i < count; i += VEC_LANES)
        vec_store(floats + i, function(c10i_load_up_to(floats + i, count - i)));
    c10i_cast(values, C10L_FLOAT64, floats, C10L_FLOAT32, count);
}

static void exp_f32(double *values, int64_t count) {
    apply_in_float32(vec_exp, values, count);
}

static void log1p_f32(double *values, int64_t count) {
    apply_in_float32(vec_log1p, values, count);
}

static void exp_f64(double *values, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): a tile has at least one column */
        values[i] = exp(values[i]);
    }
}

static void log1p_f64(double *values, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        values[i] = log1p(values[i]);
}

/* A column's sum of exponentials is exp(level) * (1 + rest). The level is one of its elements, and
 * moves only to one that is more than 1 above it. If it followed every new maximum, a slow rise
 * would round `rest` at each step; as it is, each move also shrinks the earlier errors.
 *
 * The two passes that go down the columns are cheap, and the functions run between them. */
static void scan_exponentials(const c10i_scan_tile *tile, c10i_scan_carry *carry,
                              array_function *take_exp, array_function *take_log1p) {
    const double *x = tile->from;
    double *levels = tile->to;
    const int64_t width = tile->width;
    const int64_t count = tile->rows * width;
    double shares[C10I_SCAN_TILE];
    bool moves[C10I_SCAN_TILE];
    for (int64_t i = 0; i < width; i++) {
        double level = carry->running.f64[i];
        for (int64_t at = i; at < count; at += width) {
            const double rise = x[at] == level ? 0 : x[at] - level; /* both may be infinite */
            moves[at] = rise > 1;
            shares[at] = moves[at] ? -rise : rise;
            levels[at] = level = moves[at] ? x[at] : level;
        }
        carry->running.f64[i] = level;
    }
    take_exp(shares, count);
    for (int64_t i = 0; i < width; i++) {
        double rest = carry->other.f64[i];
        for (int64_t at = i; at < count; at += width)
            shares[at] = rest = moves[at] ? (1 + rest) * shares[at] : rest + shares[at];
        carry->other.f64[i] = rest;
    }
    take_log1p(shares, count);
    for (int64_t at = 0; at < count; at++)
        levels[at] += shares[at];
}

static void exponentials_f32_tile(const c10i_scan_tile *tile, c10i_scan_carry *carry) {
    scan_exponentials(tile, carry, exp_f32, log1p_f32);
}

static void exponentials_f64_tile(const c10i_scan_tile *tile, c10i_scan_carry *carry) {
    scan_exponentials(tile, carry, exp_f64, log1p_f64);
}

static const c10i_scan exponentials_f32 = {C10L_FLOAT64, {-INFINITY}, exponentials_f32_tile};
static const c10i_scan exponentials_f64 = {C10L_FLOAT64, {-INFINITY}, exponentials_f64_tile};

/* An op's scans by the kind of its dtype. Those that it lacks are NULL. */
typedef struct scans {
    const c10i_scan *f32; /* also for half types */
    const c10i_scan *f64;
    const c10i_scan *i64;   /* for all integers */
    const c10i_scan *truth; /* for bool */
    const c10i_scan *complex;
} scans;

static c10l_status scan_along(scans op, const c10l_plan *plan, c10l_tensor *input,
                              c10l_tensor *factors, int64_t dim) {
    const c10i_scan *scan = NULL;
    if (c10i_is_among(plan->dtype, C10I_CPU_FLOATS))
        scan = plan->dtype == C10L_FLOAT64 ? op.f64 : op.f32;
    else if (c10i_is_among(plan->dtype, C10I_CPU_INTEGERS))
        scan = op.i64;
    else if (plan->dtype == C10L_BOOL)
        scan = op.truth;
    else if (c10i_is_among(plan->dtype, C10I_CPU_COMPLEX))
        scan = op.complex;
    if (!scan)
        return c10i_fail_dtype(plan->dtype);
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_STORABLE, input, factors));
    return c10i_run_scan(scan, plan, input, factors, dim);
}

c10l_status c10i_cpu_cumsum(const c10l_plan *plan, const c10l_cumsum_args *args) {
    const scans op = {&sums_f32, &sums_f64, &sums_i64, .complex = &complex_sums};
    return scan_along(op, plan, args->self, C10L_NONE, args->dim);
}

c10l_status c10i_cpu_cumprod(const c10l_plan *plan, const c10l_cumprod_args *args) {
    const scans op = {&products_f32, &products_f64, &products_i64, .complex = &complex_products};
    return scan_along(op, plan, args->self, C10L_NONE, args->dim);
}

c10l_status c10i_cpu_cummax(const c10l_plan *plan, const c10l_cummax_args *args) {
    const scans op = {&maxima_f32, &maxima_f64, &maxima_i64, &maxima_i64};
    return scan_along(op, plan, args->self, C10L_NONE, args->dim);
}

c10l_status c10i_cpu_cummin(const c10l_plan *plan, const c10l_cummin_args *args) {
    const scans op = {&minima_f32, &minima_f64, &minima_i64, &minima_i64};
    return scan_along(op, plan, args->self, C10L_NONE, args->dim);
}

c10l_status c10i_cpu_logcumsumexp(const c10l_plan *plan, const c10l_logcumsumexp_args *args) {
    const scans op = {&exponentials_f32, &exponentials_f64, .complex = &complex_exponentials};
    return scan_along(op, plan, args->self, C10L_NONE, args->dim);
}

c10l_status c10i_cpu_linear_recurrence(const c10l_plan *plan,
                                       const c10l_linear_recurrence_args *args) {
    const scans op = {&recurrence, &recurrence, .complex = &complex_sums};
    return scan_along(op, plan, args->self, args->factors, args->dim);
}
