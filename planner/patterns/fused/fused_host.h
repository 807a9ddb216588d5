// A call of a fused op, checked and described. C++11.
#pragma once

#include "planner/npu/common_host.h"
#include "planner/patterns/fused/fused_lookup.h"

namespace tiletune {
namespace operators {

// The axes that are reduced if the call lists none.
enum class UsualAxes {
  kNoGroups,
  kAll,
  kLast,
  kAllButLast,
  kAllButSecond,
  kThoseOfParameter,
  kAllButFirstTwo
};

constexpr int64_t kGroupForEachChannel = -1;

struct FusedCall {
  std::vector<fused::Port> inputs;
  std::vector<fused::Port> outputs;
  UsualAxes usual_axes;
  Extents axes;
  bool keepdims;
  int64_t halved_axis;
  int64_t depth;  // unless 0, the extent of a last axis that no input has
  std::vector<float> attributes;
  int64_t channel_groups;  // unless 0, axis 1 is cut into so many
  bool has_pairs;
};

// The space that a call's kernel walks, outermost axis first.
class FusedSpace {
 public:
  FusedSpace(const Operands& inputs, const FusedCall& call) : inputs_(inputs), call_(call) {
    for (const fused::Port& port : call.inputs) {
      if (is_shaped(port)) broadcast(inputs[port.tensor], shape_of(port));
    }
    if (whole_.empty()) whole_.push_back(1);
    if (call.depth != 0) whole_.back() = call.depth;
    require_size("the result", whole_);
    require(!call.has_pairs || whole_.back() % 2 == 0, "its last axis must be even");
    if (call.channel_groups != 0) cut_channels();
    reduced_.assign(whole_.size(), false);
    for (const int64_t axis : call.axes.empty() ? usual_axes() : call.axes) {
      require(!reduced_[counted(axis)], "axis ", axis, " is listed twice");
      reduced_[counted(axis)] = true;
    }
  }

  const Extents& whole() const { return whole_; }
  bool is_reduced(std::size_t axis) const { return reduced_[axis]; }

  // With 1 along each axis that it does not have.
  Extents extents_for(fused::Role role) const {
    Extents extents = whole_;
    for (std::size_t axis = 0; axis < extents.size(); ++axis) {
      const bool has_it = role == fused::kOne          ? false
                          : role == fused::kPerGroup   ? !reduced_[axis]
                          : role == fused::kPerColumn  ? axis + 1 == extents.size()
                          : role == fused::kPerChannel ? axis == 1 || axis == 2
                          : role == fused::kPerRow     ? axis + 2 == extents.size()
                          : role == fused::kPerPosition
                              ? reduced_[axis] || call_.usual_axes == UsualAxes::kNoGroups
                              : true;
      if (!has_it) extents[axis] = 1;
    }
    return extents;
  }

  Extents usual_shape(const fused::Port& port) const {
    Extents shape = extents_for(port.role);
    if (port.type == fused::kBits)
      return Extents(1, static_cast<int64_t>(tiling::div_up(elements_in(shape), 8)));
    if (port.role == fused::kPerChannel) return Extents(1, shape[1] * shape[2]);
    if (call_.channel_groups != 0 && port.role <= fused::kWhole) {
      shape[1] *= shape[2];
      shape.erase(shape.begin() + 2);
    }
    if (port.part != fused::kAll) shape[counted(call_.halved_axis)] *= 2;
    for (std::size_t axis = shape.size(); axis-- > 0;) {
      const bool is_dropped = port.role == fused::kPerGroup      ? reduced_[axis] && !call_.keepdims
                              : port.role == fused::kPerPosition ? !reduced_[axis]
                                                                 : port.role == fused::kOne;
      if (is_dropped) shape.erase(shape.begin() + static_cast<std::ptrdiff_t>(axis));
    }
    return shape;
  }

  // The offset of a second half follows its strides.
  Extents strides_of(const fused::Port& port, bool is_input) const {
    Extents extents = extents_for(port.role);
    if (is_input && port.role == fused::kAny) {
      extents = shape_of(port);
      extents.insert(extents.begin(), whole_.size() - extents.size(), 1);
    } else if (is_input) {
      check_size(port, elements_in(extents));
    }
    Extents strides(extents.size() + 1);
    int64_t stride = 1;
    for (std::size_t axis = extents.size(); axis-- > 0;) {
      strides[axis] = extents[axis] == 1 ? 0 : stride;
      stride *= extents[axis];
      if (port.part == fused::kAll || axis != counted(call_.halved_axis)) continue;
      strides.back() = stride;
      stride *= 2;
    }
    return strides;
  }

 private:
  static bool is_shaped(const fused::Port& port) {
    return port.role <= fused::kWhole && port.type != fused::kBits && port.type != fused::kIndex;
  }

