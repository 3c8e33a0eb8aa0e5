/* Runs an elementwise formula over operands of any layouts and dtypes.
 *
 * A kernel for each op and dtype would take nvcc minutes to build. So the formulas of a
 * FormulaSet share their kernels, and the formula and the dtypes are chosen at run time, by
 * branches that all threads take alike.
 *
 * A formula is a struct whose operator() takes one to three Numbers, and may take Constants last.
 */
#pragma once

#include "device/bits.cuh"
#include "device/iter_walk.cuh"

#include <type_traits>
#include <utility>

constexpr int MAX_CONSTANTS = 3;

/* An op's scalar arguments, in the order of MapOptions::constants. */
template <typename Number> struct Constants {
    Number values[MAX_CONSTANTS];

    __device__ Number operator[](int i) const {
        return values[i];
    }
};

/* takes<Formula, Args...>(0) is std::is_invocable, which under hipcc sees no device function. */
template <typename Formula, typename... Args>
__device__ constexpr auto takes(int) -> decltype(void(Formula{}(Args{}...)), true) {
    return true;
}
template <typename...> __device__ constexpr bool takes(long) {
    return false;
}

/* Calls a formula with the arguments that it takes. */
template <typename Formula, typename Number>
__device__ __forceinline__ Number evaluate(Number a, Number b, Number c, Constants<Number> k) {
    using K = Constants<Number>;
    const Formula formula = {};
    const auto checked = [](auto result) {
        static_assert(std::is_same_v<decltype(result), Number>, "the formula is in the wrong set");
        return result;
    };
    if constexpr (takes<Formula, Number>(0))
        return checked(formula(a));
    else if constexpr (takes<Formula, Number, K>(0))
        return checked(formula(a, k));
    else if constexpr (takes<Formula, Number, Number>(0))
        return checked(formula(a, b));
    else if constexpr (takes<Formula, Number, Number, K>(0))
        return checked(formula(a, b, k));
    else if constexpr (takes<Formula, Number, Number, Number>(0))
        return checked(formula(a, b, c));
    else
        return checked(formula(a, b, c, k));
}

/* Formulas that share their kernels. They compute in `N`, float or int64_t, from up to
 * `MAX_INPUTS` inputs. A kernel takes the registers of its longest formula. */
template <typename N, int MAX_INPUTS, typename... Formulas> struct FormulaSet {
    using Number = N;
    static constexpr int INPUTS = MAX_INPUTS;

    /* Whether the set gets a further kernel for each float dtype, with no branches on dtypes. */
    static constexpr bool SPECIALIZES_DTYPES = false;

    /* A formula's number in the set, or -1. */
    template <typename Formula> static constexpr int number_of() {
        int number = 0;
        return ((std::is_same_v<Formula, Formulas> || (number++, false)) || ...) ? number : -1;
    }

    /* Calls `body` with the formula of that number. */
    template <typename Body> __device__ __forceinline__ static void visit(int chosen, Body body) {
        int number = 0;
        (void)((chosen == number++ && (body(Formulas{}), true)) || ...);
    }
};

struct MapOptions {
    c10l_scalar constants[MAX_CONSTANTS] = {};
    c10l_dtype dtype = C10L_DTYPE_AUTO; /* what inputs are converted to, if not the plan's */
};

struct Operand {
    char *data;    /* NULL for an input that is absent or on the host */
    uint64_t bits; /* what such an input holds */
    c10l_dtype dtype;
    c10l_dtype via;    /* the value is rounded to this, between `dtype` and the Number */
    int32_t bytes;     /* of one access */
    bool is_broadcast; /* one element serves the whole packet */

    __device__ Bits load(int32_t offset) const {
        return data ? load_bits(data + offset, bytes) : Bits::of(bits);
    }
};

template <typename Set> struct MapJob {
    using Number = typename Set::Number;
    static constexpr int INPUTS = Set::INPUTS;

    Operand output;
    Operand inputs[INPUTS];
    Constants<Number> constants;
    int formula; /* its number in the set */
};

