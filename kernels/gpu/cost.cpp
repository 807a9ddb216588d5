#include "kernels/gpu/cost.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "kernels/gpu/index.h"
#include "kernels/gpu/program.h"
#include "kernels/judge/test_data.h"

namespace tiletune::gpu {
namespace {

double real(std::int64_t number) { return static_cast<double>(number); }

// Evenly spread, but in step with no period of the tensor.
std::int64_t sample(std::int64_t index, std::int64_t samples, std::int64_t size) {
  if (size <= samples) return index;
  return index * (size / samples) +
         static_cast<std::int64_t>(scrambled(7, index) % (size / samples));
}

// A group's items are numbered with x fastest and cut into threads, which start in waves.
struct Threads {
  Threads(const Launch& launch, const Device& device)
      : group(launch.group()),
        lanes(launch.sub_group > 1 && device.features().sub_groups ? launch.sub_group
                                                                   : device.gpu.lanes),
        per_group(ceil_div(volume(group), lanes)),
        per_wave(device.cores * device.gpu.threads_per_core) {
    for (std::size_t axis = 0; axis < 3; ++axis)
      groups[axis] = launch.whole_groups()[axis] / group[axis];
  }

  [[nodiscard]] std::int64_t count() const { return volume(groups) * per_group; }

  [[nodiscard]] std::optional<Grid> item(std::int64_t thread, std::int64_t lane) const {
    std::int64_t local = thread % per_group * lanes + lane;
    if (local >= volume(group)) return std::nullopt;
    Grid id;
    for (std::int64_t axis = 0, rest = thread / per_group; axis < 3; ++axis) {
      id[axis] = rest % groups[axis] * group[axis] + local % group[axis];
      rest /= groups[axis];
      local /= group[axis];
    }
    return id;
  }

  [[nodiscard]] std::int64_t wave_of(Grid id) const {
    std::int64_t number = 0;
    std::int64_t local = 0;
    for (int axis = 2; axis >= 0; --axis) {
      if (group[axis] * groups[axis] == 1) continue;
      number = number * groups[axis] + id[axis] / group[axis];
      local = local * group[axis] + id[axis] % group[axis];
    }
    return (number * per_group + local / lanes) / per_wave;
  }

  Grid group;
  Grid groups{};
  std::int64_t lanes;
  std::int64_t per_group;
  std::int64_t per_wave;
};

// One thread's accesses. Of a long loop it takes the first steps and scales them up.
class Tracer final : public Memory {
 public:
  Tracer(const Copy& copy, const Device& device)
      : copy_(copy),
        line_log2_(std::countr_zero(static_cast<std::uint64_t>(device.gpu.line_bytes))) {}

  void trace(Program& program, const Threads& threads, std::int64_t thread) {
    touches_.clear();
    operations = 0;
    steps = 1;
    for (std::int64_t lane = 0; lane < threads.lanes; ++lane) {
      const auto item = threads.item(thread, lane);
      if (!item) break;
      turns_.fill(0);
      scale_ = 1;
      before_loop_ = 0;
      const std::int64_t all = program.run(*item, *this);
      operations = std::max(operations, real(before_loop_) + real(all - before_loop_) * scale_);
    }
    std::ranges::sort(touches_);
    transactions = real(std::unique(touches_.begin(), touches_.end()) - touches_.begin()) *
                   real(steps) / real(std::min(steps, kTracedSteps));
  }

  void read(const Access& access, std::uint64_t* /*bits*/) override {
    note(access, copy_.conversion.from);
  }
  void write(const Access& access, const std::uint64_t* /*bits*/) override {
    note(access, copy_.conversion.to);
  }
  int begin_loop(int count) override {
    before_loop_ = arithmetic.operations;
    steps = std::max(steps, count);
    scale_ = real(count) / std::min(count, kTracedSteps);
    return std::min(count, kTracedSteps);
  }

  double transactions = 0;
  double operations = 0;  // of its busiest lane
  int steps = 1;

 private:
  static constexpr int kTracedSteps = 2;
  static constexpr int kPieceBytes = 16;

  // Lanes share an instruction if they reach the same line of the kernel for the same time.
  void note(const Access& access, DType type) {
    const std::int64_t bytes = size_bytes(type);
    const std::int64_t end = (access.at + access.count) * bytes;
    for (std::int64_t at = access.at * bytes; at < end; at += kPieceBytes) {
      const std::int64_t instruction =
          (access.line << 16 | turns_[access.line % turns_.size()]++) * std::int64_t{8192} +
          access.tensor;
      const std::int64_t last = (std::min(at + kPieceBytes, end) - 1) >> line_log2_;
      for (std::int64_t line = at >> line_log2_; line <= last; ++line)
        touches_.push_back(scrambled(instruction, line));
    }
  }

