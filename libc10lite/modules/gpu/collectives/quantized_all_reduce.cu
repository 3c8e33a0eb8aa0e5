/* An all-reduce that sends fewer bits, in float32 as between hosts. Each rank owns a slice. It gets
 * that slice from the others in encoded form, sums in the order of the ranks, and encodes the sum.
 * All ranks then decode all sums, and so have the same bits. A thread takes a word of codes. */
#include "collectives/communicator.h"
#include "device/all_reduce.cuh"
#include "device/packets.cuh"

#include <c10lite/block_codes.h>

namespace {

constexpr int WORD = C10L_CODES_PER_WORD;
constexpr int WORDS_PER_BLOCK = C10L_CODES_PER_BLOCK / WORD;

/* A slice has a multiple of this many words. So whole warps take part in each shuffle, and each
 * encoded slice is a whole number of packets. */
constexpr int WORD_MULTIPLE = 64;

struct Word {
    float values[WORD];
};

/* The tensor, followed by zeros. */
struct Elements {
    void *data;
    c10l_dtype dtype;
    int64_t count;

    __device__ Word load(int64_t word) const {
        Word loaded = {};
        const int length = length_of(word);
        if (length == 0)
            return loaded;
        if (dtype == C10L_FLOAT32)
            load_packets(Span<float>{start_of<float>(word), length}, loaded);
        else if (dtype == C10L_FLOAT16)
            load_packets(Span<Half>{start_of<Half>(word), length}, loaded);
        else if (dtype == C10L_BFLOAT16)
            load_packets(Span<BFloat16>{start_of<BFloat16>(word), length}, loaded);
        else
            load_doubles(start_of<double>(word), length, loaded);
        return loaded;
    }

    __device__ void store(int64_t word, const Word &stored) const {
        const int length = length_of(word);
        if (length == 0)
            return;
        if (dtype == C10L_FLOAT32)
            store_packets(Span<float>{start_of<float>(word), length}, stored);
        else if (dtype == C10L_FLOAT16)
            store_packets(Span<Half>{start_of<Half>(word), length}, stored);
        else if (dtype == C10L_BFLOAT16)
            store_packets(Span<BFloat16>{start_of<BFloat16>(word), length}, stored);
        else
            store_doubles(start_of<double>(word), length, stored);
    }

  private:
    __device__ int length_of(int64_t word) const {
        const int64_t left = count - word * WORD;
        return left >= WORD ? WORD : left > 0 ? static_cast<int>(left) : 0;
    }

    template <typename T> __device__ T *start_of(int64_t word) const {
        return static_cast<T *>(data) + word * WORD;
    }

    template <typename T> static __device__ void load_packets(Span<T> span, Word &word) {
#pragma unroll
        for (int at = 0; at < WORD; at += FloatPacket<T>::SIZE) {
            const FloatPacket<T> packet = span.load(at);
            memcpy(word.values + at, packet.items, sizeof packet.items);
        }
    }

    template <typename T> static __device__ void store_packets(Span<T> span, const Word &word) {
#pragma unroll
        for (int at = 0; at < WORD; at += FloatPacket<T>::SIZE) {
            FloatPacket<T> packet;
            memcpy(packet.items, word.values + at, sizeof packet.items);
            span.store(at, packet);
        }
    }

    static __device__ void load_doubles(const double *from, int length, Word &word) {
#pragma unroll
        for (int i = 0; i < WORD; i++)
            word.values[i] = i < length ? static_cast<float>(from[i]) : 0;
    }

    static __device__ void store_doubles(double *to, int length, const Word &word) {
#pragma unroll
        for (int i = 0; i < WORD; i++) {
            if (i < length)
                to[i] = word.values[i];
        }
    }
};

/* The header of the block that this thread's word is in, which its neighbours have the rest of. */
__device__ c10l_block_header header_of_block(const Word &word) {
    c10l_block_header header = c10l_block_header_of(word.values, WORD);
    for (int distance = 1; distance < WORDS_PER_BLOCK; distance *= 2) {
        const c10l_block_header other = shuffle_xor(header, distance);
        header.largest = other.largest > header.largest ? other.largest : header.largest;
        header.specials |= other.specials;
    }
    return header;
}

/* How slices are encoded. At an integer level, one has all its words, then the largest magnitude of
 * each block, and then a byte of specials for each. That keeps every access aligned. */
struct Format {
    c10l_quantization level;
    int64_t words; /* of one slice */

    __host__ __device__ int64_t slice_bytes() const {
        if (level == C10L_QUANTIZE_FLOAT16)
            return words * WORD * int64_t{sizeof(Half)};
        return specials_offset() + words / WORDS_PER_BLOCK;
    }

    __device__ void encode(char *slice, int64_t index, const Word &word) const {
        if (level == C10L_QUANTIZE_FLOAT16) {
            FloatPacket<Half> packet;
            memcpy(packet.items, word.values, sizeof word.values);
            store_aligned(reinterpret_cast<Half *>(slice) + index * WORD, packet);
            return;
        }
        const int bits = c10l_code_bits(level);
        const c10l_block_header header = header_of_block(word);
        const uint64_t codes = c10l_encode_word(bits, header, word.values);
        auto *pieces = reinterpret_cast<uint16_t *>(slice + index * bits);
        for (int i = 0; i < bits / 2; i++)
            pieces[i] = static_cast<uint16_t>(codes >> (16 * i));
        if (index % WORDS_PER_BLOCK == 0) {
            const int64_t block = index / WORDS_PER_BLOCK;
            reinterpret_cast<float *>(slice + largest_offset())[block] = header.largest;
            slice[specials_offset() + block] = static_cast<char>(header.specials);
        }
    }

