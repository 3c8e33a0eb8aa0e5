/* Cuts a job of fft.h into tasks. Each takes a group of lines through all their steps while they
 * are in the cache. Where the lines are few and long, the threads share each step instead. */
#pragma once

#include "cpu/spectral/fft.h"
#include "cpu/spectral/real_lines.h"

/* Lines that are equally far apart make a set. Distances count complex elements. */
typedef struct schedule {
    const c10i_fft_job *job;
    complex_plan plan;
    const number *real_roots;
    int64_t set_count, set_pitch;
    int64_t line_count, line_pitch; /* within a set */
    int64_t group, groups_per_set;  /* a task has up to `group` lines of one set */
    int64_t parts;
} schedule;

static bool has_real_signal(const c10i_fft_job *job) {
    return job->kind == C10I_FFT_FROM_REAL || job->kind == C10I_FFT_TO_REAL;
}

static void *take_scratch(char *scratch, int64_t *used, int64_t count, size_t item_size) {
    const int64_t offset = *used;
    *used += c10i_round_up(count * (int64_t)item_size, C10I_CACHE_LINE);
    return scratch ? scratch + offset : NULL;
}

/* Gives the bytes that a workspace takes, also if `scratch` is NULL. */
OUT_OF_LINE int64_t lay_out_workspace(const schedule *all, char *scratch, workspace *work) {
    const smooth_plan *smooth = &all->plan.smooth;
    const bool is_odd_real = has_real_signal(all->job) && all->job->length % 2;
    const int64_t padded = all->plan.chirp ? all->group * smooth->length : 0;
    const int64_t whole = is_odd_real ? all->group * all->job->length : 0;
    int64_t used = 0;
    work->parts = all->parts;
    work->points =
        take_scratch(scratch, &used, all->parts * points_per_part(smooth), sizeof(point));
    work->spare = take_scratch(scratch, &used, smooth->is_split * smooth->length, sizeof(number));
    work->padded = take_scratch(scratch, &used, padded, sizeof(number));
    work->whole = take_scratch(scratch, &used, whole, sizeof(number));
    return used;
}

static void run_response(const void *context, int64_t task, void *scratch) {
    (void)task;
    const schedule *all = context;
    workspace work;
    lay_out_workspace(all, scratch, &work);
    find_response(&all->plan, &work);
}

static void run_group(const void *context, int64_t task, void *scratch) {
    const schedule *all = context;
    const c10i_fft_job *job = all->job;
    workspace work;
    lay_out_workspace(all, scratch, &work);
    const int64_t set = task / all->groups_per_set, first = task % all->groups_per_set * all->group;
    const int64_t count = c10i_min(all->group, all->line_count - first);
    if (has_real_signal(job)) {
        const bool is_inverse = all->plan.is_inverse;
        const real_rows rows = {
            .plan = &all->plan,
            .roots = all->real_roots,
            .signals = (real *)(is_inverse ? job->to : job->from) + first * job->length,
            .spectra = (number *)(is_inverse ? job->from : job->to) + first * job->bins,
            .count = count,
            .length = job->length,
            .bins = job->bins,
            .scale = (real)job->scale,
        };
        transform_real(&rows, &work);
        return;
    }
    const int64_t offset = set * all->set_pitch + first * all->line_pitch;
    const lines from = {(number *)job->from + offset, job->inner, all->line_pitch};
    const lines to = {(number *)job->to + offset, job->inner, all->line_pitch};
    transform(&all->plan, from, to, count, (real)job->scale, &work);
}

/* Lanes go along the inner dimension, where lines are adjacent, unless that leaves most empty. */
static schedule sets_of_lines(const c10i_fft_job *job) {
    const int64_t outer_pitch = job->length * job->inner;
    if (job->inner > 1 && job->inner >= c10i_min(job->outer, MOST_LANES / 4))
        return (schedule){job, .set_count = job->outer, .set_pitch = outer_pitch,
                          .line_count = job->inner, .line_pitch = 1};
    return (schedule){job, .set_count = job->inner, .set_pitch = 1, .line_count = job->outer,
                      .line_pitch = outer_pitch};
}

/* In the unit of c10i_threads_for. Loads, stores and shuffles make up most of it. */
static double cost_of_line(const complex_plan *plan) {
    enum { PER_ELEMENT = 24 * REAL_BYTES };
    return (double)plan->smooth.length * PER_ELEMENT * (plan->chirp ? 3 : 1);
}

static c10l_status run_job(const c10i_fft_job *job) {
    C10I_FFT_TABLES(tables);
    schedule all = sets_of_lines(job);
    const bool is_halved = has_real_signal(job) && job->length % 2 == 0;
    const bool is_inverse = job->kind == C10I_FFT_INVERSE || job->kind == C10I_FFT_TO_REAL;
    C10I_TRY(plan_complex(&tables, is_halved ? job->length / 2 : job->length, is_inverse,
                          all.line_count, job->inner > 1, &all.plan));
    if (is_halved) {
        all.real_roots = first_powers(&tables, job->length, job->length / 4 + 1);
        C10I_TRY(c10i_status_of(all.real_roots));
    }

    enum { LEAST_ELEMENTS_PER_LANE = 128 }; /* which makes the cost of starting a task small */
    const smooth_plan *smooth = &all.plan.smooth;
    const int64_t sweeps = c10i_ceil_div(LEAST_ELEMENTS_PER_LANE, smooth->length);
    all.group = smooth->is_split ? 1 : c10i_min(sweeps * MOST_LANES, all.line_count);
    all.groups_per_set = c10i_ceil_div(all.line_count, all.group);
    const int64_t task_count = all.set_count * all.groups_per_set;

    const double cost = cost_of_line(&all.plan);
    const int64_t threads = c10i_threads_for(cost * (double)(job->outer * job->inner));
    /* A line's several steps each wake the threads, and pass its elements between their caches. */
    const int64_t threads_per_line = smooth->is_split ? c10i_threads_for(cost / 8) : 1;
    const bool shares_lines = task_count < 2 * threads && threads_per_line >= task_count;
    all.parts = shares_lines ? threads_per_line : 1;

    const int64_t bytes = lay_out_workspace(&all, NULL, &(workspace){0});
    if (all.plan.chirp)
        C10I_TRY(c10i_run_tasks(&(c10i_tasks){run_response, &all, 1, bytes}, 1));
    return c10i_run_tasks(&(c10i_tasks){run_group, &all, task_count, bytes},
                          all.parts > 1 ? 1 : threads);
}
