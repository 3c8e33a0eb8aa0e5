/* A custom op, swiglu(gate, up) = gate * sigmoid(beta * gate) * up, as a library to load. */
#include <c10lite/c10lite.h>
#include <c10lite/vec.h>

/* Below this many elements, waking another thread costs more than it saves. */
enum { GRAIN = 16384 };

typedef struct job {
    const float *gate;
    const float *up;
    float *out;
    float beta;
} job;

static inline vec_f32 swiglu(vec_f32 gate, vec_f32 up, float beta) {
    const vec_f32 denominator = vec_add(vec_splat(1), vec_exp(vec_mul(gate, vec_splat(-beta))));
    return vec_mul(vec_div(gate, denominator), up);
}

static c10l_status run_range(void *context, int64_t begin, int64_t end) {
    const job *work = context;
    int64_t i = begin;
    for (; i + VEC_LANES <= end; i += VEC_LANES)
        vec_store(work->out + i,
                  swiglu(vec_load(work->gate + i), vec_load(work->up + i), work->beta));

    /* The tail runs the same formula, so an element's result does not depend on where it lies. */
    const vec_f32 gate = vec_load_first(work->gate + i, end - i);
    const vec_f32 up = vec_load_first(work->up + i, end - i);
    vec_store_first(work->out + i, swiglu(gate, up, work->beta), end - i);
    return C10L_OK;
}

/* The arguments match the schema, and none is NULL. This also serves the meta device, which needs
 * only the checks and the result's shape. */
static c10l_status swiglu_kernel(void *context, const c10l_op *op, c10l_keyset keys,
                                 const c10l_value *args, c10l_value *results) {
    (void)context, (void)op, (void)keys;
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *gate = args[0].tensor;
    c10l_tensor *up = args[1].tensor;
    if (c10l_tensor_dtype(gate) != C10L_FLOAT32 || c10l_tensor_dtype(up) != C10L_FLOAT32)
        return c10l_fail(C10L_ERROR_TYPE, "expected float32, got %s and %s",
                         c10l_dtype_name(c10l_tensor_dtype(gate)),
                         c10l_dtype_name(c10l_tensor_dtype(up)));
    const c10l_device device = c10l_tensor_device(gate);
    if (c10l_tensor_device(up) != device)
        return c10l_fail(C10L_ERROR_RUNTIME, "gate and up are on different devices");

    up = c10l_defer(c10l_contiguous(c10l_defer(c10l_expand(up, c10l_sizes(gate), c10l_dim(gate)))));
    gate = c10l_defer(c10l_contiguous(gate));
    c10l_tensor *out = up ? c10l_empty_like(gate) : NULL;
    if (!out)
        return c10l_last_error();

    /* The caller owns the results from here on, also if the rest fails. */
    results[0] = (c10l_value){.tag = C10L_TAG_TENSOR, .tensor = out};
    job work = {c10l_data(gate), c10l_data(up), c10l_data(out), (float)args[2].real};
    return device == C10L_CPU ? c10l_parallel_for(0, c10l_numel(out), GRAIN, run_range, &work)
                              : C10L_OK;
}

/* The registrations are kept for as long as the process lives. */
c10l_status c10l_library_init(void) {
    static c10l_registration *definition;
    static c10l_registration *cpu;
    static c10l_registration *meta;
    definition =
        c10l_op_define("example::swiglu(Tensor gate, Tensor up, *, float beta=1) -> Tensor");
    const c10l_op *op = c10l_registration_op(definition);
    cpu = c10l_register_kernel(op, C10L_KEY_CPU, swiglu_kernel, NULL, NULL);
    meta = c10l_register_kernel(op, C10L_KEY_META, swiglu_kernel, NULL, NULL);
    if (cpu && meta)
        return C10L_OK;
    c10l_release(meta);
    c10l_release(cpu);
    c10l_release(definition);
    return c10l_last_error();
}
