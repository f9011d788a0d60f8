// The student's work on single points, forwards and backwards. Most points of a board count for nothing,
// which PyTorch's dense operations cannot exploit.
//
// A block of threads works on one sample. As plain C++, one thread does all of it, for rehearsals and checks.
// The compiler is given SIDE, VALUE_CHANNELS, RECORD_BYTES and COPIES.
#include <math.h>
#include <stdint.h>

#ifdef __CUDACC__
#define FUNCTION __device__ inline
#define SHARED extern __shared__ __align__(16) char memory[]; Shared &shared = *(Shared *)memory
#define EACH(at, count) for (int at = threadIdx.x; at < (count); at += blockDim.x)
#define KERNEL(name)                                                                             \
    __global__ void __launch_bounds__(256) name##_kernel(Job job) { name(job, blockIdx.x); }     \
    extern "C" int run_##name(Job *job, int samples, cudaStream_t stream) {                      \
        cudaFuncSetAttribute(name##_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared)); \
        name##_kernel<<<samples, 256, sizeof(Shared), stream>>>(*job);                           \
        return cudaGetLastError();                                                               \
    }
#else
#define FUNCTION inline
#define SHARED static Shared shared
#define EACH(at, count) for (int at = 0; at < (count); at++)
#define KERNEL(name)                                                \
    extern "C" int run_##name(Job *job, int samples, void *) {      \
        for (int at = 0; at < samples; at++) name(*job, at);        \
        return 0;                                                   \
    }
struct float4 { float x, y, z, w; };
template <class T> T atomicAdd(T *sum, T part) { return (*sum += part) - part; }
inline void atomicAdd(float4 *sum, float4 part) {
    *sum = {sum->x + part.x, sum->y + part.y, sum->z + part.z, sum->w + part.w};
}
inline void __syncthreads() {}
inline int min(int one, int other) { return one < other ? one : other; }
#endif

const int POINTS = SIDE * SIDE, ARMS = 364, REGIONS = 9, HEADER_BYTES = 30;
const int EMPTY = 3, REPLY = 4, ACTIVE = 16;
// The first SIGNALS value channels are what a point shows to the others on its lines, in SIGNAL_STEPS steps.
const int SIGNALS = 32, SIGNAL_STEPS = 32, EARSHOT = 4;
const int POLICY_CHANNELS = 32, POLICY_CLIP = 4, GATES = 2 * POLICY_CHANNELS;
const int CHANNELS = VALUE_CHANNELS + 2 * POLICY_CHANNELS;
// Shared memory adds whole numbers much faster than real ones.
const float FIXED_ONE = 1 << 20;

// The fields are those of `Job` in points.py, in its order. Gradients are those of a sum over the samples.
struct Job {
    const uint8_t *records;
    const int32_t *patterns;
    const float *rows, *gates;
    float *pooled, *front, *sums;
    const float *shifts, *weights, *offsets;
    float *scores;
    float *rows_gradient, *gates_gradient;
    const float *pooled_gradient, *front_gradient;
    float *sums_gradient, *shifts_gradient, *weights_gradient, *offsets_gradient;
    const float *scores_gradient;
    int64_t row_count, gate_count;
};

struct Shared {
    // For each line of a point: its pattern's number, and above that the row of its pair of shapes.
    uint32_t patterns[POINTS][4];
    uint32_t signals[POINTS][SIGNALS / 4];
    uint8_t cells[POINTS];
    // The points that are replies or active.
    uint16_t listed[POINTS];
    int count;
    int gradients[POINTS][SIGNALS + 1];
};

struct Four {
    float at[4];
    FUNCTION float &operator[](int lane) { return at[lane]; }
    FUNCTION void add(const float *numbers) {
        float4 part = *(const float4 *)numbers;
        at[0] += part.x, at[1] += part.y, at[2] += part.z, at[3] += part.w;
    }
    FUNCTION void store(float *place) const { *(float4 *)place = float4{at[0], at[1], at[2], at[3]}; }
    FUNCTION bool is_zero() const { return at[0] == 0 && at[1] == 0 && at[2] == 0 && at[3] == 0; }
    FUNCTION void add_to(float *sum) const { atomicAdd((float4 *)sum, float4{at[0], at[1], at[2], at[3]}); }
};