/* The general kernel: a thread takes one element at a time, of any dtypes and alignment. */
template <typename Set, typename Job = MapJob<Set>>
static __global__ void __launch_bounds__(BLOCK_SIZE)
    map_elements(const Job job, const IterWalk<Job::INPUTS + 1> walk) {
    using Number = typename Job::Number;
    walk.for_each_task([&](const auto &offsets) {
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
        Number result = 0;
        Set::visit(job.formula, [&](auto formula) {
            result = evaluate<decltype(formula)>(x[0], x[1], x[2], job.constants);
        });
        const uint64_t bits = converted(encode(result, output.via), output.via, output.dtype);
        store_bits(output.data + offsets[0], output.bytes, Bits::of(bits));
    });
}

/* As many numbers as a packet holds of the widest dtype that they stand for. A packet of narrower
 * elements is several batches. It is shifted down after each, since indexing it by the batch would
 * move it out of its registers. */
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

/* Unpacks a batch from the low end of a packet, and packs one in at the high end. SIZE is in bytes.
 */
template <c10l_dtype DTYPE, int SIZE> struct Packing {
    template <typename Number> static __device__ void unpack(Bits &packet, Batch<Number> &batch) {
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
    static __device__ void pack(Bits &packet, const Batch<Number> &batch) {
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
                                         : is_arithmetic_integer(dtype);
}

/* For a dtype of has_packing. */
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

/* The highest `bytes` of a packet, where `pack` has left the results. */
__device__ inline Bits top_of(const Bits &packet, int bytes) {
    if (bytes == 16)
        return packet;
    const uint32_t last = packet.words[3];
    return {{bytes == 8 ? packet.words[2] : bytes == 4 ? last : last >> 16, last, 0, 0}};
}

/* The vectorized kernel: a thread takes `batches` batches at a time, with one access to each
 * operand: of 16 bytes for the widest. If all packets are known to have one DTYPE, the branches on
 * dtypes fall away. */
template <typename Set, c10l_dtype DTYPE = C10L_DTYPE_AUTO, typename Job = MapJob<Set>>
static __global__ void __launch_bounds__(BLOCK_SIZE)
    map_packets(const Job job, const IterWalk<Job::INPUTS + 1> walk, int batches) {
    using Number = typename Job::Number;
    constexpr bool KNOWN = DTYPE != C10L_DTYPE_AUTO;
    if (KNOWN)
        batches = DTYPE == C10L_FLOAT32 ? 1 : 2;
    walk.for_each_task([&](const auto &offsets) {
        Bits loaded[Job::INPUTS];
#pragma unroll
        for (int k = 0; k < Job::INPUTS; k++) {
            const Operand &input = job.inputs[k];
            loaded[k] = KNOWN && !input.is_broadcast ? load_bits(input.data + offsets[k + 1], 16)
                                                     : input.load(offsets[k + 1]);
        }
        Bits results = {};
#pragma unroll 1
        for (int batch = 0; batch < batches; batch++) {
            Batch<Number> x[3] = {};
#pragma unroll
            for (int k = 0; k < Job::INPUTS; k++) {
                const Operand &input = job.inputs[k];
                if (input.is_broadcast) {
                    const Number repeated = decode<Number>(loaded[k].element(), input.dtype);
                    for (Number &item : x[k].items)
                        item = repeated;
                } else {
                    with_packing<Number>(KNOWN ? DTYPE : input.dtype,
                                         [&](auto packing) { packing.unpack(loaded[k], x[k]); });
                }
            }
            Batch<Number> y = {};
            Set::visit(job.formula, [&](auto formula) {
#pragma unroll
                for (int i = 0; i < y.SIZE; i++)
                    y.items[i] = evaluate<decltype(formula)>(x[0].items[i], x[1].items[i],
                                                             x[2].items[i], job.constants);
            });
            with_packing<Number>(KNOWN ? DTYPE : job.output.dtype,
                                 [&](auto packing) { packing.pack(results, y); });
        }
        const int bytes = KNOWN ? 16 : job.output.bytes;
        store_bits(job.output.data + offsets[0], bytes, top_of(results, bytes));
    });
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
    return is_arithmetic_integer(via) && is_arithmetic_integer(dtype) &&
           c10l_promote_types(dtype, via) == via;
}

template <typename Number> Operand input_of(const c10l_plan *plan, int k, c10l_dtype via) {
    constexpr c10l_dtype NUMBER_DTYPE = std::is_same_v<Number, float> ? C10L_FLOAT32 : C10L_INT64;
    Operand input = {nullptr, 0, NUMBER_DTYPE, NUMBER_DTYPE, 0, true};
    if (k >= plan->iter.operand_count)
        return input;
    /* A number is not rounded to a half type, except to be compared with its elements. */
    if (plan->result_dtype != C10L_BOOL && is_float(via) && (plan->zero_dim_operands >> k & 1))
        via = C10L_FLOAT32;
    if (is_on_host(plan, k)) {
        const c10l_scalar value = cast_scalar(host_value(plan, k), via);
        c10l_element_store(&input.bits, NUMBER_DTYPE, &value);
        return input;
    }
    const c10l_dtype dtype = plan->iter.dtypes[k];
    return {plan->iter.data[k], 0, dtype, holds_all_of(via, dtype) ? dtype : via, 0, false};
}

/* As on the CPU, a constant is converted to float32, int32, int64 or bool, whichever the op
 * computes in. */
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
template <typename Job> int packet_size_of(const Job &job, const c10l_iter &piece) {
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

template <typename Set> auto packet_kernel_for(const MapJob<Set> &job) {
    if constexpr (Set::SPECIALIZES_DTYPES) {
        bool is_uniform = true;
        for (const Operand &input : job.inputs)
            is_uniform &= input.is_broadcast || input.dtype == job.output.dtype;
        const c10l_dtype dtype = is_uniform ? job.output.dtype : C10L_DTYPE_AUTO;
        if (dtype == C10L_FLOAT32)
            return map_packets<Set, C10L_FLOAT32>;
        if (dtype == C10L_FLOAT16)
            return map_packets<Set, C10L_FLOAT16>;
        if (dtype == C10L_BFLOAT16)
            return map_packets<Set, C10L_BFLOAT16>;
    }
    return map_packets<Set>;
}

template <typename Set>
c10l_status map_piece(const c10l_plan *plan, MapJob<Set> job, const c10l_iter &piece,
                      int packet_size) {
    using Job = MapJob<Set>;
    for (int k = 0; k <= Job::INPUTS; k++) {
        Operand &operand = k == 0 ? job.output : job.inputs[k - 1];
        if (!operand.data)
            continue;
        operand.data = piece.data[k];
        operand.is_broadcast = piece.strides[0][k] == 0;
        operand.bytes = static_cast<int32_t>(c10l_dtype_size(operand.dtype)) *
                        (operand.is_broadcast ? 1 : packet_size);
    }
    const IterWalk<Job::INPUTS + 1> walk(piece, packet_size);
    const unsigned blocks = blocks_for(plan, walk.tasks, BLOCK_SIZE);
    if (packet_size == 1)
        return launch(plan, map_elements<Set>, blocks, BLOCK_SIZE, job, walk);
    return launch(plan, packet_kernel_for(job), blocks, BLOCK_SIZE, job, walk,
                  packet_size / Batch<typename Job::Number>::SIZE);
}

/* Declines unless the set's Number stands for the dtype, and the kernel can convert each operand.
 */
template <typename Set>
c10l_status run_formula(const c10l_plan *plan, int formula, const MapOptions &options) {
    using Job = MapJob<Set>;
    using Number = typename Job::Number;
    const c10l_iter &iter = plan->iter;
    const c10l_dtype dtype = options.dtype == C10L_DTYPE_AUTO ? plan->dtype : options.dtype;
    if (!(std::is_same_v<Number, float> ? is_float(dtype) : is_integral(dtype)))
        return C10L_DECLINED;
    for (int k = 0; k < iter.operand_count; k++) {
        if (!is_castable(iter.dtypes[k]))
            return C10L_DECLINED;
    }
    if (!is_castable(plan->result_dtype))
        return C10L_DECLINED;

    Job job = {};
    job.formula = formula;
    const bool rounds_once = plan->result_dtype == C10L_FLOAT32 && is_float(iter.dtypes[0]);
    job.output = {
        iter.data[0], 0, iter.dtypes[0], rounds_once ? iter.dtypes[0] : plan->result_dtype, 0,
        false};
    for (int k = 0; k < Job::INPUTS; k++)
        job.inputs[k] = input_of<Number>(plan, k + 1, dtype);
    for (int k = 0; k < MAX_CONSTANTS; k++)
        job.constants.values[k] = constant_of<Number>(options.constants[k], dtype);
    return for_each_piece(iter, [&](const c10l_iter &piece) {
        return in_packets(piece, packet_size_of(job, piece),
                          [&](const c10l_iter &part, int packet_size) {
                              return map_piece(plan, job, part, packet_size);
                          });
    });
}
