/* cdist and pdist. Large float32 Euclidean distances may come from |a|^2 + |b|^2 - 2ab. The pairs
 * for which that cancels are then done again from their differences, as all other distances are
 * from the start. */
#include "ops/linalg/cdist.h"

#include "cpu/driver/lanes.h"
#include "cpu/driver/staging.h"
#include "cpu/linalg/cdist_direct.h"
#include "cpu_kernels.h"

enum {
    SUM_BLOCK = 64 * VEC_LANES, /* squares that are summed in float32 before a double takes over */

    /* A task's block of products takes 384 KiB, and is finished from the second-level cache. */
    PRODUCT_ROWS = 256,
    PRODUCT_COLUMNS = 8 * C10I_GEMM_COLUMN_MULTIPLE,

    SMALLEST_PRODUCT = 32,  /* in each of its three sizes, to repay packing and the squares */
    MOST_CANCELLATION = 16, /* the factor by which a square may fall short: 4 bits are lost */
};

/* A NULL `b` stands for the origin. */
static float squared_distance(const float *a, const float *b, int64_t depth) {
    double total = 0;
    for (int64_t first = 0; first < depth; first += SUM_BLOCK) {
        const int64_t end = c10i_min(first + SUM_BLOCK, depth);
        vec_f32 sum = vec_zero();
        for (int64_t k = first; k < end; k += VEC_LANES) {
            const vec_f32 x = c10i_load_up_to(a + k, end - k);
            const vec_f32 gap = b ? vec_sub(x, c10i_load_up_to(b + k, end - k)) : x;
            sum = vec_fma(gap, gap, sum);
        }
        total += vec_sum(sum);
    }
    return (float)total;
}

/* Turns -2ab into distances. A NaN or an overflow fails the test for cancellation too. */
static void finish_products(float *products, const float *point, const float *others,
                            const float *squares, int64_t count, int64_t depth) {
    const vec_f32 own_square = vec_splat(squared_distance(point, NULL, depth));
    for (int64_t i = 0; i < count; i += VEC_LANES) {
        const int64_t lanes = c10i_min(VEC_LANES, count - i);
        const vec_f32 both = vec_add(own_square, c10i_load_up_to(squares + i, lanes));
        const vec_f32 square = vec_add(both, c10i_load_up_to(products + i, lanes));
        const vec_mask is_sound =
            vec_lt(vec_mul(both, vec_splat(1.0F / MOST_CANCELLATION)), square);
        c10i_store_up_to(products + i, vec_sqrt(square), lanes);
        for (uint32_t left = ~vec_mask_to_bits(is_sound) & ((1U << lanes) - 1); left;
             left &= left - 1) {
            const int64_t other = i + __builtin_ctz(left);
            products[other] = sqrtf(squared_distance(point, others + other * depth, depth));
        }
    }
}

static c10i_gemm product_of(const distances *job, block of) {
    return (c10i_gemm){of.rows, job->depth, of.columns, of.a, c10i_transposed(of.b), {.f32 = -2}};
}

/* The scratch space has the squares of the points of x2, the products, and what computes those. */
static void measure_by_product(const void *context, int64_t task, void *scratch) {
    static const float zeros[PRODUCT_COLUMNS];
    const distances *job = context;
    const block here = block_of_task(job, task);
    const float *points = (const float *)here.a.data;
    const float *others = (const float *)here.b.data;
    float *squares = scratch;
    float *products = squares + PRODUCT_COLUMNS;
    for (int64_t i = 0; i < here.columns; i++)
        squares[i] = squared_distance(others + i * job->depth, NULL, job->depth);

    c10i_gemm product = product_of(job, here);
    product.sums = products;
    product.sums_stride = PRODUCT_COLUMNS;
    product.start = zeros;
    c10i_gemm_run(job->path, &product, products + here.rows * PRODUCT_COLUMNS);
    for (int64_t row = 0; row < here.rows; row++, products += PRODUCT_COLUMNS) {
        finish_products(products, points + row * job->depth, others, squares, here.columns,
                        job->depth);
        store_row(job, &here, row, products);
    }
}

static c10i_tasks product_tasks(distances *job) {
    job->block_rows = c10i_min(job->rows, PRODUCT_ROWS);
    job->block_columns = PRODUCT_COLUMNS;
    const c10i_gemm first = product_of(job, block_of_task(job, 0));
    job->path = c10i_gemm_choose(&first);
    const int64_t bytes =
        (job->block_rows + 1) * PRODUCT_COLUMNS * (int64_t)sizeof(float) +
        c10i_gemm_scratch_bytes(C10L_FLOAT32, job->block_rows, job->depth, PRODUCT_COLUMNS);
    return (c10i_tasks){measure_by_product, job, count_blocks(job), bytes};
}

static c10l_status measure(distances *job, bool may_multiply) {
    /* What a power and a store cost, in multiply-adds. */
    enum { POWER_COST = 32, DEPTH_PER_STORE = 16 };
    const bool multiplies =
        may_multiply && job->kind == NORM_2 && job->a->dtype == C10L_FLOAT32 &&
        c10i_min(c10i_min(job->rows, job->columns), job->depth) >= SMALLEST_PRODUCT;
    const c10i_tasks tasks = multiplies ? product_tasks(job) : c10i_difference_tasks(job);
    const double work = (double)job->output->numel * ((double)job->depth + DEPTH_PER_STORE);
    return c10i_run_tasks(&tasks, c10i_threads_for(work * (job->kind == NORM_P ? POWER_COST : 2)));
}

static c10l_status find_distances(const c10l_plan *plan, const c10l_cdist_args *args,
                                  bool is_triangle) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, args->x1, args->x2));
    const c10l_dtype dtype = c10i_gemm_sum_dtype(plan->dtype);
    C10I_STAGING(staging);
    distances job = {
        .a = c10i_stage_input(&staging, args->x1, dtype),
        .b = c10i_stage_input(&staging, args->x2, dtype),
        .output = plan->outputs[0],
        .is_triangle = is_triangle,
        .kind = norm_of_order(args->p),
        .p = args->p,
        .rows = args->x1->sizes[args->x1->ndim - 2],
        .columns = args->x2->sizes[args->x2->ndim - 2],
        .depth = args->x1->sizes[args->x1->ndim - 1],
    };
    C10I_TRY(staging.status);
    return job.depth > 0 ? measure(&job, c10i_cdist_may_multiply(args))
                         : c10i_fill(plan->outputs[0], C10L_INT(0));
}

c10l_status c10i_cpu_cdist(const c10l_plan *plan, const c10l_cdist_args *args) {
    return find_distances(plan, args, false);
}

c10l_status c10i_cpu_pdist(const c10l_plan *plan, const c10l_pdist_args *args) {
    const c10l_cdist_args square = {args->self, args->self, args->p,
                                    "donot_use_mm_for_euclid_dist"};
    return find_distances(plan, &square, true);
}
