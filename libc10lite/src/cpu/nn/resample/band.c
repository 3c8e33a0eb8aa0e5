/* The filters of interpolation, and the banded matrices that they give. */
#include "cpu/nn/resample/band.h"

#include "base/error.h"

#include <c10lite/convert.h>
#include <math.h>
#include <string.h>

typedef c10i_resized_axis axis;

static const int radius[] = {
    [C10I_FILTER_LINEAR] = 1, [C10I_FILTER_CUBIC] = 2, [C10I_FILTER_LANCZOS] = 3};

/* sin(pi x) / (pi x) for x >= 0, by Taylor's series, since libm's bits differ between systems. */
static double sinc(double x) {
    const int whole = (int)(x + 0.5);
    const double rest = x - whole;
    const double square = (M_PI * rest) * (M_PI * rest);
    double series = 1;
    for (int n = 20; n > 0; n -= 2) /* the next term is below 1e-18 */
        series = 1 - series * square * (1.0 / (n * (n + 1)));
    return whole == 0 ? series : series * (whole % 2 ? -rest : rest) / x;
}

static double filter_at(const c10i_resampling *how, double distance) {
    const double x = fabs(distance);
    if (!(x < radius[how->filter]))
        return 0;
    if (how->filter == C10I_FILTER_LINEAR)
        return 1 - x;
    if (how->filter == C10I_FILTER_LANCZOS)
        return sinc(x) * sinc(x / 3);
    /* Keys's cubic convolution, with Pillow's parameter or OpenCV's. */
    const double a = how->antialias ? -0.5 : -0.75;
    return x < 1 ? ((a + 2) * x - (a + 3)) * x * x + 1 : (((x - 5) * x + 8) * x - 4) * a;
}

/* Positions have the precision that PyTorch gives them, which shows far along an axis. Half types
 * are interpolated at exact ones, since PyTorch's weights for them are too coarse to follow. */
static bool rounds_positions(const c10i_resampling *how) {
    const bool is_exact = c10i_only_copies(how) ? how->filter == C10I_FILTER_NEAREST_EXACT &&
                                                      how->dtype == C10L_FLOAT64
                                                : how->dtype != C10L_FLOAT32;
    return !is_exact;
}

static double rounded(const axis *self, double position) {
    return self->rounds ? (float)position : position;
}

/* Rounds down to a value from `low` to `high`. NaN gives `low`. */
static int64_t floor_within(double x, int64_t low, int64_t high) {
    if (x >= (double)high)
        return high;
    return x > (double)low ? (int64_t)x - (x < (double)(int64_t)x) : low;
}

axis c10i_describe_resized_axis(const c10i_resampling *how, int64_t from, int64_t to,
                                double scale) {
    const int64_t inputs = how->transposed ? to : from;
    const int64_t outputs = how->transposed ? from : to;
    double step = scale > 0 ? 1 / scale : (double)inputs / (double)outputs;
    if (how->align_corners)
        step = outputs > 1 ? (double)(inputs - 1) / (double)(outputs - 1) : 0;
    else if (how->filter == C10I_FILTER_NEAREST && outputs == 2 * inputs)
        step = 0.5;
    axis self = {how, inputs, outputs, .rounds = rounds_positions(how), .stretch = 1, .room = 1};
    self.step = rounded(&self, step);
    self.center = how->align_corners || how->filter == C10I_FILTER_NEAREST ? 0 : 0.5;
    self.origin = c10i_only_copies(how) ? 0 : self.center;
    if (how->antialias && self.step > 1)
        self.stretch = self.step;
    if (!c10i_only_copies(how))
        self.room =
            floor_within(2 * ceil(radius[how->filter] * self.stretch) + how->antialias, 1, inputs);
    return self;
}

/* As in PyTorch, most filters ignore a scale that leaves the size as it is. */
static bool is_identity(const axis *self) {
    const c10i_resampling *how = self->how;
    const bool obeys_scale =
        how->filter == C10I_FILTER_NEAREST_EXACT ||
        (how->filter == C10I_FILTER_CUBIC && !how->antialias && how->dtype != C10L_UINT8);
    return self->inputs == self->outputs && (self->step == 1 || !obeys_scale);
}

/* Each of these gives the taps of an output, and adds their weights to zeros. */

static void nearest_taps(const axis *self, double output, c10i_taps *taps, double *weights) {
    weights[0] = 1;
    const double position = c10i_position_of(self, output);
    *taps = (c10i_taps){floor_within(position, 0, self->inputs - 1), 1};
}

/* Taps beyond an edge read the element at the edge. */
static void interpolating_taps(const axis *self, double output, c10i_taps *taps, double *weights) {
    const c10i_resampling *how = self->how;
    const double position = c10i_position_of(self, output);
    const int64_t last_input = self->inputs - 1;
    const int64_t below = floor_within(position, -1, last_input);
    const double fraction = position - (double)below < 1 ? position - (double)below : 1;
    if (how->filter == C10I_FILTER_LINEAR && below >= 0 && below < last_input) {
        weights[0] = 1 - fraction;
        weights[1] = fraction;
        *taps = (c10i_taps){below, 2};
        return;
    }
    const int reach = radius[how->filter];
    const int64_t first = c10i_max(below + 1 - reach, 0);
    for (int tap = 1 - reach; tap <= reach; tap++) {
        const int64_t input = c10i_min(c10i_max(below + tap, 0), last_input);
        weights[input - first] += filter_at(how, tap - fraction);
    }
    *taps = (c10i_taps){first, c10i_min(below + reach, last_input) + 1 - first};
}

