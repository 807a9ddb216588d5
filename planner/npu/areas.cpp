#include "planner/npu/areas.h"

#include <algorithm>

#include "base/errors.h"

namespace tiletune {

tiling::Target target_of(const Device& device) {
  return {u32(device.cores), static_cast<std::uint64_t>(device.usable_ub_bytes()),
          !device.features().padded_copies, device.saturate};
}

std::vector<UbRegion> named_regions(std::span<const tiling::Area> areas,
                                    std::span<const std::string> names) {
  std::vector<UbRegion> regions;
  for (std::size_t id = 0; id < areas.size(); ++id) {
    if (areas[id].bytes != 0)
      regions.push_back({names[id], i64(areas[id].at), i64(areas[id].bytes)});
  }
  std::ranges::sort(regions, {}, &UbRegion::address);
  return regions;
}

std::string buffered(const char* name, std::uint32_t buffers) {
  return buffers > 1 ? fmt::format("{} ({} buffers)", name, buffers) : name;
}

void check_emulable(const Problem& problem, const Device& device) {
  constexpr std::int64_t kMostElements = std::int64_t{1} << 33;
  if (std::ranges::count(problem.inputs, DType::kBf16, &TensorType::dtype) != 0 &&
      !device.features().bf16) {
    throw InputError(
        "dtype",
        fmt::format("{} is a {} chip, which has no bf16", device.name, name(device.generation)),
        "Use f16 or f32, or one of the 910B chips");
  }
  if (element_count(problem.shape()) > kMostElements) {
    throw InputError(shape_field(problem),
                     "it has more than 2^33 elements, which is the limit for emulation",
                     "Tune a part of the batch");
  }
}

void require_one_shape(const Problem& problem, std::string_view example) {
  if (problem.inputs.size() == 1) return;
  throw InputError(shape_field(problem), problem.op + " takes one tensor",
                   fmt::format("Give one shape, such as {}", example));
}

void check_stride(const Problem& problem, std::uint64_t elements) {
  if (elements <= tiling::kMostStrideElements) return;
  throw InputError(shape_field(problem), "its rows lie more than 2^29 elements apart",
                   "Tune a part of the last axes");
}

std::vector<CoreClass> every_core(std::int64_t cores) {
  return classify_cores(cores, [](std::int64_t core) { return CoreKey{core}; });
}

void flag_side_effects(Candidate& candidate, bool bypasses_l2, bool has_flags_in_workspace) {
  if (bypasses_l2) {
    candidate.warnings.emplace_back(
        "bypass_l2 keeps input out of L2, so a later kernel that reads it pays for it again");
  }
  if (has_flags_in_workspace) {
    candidate.warnings.emplace_back(
        "on this chip SyncAll needs the workspace zeroed before each launch");
  }
}

std::vector<CoreClass> classes_of(const tiling::Deal& deal, std::uint64_t item_bytes) {
  return classify_cores(i64(deal.cores), [&](std::uint64_t core) {
    const std::uint64_t first = first_item(deal, core);
    return CoreKey{i64(end_item(deal, core) - first), i64(first * item_bytes % tiling::kLineBytes),
                   core + 1 == deal.cores ? 1 : 0};
  });
}

}  // namespace tiletune