  std::size_t counted(int64_t axis) const { return counted(axis, whole_.size()); }
  static std::size_t counted(int64_t axis, std::size_t axes) {
    const int64_t rank = static_cast<int64_t>(axes);
    require(axis >= -rank && axis < rank, axis, " is no axis of a shape of rank ", rank);
    return static_cast<std::size_t>(axis < 0 ? axis + rank : axis);
  }

  Extents shape_of(const fused::Port& port) const {
    const Operand& input = inputs_[port.tensor];
    Extents shape = input.shape;
    if (call_.depth != 0) shape.push_back(1);
    if (port.part == fused::kAll) return shape;
    require(call_.halved_axis < 0 || whole_.empty() || whole_.size() == shape.size(),
            "its tensors differ in rank, so count the axis to halve from the end");
    int64_t& extent = shape[counted(call_.halved_axis, shape.size())];
    require(extent % 2 == 0, input.name, " must have two halves, but its shape is ", input.shape);
    extent /= 2;
    return shape;
  }

  void broadcast(const Operand& input, const Extents& shape) {
    const Extents before = whole_;
    if (shape.size() > whole_.size())
      whole_.insert(whole_.begin(), shape.size() - whole_.size(), 1);
    for (std::size_t back = 1; back <= shape.size(); ++back) {
      const int64_t own = shape[shape.size() - back];
      int64_t& extent = whole_[whole_.size() - back];
      require(own == 1 || extent == 1 || own == extent, "the shape ", input.shape, " of ",
              input.name, " does not broadcast with ", before);
      extent = std::max(extent, own);
    }
  }

  void cut_channels() {
    require(whole_.size() >= 2, "the shape ", whole_, " has no axis 1 for its channels");
    const int64_t groups =
        call_.channel_groups == kGroupForEachChannel ? whole_[1] : call_.channel_groups;
    require(whole_[1] % groups == 0, "axis 1 of ", whole_, " cannot be cut into ", groups,
            " groups");
    whole_[1] /= groups;
    whole_.insert(whole_.begin() + 1, groups);
  }

  void check_size(const fused::Port& port, uint64_t wanted) const {
    if (port.type == fused::kIndex)
      return require(wanted <= uint64_t{1} << 24, "it counts in f32, which holds 2^24 at most");
    const Operand& input = inputs_[port.tensor];
    const uint64_t given = elements_in(input.shape);
    require(port.type == fused::kBits ? 8 * given >= wanted
                                      : given == wanted * (port.part == fused::kAll ? 1 : 2),
            input.name, " must have as many elements as ", usual_shape(port), ", but its shape is ",
            input.shape);
  }

  Extents usual_axes() const {
    const int64_t rank = static_cast<int64_t>(whole_.size());
    int64_t first = call_.usual_axes == UsualAxes::kNoGroups ? rank : 0;
    if (call_.usual_axes == UsualAxes::kLast) first = rank - 1;
    if (call_.usual_axes == UsualAxes::kAllButFirstTwo) first = 2;
    if (call_.usual_axes == UsualAxes::kThoseOfParameter) first = first_axis_of_parameter();
    Extents axes;
    for (int64_t axis = first; axis < rank; ++axis) {
      const bool is_kept = (call_.usual_axes == UsualAxes::kAllButLast && axis == rank - 1) ||
                           (call_.usual_axes == UsualAxes::kAllButSecond && axis == 1);
      if (!is_kept) axes.push_back(axis);
    }
    return axes;
  }

  // Of the last axes that have as many elements as it has.
  int64_t first_axis_of_parameter() const {
    std::size_t first = whole_.size() - 1;
    for (const fused::Port& port : call_.inputs) {
      if (port.role != fused::kPerPosition || port.type == fused::kIndex) continue;
      while (first > 0 && tiling::product(whole_.data(), first, whole_.size()) <
                              elements_in(inputs_[port.tensor].shape))
        --first;
      break;
    }
    return static_cast<int64_t>(first);
  }

  const Operands& inputs_;
  const FusedCall& call_;
  Extents whole_;
  std::vector<bool> reduced_;
};

// One axis of Dims, with the stride of each port.
struct FusedAxis {
  int64_t extent;
  bool is_reduced;
  Extents strides;

