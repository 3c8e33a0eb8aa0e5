/* Runs an elementwise formula. To keep the build short, the formula and the dtypes are chosen at
 * run time, by branches that all threads take alike.
 *
 * Formulas come in families that share their kernels. A family is an enum that ends in COUNT,
 * with a specialisation of Family and an overload of
 *
 *   Number evaluate(Formula formula, Number a, Number b, Number c, Constants<Number> constants) */
#pragma once

#include "device/bits.cuh"
#include "device/walk.cuh"

#include <type_traits>
#include <utility>

/* It names the `Number` that is computed in, float or int64_t, and the most `INPUTS`. A family
 * that `IS_HOT` gets a further kernel for each float dtype. */
template <typename Formula> struct Family;

constexpr int MOST_CONSTANTS = 3;

template <typename Number> struct Constants {
    Number values[MOST_CONSTANTS];
};

struct MapOptions {
    c10l_scalar constants[MOST_CONSTANTS] = {};
    bool exact_scalars = false;         /* a 0-d input is not rounded to a half type first */
    c10l_dtype dtype = C10L_DTYPE_AUTO; /* what inputs are converted to, if not the plan's */
};

struct Operand {
    char *data;    /* NULL for an input that is absent or on the host */
    uint64_t bits; /* what such an input holds */
    c10l_dtype dtype;
    c10l_dtype via; /* between `dtype` and the Number */
    int32_t bytes;  /* of one access */
    bool repeats;   /* one element serves the whole packet */

    __device__ Bits load(int32_t offset) const {
        return data ? load_bits(data + offset, bytes) : Bits::of(bits);
    }
};

template <typename Formula> struct MapJob {
    using Number = typename Family<Formula>::Number;
    static constexpr int INPUTS = Family<Formula>::INPUTS;

    Operand output;
    Operand inputs[INPUTS];
    Constants<Number> constants;
    Formula formula;
};

/* A thread takes one element at a time, of any dtypes. */
template <typename Formula, typename Job = MapJob<Formula>>
static __global__ void __launch_bounds__(WALK_THREADS)
    map_elements(const Job job, const Walk<Job::INPUTS + 1> walk) {
    using Number = typename Job::Number;
    const uint32_t stride = gridDim.x * WALK_THREADS;
    for (uint32_t task = blockIdx.x * WALK_THREADS + threadIdx.x; task < walk.tasks;
         task += stride) {
        int32_t offsets[Job::INPUTS + 1];
        walk.locate(task, offsets);
        Bits loaded[Job::INPUTS];
#pragma unroll
        for (int k = 0; k < Job::INPUTS; k++)
            loaded[k] = job.inputs[k].load(offsets[k + 1]);
        Number x[3] = {};
#pragma unroll
        for (int k = 0; k < Job::INPUTS; k++) {
            const Operand &input = job.inputs[k];
            x[k] =
                decode<Number>(converted(loaded[k].element(), input.dtype, input.via), input.via);
        }
        const Operand &output = job.output;
        const Number result = evaluate(job.formula, x[0], x[1], x[2], job.constants);
        const uint64_t bits = converted(encode(result, output.via), output.via, output.dtype);
        store_bits(output.data + offsets[0], output.bytes, Bits::of(bits));
    }
}

/* As many numbers as a packet holds of the widest dtype that they stand for. A packet of narrower
 * elements is worked off batch by batch, as a shift register. */
template <typename Number> struct Batch {
    static constexpr int SIZE = 16 / sizeof(Number);
    Number items[SIZE];
};

/* Drops the low BYTES of `bits`, and moves as many of `incoming` in at the top. */
template <int BYTES> __device__ void shift_in(Bits &bits, const Bits &incoming) {
    uint32_t both[8];
    for (int i = 0; i < 4; i++) {
        both[i] = bits.words[i];
        both[i + 4] = incoming.words[i];
    }
    for (int i = 0; i < 4; i++)
        bits.words[i] = BYTES == 2 ? both[i] >> 16 | both[i + 1] << 16 : both[i + BYTES / 4];
}

