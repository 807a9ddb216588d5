#include "readers/models/config/launcher.h"

#include <fmt/format.h>

#include "base/text.h"

namespace tiletune::config {

Launcher::Launcher(Workload& workload, std::string origin, DType type)
    : workload_(workload), origin_(std::move(origin)), type_(type) {}

Launcher Launcher::assuming(std::string what) const {
  Launcher other = *this;
  other.assumed_.push_back(std::move(what));
  return other;
}

void Launcher::operator()(std::string_view purpose, std::int64_t count,
                          const Launch& launch) const {
  if (count == 0) return;
  std::vector<std::string> shapes(launch.shapes.size());
  std::ranges::transform(launch.shapes, shapes.begin(),
                         [](const Shape& shape) { return to_string(shape); });
  std::vector<std::string_view> types = split(launch.types, ":");
  for (std::string_view& one : types) {
    if (one.empty() || one == "f") one = name(type_);
  }
  WorkloadRow row{fmt::format("{}: {}", origin_, purpose),
                  {launch.op, fmt::to_string(fmt::join(shapes, ":")),
                   fmt::to_string(fmt::join(types, ":")), assignments_in({launch.attrs}), "", ""},
                  std::to_string(count)};
  row.assumed = assumed_;
  row.assumed.insert(row.assumed.end(), launch.assumed.begin(), launch.assumed.end());
  workload_.add(std::move(row));
}

void Launcher::skip(std::string_view what, const std::string& reason, Skip kind) const {
  workload_.skip(fmt::format("{}: {}", origin_, what), reason, kind);
}

}  // namespace tiletune::config
