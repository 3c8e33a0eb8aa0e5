/* One pass over memory. A state is the largest element so far, and the sum of the weights
 * exp(x - largest). The largest itself weighs 1 even if it is infinite, which settles those cases.
 */
#include "cpu/driver/fold.h"
#include "cpu_kernels.h"

typedef struct mass_f32 {
    float largest;
    float sum;
} mass_f32;

/* Up to 16 states side by side. */
typedef struct masses {
    vec_f32 largest;
    vec_f32 sum;
} masses;

static masses load_masses(const mass_f32 *from, int64_t count) {
    float largest[VEC_LANES] = {0};
    float sums[VEC_LANES] = {0};
    for (int64_t i = 0; i < c10i_min(count, VEC_LANES); i++) {
        largest[i] = from[i].largest;
        sums[i] = from[i].sum;
    }
    return (masses){vec_load(largest), vec_load(sums)};
}

static void store_masses(mass_f32 *to, masses from, int64_t count) {
    float largest[VEC_LANES];
    float sums[VEC_LANES];
    vec_store(largest, from.largest);
    vec_store(sums, from.sum);
    for (int64_t i = 0; i < c10i_min(count, VEC_LANES); i++)
        to[i] = (mass_f32){largest[i], sums[i]};
}

VEC_INLINE vec_f32 weight_f32(vec_f32 x, vec_f32 largest) {
    return vec_exp(vec_select(vec_eq(x, largest), vec_zero(), vec_sub(x, largest)));
}

/* A NaN may get lost here, but then spreads through the sum. */
VEC_INLINE vec_f32 larger_number(vec_f32 largest, vec_f32 x) {
    return vec_greater_or_second(x, largest);
}

static const c10i_vector_fold find_largest = {-INFINITY, larger_number, larger_number,
                                              c10i_largest_lane};

static void weigh_along_f32(void *states, const c10i_slab *slab) {
    const int64_t depth = slab->depth;
    const int64_t tail = depth % VEC_LANES;
    for (int64_t i = 0; i < slab->width; i++) {
        const float *from = (const float *)(slab->data + i * slab->width_step);
        const float largest = c10i_fold_floats(find_largest, from, depth);
        const vec_f32 shift = vec_splat(largest);
        vec_f32 sum = vec_zero();
        if (tail > 0)
            sum = vec_select(vec_first_lanes(tail),
                             weight_f32(vec_load_first(from + depth - tail, tail), shift), sum);
        for (int64_t k = 0; k < depth - tail; k += VEC_LANES)
            sum = vec_add(sum, weight_f32(vec_load(from + k), shift));
        ((mass_f32 *)states)[i] = (mass_f32){largest, vec_sum(sum)};
    }
}

static void weigh_across_f32(void *states, const c10i_slab *slab) {
    const int64_t step = slab->depth_step / (int64_t)sizeof(float);
    for (int64_t i = 0; i < slab->width; i += VEC_LANES) {
        const float *from = (const float *)slab->data + i;
        const int64_t lanes = slab->width - i;
        masses group = {c10i_fold_vectors(find_largest, from, step, slab->depth, lanes),
                        vec_zero()};
        for (int64_t k = 0; k < slab->depth; k++)
            group.sum = vec_add(group.sum,
                                weight_f32(c10i_load_up_to(from + k * step, lanes), group.largest));
        store_masses((mass_f32 *)states + i, group, lanes);
    }
}

static void merge_f32(void *states, const void *others, int64_t count) {
    for (int64_t i = 0; i < count; i += VEC_LANES) {
        const masses a = load_masses((const mass_f32 *)states + i, count - i);
        const masses b = load_masses((const mass_f32 *)others + i, count - i);
        const vec_f32 largest = larger_number(a.largest, b.largest);
        const vec_f32 sum = vec_fma(a.sum, weight_f32(a.largest, largest),
                                    vec_mul(b.sum, weight_f32(b.largest, largest)));
        store_masses((mass_f32 *)states + i, (masses){largest, sum}, count - i);
    }
}

static void finish_f32(void *results, const void *states, int64_t count, const void *constants) {
    (void)constants;
    for (int64_t i = 0; i < count; i += VEC_LANES) {
        const masses group = load_masses((const mass_f32 *)states + i, count - i);
        c10i_store_up_to((float *)results + i, vec_add(group.largest, vec_log(group.sum)),
                         count - i);
    }
}

typedef struct mass_f64 {
    double largest;
    double sum;
} mass_f64;

static double weight_f64(double x, double largest) {
    return x == largest ? 1 : exp(x - largest);
}

/* For either direction. */
static void weigh_f64(void *states, const c10i_slab *slab) {
    const int64_t step = slab->depth_step / (int64_t)sizeof(double);
    for (int64_t i = 0; i < slab->width; i++) {
        const double *from = (const double *)(slab->data + i * slab->width_step);
        mass_f64 mass = {-INFINITY, 0};
        for (int64_t k = 0; k < slab->depth; k++)
            mass.largest = from[k * step] > mass.largest ? from[k * step] : mass.largest;
        for (int64_t k = 0; k < slab->depth; k++)
            mass.sum += weight_f64(from[k * step], mass.largest);
        ((mass_f64 *)states)[i] = mass;
    }
}

static void merge_f64(void *states, const void *others, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        const mass_f64 a = ((const mass_f64 *)states)[i];
        const mass_f64 b = ((const mass_f64 *)others)[i];
        const double largest = b.largest > a.largest ? b.largest : a.largest;
        ((mass_f64 *)states)[i] = (mass_f64){largest, a.sum * weight_f64(a.largest, largest) +
                                                          b.sum * weight_f64(b.largest, largest)};
    }
}

static void finish_f64(void *results, const void *states, int64_t count, const void *constants) {
    (void)constants;
    const mass_f64 *mass = states;
    for (int64_t i = 0; i < count; i++)
        ((double *)results)[i] = mass[i].largest + log(mass[i].sum);
}

c10l_status c10i_cpu_logsumexp(const c10l_plan *plan, const c10l_logsumexp_args *args) {
    static const c10i_reducer reducers[] = {
        {C10L_FLOAT32, sizeof(mass_f32), false, weigh_along_f32, weigh_across_f32, merge_f32},
        {C10L_FLOAT64, sizeof(mass_f64), false, weigh_f64, weigh_f64, merge_f64},
    };
    c10i_reduction reduction = c10i_plain_reduction(plan, reducers);
    reduction.results[0].finish = plan->dtype == C10L_FLOAT64 ? finish_f64 : finish_f32;
    return c10i_reduce(plan, args->self, &reduction);
}