template <c10l_dtype DTYPE, int SIZE> struct Packing {
    template <typename Number> static __device__ void take(Bits &packet, Batch<Number> &batch) {
        for (int i = 0; i < batch.SIZE; i++) {
            const uint32_t *word = &packet.words[i * SIZE / 4];
            uint64_t bits = word[0] >> i * SIZE % 4 * 8;
            if constexpr (SIZE == 8)
                bits |= uint64_t{word[1]} << 32;
            batch.items[i] = decode<Number>(bits, DTYPE);
        }
        if constexpr (SIZE < sizeof(Number))
            shift_in<Batch<Number>::SIZE * SIZE>(packet, Bits{});
    }

    template <typename Number>
    static __device__ void put(Bits &packet, const Batch<Number> &batch) {
        Bits incoming = {};
        for (int i = 0; i < batch.SIZE; i++) {
            const uint64_t bits = encode(batch.items[i], DTYPE) & UINT64_MAX >> (64 - 8 * SIZE);
            uint32_t *word = &incoming.words[i * SIZE / 4];
            word[0] |= static_cast<uint32_t>(bits) << i * SIZE % 4 * 8;
            if constexpr (SIZE == 8)
                word[1] = static_cast<uint32_t>(bits >> 32);
        }
        shift_in<Batch<Number>::SIZE * SIZE>(packet, incoming);
    }
};

template <typename Number> bool has_packing(c10l_dtype dtype) {
    return std::is_same_v<Number, float> ? is_float(dtype) || dtype == C10L_BOOL
                                         : dtype <= C10L_INT64;
}

template <typename Number, typename Body>
__device__ void with_packing(c10l_dtype dtype, Body body) {
    if constexpr (std::is_same_v<Number, float>) {
        if (dtype == C10L_BFLOAT16)
            return body(Packing<C10L_BFLOAT16, 2>{});
        if (dtype == C10L_FLOAT16)
            return body(Packing<C10L_FLOAT16, 2>{});
        if (dtype == C10L_FLOAT32)
            return body(Packing<C10L_FLOAT32, 4>{});
    } else {
        if (dtype == C10L_INT64)
            return body(Packing<C10L_INT64, 8>{});
        if (dtype == C10L_INT32)
            return body(Packing<C10L_INT32, 4>{});
        if (dtype == C10L_INT16)
            return body(Packing<C10L_INT16, 2>{});
        if (dtype == C10L_INT8)
            return body(Packing<C10L_INT8, 1>{});
        if (dtype == C10L_UINT8)
            return body(Packing<C10L_UINT8, 1>{});
    }
    body(Packing<C10L_BOOL, 1>{});
}

/* What `put` left at the top of a packet that it did not fill. */
__device__ inline Bits top_of(const Bits &packet, int bytes) {
    if (bytes == 16)
        return packet;
    const uint32_t last = packet.words[3];
    return {{bytes == 8 ? packet.words[2] : bytes == 4 ? last : last >> 16, last, 0, 0}};
}

/* Branches on the formula once for the whole batch. */
template <typename Job, typename Numbers, int... FORMULAS>
__device__ Numbers evaluate_batch(const Job &job, const Numbers (&x)[3],
                                  std::integer_sequence<int, FORMULAS...>) {
    Numbers result = {};
    const auto run = [&](auto known) {
        constexpr auto formula = static_cast<decltype(job.formula)>(decltype(known)::value);
#pragma unroll
        for (int i = 0; i < Numbers::SIZE; i++)
            result.items[i] =
                evaluate(formula, x[0].items[i], x[1].items[i], x[2].items[i], job.constants);
        return true;
    };
    const int chosen = static_cast<int>(job.formula);
    (void)((chosen == FORMULAS && run(std::integral_constant<int, FORMULAS>{})) || ...);
    return result;
}

/* A thread takes `batches` batches at a time, with one access to each operand: of 16 bytes for the
 * widest. If all packets are known to have one DTYPE, the branches on dtypes fall away. */
