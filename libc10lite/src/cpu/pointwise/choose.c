/* Ops that choose each element from among their inputs: clamp, where and masked_fill. */
#include "cpu/pointwise/bytes.h"
#include "tensor/scalar.h"

#include <math.h>
#include <stdalign.h>

VEC_INLINE vec_f32 clamp_f32(const vec_f32 *x) {
    return vec_minimum(vec_maximum(x[0], x[1]), x[2]);
}

static inline double clamp_f64(const double *x) {
    return c10i_minimum_f64(c10i_maximum_f64(x[0], x[1]), x[2]);
}

static inline int64_t clamp_int(const int64_t *x) {
    return c10i_min(c10i_max(x[0], x[1]), x[2]);
}

static inline uint8_t clamp_byte(const uint8_t *x) {
    const uint8_t raised = x[0] > x[1] ? x[0] : x[1];
    return raised < x[2] ? raised : x[2];
}

C10I_DEFINE_FLOAT_LOOPS(clamp, 1, 2)
C10I_DEFINE_INT_LOOPS(clamp, 1, 2)
C10I_SCALAR_LOOP(clamp_byte_loop, uint8_t, uint8_t, uint8_t, +, clamp_byte(x), 1, 2)
static const c10i_loops clamp_loops = {C10I_FLOAT_LOOPS(clamp), C10I_INT_LOOPS(clamp)};

/* An infinity is no bound for integers either, since converting it saturates. */
static c10l_scalar bound_or(c10l_scalar bound, double unbounded) {
    return bound.kind == C10L_SCALAR_NONE ? *C10L_FLOAT(unbounded) : bound;
}

/* A missing bound counts too: the ends of int32, which it saturates to, wrap to 0 and 255. */
static bool is_byte(c10l_scalar bound) {
    return bound.kind == C10L_SCALAR_NONE ||
           (bound.kind == C10L_SCALAR_INT && (uint64_t)bound.integer <= UINT8_MAX);
}

c10l_status c10i_cpu_clamp(const c10l_plan *plan, const c10l_clamp_args *args) {
    const c10l_scalar bounds[] = {bound_or(args->min, -INFINITY), bound_or(args->max, INFINITY)};
    const uint32_t bytes = is_byte(args->min) && is_byte(args->max) ? C10I_UNSIGNED_BYTES : 0;
    return c10i_elementwise_or_bytes(plan, &clamp_loops, bounds, 2, clamp_byte_loop, bytes);
}

#define between_f32 clamp_f32
#define between_f64 clamp_f64
#define between_int clamp_int
C10I_DEFINE_FLOAT_LOOPS(between, 3, 0)
C10I_DEFINE_INT_LOOPS(between, 3, 0)

c10l_status c10i_cpu_clamp_tensors(const c10l_plan *plan, const c10l_clamp_tensors_args *args) {
    static const c10i_loops loops = {C10I_FLOAT_LOOPS(between), C10I_INT_LOOPS(between)};
    if (args->max == C10L_NONE)
        return c10i_cpu_maximum(plan, &(c10l_maximum_args){args->self, args->min});
    if (args->min == C10L_NONE)
        return c10i_cpu_minimum(plan, &(c10l_minimum_args){args->self, args->max});
    return c10i_elementwise(plan, &loops, NULL, 0);
}

/* Choosing moves bits, so one loop serves every dtype of a size. The types are loosely aligned, as
 * complex elements are. */
typedef uint8_t bits1;
typedef uint16_t bits2 __attribute__((may_alias));
typedef uint32_t bits4 __attribute__((may_alias, aligned(2)));
typedef uint64_t bits8 __attribute__((may_alias, aligned(4)));
typedef struct __attribute__((may_alias)) bits16 {
    uint64_t halves[2];
} bits16;

#define DEFINE_CHOICES(size)                                                                       \
    static void where##size(void *out, const void *const *in, const void *constants,               \
                            int64_t count) {                                                       \
        (void)constants;                                                                           \
        const uint8_t *condition = in[0];                                                          \
        const bits##size *if_true = in[1];                                                         \
        const bits##size *if_false = in[2];                                                        \
        C10I_INDEPENDENT                                                                           \
        for (int64_t i = 0; i < count; i++) {                                                      \
            const bits##size first = if_true[i];                                                   \
            const bits##size second = if_false[i];                                                 \
            ((bits##size *)out)[i] = condition[i] ? first : second;                                \
        }                                                                                          \
    }                                                                                              \
    static void fill##size(void *out, const void *const *in, const void *constants,                \
                           int64_t count) {                                                        \
        const bits##size *self = in[0];                                                            \
        const uint8_t *mask = in[1];                                                               \
        const bits##size value = *(const bits##size *)constants;                                   \
        C10I_INDEPENDENT                                                                           \
        for (int64_t i = 0; i < count; i++) {                                                      \
            const bits##size kept = self[i];                                                       \
            ((bits##size *)out)[i] = mask[i] ? value : kept;                                       \
        }                                                                                          \
    }

DEFINE_CHOICES(1)
DEFINE_CHOICES(2)
DEFINE_CHOICES(4)
DEFINE_CHOICES(8)
DEFINE_CHOICES(16)

/* `loops` is indexed by the logarithm of the item size, and operand `mask_at` is the bool one. */
static c10l_status choose(const c10l_plan *plan, const c10i_loop *loops, int mask_at,
                          const void *constants) {
    c10i_map_job job = {.iter = &plan->iter, .constants = constants};
    job.loop = loops[__builtin_ctzll((uint64_t)c10i_item_size(plan->dtype))];
    for (int k = 0; k < plan->iter.operand_count; k++) {
        job.loop_dtypes[k] = k == mask_at ? C10L_BOOL : plan->dtype;
        job.via_dtypes[k] = job.loop_dtypes[k];
    }
    return c10i_map(&job);
}

c10l_status c10i_cpu_where(const c10l_plan *plan, const c10l_where_args *args) {
    C10I_TRY(c10i_check_among(plan->dtype, C10I_CPU_STORABLE));
    (void)args;
    static const c10i_loop loops[] = {where1, where2, where4, where8, where16};
    return choose(plan, loops, 1, NULL);
}

c10l_status c10i_cpu_masked_fill(const c10l_plan *plan, const c10l_masked_fill_args *args) {
    C10I_TRY(c10i_check_among(plan->dtype, C10I_CPU_STORABLE));
    static const c10i_loop loops[] = {fill1, fill2, fill4, fill8, fill16};
    alignas(C10I_MAX_ITEM_SIZE) char value[C10I_MAX_ITEM_SIZE];
    c10i_scalar_store(value, plan->dtype, &args->value);
    return choose(plan, loops, 2, value);
}
