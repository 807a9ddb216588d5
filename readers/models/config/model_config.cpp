#include "readers/models/model_files.h"

namespace tiletune {

std::optional<Workload> read_model_config(const Json&, const std::string&, const ModelOptions&) {
  return std::nullopt;
}

}  // namespace tiletune
