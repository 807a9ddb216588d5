// The flags that fill in what a model's file leaves open.
#pragma once

#include "cli/command.h"
#include "readers/workloads/workload.h"

namespace tiletune::cli {

class ModelFlags {
 public:
  Flag dimension_flag();
  // `dtypes` are those of --dtype. Throws InputError.
  [[nodiscard]] ModelOptions options(const std::vector<std::string>& dtypes) const;

 private:
  std::vector<std::string> dimensions_;
};

}  // namespace tiletune::cli
