#include "kernels/gpu/opencl.h"

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <tbb/parallel_for.h>

#include <CL/opencl.hpp>
#include <algorithm>
#include <cstring>

#include "base/errors.h"
#include "base/text.h"
#include "kernels/gpu/program.h"

namespace tiletune::gpu {
namespace {

constexpr unsigned char kUnwritten = 0xa5;

std::vector<cl::Device> all_devices() {
  std::vector<cl::Platform> platforms;
  std::vector<cl::Device> all;
  cl_uint count = 0;
  if (clGetPlatformIDs(0, nullptr, &count) == CL_SUCCESS && count != 0)
    cl::Platform::get(&platforms);
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    all.insert(all.end(), devices.begin(), devices.end());
  }
  std::stable_partition(all.begin(), all.end(), [](const cl::Device& device) {
    return (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0;
  });
  return all;
}

template <class Bits>
std::vector<unsigned char> filled(const Buffer& buffer, Bits bits_at) {
  const std::size_t step = size_bytes(buffer.dtype);
  std::vector<unsigned char> bytes(std::max<std::size_t>(buffer.stored_elements * step, 1));
  tbb::parallel_for(std::int64_t{0}, buffer.stored_elements, [&](std::int64_t at) {
    const std::uint64_t bits = bits_at(at);
    std::memcpy(&bytes[at * step], &bits, step);
  });
  return bytes;
}

cl::NDRange range_of(Grid grid) {
  return grid == kAutomatic ? cl::NullRange : cl::NDRange(grid[0], grid[1], grid[2]);
}

std::string complaint(const cl::Error& error) {
  return fmt::format("{} fails with the OpenCL error {}", error.what(), error.err());
}

}  // namespace

std::vector<Present> opencl_devices() {
  std::vector<Present> present;
  for (const cl::Device& device : all_devices()) {
    present.push_back(
        {device.getInfo<CL_DEVICE_NAME>(),
         cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>(),
         device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(),
         device.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>(),
         i64(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>()),
         device.getInfo<CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE>(),
         i64(device.getInfo<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>())});
  }
  return present;
}

struct Bench::State {
  // `enqueue` adds the events of one run.
  std::vector<double> time(int runs,
                           const std::function<void(std::vector<cl::Event>&)>& enqueue) const {
    constexpr int kWarmUps = 2;
    std::vector<std::vector<cl::Event>> events(kWarmUps + runs);
    for (std::vector<cl::Event>& run : events) enqueue(run);
    queue.finish();
    std::vector<double> times_us;
    for (const std::vector<cl::Event>& run : std::span(events).subspan(kWarmUps)) {
      const cl_ulong ns = run.back().getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                          run.front().getProfilingInfo<CL_PROFILING_COMMAND_START>();
      times_us.push_back(static_cast<double>(ns) / 1e3);
    }
    std::ranges::sort(times_us);
    return times_us;
  }

  [[nodiscard]] cl::Kernel build(const Launch& launch) const {
    const cl::Program program(context, source_of(launch.kernel));
    program.build(launch.option_text().c_str());
    cl::Kernel kernel(program, launch.kernel.c_str());
    cl_uint index = 0;
    kernel.setArg(index++, destination);
    for (std::int64_t i = launch.inputs.begin; i < launch.inputs.end; ++i)
      kernel.setArg(index++, sources[i]);
    for (const std::int64_t argument : launch.arguments)
      kernel.setArg(index++, static_cast<cl_int>(argument));
    return kernel;
  }

  std::string mismatch() {
    got.resize(expected.size());
    queue.enqueueReadBuffer(destination, CL_TRUE, 0, got.size(), got.data());
    const std::size_t step = size_bytes(copy.destination.dtype);
    for (std::size_t at = got == expected ? got.size() : 0; at < got.size(); at += step) {
      std::uint64_t is = 0;
      std::uint64_t due = 0;
      std::memcpy(&is, &got[at], step);
      std::memcpy(&due, &expected[at], step);
      if (!copy.agree(is, due))
        return fmt::format("element {} of the destination has the bits {:#x}, not {:#x}", at / step,
                           is, due);
    }
    return "";
  }

