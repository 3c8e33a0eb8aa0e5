/* Dropout, with one random word for each element, and its gradient. */
#pragma once

#include "device/packets.cuh"
#include "device/random.cuh"
#include "kernels/pointwise/formula.cuh"

namespace {

/* A thread takes a packet. The mask is new memory, so a packet's part of it is aligned. */
template <typename T>
__global__ void __launch_bounds__(BLOCK_SIZE)
    drop_elements(T *to, uint8_t *mask, T *from, int64_t count, const Dropout dropout) {
    constexpr int SIZE = FloatPacket<T>::SIZE;
    for (int64_t first = grid_thread() * SIZE; first < count; first += grid_stride() * SIZE) {
        const int length = count - first < SIZE ? static_cast<int>(count - first) : SIZE;
        FloatPacket<T> packet = Span<T>{from + first, length}.load(0);
        uint64_t kept = 0; /* a byte for each element */
#pragma unroll
        for (int i = 0; i < SIZE; i += C10L_PHILOX_WORDS) {
            const RandomBlock block(dropout.state, (first + i) / C10L_PHILOX_WORDS);
#pragma unroll
            for (int k = 0; k < C10L_PHILOX_WORDS; k++) {
                packet.items[i + k] *= dropout.factor(block.words[k]);
                kept |= uint64_t{dropout.keeps(block.words[k])} << 8 * (i + k);
            }
        }
        Span<T>{to + first, length}.store(0, packet);
        if (length == SIZE)
            store_bits(reinterpret_cast<char *>(mask + first), SIZE, Bits::of(kept));
        for (int i = 0; length < SIZE && i < length; i++)
            mask[first + i] = static_cast<uint8_t>(kept >> 8 * i);
    }
}

c10l_status native_dropout(const c10l_plan *plan, const c10l_native_dropout_args *args) {
    return with_float_type(plan->dtype, [&](auto type) -> c10l_status {
        using T = decltype(type);
        const Owned input(c10l_plan_contiguous(args->self, plan->dtype));
        const RowMajorOutput output(plan);
        CUDA_TRY(status_of({input, output}));
        const int64_t count = c10l_numel(input);
        const auto drop = [&](c10l_generator_state state) {
            CUDA_TRY(launch(plan, drop_elements<T>,
                            blocks_for(plan, count, BLOCK_SIZE * Packet<T>::SIZE), BLOCK_SIZE,
                            data_of<T>(output), data_of<uint8_t>(plan->outputs[1]),
                            data_of<T>(input), count, Dropout::of(args->p, state)));
            return output.deliver();
        };
        return args->p == 0 ? drop({}) : with_draw(args->generator, drop);
    });
}

/* k: scale. */
struct DropoutBackward {
    __device__ float operator()(float grad, float mask, Constants<float> k) const {
        return grad * (mask * k[0]);
    }
};

c10l_status dropout_backward(const c10l_plan *plan, const c10l_native_dropout_backward_args *args) {
    return map<DropoutBackward>(plan, {{real_scalar(args->scale)}});
}

c10l_status register_dropout() {
    return register_kernels({
        {"native_dropout", untyped<native_dropout>},
        {"native_dropout_backward", untyped<dropout_backward>},
    });
}

} // namespace