/* Taps beyond an edge are dropped, and the others scaled to a sum of 1. */
static void antialiasing_taps(const axis *self, double output, c10i_taps *taps, double *weights) {
    const c10i_resampling *how = self->how;
    const double center = rounded(self, self->step * (output + 0.5));
    const double support = rounded(self, radius[how->filter] * self->stretch);
    const int64_t first = floor_within(rounded(self, center - support) + 0.5, 0, self->inputs);
    const int64_t end = floor_within(rounded(self, center + support) + 0.5, first, self->inputs);
    const int64_t count = c10i_min(end - first, self->room);
    const double shrink = 1 / self->stretch;
    double total = 0;
    for (int64_t i = 0; i < count; i++) {
        weights[i] = filter_at(how, ((double)(first + i) - center + 0.5) * shrink);
        total += weights[i];
    }
    for (int64_t i = 0; i < count && total != 0; i++)
        weights[i] /= total;
    *taps = (c10i_taps){first, count};
}

/* Gives a band zeroed taps, and zeroed room for `rows` by `columns` doubles. */
static c10l_status allocate(c10i_band *band, int64_t rows, int64_t columns) {
    const int64_t sizes[2][2] = {{band->outputs, sizeof(c10i_taps)}, {rows, columns}};
    for (int i = 0; i < 2; i++) {
        c10l_tensor *memory = c10i_tensor_new(sizes[i], 2, i ? C10L_FLOAT64 : C10L_UINT8, C10L_CPU);
        C10I_TRY(c10i_status_of(memory));
        memset(memory->data, 0, (size_t)(memory->numel * c10i_item_size(memory->dtype)));
        band->memory[i] = memory;
    }
    band->taps = (const c10i_taps *)band->memory[0]->data;
    band->weights = band->memory[1]->data;
    return C10L_OK;
}

static c10l_status weigh(c10i_band *band, const axis *self) {
    *band = (c10i_band){self->inputs, self->outputs};
    C10I_TRY(allocate(band, self->outputs, self->room));
    c10i_taps *taps = (c10i_taps *)band->memory[0]->data;
    double *weights = (double *)band->memory[1]->data;
    for (int64_t i = 0; i < self->outputs; i++, weights += self->room) {
        if (c10i_only_copies(self->how))
            nearest_taps(self, (double)i, &taps[i], weights);
        else if (self->how->antialias)
            antialiasing_taps(self, (double)i, &taps[i], weights);
        else
            interpolating_taps(self, (double)i, &taps[i], weights);
        taps[i].weights_at = i * self->room;
        band->most_taps = c10i_max(band->most_taps, taps[i].count);
    }
    return C10L_OK;
}

/* Since taps never move back, the outputs that read one input are adjacent too. */
static c10l_status transpose(c10i_band *band, const c10i_band *forward) {
    *band = (c10i_band){forward->outputs, forward->inputs};
    C10I_TRY(allocate(band, forward->memory[1]->numel, 1));
    c10i_taps *taps = (c10i_taps *)band->memory[0]->data;
    double *weights = (double *)band->memory[1]->data;
    const double *forward_weights = forward->weights;
    for (int64_t input = 0, first = 0, used = 0; input < forward->inputs; input++) {
        const c10i_taps *readers = forward->taps;
        while (first < forward->outputs && readers[first].first + readers[first].count <= input)
            first++;
        int64_t end = first;
        for (; end < forward->outputs && readers[end].first <= input; end++)
            weights[used++] = forward_weights[readers[end].weights_at + input - readers[end].first];
        taps[input] = (c10i_taps){first, end - first, used - (end - first)};
        band->most_taps = c10i_max(band->most_taps, end - first);
    }
    return C10L_OK;
}

/* As many as keep the weights within 16 bits and the sums within 32, which is PyTorch's choice. */
static int count_fraction_bits(const double *weights, int64_t count) {
    double largest = 0;
    for (int64_t i = 0; i < count; i++)
        largest = weights[i] > largest ? weights[i] : largest;
    int bits = 0;
    while (bits < 22 && largest * (2 << bits) + 0.5 < 1 << 15)
        bits++;
    return bits;
}

/* Converts the doubles, where they lie, to float32 or to fixed point. */
static void narrow_weights(c10i_band *band, c10l_dtype dtype) {
    char *bytes = band->memory[1]->data;
    const int64_t count = band->memory[1]->numel;
    if (dtype == C10L_INT32)
        band->fraction_bits = count_fraction_bits(band->weights, count);
    for (int64_t i = 0; i < count; i++) {
        const double weight = ((const double *)bytes)[i];
        if (dtype == C10L_INT32) {
            const double scaled = weight * (1 << band->fraction_bits) + copysign(0.5, weight);
            memcpy(bytes + 4 * i, &(int32_t){c10l_double_to_int32(scaled)}, 4);
        } else {
            memcpy(bytes + 4 * i, &(float){(float)weight}, 4);
        }
    }
}

c10l_status c10i_make_band(c10i_band *band, const c10i_resampling *resampling, int64_t inputs,
                           int64_t outputs, double scale) {
    const axis forward = c10i_describe_resized_axis(resampling, inputs, outputs, scale);
    *band = c10i_identity_band(inputs);
    if (is_identity(&forward))
        return C10L_OK;
    C10I_TRY(weigh(band, &forward));
    if (resampling->transposed) {
        c10i_band original __attribute__((cleanup(c10i_free_band))) = *band;
        C10I_TRY(transpose(band, &original));
    }
    if (resampling->dtype != C10L_FLOAT64)
        narrow_weights(band, c10i_weight_dtype(resampling->dtype));
    return C10L_OK;
}

void c10i_free_band(c10i_band *band) {
    c10l_release(band->memory[0]);
    c10l_release(band->memory[1]);
}