FUNCTION float clip(float number, float ceiling) { return fminf(fmaxf(number, 0), ceiling); }
FUNCTION bool is_inside(float number, float ceiling) { return number > 0 && number < ceiling; }
FUNCTION int across(int line) { return line != 1; }
FUNCTION int down(int line) { return line == 3 ? -1 : line != 0; }
FUNCTION int band(int at) { return (at >= (SIDE + 1) / 3) + (at >= SIDE - (SIDE + 1) / 3); }
FUNCTION int band_start(int band) { return band == 0 ? 0 : band == 1 ? (SIDE + 1) / 3 : band == 2 ? SIDE - (SIDE + 1) / 3 : SIDE; }
FUNCTION int region_of(int point) { return 3 * band(point / SIDE) + band(point % SIDE); }
FUNCTION const uint8_t *cells_of(const Job &job, long sample) { return job.records + sample * RECORD_BYTES + HEADER_BYTES; }
FUNCTION int field(const Job &job, long sample, int place) { return ((const int16_t *)(job.records + sample * RECORD_BYTES))[place]; }

// The point so many steps along a line, or -1 beyond the edge.
FUNCTION int neighbour(int point, int line, int steps) {
    unsigned x = point % SIDE + steps * across(line), y = point / SIDE + steps * down(line);
    return x < SIDE && y < SIDE ? int(y * SIDE + x) : -1;
}

FUNCTION int arm(const Shared &shared, int point, int line, int sign) {
    int number = 0;
    for (int steps = 1; steps <= 5; steps++) {
        int other = neighbour(point, line, sign * steps);
        if (other >= 0) number = 3 * number + (shared.cells[other] & 3);
    }
    return number;
}

FUNCTION Four row_sum(const Job &job, const Shared &shared, int point, int channel) {
    Four sum = {};
    for (int line = 0; line < 4; line++) sum.add(job.rows + (shared.patterns[point][line] & 0x1FFFF) * CHANNELS + channel);
    return sum;
}

FUNCTION void scatter(const Job &job, const Shared &shared, long sample, int point, int channel, Four gradient) {
    if (gradient.is_zero()) return;
    float *copy = job.rows_gradient + sample % COPIES * job.row_count * CHANNELS + channel;
    for (int line = 0; line < 4; line++) gradient.add_to(copy + (shared.patterns[point][line] & 0x1FFFF) * CHANNELS);
}

// Finds the patterns and the signals.
FUNCTION void survey(const Job &job, Shared &shared, long sample) {
    EACH(point, POINTS) shared.cells[point] = cells_of(job, sample)[point];
    EACH(at, 1) shared.count = 0;
    __syncthreads();
    const int32_t *patterns = job.patterns + field(job, sample, 0) * ARMS * ARMS;
    EACH(at, POINTS * 4) {
        int point = at / 4, line = at % 4;
        shared.patterns[point][line] = patterns[arm(shared, point, line, -1) * ARMS + arm(shared, point, line, 1)];
        if (line == 0 && shared.cells[point] & (REPLY | ACTIVE)) shared.listed[atomicAdd(&shared.count, 1)] = point;
    }
    __syncthreads();
    EACH(at, POINTS * SIGNALS / 4) {
        int point = at / (SIGNALS / 4), word = at % (SIGNALS / 4);
        uint32_t bytes = 0;
        if ((shared.cells[point] & 3) == EMPTY) {
            Four sum = row_sum(job, shared, point, 4 * word);
            for (int lane = 0; lane < 4; lane++) bytes |= (uint32_t)clip(sum[lane] * SIGNAL_STEPS, SIGNAL_STEPS - 1) << 8 * lane;
        }
        shared.signals[point][word] = bytes;
    }
    __syncthreads();
}

// A pair of policy channels in each half reads one word of signals: channels `first` to `first + 3` read two.
FUNCTION int first_word(int first) { return first % 16 / 2; }

// Four signals, added up over the points that `point` sees on one line.
FUNCTION Four heard(const Shared &shared, int point, int line, int word) {
    uint32_t bytes = 0;
    for (int steps = -EARSHOT; steps <= EARSHOT; steps++) {
        int other = neighbour(point, line, steps);
        if (steps != 0 && other >= 0) bytes += shared.signals[other][word];
    }
    Four sums;
    for (int lane = 0; lane < 4; lane++) sums[lane] = float(bytes >> 8 * lane & 255) / SIGNAL_STEPS;
    return sums;
}

