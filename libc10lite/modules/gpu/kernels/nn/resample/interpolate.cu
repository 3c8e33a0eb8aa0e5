/* Nearest and linear resampling, and their gradients.
 *
 * Along an axis, resampling is a banded matrix. A first launch tabulates the bands, with positions
 * in double precision as on the CPU. Then a thread sums the box that its three bands span. The
 * gradient does the same by the transposed matrices, and so gathers. */
#include "device/planes.cuh"
#include "device/registration.cuh"

#include <c10lite/internal_ops.h>
#include <string.h>

namespace {

enum class Filter { NEAREST, NEAREST_EXACT, LINEAR };

/* The one or two inputs that an output reads. */
struct alignas(16) Taps {
    Interval inputs;
    float first_weight;
    float second_weight;

    __device__ float weight_of(int input) const {
        return input == inputs.begin ? first_weight : second_weight;
    }
};

/* Output o is taken from the position step * (o + center) - origin. */
struct ResizedAxis {
    int inputs;
    int outputs;
    double step;
    double center;
    double origin;
    bool rounds; /* its positions to float32 */
    bool interpolates;
    Taps *taps;        /* of each output */
    Interval *readers; /* of each input; NULL if not needed */

    __device__ Taps taps_of(int output) const {
        const double exact = step * (output + center) - origin;
        const double position = rounds ? static_cast<float>(exact) : exact;
        const int last = inputs - 1;
        const int below = position >= last ? last : position > 0 ? static_cast<int>(position) : 0;
        if (!interpolates || !(position >= 0) || below == last)
            return {{below, below + 1}, 1, 0};
        const double fraction = position - below;
        return {{below, below + 2}, static_cast<float>(1 - fraction), static_cast<float>(fraction)};
    }

    /* A binary search for the first output whose inputs pass a test. They never move back. */
    template <typename Test> __device__ int first_output(Test passes) const {
        int low = 0;
        for (int high = outputs; low < high;) {
            const int middle = (low + high) / 2;
            if (passes(taps_of(middle).inputs))
                high = middle;
            else
                low = middle + 1;
        }
        return low;
    }

    __device__ void tabulate(int64_t index) const {
        const auto at = static_cast<int>(index);
        if (at < outputs)
            taps[at] = taps_of(at);
        if (readers && at < inputs)
            readers[at] = {first_output([&](Interval read) { return read.end > at; }),
                           first_output([&](Interval read) { return read.begin > at; })};
    }
};

struct Resampling {
    Planes to;
    Planes from;
    ResizedAxis along[AXES];
};

__global__ void tabulate_bands(const Resampling job, int64_t longest) {
    for (int64_t i = grid_thread(); i < longest; i += grid_stride()) {
#pragma unroll
        for (const ResizedAxis &axis : job.along)
            axis.tabulate(i);
    }
}

struct Resample : Resampling {
    __device__ void operator()(const Place &place) const {
        const Taps deep = along[0].taps[place.point.along[0]];
        const Taps down = along[1].taps[place.point.along[1]];
        const Taps across = along[2].taps[place.point.along[2]];
        const Interval box[AXES] = {deep.inputs, down.inputs, across.inputs};
        to.store(place, sum_over(box, [&](const Point &input) {
                     return deep.weight_of(input.along[0]) * down.weight_of(input.along[1]) *
                            across.weight_of(input.along[2]) * from.load(place.at(input));
                 }));
    }
};

struct GatherSamples : Resampling {
    __device__ void operator()(const Place &place) const {
        const int *input = place.point.along;
        const Interval box[AXES] = {along[0].readers[input[0]], along[1].readers[input[1]],
                                    along[2].readers[input[2]]};
        to.store(place, sum_over(box, [&](const Point &output) {
                     float weight = 1;
#pragma unroll
                     for (int axis = 0; axis < AXES; axis++)
                         weight *= along[axis].taps[output.along[axis]].weight_of(input[axis]);
                     return weight * from.load(place.at(output));
                 }));
    }
};

/* False for a filter that has no kernel. */
bool find_filter(const char *name, Filter *filter) {
    static const char *const names[] = {"nearest", "nearest-exact", "linear"};
    for (const Filter each : {Filter::NEAREST, Filter::NEAREST_EXACT, Filter::LINEAR}) {
        *filter = each;
        if (strcmp(name, names[static_cast<int>(each)]) == 0)
            return true;
    }
    return false;
}

/* The rules are the CPU's, in cpu/nn/resample/band.c. `scale` counts if it is positive. */
ResizedAxis describe_axis(Filter filter, bool align_corners, c10l_dtype dtype, int inputs,
                          int outputs, double scale) {
    double step = scale > 0 ? 1 / scale : static_cast<double>(inputs) / outputs;
    if (align_corners)
        step = outputs > 1 ? static_cast<double>(inputs - 1) / (outputs - 1) : 0;
    else if (filter == Filter::NEAREST && outputs == 2 * inputs)
        step = 0.5;
    const bool interpolates = filter == Filter::LINEAR;
    const bool rounds = !interpolates || dtype == C10L_FLOAT32;
    step = rounds ? static_cast<float>(step) : step;
    if (inputs == outputs && (step == 1 || filter != Filter::NEAREST_EXACT))
        return {inputs, outputs, 1, 0, 0, false, false, nullptr, nullptr};
    const double center = align_corners || filter == Filter::NEAREST ? 0 : 0.5;
    return {inputs, outputs,      step,    center, interpolates ? center : 0,
            rounds, interpolates, nullptr, nullptr};
}

c10l_status resample(const c10l_plan *plan, const c10l_resample_args *args) {
    Filter filter;
    if (!is_float(plan->dtype) || args->antialias || !find_filter(args->filter, &filter) ||
        !has_small_extents({args->self, plan->outputs[0]}))
        return C10L_DECLINED;
    const int64_t axes = args->scales.count;
    Resampling job = {Planes::of(plan->outputs[0], axes), Planes::of(args->self, axes), {}};
    const int *inputs = (args->transposed ? job.to : job.from).sizes.point.along;
    const int *outputs = (args->transposed ? job.from : job.to).sizes.point.along;
    const Owned taps(scratch_if<Taps>(true, plan, outputs[0] + outputs[1] + outputs[2]));
    const Owned readers(
        scratch_if<Interval>(args->transposed, plan, inputs[0] + inputs[1] + inputs[2]));
    CUDA_TRY(status_of({taps, readers}));

    Taps *next_taps = data_of<Taps>(taps);
    Interval *next_readers = data_of<Interval>(readers);
    int longest = 0;
    for (int axis = 0; axis < AXES; axis++) {
        const int64_t at = axis - (AXES - axes);
        job.along[axis] = describe_axis(filter, args->align_corners, plan->dtype, inputs[axis],
                                        outputs[axis], at < 0 ? 0 : args->scales.items[at]);
        job.along[axis].taps = next_taps;
        job.along[axis].readers = next_readers;
        next_taps += outputs[axis];
        if (next_readers)
            next_readers += inputs[axis];
        longest = std::max({longest, inputs[axis], outputs[axis]});
    }
    CUDA_TRY(launch(plan, tabulate_bands, blocks_for(plan, longest, BLOCK_SIZE), BLOCK_SIZE, job,
                    int64_t{longest}));
    return args->transposed ? for_each_place(plan, job.to, GatherSamples{job})
                            : for_each_place(plan, job.to, Resample{job});
}

} // namespace

c10l_status cuda_register_interpolate(void) {
    return register_kernels({
        {C10L_SCHEMA_resample, untyped<resample>},
    });
}
