#include "readers/models/model_files.h"
#include "readers/models/onnx/chains.h"
#include "readers/models/onnx/model_file.h"
#include "readers/models/onnx/problems.h"

namespace tiletune {

std::optional<Workload> read_onnx_model(const std::string& path, const ModelOptions& options) {
  if (!net::is_model_file(path)) return std::nullopt;
  if (options.dtype && !net::is_usual_float(net::element_of(*options.dtype))) {
    throw InputError("--dtype", fmt::format("a model cannot be recast to {}", name(*options.dtype)),
                     "Choose from: f16, bf16, f32");
  }
  const net::Model model = net::decode_model(net::without_weights(path), path);
  net::Trace trace(options.dtype);
  net::trace_model(model, net::Dimensions(model.graph, options.dimensions, path), path, trace);
  net::fuse_chains(trace);
  Workload workload = net::workload_of(trace, std::filesystem::path(path).filename());
  if (workload.rows.empty() && workload.skipped.empty()) {
    throw InputError(path, "all its nodes are views or constants, which launch nothing",
                     "Check that it is the right model");
  }
  return workload;
}

}  // namespace tiletune