FUNCTION long gates_of(const Shared &shared, int point, int line, int side) {
    return (2 * (shared.patterns[point][line] >> 17) + side) * GATES;
}

// Writes the pooled value channels, the policy's sums of the listed points, and the pool of the active ones.
FUNCTION void points_forward(const Job &job, long sample) {
    SHARED;
    survey(job, shared, sample);
    EACH(at, REGIONS * VALUE_CHANNELS / 4) {
        int region = at / (VALUE_CHANNELS / 4), channel = at % (VALUE_CHANNELS / 4) * 4;
        Four pool = {};
        for (int y = band_start(region / 3); y < band_start(region / 3 + 1); y++) {
            for (int x = band_start(region % 3); x < band_start(region % 3 + 1); x++) {
                if ((shared.cells[y * SIDE + x] & 3) != EMPTY) continue;
                Four sum = row_sum(job, shared, y * SIDE + x, channel);
                for (int lane = 0; lane < 4; lane++) pool[lane] += clip(sum[lane], 1);
            }
        }
        pool.store(job.pooled + sample * REGIONS * VALUE_CHANNELS + 4 * at);
    }
    int side = field(job, sample, 1);
    float *sums = job.sums + sample * POINTS * POLICY_CHANNELS;
    EACH(at, shared.count * POLICY_CHANNELS / 4) {
        int point = shared.listed[at / (POLICY_CHANNELS / 4)], first = at % (POLICY_CHANNELS / 4) * 4;
        Four sum = row_sum(job, shared, point, VALUE_CHANNELS + side * POLICY_CHANNELS + first);
        for (int line = 0; line < 4; line++) {
            for (int pair = 0; pair < 2; pair++) {
                Four signals = heard(shared, point, line, first_word(first) + pair), gates = {};
                gates.add(job.gates + gates_of(shared, point, line, side) + 2 * first + 4 * pair);
                for (int lane = 0; lane < 4; lane++) sum[2 * pair + lane / 2] += gates[lane] * signals[lane];
            }
        }
        sum.store(sums + point * POLICY_CHANNELS + first);
    }
    __syncthreads();
    EACH(channel, POLICY_CHANNELS) {
        float pool = 0;
        for (int point = 0; point < POINTS; point++) {
            if (shared.cells[point] & ACTIVE) pool += clip(sums[point * POLICY_CHANNELS + channel], POLICY_CLIP);
        }
        job.front[sample * POLICY_CHANNELS + channel] = pool;
    }
}
KERNEL(points_forward)

FUNCTION void points_backward(const Job &job, long sample) {
    SHARED;
    EACH(at, POINTS * (SIGNALS + 1)) shared.gradients[at / (SIGNALS + 1)][at % (SIGNALS + 1)] = 0;
    survey(job, shared, sample);
    int side = field(job, sample, 1);
    float *gates_gradient = job.gates_gradient + sample % (4 * COPIES) * job.gate_count * GATES;
    EACH(at, shared.count * POLICY_CHANNELS / 4) {
        int point = shared.listed[at / (POLICY_CHANNELS / 4)], first = at % (POLICY_CHANNELS / 4) * 4;
        long place = (sample * POINTS + point) * POLICY_CHANNELS + first;
        Four gradient = {};
        if (shared.cells[point] & REPLY) gradient.add(job.sums_gradient + place);
        for (int lane = 0; lane < 4 && shared.cells[point] & ACTIVE; lane++) {
            if (is_inside(job.sums[place + lane], POLICY_CLIP)) gradient[lane] += job.front_gradient[sample * POLICY_CHANNELS + first + lane];
        }
        scatter(job, shared, sample, point, VALUE_CHANNELS + side * POLICY_CHANNELS + first, gradient);
        for (int line = 0; line < 4; line++) {
            for (int pair = 0; pair < 2; pair++) {
                if (gradient[2 * pair] == 0 && gradient[2 * pair + 1] == 0) continue;
                int word = first_word(first) + pair, back[4];
                long row = gates_of(shared, point, line, side) + 2 * first + 4 * pair;
                Four signals = heard(shared, point, line, word), gates = {};
                gates.add(job.gates + row);
                for (int lane = 0; lane < 4; lane++) {
                    signals[lane] *= gradient[2 * pair + lane / 2];
                    back[lane] = (int)rintf(gates[lane] * gradient[2 * pair + lane / 2] * FIXED_ONE);
                }
                if (!signals.is_zero()) signals.add_to(gates_gradient + row);
                for (int steps = -EARSHOT; steps <= EARSHOT; steps++) {
                    int other = neighbour(point, line, steps);
                    for (int lane = 0; lane < 4 && steps != 0 && other >= 0; lane++) atomicAdd(&shared.gradients[other][4 * word + lane], back[lane]);
                }
            }
        }
    }
    __syncthreads();
    EACH(at, POINTS * VALUE_CHANNELS / 4) {
        int point = at / (VALUE_CHANNELS / 4), channel = at % (VALUE_CHANNELS / 4) * 4;
        if ((shared.cells[point] & 3) != EMPTY) continue;
        Four sum = row_sum(job, shared, point, channel), gradient = {};
        gradient.add(job.pooled_gradient + (sample * REGIONS + region_of(point)) * VALUE_CHANNELS + channel);
        for (int lane = 0; lane < 4; lane++) {
            if (channel < SIGNALS) gradient[lane] += shared.gradients[point][channel + lane] / FIXED_ONE;
            if (!is_inside(sum[lane], 1)) gradient[lane] = 0;
        }
        scatter(job, shared, sample, point, channel, gradient);
    }
}
KERNEL(points_backward)

