/* Factories whose elements follow from their positions. */
#include "ops/core/planner.h"
#include "tensor/scalar.h"

#include <inttypes.h>
#include <math.h>

static c10l_status fail_range(c10l_status status, const char *cause, const c10l_arange_args *args) {
    return c10l_fail(status, "%s (start %s, end %s, step %s)", cause,
                     c10i_format_scalar(&args->start).chars, c10i_format_scalar(&args->end).chars,
                     c10i_format_scalar(&args->step).chars);
}

static c10l_status fail_direction(const c10l_arange_args *args) {
    return fail_range(C10L_ERROR_RUNTIME, "the step leads away from the end", args);
}

static c10l_status fail_length(const c10l_arange_args *args) {
    return fail_range(C10L_ERROR_RUNTIME, "the length overflows", args);
}

static c10l_dtype result_dtype(c10l_dtype asked, const c10l_tensor *out, c10l_dtype natural) {
    if (asked != C10L_DTYPE_AUTO)
        return asked;
    return out ? out->dtype : natural;
}

static c10l_status choose_dtype(const c10l_arange_args *args, const c10l_tensor *out,
                                c10l_dtype *dtype) {
    const bool all_integers = args->start.kind < C10L_SCALAR_FLOAT &&
                              args->end.kind < C10L_SCALAR_FLOAT &&
                              args->step.kind < C10L_SCALAR_FLOAT;
    *dtype = result_dtype(args->dtype, out, all_integers ? C10L_INT64 : c10l_get_default_dtype());
    if (c10i_is_float8(*dtype))
        return c10i_fail_dtype(*dtype);
    const c10i_kind kind = c10i_kind_of(*dtype);
    return kind == C10I_KIND_INT || kind == C10I_KIND_FLOAT ? C10L_OK : c10i_fail_dtype(*dtype);
}

static c10l_status check_bounds(const c10l_arange_args *args) {
    C10I_TRY(c10i_check_fits(&args->start, C10L_FLOAT64));
    C10I_TRY(c10i_check_fits(&args->end, C10L_FLOAT64));
    C10I_TRY(c10i_check_fits(&args->step, C10L_FLOAT64));
    const double start = c10i_scalar_to_double(&args->start);
    const double end = c10i_scalar_to_double(&args->end);
    const double step = c10i_scalar_to_double(&args->step);
    if (step == 0 || isnan(step))
        return fail_range(C10L_ERROR_RUNTIME, "the step must be a nonzero number", args);
    if (!isfinite(start) || !isfinite(end))
        return fail_range(C10L_ERROR_RUNTIME, "the bounds must be finite", args);
    return (step > 0 ? end >= start : end <= start) ? C10L_OK : fail_direction(args);
}

/* Drops a fraction. */
static c10l_status make_integer(c10l_scalar *scalar) {
    C10I_TRY(c10i_check_fits(scalar, C10L_INT64));
    int64_t integer;
    c10i_scalar_store(&integer, C10L_INT64, scalar);
    *scalar = *C10L_INT(integer);
    return C10L_OK;
}

/* In unsigned arithmetic, which holds the distance between any two int64 values. */
static c10l_status exact_length(c10l_arange_args *args, int64_t *length) {
    C10I_TRY(make_integer(&args->start));
    C10I_TRY(make_integer(&args->end));
    C10I_TRY(make_integer(&args->step));
    if (args->step.integer == 0)
        return fail_range(C10L_ERROR_VALUE, "the step must be nonzero as an integer", args);
    const bool rises = args->step.integer > 0;
    const int64_t low = rises ? args->start.integer : args->end.integer;
    const int64_t high = rises ? args->end.integer : args->start.integer;
    if (high < low)
        return fail_direction(args);
    const uint64_t distance = (uint64_t)high - (uint64_t)low;
    const uint64_t stride = rises ? (uint64_t)args->step.integer : -(uint64_t)args->step.integer;
    const uint64_t count = distance / stride + (distance % stride != 0);
    *length = (int64_t)count;
    return count <= INT64_MAX ? C10L_OK : fail_length(args);
}

static c10l_status rounded_length(const c10l_arange_args *args, int64_t *length) {
    const double distance = c10i_scalar_to_double(&args->end) - c10i_scalar_to_double(&args->start);
    const double count = ceil(distance / c10i_scalar_to_double(&args->step));
    if (!(count < 0x1p63))
        return fail_length(args);
    *length = (int64_t)count;
    return C10L_OK;
}

/* For an integer dtype, the kernel gets `start` and `step` as integers. */
c10l_status c10i_arange_shape(c10i_planner *planner, c10l_arange_args *args) {
    c10l_dtype dtype;
    int64_t length = 0;
    C10I_TRY(choose_dtype(args, planner->targets[0], &dtype));
    C10I_TRY(check_bounds(args));
    C10I_TRY(dtype == C10L_INT64 ? exact_length(args, &length) : rounded_length(args, &length));
    if (c10i_kind_of(dtype) == C10I_KIND_INT) {
        C10I_TRY(make_integer(&args->start));
        C10I_TRY(make_integer(&args->step));
    }
    return c10i_declare_uncast_output(planner, &length, 1, dtype);
}

/* For an integer dtype, the kernel gets the bounds as integers. A single step has `end` = `start`.
 */
c10l_status c10i_linspace_shape(c10i_planner *planner, c10l_linspace_args *args) {
    const c10l_dtype natural = c10i_promote_with_scalar(
        c10i_promote_with_scalar(c10l_get_default_dtype(), &args->start), &args->end);
    const c10l_dtype dtype = result_dtype(args->dtype, planner->targets[0], natural);
    if (args->steps < 0)
        return c10l_fail(C10L_ERROR_RUNTIME, "the number of steps is negative: %" PRId64,
                         args->steps);
    if (c10i_kind_of(natural) == C10I_KIND_COMPLEX && c10i_kind_of(dtype) != C10I_KIND_COMPLEX)
        return c10l_fail(C10L_ERROR_RUNTIME, "a complex bound needs a complex dtype, not %s",
                         c10l_dtype_name(dtype));
    if (c10i_is_float8(dtype) || (dtype == C10L_BOOL && args->steps > 1))
        return c10i_fail_dtype(dtype);
    if (args->steps == 1)
        args->end = args->start;
    c10l_scalar *bounds[] = {&args->start, &args->end};
    for (int i = 0; i < 2 && args->steps > 0; i++) {
        C10I_TRY(c10i_check_fits(bounds[i], dtype));
        if (c10i_kind_of(dtype) == C10I_KIND_INT) {
            int64_t element;
            c10i_scalar_store(&element, dtype, bounds[i]);
            *bounds[i] = c10i_scalar_load(&element, dtype);
        }
    }
    return c10i_declare_uncast_output(planner, &args->steps, 1, dtype);
}

c10l_status c10i_eye_shape(c10i_planner *planner, c10l_eye_args *args) {
    const int64_t sizes[] = {args->n, args->m.present ? args->m.value : args->n};
    const c10l_dtype dtype =
        result_dtype(args->dtype, planner->targets[0], c10l_get_default_dtype());
    return c10i_declare_uncast_output(planner, sizes, 2, dtype);
}
