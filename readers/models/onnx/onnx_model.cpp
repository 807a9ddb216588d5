#include "readers/models/model_files.h"

namespace tiletune {

std::optional<Workload> read_onnx_model(const std::string&, const ModelOptions&) {
  return std::nullopt;
}

}  // namespace tiletune