  const Copy& copy;
  cl::Context context;
  cl::CommandQueue queue{};
  std::vector<cl::Buffer> sources{};
  cl::Buffer destination{};
  std::vector<unsigned char> expected{};
  std::vector<unsigned char> got{};
};

Bench::Bench(std::size_t device_number, const Copy& copy, bool hard_data) try {
  const cl::Device device = all_devices().at(device_number);
  const std::int64_t most_bytes = i64(device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>());
  if (copy.destination.stored_elements *
          std::max(size_bytes(copy.conversion.from), size_bytes(copy.conversion.to)) >
      most_bytes) {
    throw InputError("--opencl-device",
                     fmt::format("its buffers hold at most {} B", with_commas(most_bytes)),
                     "Measure a smaller problem");
  }
  state_ = std::make_unique<State>(State{copy, cl::Context(device)});
  state_->queue = cl::CommandQueue(state_->context, device, CL_QUEUE_PROFILING_ENABLE);
  for (const Buffer& source : copy.sources) {
    const int number = static_cast<int>(state_->sources.size());
    auto bytes = filled(source, [&](std::int64_t at) {
      return copy.test_bits({number, at}, hard_data);
    });
    state_->sources.emplace_back(state_->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                 bytes.size(), bytes.data());
  }
  state_->expected = filled(copy.destination, [&](std::int64_t at) -> std::uint64_t {
    const Origin origin = copy.origin_of(at);
    if (origin.source < 0)
      return origin.source == Origin::kZero ? 0 : kUnwritten * std::uint64_t{0x0101010101010101};
    return copy.converted(copy.test_bits(origin, hard_data), origin.source);
  });
  state_->destination = cl::Buffer(state_->context, CL_MEM_READ_WRITE, state_->expected.size());
} catch (const cl::Error& error) {
  throw InputError("--opencl-device", complaint(error),
                   "Measure a smaller problem, or choose another device");
}

Bench::~Bench() = default;

Measurement Bench::measure(const Tiling& tiling, int runs) try {
  State& s = *state_;
  std::vector<cl::Kernel> kernels(tiling.launches.size());
  std::ranges::transform(tiling.launches, kernels.begin(),
                         [&](const Launch& launch) { return s.build(launch); });
  const auto enqueue = [&](std::vector<cl::Event>& events) {
    for (std::size_t i = 0; i < kernels.size(); ++i) {
      const Launch& launch = tiling.launches[i];
      s.queue.enqueueNDRangeKernel(kernels[i], cl::NullRange, range_of(launch.whole_groups()),
                                   range_of(launch.local), nullptr, &events.emplace_back());
    }
  };
  std::vector<cl::Event> first;
  s.queue.enqueueFillBuffer(s.destination, kUnwritten, 0, s.expected.size());
  enqueue(first);
  if (std::string mismatch = s.mismatch(); !mismatch.empty()) return {{}, std::move(mismatch)};
  return {s.time(runs, enqueue), ""};
} catch (const cl::BuildError& error) {
  return {{}, "it does not build: " + error.getBuildLog().at(0).second};
} catch (const cl::Error& error) {
  return {{}, complaint(error)};
}

Measurement Bench::measure_plain_copy(int runs) try {
  const auto bytes =
      std::max<std::size_t>(static_cast<std::size_t>(state_->copy.moved_bytes / 2), 1);
  const cl::Buffer from(state_->context, CL_MEM_READ_WRITE, bytes);
  const cl::Buffer to(state_->context, CL_MEM_READ_WRITE, bytes);
  state_->queue.enqueueFillBuffer(from, kUnwritten, 0, bytes);
  return {state_->time(runs,
                       [&](std::vector<cl::Event>& events) {
                         state_->queue.enqueueCopyBuffer(from, to, 0, 0, bytes, nullptr,
                                                         &events.emplace_back());
                       }),
          ""};
} catch (const cl::Error& error) {
  return {{}, complaint(error)};
}

}  // namespace tiletune::gpu
