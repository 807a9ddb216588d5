// A GPU candidate is a list of kernel launches. The emulator and a real OpenCL device are both
// given just that: the name of a kernel, its build options and its work sizes.
#pragma once

#include <algorithm>
#include <array>
#include <map>

#include "planner/op_planner.h"

namespace tiletune::gpu {

using Grid = std::array<std::int64_t, 3>;
using Numbers = std::vector<std::int64_t>;

// So many pointers fit the 1 KiB of arguments that every OpenCL device takes.
inline constexpr std::int64_t kMostInputs = 120;
inline constexpr Grid kAutomatic{0, 0, 0};

struct Launch {
  std::string kernel;
  std::map<std::string, Numbers, std::less<>> options;
  Grid global;          // a multiple of `local` unless the kernel guards its range
  Grid local;           // or kAutomatic
  Range inputs{0, 1};   // its arguments: the destination, these sources, then `arguments`
  Numbers arguments{};  // 32-bit
  std::int64_t sub_group = 1;

  // What is passed to OpenCL 1.2, which wants whole groups.
  [[nodiscard]] Grid whole_groups() const;
  // `local`, or what a driver is taken to choose.
  [[nodiscard]] Grid group() const;
  [[nodiscard]] std::string option_text() const;
};

struct Tiling {
  std::vector<Launch> launches;
  Fields fields;
};

inline const Tiling& tiling_of(const Candidate& candidate) {
  return std::any_cast<const Tiling&>(candidate.tiling);
}

std::int64_t volume(Grid grid);
std::string to_string(Grid grid);
std::int64_t largest_divisor(std::int64_t of, std::int64_t most);
// Along x, then y, then z, with no more than `items` in all.
Grid dividing_group(Grid global, std::int64_t items);
// Of the knob `lws`. Throws InputError.
Grid group_of(const Fields& knobs);
Axis group_axis(std::function<std::vector<Grid>(const Fields&)> usual);
Parameter group_knob();

// What all kernels are told about their types. Scales that are all 1 leave equal types as raw bits.
struct Conversion {
  DType from;
  DType to;
  std::vector<float> scales{};

  [[nodiscard]] bool is_raw() const {
    return from == to && std::ranges::count(scales, 1) == std::ssize(scales);
  }
};
void set_types(Launch& launch, const Conversion& conversion, bool through_float,
               std::int64_t vector);

// Rejects a group that the device cannot run.
Realized realized_on(const Device& device, Fields knobs, Tiling tiling, bool drop_in);
Candidate candidate_of(Fields knobs, Tiling tiling, bool drop_in);

// A file in the vendor's own format, for a drop-in.
struct VendorFile {
  std::string name;
  std::string header;  // once in a file
  std::string rows;
};

// What the ops on GPUs have in common.
class Planner : public OpPlanner {
 public:
  explicit Planner(OpInfo info) : OpPlanner(std::move(info)) {
    info_.uses_ub = false;
    info_.takes_empty_tensors = true;
  }
  [[nodiscard]] TempSizes temp_sizes(const Problem&, const Device&, Budget) const final;
  [[nodiscard]] Fields tiling_fields(const Candidate& candidate) const final {
    return tiling_of(candidate).fields;
  }
  [[nodiscard]] std::vector<UbRegion> ub_map(const Candidate&) const final { return {}; }

  // Of a drop-in, which an op may not have.
  [[nodiscard]] virtual VendorFile vendor_file(const Problem&, const Device&,
                                               const Candidate&) const {
    return {};
  }
};

}  // namespace tiletune::gpu
