// DataCopy with NdDmaParams: up to five loops around the move of one element.
#include <algorithm>
#include <cstring>
#include <vector>

#include "kernels/emulator/checks/gm_access.h"
#include "kernels/emulator/checks/ub_access.h"
#include "kernels/emulator/core/instructions.h"

namespace tiletune::emu {
namespace {

using NestedAxis = NestedLoad::Axis;

constexpr std::int64_t kMaxAxisSize = (1 << 20) - 1;
constexpr std::int64_t kMaxSourceStride = (std::int64_t{1} << 40) - 1;

std::int64_t padded_size(const NestedAxis& axis) {
  return axis.left_padding + axis.size + axis.right_padding;
}

// The bytes that one side of the load touches, in whatever order: evenly spaced runs, repeated.
class Lattice {
 public:
  struct Step {
    std::int64_t pitch_bytes;
    std::int64_t count;
  };

  Lattice(std::vector<Step> steps, std::int64_t element_bytes) : run_bytes_(element_bytes) {
    std::ranges::sort(steps, {}, &Step::pitch_bytes);
    for (const Step& step : steps) {
      if (step.count == 1) continue;
      if (steps_.empty() && step.pitch_bytes <= run_bytes_) {
        run_bytes_ += (step.count - 1) * step.pitch_bytes;
      } else if (!steps_.empty() &&
                 step.pitch_bytes == steps_.back().pitch_bytes * steps_.back().count) {
        steps_.back().count *= step.count;
      } else {
        steps_.push_back(step);
      }
    }
    if (steps_.empty()) steps_.push_back({run_bytes_, 1});
  }

  [[nodiscard]] std::int64_t rows() const {
    std::int64_t rows = 1;
    for (std::size_t i = 1; i < steps_.size(); ++i) rows *= steps_[i].count;
    return rows;
  }

  [[nodiscard]] GmBursts row(std::int64_t base, std::int64_t index) const {
    for (std::size_t i = 1; i < steps_.size(); ++i) {
      base += index % steps_[i].count * steps_[i].pitch_bytes;
      index /= steps_[i].count;
    }
    return {base, steps_[0].count, run_bytes_, steps_[0].pitch_bytes};
  }

 private:
  std::int64_t run_bytes_;
  std::vector<Step> steps_;
};

// Returns the elements that it writes.
std::int64_t check_axes(CoreState& core, const NestedLoad& in, const Label& label) {
  if (std::ranges::any_of(in.axes, [](const NestedAxis& axis) { return axis.size == 0; })) return 0;
  std::int64_t elements = 1;
  for (const NestedAxis& axis : in.axes) {
    check_range(core, label, "loopSize", axis.size, kMaxAxisSize);
    if (padded_size(axis) == 1) continue;
    check_range(core, label, "loopDstStride", axis.dst_stride, kMaxAxisSize);
    check_range(core, label, "loopSrcStride", axis.src_stride, kMaxSourceStride);
    elements *= padded_size(axis);
    check_range(core, label, "number of elements", elements,
                core.device->ub_bytes / size_bytes(in.type));
  }
  if (size_bytes(in.type) == 8 && (in.pads_with_nearest || in.pad_bits != 0)) {
    core.faults->abort(FaultCode::kUnsupported, label.site,
                       "{} pads elements of 64 bits only with zeros", label.name);
  }
  return elements;
}

// The elements that lie side by side both in global memory and in UB.
std::int64_t piece_elements(const NestedLoad& in) {
  std::int64_t elements = 1;
  for (const NestedAxis& axis : in.axes) {
    if (padded_size(axis) == 1) continue;
    if (axis.src_stride != elements || axis.dst_stride != elements) break;
    elements *= padded_size(axis);
  }
  return elements;
}

void move_elements(CoreState& core, const NestedLoad& in, const Allocation& source,
                   std::int64_t elements) {
  const std::int64_t width = size_bytes(in.type);
  const std::int64_t start = static_cast<std::int64_t>(in.src) - source.addresses.begin;
  for (std::int64_t element = 0; element < elements; ++element) {
    std::int64_t from = 0;
    std::int64_t to = 0;
    bool is_padding = false;
    for (std::int64_t rest = element; const NestedAxis& axis : in.axes) {
      const std::int64_t at = rest % padded_size(axis);
      const std::int64_t nearest =
          std::clamp<std::int64_t>(at - axis.left_padding, 0, axis.size - 1);
      rest /= padded_size(axis);
      from += nearest * axis.src_stride;
      to += at * axis.dst_stride;
      is_padding |= nearest != at - axis.left_padding;
    }
    std::byte* target = core.ub.at(in.dst.address + to * width);
    if (is_padding && !in.pads_with_nearest) {
      std::memcpy(target, &in.pad_bits, width);
    } else {
      source.contents->read(start + from * width, {target, static_cast<std::size_t>(width)});
    }
  }
}

}  // namespace

void run(CoreState& core, const NestedLoad& instruction) {
  const NestedLoad& in = instruction;
  const Label label{"DataCopy", in.site};
  give_up_if_late(core.purpose);
  check_supported(core, label, core.features().looped_copies, in.type);
  core.clock.take(step::Scalar::kCall, label);
  ++core.clock.counts().transfers;
  const std::int64_t elements = check_axes(core, in, label);
  if (elements == 0) return;

  const std::int64_t width = size_bytes(in.type);
  std::vector<Lattice::Step> src_steps;
  std::vector<Lattice::Step> dst_steps;
  for (const NestedAxis& axis : in.axes) {
    if (padded_size(axis) == 1) continue;
    src_steps.push_back({axis.src_stride * width, axis.size});
    dst_steps.push_back({axis.dst_stride * width, padded_size(axis)});
  }
  check_tensor(core, in.dst, width, label);
  const Lattice written(dst_steps, width);
  for (std::int64_t index = 0; index < written.rows(); ++index) {
    const GmBursts row = written.row(in.dst.address, index);
    touch_ub(core, Pipe::kLoad, Access::kWrite, in.dst,
             Span::strided(row.address, row.bytes, row.pitch_bytes, row.count), label);
  }

  // The unit has a cache, so each byte comes from global memory once.
  const Lattice read(src_steps, width);
  const std::int64_t pieces = ceil_div(elements / piece_elements(in), read.rows());
  const Allocation* source = nullptr;
  for (std::int64_t index = 0; index < read.rows(); ++index) {
    const GmBursts row = read.row(static_cast<std::int64_t>(in.src), index);
    const Allocation& home = touch_gm(core, Pipe::kLoad, row, in.type, label);
    if (source != nullptr && source != &home) {
      core.faults->abort(FaultCode::kBounds, label.site, "{} reads past the end of {}", label.name,
                         source->name);
    }
    source = &home;
    core.clock.take(step::Load{core.number_of(home), row, in.bypass_l2, pieces}, label);
    for (std::int64_t i = 0; home.writable && i < row.count; ++i)
      claim(core, home, row.burst(i), GmUse::kRead, label);
  }
  if (source != nullptr && core.computes()) move_elements(core, in, *source, elements);
}

}  // namespace tiletune::emu
