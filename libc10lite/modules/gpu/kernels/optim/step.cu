/* The fused steps of SGD and Adam. They round exactly where the CPU's do, and so give the same
 * bits. */
#include "device/packets.cuh"
#include "device/registration.cuh"

#include <math.h>

namespace {

constexpr int MAX_DIMS = 8; /* after merging; each enlarges the kernel's arguments */

/* A rule updates one element. Its operands are the gradient, the parameter and then the state. */
enum { GRAD, PARAM, STATE, MAX_OPERANDS = STATE + 3 };

struct Sgd {
    enum { VELOCITY = STATE, OPERANDS };
    float sign;
    float decay;
    float momentum;
    float undampened;
    float minus_lr;
    bool decays;
    bool has_momentum;
    bool nesterov;
    bool first_step;

    __host__ __device__ bool uses(int operand) const {
        return operand != VELOCITY || has_momentum;
    }

    __device__ void operator()(float (&x)[OPERANDS]) const {
        float grad = x[GRAD] * sign;
        if (decays)
            grad = fmaf(x[PARAM], decay, grad);
        if (has_momentum) {
            x[VELOCITY] = first_step ? grad : fmaf(grad, undampened, x[VELOCITY] * momentum);
            grad = nesterov ? fmaf(x[VELOCITY], momentum, grad) : x[VELOCITY];
        }
        x[PARAM] = fmaf(grad, minus_lr, x[PARAM]);
    }
};

struct Adam {
    enum { MEAN = STATE, SQUARE, MAX_SQUARE, OPERANDS };
    float sign;
    float coupled_decay;
    float shrinkage; /* of the parameter, by decoupled decay */
    float weight;    /* of the lerp from the mean to the gradient, from its nearer end */
    float beta2;
    float square_weight;
    float root_correction;
    float eps;
    float minus_step_size;
    bool decays;
    bool from_grad; /* that end is the gradient */
    bool amsgrad;

    __host__ __device__ bool uses(int operand) const {
        return operand != MAX_SQUARE || amsgrad;
    }