    __device__ Word decode(const char *slice, int64_t index) const {
        Word word;
        if (level == C10L_QUANTIZE_FLOAT16) {
            const FloatPacket<Half> packet =
                load_aligned(reinterpret_cast<const Half *>(slice) + index * WORD);
            memcpy(word.values, packet.items, sizeof word.values);
            return word;
        }
        const int bits = c10l_code_bits(level);
        const auto *pieces = reinterpret_cast<const uint16_t *>(slice + index * bits);
        uint64_t codes = 0;
        for (int i = 0; i < bits / 2; i++)
            codes |= uint64_t{pieces[i]} << (16 * i);
        const int64_t block = index / WORDS_PER_BLOCK;
        const c10l_block_header header = {
            reinterpret_cast<const float *>(slice + largest_offset())[block],
            static_cast<uint8_t>(slice[specials_offset() + block])};
        c10l_decode_word(bits, header, codes, word.values);
        return word;
    }

  private:
    __host__ __device__ int64_t largest_offset() const {
        return words * c10l_code_bits(level);
    }

    __host__ __device__ int64_t specials_offset() const {
        return largest_offset() + words / WORDS_PER_BLOCK * int64_t{sizeof(float)};
    }
};

/* `slices` has room for one from each rank, in all these kernels. */
__global__ void encode_for_others(char *slices, Elements elements, Format format, int32_t own,
                                  int32_t ranks) {
    for (int64_t word = grid_thread(); word < ranks * format.words; word += grid_stride()) {
        const int64_t rank = word / format.words;
        if (rank != own)
            format.encode(slices + rank * format.slice_bytes(), word - rank * format.words,
                          elements.load(word));
    }
}

/* This rank's own term is never encoded. */
__global__ void sum_own_slice(char *encoded_sum, const char *slices, Elements elements,
                              Format format, int32_t own, int32_t ranks, float divisor) {
    for (int64_t index = grid_thread(); index < format.words; index += grid_stride()) {
        Word sum = {};
        for (int32_t rank = 0; rank < ranks; rank++) {
            const Word term = rank == own
                                  ? elements.load(own * format.words + index)
                                  : format.decode(slices + rank * format.slice_bytes(), index);
#pragma unroll
            for (int i = 0; i < WORD; i++)
                sum.values[i] = rank == 0 ? term.values[i] : sum.values[i] + term.values[i];
        }
#pragma unroll
        for (int i = 0; i < WORD; i++)
            sum.values[i] /= divisor;
        format.encode(encoded_sum, index, sum);
    }
}

__global__ void decode_sums(Elements elements, const char *slices, Format format) {
    const int64_t words = ceil_div(elements.count, WORD);
    for (int64_t word = grid_thread(); word < words; word += grid_stride()) {
        const int64_t rank = word / format.words;
        elements.store(
            word, format.decode(slices + rank * format.slice_bytes(), word - rank * format.words));
    }
}

} // namespace

c10l_status nccl_all_reduce_quantized(const nccl_communicator *self, const c10l_plan *plan,
                                      const c10l_collective *call) {
    const Elements elements = {data_of(call->output), c10l_tensor_dtype(call->output),
                               c10l_numel(call->output)};
    if (!is_float(elements.dtype) && elements.dtype != C10L_FLOAT64)
        return c10l_fail(C10L_ERROR_NOT_IMPLEMENTED, "'nccl' cannot quantize %s",
                         c10l_dtype_name(elements.dtype));
    const int32_t own = self->rank;
    const int32_t ranks = self->size;
    const int64_t multiples = ceil_div(elements.count, int64_t{ranks} * WORD_MULTIPLE * WORD);
    const Format format = {call->quantization, multiples * WORD_MULTIPLE};
    const int64_t bytes = format.slice_bytes();
    const Owned scratch(scratch_if<char>(true, plan, 2 * bytes * ranks));
    CUDA_TRY(scratch.status());
    char *outgoing = data_of<char>(scratch);
    char *incoming = outgoing + ranks * bytes;

    const unsigned blocks = blocks_for(plan, ranks * format.words, BLOCK_SIZE);
    CUDA_TRY(launch(plan, encode_for_others, blocks, BLOCK_SIZE, outgoing, elements, format, own,
                    ranks));
    nccl_swap swaps[C10L_MAX_RANKS] = {};
    for (int32_t rank = 0; rank < ranks; rank++) {
        if (rank != own)
            swaps[rank] = {outgoing + rank * bytes, bytes, incoming + rank * bytes, bytes};
    }
    CUDA_TRY(nccl_all_to_all(self, plan, swaps));

    char *encoded_sum = outgoing + own * bytes;
    const auto divisor = static_cast<float>(call->op == C10L_REDUCE_AVG ? ranks : 1);
    CUDA_TRY(launch(plan, sum_own_slice, blocks_for(plan, format.words, BLOCK_SIZE), BLOCK_SIZE,
                    encoded_sum, incoming, elements, format, own, ranks, divisor));
    CUDA_TRY(nccl_all_gather(self, plan, outgoing, encoded_sum, bytes));
    return launch(plan, decode_sums, blocks, BLOCK_SIZE, elements, outgoing, format);
}
