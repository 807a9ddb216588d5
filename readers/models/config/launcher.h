// Adds the launches of one part of a model to a workload.
#pragma once

#include "readers/workloads/workload.h"

namespace tiletune::config {

struct Launch {
  std::string op;
  std::vector<Shape> shapes;
  std::string attrs{};
  std::string types{};  // of each input, with "f" for the model's own; empty: all are that
  std::vector<std::string> assumed{};
};

class Launcher {
 public:
  Launcher(Workload& workload, std::string origin, DType type);

  // Nothing is added for a count of 0.
  void operator()(std::string_view purpose, std::int64_t count, const Launch& launch) const;
  void skip(std::string_view what, const std::string& reason, Skip kind = Skip::kForeign) const;
  [[nodiscard]] Launcher assuming(std::string what) const;

 private:
  Workload& workload_;
  std::string origin_;
  DType type_;
  std::vector<std::string> assumed_;  // for every launch
};

}  // namespace tiletune::config