    __device__ void operator()(float (&x)[OPERANDS]) const {
        const float param = x[PARAM] * shrinkage;
        float grad = x[GRAD] * sign;
        if (decays)
            grad = fmaf(param, coupled_decay, grad);
        x[MEAN] = fmaf(weight, grad - x[MEAN], from_grad ? grad : x[MEAN]);
        x[SQUARE] = fmaf(square_weight * grad, grad, x[SQUARE] * beta2);
        const bool keeps_max = amsgrad && (x[MAX_SQUARE] > x[SQUARE] || isnan(x[MAX_SQUARE]));
        x[MAX_SQUARE] = keeps_max ? x[MAX_SQUARE] : x[SQUARE];
        x[PARAM] =
            param + minus_step_size * x[MEAN] / (sqrtf(x[MAX_SQUARE]) / root_correction + eps);
    }
};

/* The dimensions are in the order of the parameter's strides, innermost first, and merged. */
struct Operands {
    void *data[MAX_OPERANDS];
    int64_t numel;
    int ndim;
    int64_t sizes[MAX_DIMS];
    int64_t strides[MAX_DIMS][MAX_OPERANDS];
};

/* False if there are too many dimensions. */
bool lay_out(Operands *operands, const c10l_tensor *const *tensors, int count) {
    const c10l_tensor *param = tensors[PARAM];
    int order[C10L_MAX_DIMS];
    int ordered = 0;
    for (int d = static_cast<int>(c10l_dim(param)) - 1; d >= 0; d--) {
        if (c10l_size(param, d) == 1)
            continue;
        int at = ordered++;
        for (; at > 0 && c10l_stride(param, order[at - 1]) > c10l_stride(param, d); at--)
            order[at] = order[at - 1];
        order[at] = d;
    }
    *operands = {{}, c10l_numel(param), 0, {1}, {}};
    for (int k = 0; k < count; k++)
        operands->data[k] = data_of(tensors[k]);
    for (int i = 0; i < ordered; i++) {
        const int last = operands->ndim - 1;
        bool merges = last >= 0;
        for (int k = 0; merges && k < count; k++)
            merges = c10l_stride(tensors[k], order[i]) ==
                     operands->strides[last][k] * operands->sizes[last];
        if (merges) {
            operands->sizes[last] *= c10l_size(param, order[i]);
            continue;
        }
        if (++operands->ndim > MAX_DIMS)
            return false;
        operands->sizes[last + 1] = c10l_size(param, order[i]);
        for (int k = 0; k < count; k++)
            operands->strides[last + 1][k] = c10l_stride(tensors[k], order[i]);
    }
    return true;
}

bool has_packets(const Operands &operands, int count) {
    bool has = operands.ndim == 1;
    for (int k = 0; k < count; k++)
        has = has && operands.strides[0][k] == 1 && is_packet_aligned(operands.data[k]);
    return has;
}

/* The elements that a packet of T has, of an operand of S. A wider S takes several packets. */
template <typename S, typename T>
__device__ void load_operand(FloatPacket<T> &packet, const void *data, int64_t at) {
#pragma unroll
    for (int i = 0; i < FloatPacket<T>::SIZE; i += FloatPacket<S>::SIZE) {
        const FloatPacket<S> part = load_aligned(static_cast<const S *>(data) + at + i);
        memcpy(packet.items + i, part.items, sizeof part.items);
    }
}

template <typename S, typename T>
__device__ void store_operand(const FloatPacket<T> &packet, void *data, int64_t at) {
#pragma unroll
    for (int i = 0; i < FloatPacket<T>::SIZE; i += FloatPacket<S>::SIZE) {
        FloatPacket<S> part;
        memcpy(part.items, packet.items + i, sizeof part.items);
        store_aligned(static_cast<S *>(data) + at + i, part);
    }
}

/* Everything is read before anything is written, since the gradient may be another operand. */
template <typename T, typename State, typename Rule>
__device__ void update_packet(const Operands &operands, const Rule &rule, int64_t at) {
    FloatPacket<T> packets[Rule::OPERANDS] = {};
#pragma unroll
    for (int k = 0; k < Rule::OPERANDS; k++) {
        if (k < STATE)
            load_operand<T>(packets[k], operands.data[k], at);
        else if (rule.uses(k))
            load_operand<State>(packets[k], operands.data[k], at);
    }
#pragma unroll
    for (int i = 0; i < FloatPacket<T>::SIZE; i++) {
        float x[Rule::OPERANDS];
#pragma unroll
        for (int k = 0; k < Rule::OPERANDS; k++)
            x[k] = packets[k].items[i];
        rule(x);
#pragma unroll
        for (int k = PARAM; k < Rule::OPERANDS; k++)
            packets[k].items[i] = x[k];
    }
    store_operand<T>(packets[PARAM], operands.data[PARAM], at);
#pragma unroll
    for (int k = STATE; k < Rule::OPERANDS; k++) {
        if (rule.uses(k))
            store_operand<State>(packets[k], operands.data[k], at);
    }
}

template <typename T, typename State, typename Rule>
__device__ void update_element(const Operands &operands, const Rule &rule, int64_t index) {
    int64_t offsets[Rule::OPERANDS] = {};
#pragma unroll 1
    for (int d = 0; d < operands.ndim; d++) {
        /* nvcc divides in 32 bits where both numbers fit. */
        const int64_t rest = d + 1 < operands.ndim ? index / operands.sizes[d] : 0;
#pragma unroll
        for (int k = 0; k < Rule::OPERANDS; k++)
            offsets[k] += (index - rest * operands.sizes[d]) * operands.strides[d][k];
        index = rest;
    }
    float x[Rule::OPERANDS] = {};
#pragma unroll
    for (int k = 0; k < Rule::OPERANDS; k++) {
        if (k < STATE)
            x[k] = widen(static_cast<T *>(operands.data[k])[offsets[k]]);
        else if (rule.uses(k))
            x[k] = widen(static_cast<State *>(operands.data[k])[offsets[k]]);
    }
    rule(x);
    static_cast<T *>(operands.data[PARAM])[offsets[PARAM]] = narrow<T>(x[PARAM]);
#pragma unroll
    for (int k = STATE; k < Rule::OPERANDS; k++) {
        if (rule.uses(k))
            static_cast<State *>(operands.data[k])[offsets[k]] = narrow<State>(x[k]);
    }
}

/* The first elements are taken as `packets` whole packets, and the others one by one. */
template <typename T, typename State, typename Rule>
__global__ void update(const Operands operands, const Rule rule, int64_t packets) {
#pragma unroll 1
    for (int64_t i = grid_thread(); i < packets; i += grid_stride())
        update_packet<T, State>(operands, rule, i * FloatPacket<T>::SIZE);
#pragma unroll 1
    for (int64_t i = packets * FloatPacket<T>::SIZE + grid_thread(); i < operands.numel;
         i += grid_stride())
        update_element<T, State>(operands, rule, i);
}

template <typename Rule>
c10l_status step(const c10l_plan *plan, const c10l_tensor *grad, const Rule &rule) {
    static_assert(int{Rule::OPERANDS} <= MAX_OPERANDS);
    const c10l_tensor *tensors[MAX_OPERANDS] = {grad};
    int count = PARAM;
    for (; count < Rule::OPERANDS && rule.uses(count); count++)
        tensors[count] = plan->outputs[count - PARAM];
    const c10l_dtype state_dtype = c10l_tensor_dtype(tensors[count - 1]);
    for (int k = STATE; k < count; k++) {
        if (c10l_tensor_dtype(tensors[k]) != state_dtype)
            return C10L_DECLINED;
    }
    Operands operands;
    if (!lay_out(&operands, tensors, count))
        return C10L_DECLINED;
    return with_float_type(plan->dtype, [&](auto type) {
        using T = decltype(type);
        const int64_t packets =
            has_packets(operands, count) ? operands.numel / FloatPacket<T>::SIZE : 0;
        const unsigned blocks =
            blocks_for(plan, packets > 0 ? packets : operands.numel, BLOCK_SIZE);
        const auto kernel =
            state_dtype == plan->dtype ? update<T, T, Rule> : update<T, float, Rule>;
        return launch(plan, kernel, blocks, BLOCK_SIZE, operands, rule, packets);
    });
}

c10l_status sgd_step(const c10l_plan *plan, const c10l_sgd_step_args *args) {
    Sgd rule;
    rule.sign = args->maximize ? -1 : 1;
    rule.decay = static_cast<float>(args->weight_decay);
    rule.momentum = static_cast<float>(args->momentum);
    rule.undampened = static_cast<float>(1 - args->dampening);
    rule.minus_lr = static_cast<float>(-args->lr);
    rule.decays = args->weight_decay != 0;
    rule.has_momentum = args->momentum != 0;
    rule.nesterov = args->nesterov;
    rule.first_step = args->first_step;
    return step(plan, args->grad, rule);
}

c10l_status adam_step(const c10l_plan *plan, const c10l_adam_step_args *args) {
    const double steps = static_cast<double>(args->step);
    Adam rule;
    rule.sign = args->maximize ? -1 : 1;
    rule.decays = !args->decoupled && args->weight_decay != 0;
    rule.coupled_decay = static_cast<float>(args->weight_decay);
    rule.shrinkage = static_cast<float>(args->decoupled ? 1 - args->lr * args->weight_decay : 1);
    rule.from_grad = args->beta1 <= 0.5;
    rule.weight = static_cast<float>(rule.from_grad ? -args->beta1 : 1 - args->beta1);
    rule.beta2 = static_cast<float>(args->beta2);
    rule.square_weight = static_cast<float>(1 - args->beta2);
    rule.root_correction = static_cast<float>(sqrt(1 - pow(args->beta2, steps)));
    rule.eps = static_cast<float>(args->eps);
    rule.minus_step_size = static_cast<float>(-args->lr / (1 - pow(args->beta1, steps)));
    rule.amsgrad = args->max_exp_avg_sq != C10L_NONE;
    return step(plan, args->grad, rule);
}

} // namespace

c10l_status cuda_register_step(void) {
    return register_kernels({
        {"adam_step_", untyped<adam_step>},
        {"sgd_step_", untyped<sgd_step>},
    });
}