template <typename Formula, c10l_dtype DTYPE = C10L_DTYPE_AUTO, typename Job = MapJob<Formula>>
static __global__ void __launch_bounds__(WALK_THREADS)
    map_packets(const Job job, const Walk<Job::INPUTS + 1> walk, int batches) {
    using Number = typename Job::Number;
    constexpr bool KNOWN = DTYPE != C10L_DTYPE_AUTO;
    if (KNOWN)
        batches = DTYPE == C10L_FLOAT32 ? 1 : 2;
    const uint32_t stride = gridDim.x * WALK_THREADS;
    for (uint32_t task = blockIdx.x * WALK_THREADS + threadIdx.x; task < walk.tasks;
         task += stride) {
        int32_t offsets[Job::INPUTS + 1];
        walk.locate(task, offsets);
        Bits loaded[Job::INPUTS];
#pragma unroll
        for (int k = 0; k < Job::INPUTS; k++) {
            const Operand &input = job.inputs[k];
            loaded[k] = KNOWN && !input.repeats ? load_bits(input.data + offsets[k + 1], 16)
                                                : input.load(offsets[k + 1]);
        }
        Bits results = {};
#pragma unroll 1
        for (int batch = 0; batch < batches; batch++) {
            Batch<Number> x[3] = {};
#pragma unroll
            for (int k = 0; k < Job::INPUTS; k++) {
                const Operand &input = job.inputs[k];
                if (input.repeats) {
                    const Number repeated = decode<Number>(loaded[k].element(), input.dtype);
                    for (Number &item : x[k].items)
                        item = repeated;
                } else {
                    with_packing<Number>(KNOWN ? DTYPE : input.dtype,
                                         [&](auto way) { way.take(loaded[k], x[k]); });
                }
            }
            constexpr int COUNT = static_cast<int>(Formula::COUNT);
            const auto y = evaluate_batch(job, x, std::make_integer_sequence<int, COUNT>{});
            with_packing<Number>(KNOWN ? DTYPE : job.output.dtype,
                                 [&](auto way) { way.put(results, y); });
        }
        const int bytes = KNOWN ? 16 : job.output.bytes;
        store_bits(job.output.data + offsets[0], bytes, top_of(results, bytes));
    }
}

inline c10l_scalar cast_scalar(const c10l_scalar &value, c10l_dtype dtype) {
    alignas(16) char element[16];
    c10l_element_store(element, dtype, &value);
    return c10l_element_load(element, dtype);
}

inline bool is_on_host(const c10l_plan *plan, int operand) {
    return plan->host_operands >> operand & 1;
}

inline c10l_scalar host_value(const c10l_plan *plan, int operand) {
    return c10l_element_load(plan->iter.data[operand], plan->iter.dtypes[operand]);
}

/* Whether an input can go straight to the Number, since `via` would not change it. */
inline bool holds_all_of(c10l_dtype via, c10l_dtype dtype) {
    if (dtype == C10L_BOOL || (via == C10L_FLOAT32 && is_float(dtype)))
        return true;
    return via <= C10L_INT64 && dtype <= C10L_INT64 && c10l_promote_types(dtype, via) == via;
}

template <typename Number>
Operand input_of(const c10l_plan *plan, int k, c10l_dtype via, bool exact_scalars) {
    constexpr c10l_dtype OWN = std::is_same_v<Number, float> ? C10L_FLOAT32 : C10L_INT64;
    Operand input = {nullptr, 0, OWN, OWN, 0, true};
    if (k >= plan->iter.operand_count)
        return input;
    if (exact_scalars && is_float(via) && (plan->zero_dim_operands >> k & 1))
        via = C10L_FLOAT32;
    if (is_on_host(plan, k)) {
        const c10l_scalar value = cast_scalar(host_value(plan, k), via);
        c10l_element_store(&input.bits, OWN, &value);
        return input;
    }
    const c10l_dtype dtype = plan->iter.dtypes[k];
    return {plan->iter.data[k], 0, dtype, holds_all_of(via, dtype) ? dtype : via, 0, false};
}

/* As on the CPU, it is converted to float32, int32, int64 or bool, whichever the op computes in. */
template <typename Number> Number constant_of(const c10l_scalar &value, c10l_dtype dtype) {
    if (value.kind == C10L_SCALAR_NONE)
        return 0;
    if (is_float(dtype))
        return static_cast<Number>(cast_scalar(value, C10L_FLOAT32).real);
    const c10l_dtype wide =
        dtype == C10L_UINT32 || c10l_dtype_size(dtype) == 8 ? dtype : C10L_INT32;
    return static_cast<Number>(cast_scalar(value, dtype == C10L_BOOL ? dtype : wide).integer);
}