  bool continues(const FusedAxis& inner) const {
    for (std::size_t port = 0; port < strides.size(); ++port) {
      if (strides[port] != inner.strides[port] * inner.extent) return false;
    }
    return is_reduced == inner.is_reduced;
  }
};

// Innermost first. Where no axis can give a tile its columns, one of extent 1 does.
inline std::vector<FusedAxis> merged_axes(const FusedSpace& space, const FusedCall& call,
                                          const std::vector<fused::Port>& ports,
                                          const std::vector<Extents>& strides) {
  std::vector<FusedAxis> axes;
  for (std::size_t axis = space.whole().size(); axis-- > 0;) {
    FusedAxis next = {space.whole()[axis], space.is_reduced(axis), {}};
    for (const Extents& of_port : strides) next.strides.push_back(of_port[axis]);
    if (!axes.empty() && next.continues(axes.back())) {
      axes.back().extent *= next.extent;
    } else if (next.extent != 1) {
      axes.push_back(next);
    }
  }
  bool will_do = !axes.empty();
  FusedAxis single = {1, call.usual_axes != UsualAxes::kNoGroups, {}};
  for (std::size_t port = 0; port < ports.size(); ++port) {
    const bool is_total = port >= call.inputs.size() && ports[port].role == fused::kPerPosition;
    will_do = will_do && axes[0].strides[port] <= 1 && (!is_total || axes[0].is_reduced);
    single.strides.push_back(ports[port].role != fused::kPerGroup &&
                             ports[port].role != fused::kOne);
  }
  if (!will_do) axes.insert(axes.begin(), single);
  require(axes.size() < fused::kMostAxes, "it has more than ", fused::kMostAxes - 1,
          " axes that cannot be merged");
  return axes;
}

// Makes the two innermost axes one, if that pays, and gives each port's fold and period.
inline std::vector<fused::Layout> fold_short_axis(std::vector<FusedAxis>& axes,
                                                  const FusedCall& call,
                                                  const std::vector<fused::Port>& ports) {
  constexpr int64_t kLongestPeriod = 8, kShortestRow = 64;
  std::vector<fused::Layout> layouts(ports.size());
  const int64_t period = axes[0].extent;
  bool folds = axes.size() > 1 && period > 1 && period <= kLongestPeriod &&
               period * axes[1].extent >= kShortestRow && !call.has_pairs &&
               call.usual_axes == UsualAxes::kNoGroups;
  bool is_whole_block = period == kLongestPeriod;
  for (const fused::Port& port : ports) {
    folds = folds && port.part == fused::kAll && port.type != fused::kBits &&
            port.type != fused::kIndex;
    is_whole_block =
        is_whole_block && (port.role == fused::kOne || fused::bits_of(port.type) >= 32);
  }
  if (!folds || is_whole_block) return layouts;
  for (std::size_t port = 0; port < ports.size(); ++port) {
    const bool has_inner = axes[0].strides[port] != 0, has_outer = axes[1].strides[port] != 0;
    axes[1].strides[port] = has_inner || has_outer ? 1 : 0;
    if (has_inner == has_outer) continue;
    layouts[port].fold = has_inner ? fused::kCycles : fused::kLingers;
    layouts[port].period = static_cast<uint32_t>(period);
  }
  axes[1].extent *= period;
  axes.erase(axes.begin());
  return layouts;
}

inline Described<fused::Dims> describe_fused(const Operands& inputs, const FusedCall& call) {
  const FusedSpace space(inputs, call);
  Described<fused::Dims> made = {fused::Dims(), {}};
  std::vector<fused::Port> ports = call.inputs;
  ports.insert(ports.end(), call.outputs.begin(), call.outputs.end());
  std::vector<Extents> strides;
  for (const fused::Port& port : ports)
    strides.push_back(space.strides_of(port, strides.size() < call.inputs.size()));
  for (const fused::Port& port : call.outputs) {
    if (port.part != fused::kSecondHalf) made.outputs.push_back(space.usual_shape(port));
  }

  std::vector<FusedAxis> axes = merged_axes(space, call, ports, strides);
  const std::vector<fused::Layout> folds = fold_short_axis(axes, call, ports);
  for (std::size_t port = 0; port < ports.size(); ++port) {
    const bool may_end_anywhere = axes.size() == 1 && port < call.inputs.size();
    require(ports[port].type != fused::kBits || may_end_anywhere || axes[0].extent % 8 == 0,
            "the rows of a mask must be whole bytes");
  }
  fused::Dims& d = made.dims;
  std::fill(d.extents, d.extents + fused::kMostAxes, 1);
  for (const FusedAxis& axis : axes) {
    d.reduced |= (axis.is_reduced ? 1U : 0U) << d.axes;
    d.extents[d.axes++] = static_cast<uint64_t>(axis.extent);
  }
  if (d.reduced == 0 && call.usual_axes != UsualAxes::kNoGroups)
    d.reduced = 1U << fused::kSpareAxis;
  for (std::size_t port = 0, layouts = 0; port < ports.size(); ++port) {
    fused::Layout own = folds[port];
    own.second_half = static_cast<uint64_t>(strides[port].back());
    for (std::size_t axis = 0; axis < axes.size(); ++axis)
      own.strides[axis] = static_cast<uint64_t>(axes[axis].strides[port]);
    uint8_t& index = d.layout_of[port];
    while (index < layouts && std::memcmp(&d.layouts[index], &own, sizeof own) != 0) ++index;
    require(index < fused::kMostLayouts, "its tensors broadcast in more than ", fused::kMostLayouts,
            " ways");
    if (index == layouts) d.layouts[layouts++] = own;
  }
  std::copy(call.attributes.begin(), call.attributes.end(), d.attributes);
  return made;
}

}  // namespace operators
}  // namespace tiletune