// The distance of `point` from one of the last two moves, up to 7 each way, as a place among the offsets.
FUNCTION long offset(const Job &job, long sample, int point, int age) {
    int recent = field(job, sample, 5 + age), across = 7, down = 7;
    if (recent >= 0) across = min(abs(point % SIDE - recent % SIDE), 7), down = min(abs(point / SIDE - recent / SIDE), 7);
    return (sample * 2 + age) * 64 + across * 8 + down;
}

FUNCTION Four shifted(const Job &job, long sample, int point, int first) {
    Four sum = {};
    sum.add(job.sums + (sample * POINTS + point) * POLICY_CHANNELS + first);
    sum.add(job.shifts + (sample * REGIONS + region_of(point)) * POLICY_CHANNELS + first);
    return sum;
}

// Writes the scores of the replies.
FUNCTION void policy_forward(const Job &job, long sample) {
    EACH(point, POINTS) {
        if (!(cells_of(job, sample)[point] & REPLY)) continue;
        float score = job.offsets[offset(job, sample, point, 0)] + job.offsets[offset(job, sample, point, 1)];
        for (int first = 0; first < POLICY_CHANNELS; first += 4) {
            Four sum = shifted(job, sample, point, first), weights = {};
            weights.add(job.weights + sample * POLICY_CHANNELS + first);
            for (int lane = 0; lane < 4; lane++) score += clip(sum[lane], POLICY_CLIP) * weights[lane];
        }
        job.scores[sample * POINTS + point] = score;
    }
}
KERNEL(policy_forward)

FUNCTION void policy_backward(const Job &job, long sample) {
    EACH(at, POINTS * POLICY_CHANNELS / 4) {
        int point = at / (POLICY_CHANNELS / 4), first = at % (POLICY_CHANNELS / 4) * 4;
        if (!(cells_of(job, sample)[point] & REPLY)) continue;
        float error = job.scores_gradient[sample * POINTS + point];
        // No small error may be left out: the others would not add up to 0, and all scores would drift.
        Four sum = shifted(job, sample, point, first), weights = {}, gradient, by_weight;
        weights.add(job.weights + sample * POLICY_CHANNELS + first);
        for (int lane = 0; lane < 4; lane++) {
            gradient[lane] = is_inside(sum[lane], POLICY_CLIP) ? error * weights[lane] : 0;
            by_weight[lane] = error * clip(sum[lane], POLICY_CLIP);
        }
        by_weight.add_to(job.weights_gradient + sample * POLICY_CHANNELS + first);
        gradient.add_to(job.shifts_gradient + (sample * REGIONS + region_of(point)) * POLICY_CHANNELS + first);
        if (first < 8) atomicAdd(job.offsets_gradient + offset(job, sample, point, first / 4), error);
        gradient.store(job.sums_gradient + (sample * POINTS + point) * POLICY_CHANNELS + first);
    }
}
KERNEL(policy_backward)