  const Copy& copy_;
  int line_log2_;
  std::vector<std::uint64_t> touches_;
  std::array<std::uint16_t, 128> turns_{};
  std::int64_t before_loop_ = 0;
  double scale_ = 1;
};

struct Running {
  std::unique_ptr<Program> program;
  Threads threads;
};

// A line is moved once for each wave that touches it, and twice if a wave writes only a part. That
// is found for the lines around some elements, by asking who writes their neighbours.
class TrafficSampler {
 public:
  TrafficSampler(const Copy& copy, const std::vector<Running>& launches, const Device& device)
      : copy_(copy), launches_(launches), line_bytes_(device.gpu.line_bytes) {
    std::int64_t bytes = copy.destination.stored_elements * size_bytes(copy.destination.dtype);
    for (const Buffer& source : copy.sources)
      bytes += source.stored_elements * size_bytes(source.dtype);
    cached_ = bytes <= device.gpu.cache_bytes;
  }

  double bytes() {
    constexpr std::int64_t kSamples = 6;
    const std::int64_t size = copy_.destination.stored_elements;
    const std::int64_t samples = std::min(size, kSamples);
    double lines = 0;
    for (std::int64_t i = 0; i < samples; ++i) {
      const std::int64_t at = sample(i, samples, size);
      const Origin origin = copy_.origin_of(at);
      lines += share({kDestination, at}, copy_.destination);
      if (origin.source >= 0) lines += share(origin, copy_.sources[origin.source]);
    }
    return lines / real(samples) * real(size * line_bytes_);
  }

 private:
  // One element's part in the transfers of its line.
  double share(Origin element, const Buffer& buffer) {
    const bool written = element.source == kDestination;
    const std::int64_t per_line = line_bytes_ / size_bytes(buffer.dtype);
    const std::int64_t first = round_down(element.at, per_line);
    const std::int64_t size = std::min(per_line, buffer.stored_elements - first);
    if (cached_ && buffer.stored_elements == element_count(buffer.shape)) return 1 / real(size);
    waves_.clear();
    for (std::int64_t at = first; at < first + size; ++at) {
      const auto place = written ? at : copy_.place_of({element.source, at});
      for (std::size_t i = 0; place && i < launches_.size(); ++i) {
        const auto item = launches_[i].program->writer_of(*place);
        if (item)
          waves_.emplace_back(cached_ ? 0 : i, cached_ ? 0 : launches_[i].threads.wave_of(*item));
      }
    }
    const std::int64_t used = std::ssize(waves_);
    std::ranges::sort(waves_);
    const std::int64_t waves = std::unique(waves_.begin(), waves_.end()) - waves_.begin();
    return written ? real(waves) * (waves > 1 || used < size ? 2 : 1) / real(size)
                   : real(waves) / real(std::max<std::int64_t>(used, 1));
  }

  const Copy& copy_;
  const std::vector<Running>& launches_;
  std::int64_t line_bytes_;
  bool cached_;
  std::vector<std::pair<std::size_t, std::int64_t>> waves_;
};

}  // namespace

emu::RunResult estimate(const Copy& copy, const Tiling& tiling, const Device& device) {
  constexpr std::int64_t kTracedThreads = 6;
  const Device::Gpu& gpu = device.gpu;
  double transactions = 0, operations = 0, waits = 0, groups = 0, items = 0, lanes = 0, threads = 0,
         room = 0;
  std::vector<Running> launches;
  Tracer tracer(copy, device);
  for (const Launch& launch : tiling.launches) {
    const auto& [program, all] = launches.emplace_back(Running{compile(launch), {launch, device}});
    const std::int64_t traced = std::min(all.count(), kTracedThreads);
    const double weight = real(all.count()) / real(traced);
    const double factor = launch.options.at("WIDE")[0] != 0 ? gpu.wide_index_factor : 1;
    int steps = 1;
    for (std::int64_t i = 0; i < traced; ++i) {
      tracer.trace(*program, all, sample(i, traced, all.count()));
      transactions += weight * tracer.transactions;
      operations += weight * tracer.operations * real(all.lanes) * factor;
      steps = std::max(steps, tracer.steps);
    }
    waits += real(ceil_div(all.count(), all.per_wave) * steps);
    groups += real(volume(all.groups));
    items += real(volume(launch.global));
    threads += real(all.count());
    lanes += real(all.count() * all.lanes);
    room += real(round_up(all.count(), all.per_wave));
  }

  emu::RunResult result;
  const double bytes = std::max(TrafficSampler(copy, launches, device).bytes(), copy.moved_bytes);
  result.terms = {
      {"load_store", device.to_us(transactions / gpu.load_store_units)},
      {"memory", bytes / gpu.gb_per_s / 1e3},
      {"arithmetic", device.to_us(operations / gpu.integer_lanes)},
      {"latency", waits * gpu.latency_ns / 1e3},
      {"group_start", device.to_us(gpu.group_start_cycles * groups / gpu.load_store_units)}};
  const double longest_us = std::ranges::max(result.terms, {}, &emu::CostTerm::us).us;
  result.time_us = real(std::ssize(launches)) * gpu.launch_us + longest_us;
  result.slowest.cycles = std::llround(longest_us * device.clock_mhz);
  result.occupancy = threads / room;
  result.lane_use = items / lanes;
  return result;
}

}  // namespace tiletune::gpu