/* The elements in a packet, or 1 if some operand needs a conversion that packets lack. */
template <typename Job> int lanes_of(const Job &job, const c10l_iter &piece) {
    int64_t widest = 1;
    for (int k = 0; k <= Job::INPUTS; k++) {
        const Operand &operand = k == 0 ? job.output : job.inputs[k - 1];
        if (operand.via != operand.dtype || !has_packing<typename Job::Number>(operand.dtype))
            return 1;
        if (operand.data && piece.strides[0][k] != 0 && c10l_dtype_size(operand.dtype) > widest)
            widest = c10l_dtype_size(operand.dtype);
    }
    return static_cast<int>(16 / widest);
}

template <typename Formula> auto packet_kernel_for(const MapJob<Formula> &job) {
    if constexpr (Family<Formula>::IS_HOT) {
        bool is_uniform = true;
        for (const Operand &input : job.inputs)
            is_uniform &= input.repeats || input.dtype == job.output.dtype;
        const c10l_dtype dtype = is_uniform ? job.output.dtype : C10L_DTYPE_AUTO;
        if (dtype == C10L_FLOAT32)
            return map_packets<Formula, C10L_FLOAT32>;
        if (dtype == C10L_FLOAT16)
            return map_packets<Formula, C10L_FLOAT16>;
        if (dtype == C10L_BFLOAT16)
            return map_packets<Formula, C10L_BFLOAT16>;
    }
    return map_packets<Formula>;
}

template <typename Formula>
c10l_status map_piece(const c10l_plan *plan, MapJob<Formula> job, const c10l_iter &piece,
                      int lanes) {
    using Job = MapJob<Formula>;
    for (int k = 0; k <= Job::INPUTS; k++) {
        Operand &operand = k == 0 ? job.output : job.inputs[k - 1];
        if (!operand.data)
            continue;
        operand.data = piece.data[k];
        operand.repeats = piece.strides[0][k] == 0;
        operand.bytes =
            static_cast<int32_t>(c10l_dtype_size(operand.dtype)) * (operand.repeats ? 1 : lanes);
    }
    const Walk<Job::INPUTS + 1> walk(piece, lanes);
    const unsigned blocks = blocks_for(plan, walk.tasks, WALK_THREADS);
    if (lanes == 1)
        return launch(plan, map_elements<Formula>, blocks, WALK_THREADS, job, walk);
    return launch(plan, packet_kernel_for(job), blocks, WALK_THREADS, job, walk,
                  lanes / Batch<typename Job::Number>::SIZE);
}

/* It declines a dtype that the family's Number does not stand for. */
template <typename Formula>
c10l_status map(const c10l_plan *plan, Formula formula, const MapOptions &options = {}) {
    using Job = MapJob<Formula>;
    using Number = typename Job::Number;
    const c10l_iter &iter = plan->iter;
    const c10l_dtype dtype = options.dtype == C10L_DTYPE_AUTO ? plan->dtype : options.dtype;
    if (!(std::is_same_v<Number, float> ? is_float(dtype) : is_integral(dtype)))
        return C10L_DECLINED;
    for (int k = 0; k < iter.operand_count; k++) {
        if (c10l_dtype_is_complex(iter.dtypes[k]))
            return C10L_DECLINED;
    }

    Job job = {};
    job.formula = formula;
    const bool rounds_once = plan->result_dtype == C10L_FLOAT32 && is_float(iter.dtypes[0]);
    job.output = {
        iter.data[0], 0, iter.dtypes[0], rounds_once ? iter.dtypes[0] : plan->result_dtype, 0,
        false};
    for (int k = 0; k < Job::INPUTS; k++)
        job.inputs[k] = input_of<Number>(plan, k + 1, dtype, options.exact_scalars);
    for (int k = 0; k < MOST_CONSTANTS; k++)
        job.constants.values[k] = constant_of<Number>(options.constants[k], dtype);
    return for_each_piece(iter, [&](const c10l_iter &piece) {
        return in_packets(piece, lanes_of(job, piece), [&](const c10l_iter &part, int lanes) {
            return map_piece(plan, job, part, lanes);
        });
    });
}
