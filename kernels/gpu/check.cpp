#include "kernels/gpu/check.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "base/stopping.h"
#include "kernels/gpu/program.h"
#include "kernels/judge/test_data.h"

namespace tiletune::gpu {
namespace {

using emu::FaultCode;

class Checker final : public Memory {
 public:
  Checker(const Copy& copy, const CheckRequest& request, bool sampled)
      : copy_(copy), request_(request) {
    result_.sampled = sampled;
    if (!sampled) writers_.resize(copy.destination.stored_elements);
    if (request.keeps_output) result_.output.resize(copy.destination.stored_elements);
  }

  void run(const Launch& launch, Program& program, Grid item) {
    kernel_ = &launch.kernel;
    ++item_;
    program.run(item, *this);
  }

  void read(const Access& access, std::uint64_t* bits) override {
    give_up_if_late(Purpose::kProof);
    if (!is_inside(access, copy_.sources[access.tensor])) return;
    for (int i = 0; i < access.count; ++i) bits[i] = source_bits({access.tensor, access.at + i});
  }

  void write(const Access& access, const std::uint64_t* bits) override {
    if (!is_inside(access, copy_.destination)) return;
    for (int i = 0; i < access.count; ++i) {
      const std::int64_t at = access.at + i;
      std::uint32_t& writer = writer_at(at);
      if (writer != 0 && writer != item_)
        fault(FaultCode::kGmRace, access.line, fmt::format("two work items write element {}", at));
      writer = item_;
      if (request_.keeps_output) result_.output[at] = bits[i];
      judge(at, bits[i]);
    }
  }

  void expect_written(std::int64_t at) {
    if (writer_at(at) != 0 || copy_.origin_of(at).source == Origin::kUntouched) return;
    fault(FaultCode::kUninit, 0, fmt::format("element {} of the destination is never written", at));
  }

  Checked take() { return std::move(result_); }

 private:
  std::uint32_t& writer_at(std::int64_t at) {
    return result_.sampled ? sampled_writers_[at] : writers_[at];
  }

  [[nodiscard]] std::uint64_t source_bits(Origin origin) const {
    if (request_.inputs != nullptr && request_.inputs->contains(origin.source))
      return request_.inputs->at(origin.source)[origin.at];
    return copy_.test_bits(origin, request_.hard);
  }

  void judge(std::int64_t at, std::uint64_t got) {
    if (!result_.mismatch.empty()) return;
    const Origin origin = copy_.origin_of(at);
    const std::uint64_t expected =
        origin.source < 0 ? 0 : copy_.converted(source_bits(origin), origin.source);
    if (origin.source == Origin::kUntouched) {
      result_.mismatch =
          fmt::format("element {} of the destination is padding, but it is written", at);
    } else if (!copy_.agree(got, expected)) {
      result_.mismatch = fmt::format("element {} of the destination has the bits {:#x}, not {:#x}",
                                     at, got, expected);
    }
  }

  bool is_inside(const Access& access, const Buffer& buffer) {
    if (access.aligned && access.at % access.count != 0) {
      fault(FaultCode::kAlign, access.line,
            fmt::format("a vector of {} starts at element {} of {}", access.count, access.at,
                        buffer.name));
    }
    if (access.at >= 0 && access.at + access.count <= buffer.stored_elements) return true;
    fault(FaultCode::kBounds, access.line,
          fmt::format("it {} element {} of {}, which has {}",
                      access.tensor == kDestination ? "writes" : "reads",
                      access.at + access.count - 1, buffer.name, buffer.stored_elements));
    return false;
  }

  void fault(FaultCode code, int line, const std::string& text) {
    if (std::ranges::count(result_.faults, code, &emu::Fault::code) != 0) return;
    result_.faults.push_back(
        {code,
         emu::Severity::kError,
         {"", line},
         line == 0 ? text : fmt::format("{}.cl:{}: {}", *kernel_, line, text)});
  }

  const Copy& copy_;
  const CheckRequest& request_;
  Checked result_;
  const std::string* kernel_ = nullptr;
  std::uint32_t item_ = 0;
  std::vector<std::uint32_t> writers_;
  std::unordered_map<std::int64_t, std::uint32_t> sampled_writers_;
};

std::set<std::int64_t> sampled_elements(const Copy& copy, std::int64_t spread) {
  const std::int64_t size = copy.destination.stored_elements;
  std::set<std::int64_t> elements;
  const auto add_around = [&](std::int64_t at, std::int64_t reach) {
    for (std::int64_t near = std::max<std::int64_t>(at - reach, 0);
         near < std::min(at + reach + 1, size); ++near)
      elements.insert(near);
  };
  add_around(0, 64);
  add_around(size - 1, 64);
  for (std::int64_t i = 0; i < spread; ++i)
    add_around(static_cast<std::int64_t>(scrambled(3, i) % size), 2);
  for (std::size_t source = 0; source < copy.sources.size(); ++source) {
    const std::int64_t count = element_count(copy.sources[source].shape);
    for (const std::int64_t element : {std::int64_t{0}, count - 1}) {
      if (count == 0) continue;
      const Origin origin{static_cast<int>(source), copy.stored_at(source, element)};
      if (const auto at = copy.place_of(origin)) add_around(*at, 2);
    }
  }
  return elements;
}

}  // namespace

Checked check(const Copy& copy, const Tiling& tiling, const CheckRequest& request) {
  constexpr std::int64_t kFullElements = 1 << 16;
  constexpr std::int64_t kSampledElements = 1 << 14;
  const std::int64_t size = copy.destination.stored_elements;
  const bool sampled = size > kFullElements && request.inputs == nullptr && !request.keeps_output;
  const std::int64_t per_item = ceil_div(size, volume(tiling.launches[0].global));
  const std::set<std::int64_t> elements =
      sampled ? sampled_elements(copy,
                                 std::clamp<std::int64_t>(kSampledElements / per_item / 5, 4, 400))
              : std::set<std::int64_t>{};
  Checker checker(copy, request, sampled);
  for (const Launch& launch : tiling.launches) {
    const std::unique_ptr<Program> program = compile(launch);
    const Grid range = launch.whole_groups();
    // The very last item may lie past the tensor, where the kernel must do nothing.
    std::set<Grid> items{{range[0] - 1, range[1] - 1, range[2] - 1}};
    for (const std::int64_t at : elements) {
      if (const auto item = program->writer_of(at)) items.insert(*item);
    }
    if (sampled) {
      for (const Grid item : items) checker.run(launch, *program, item);
    }
    for (std::int64_t i = 0; !sampled && i < volume(range); ++i) {
      checker.run(launch, *program,
                  {i % range[0], i / range[0] % range[1], i / range[0] / range[1]});
    }
  }
  for (const std::int64_t at : elements) checker.expect_written(at);
  for (std::int64_t at = 0; !sampled && at < size; ++at) checker.expect_written(at);
  return checker.take();
}

}  // namespace tiletune::gpu
