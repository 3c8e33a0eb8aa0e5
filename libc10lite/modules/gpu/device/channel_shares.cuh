/* Reducing each channel of a batch in two launches, with or without channels last.
 *
 * First each thread takes a share of one channel's elements, and leaves a partial result. Then a
 * group of threads combines a row of those. The sizes and the layout fix the order of both. */
#pragma once

#include "device/planes.cuh"
#include "device/row_groups.cuh"

#include <algorithm>

/* The elements `rank`, `rank + width` and so on, of one channel in one set. */
struct Share {
    int64_t set;
    int64_t channel;
    int64_t rank;
    int64_t slot; /* in an array of [sets, channels, width] */
};

/* A set is whatever else has results of its own, such as a sample in group_norm. */
struct ChannelShares {
    int64_t sets;
    Modulus channels;
    int64_t length; /* of a channel in one set */
    Modulus width;  /* the threads that share those elements */
    bool channels_last;

    static ChannelShares of(int64_t sets, int64_t channels, int64_t length, bool channels_last) {
        constexpr int64_t ENOUGH_THREADS = 1 << 18; /* about what a large GPU holds at once */
        constexpr int64_t MAX_WIDTH = 8192;         /* one block must combine as many results */
        /* A short share does not repay its partial result, and a long one rounds too often. */
        constexpr int64_t MIN_SHARE = 16, MAX_SHARE = 1024;
        int64_t width = ceil_div(ENOUGH_THREADS, std::max<int64_t>(sets * channels, 1));
        width = std::min({width, MAX_WIDTH, ceil_div(length, MIN_SHARE)});
        width = std::max(width, ceil_div(length, MAX_SHARE));
        if (!channels_last) /* then a warp reads adjacent elements of one channel */
            width = std::min(ceil_div(width, WARP_SIZE) * WARP_SIZE, length);
        return {sets, Modulus::of(channels), length, Modulus::of(std::max<int64_t>(width, 1)),
                channels_last};
    }

    __host__ __device__ int64_t count() const {
        return sets * channels.size * width.size;
    }

    __device__ int64_t slot_of(int64_t set, int64_t channel, int64_t rank) const {
        return (set * channels.size + channel) * width.size + rank;
    }

    __device__ Share at(int64_t index) const {
        int64_t channel = channels_last ? channels.take_from(index) : 0;
        const int64_t rank = width.take_from(index);
        if (!channels_last)
            channel = channels.take_from(index);
        return {index, channel, rank, slot_of(index, channel, rank)};
    }

    /* Calls `use(element, load(element))` for a share's elements in order. Several are loaded
     * before any is used, since a thread waits for a load only where it uses it. */
    template <typename Load, typename Use>
    __device__ void for_each_element(const Share &share, Load load, Use use) const {
        constexpr int IN_FLIGHT = 4;
        int64_t element = share.rank;
#pragma unroll 1
        for (; element + (IN_FLIGHT - 1) * width.size < length; element += IN_FLIGHT * width.size) {
            decltype(load(element)) loaded[IN_FLIGHT];
#pragma unroll
            for (int i = 0; i < IN_FLIGHT; i++)
                loaded[i] = load(element + i * width.size);
#pragma unroll
            for (int i = 0; i < IN_FLIGHT; i++)
                use(element + i * width.size, loaded[i]);
        }
#pragma unroll 1
        for (; element < length; element += width.size)
            use(element, load(element));
    }
};

template <typename Body> __global__ void visit_shares(const ChannelShares shares, const Body body) {
    for (int64_t i = grid_thread(); i < shares.count(); i += grid_stride())
        body(shares, shares.at(i));
}

/* Queues `body(shares, share)` for each share. */
template <typename Body>
c10l_status for_each_share(const c10l_plan *plan, const ChannelShares &shares, const Body &body) {
    return launch(plan, visit_shares<Body>, blocks_for(plan, shares.count(), BLOCK_SIZE),
                  BLOCK_SIZE, shares, body);
}

template <typename Job> __global__ void combine_each_row(const RowGroups groups, const Job job) {
    groups.for_each_part([&](const Part &part) {
        decltype(job.term(0, 0)) total = {};
#pragma unroll 1
        for (int64_t i = groups.rank(); part.exists && i < groups.length; i += groups.width)
            total = total + job.term(part.row, i);
        total = groups.all_reduce(total, Sum{});
        if (part.exists && groups.rank() == 0)
            job.finish(part.row, total);
    });
}

/* Queues `job.finish(row, total)` for each row, with the sum of `job.term(row, i)` for each i below
 * `length`. A term that is initialised by {} must add nothing. */
template <typename Job>
c10l_status combine_rows(const c10l_plan *plan, int64_t rows, int64_t length, const Job &job) {
    constexpr int64_t TERMS_PER_THREAD = 8; /* to repay the all-reduce */
    const int width = power_of_two_for(ceil_div(length, TERMS_PER_THREAD), BLOCK_SIZE);
    const RowGroups groups = {rows, length, 1, 0, width};
    return launch(plan, combine_each_row<Job>, groups.blocks(plan), groups.block_size(), groups,
                  job);
}
