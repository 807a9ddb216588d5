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
  const std::string file = std::filesystem::path(path).filename();
  Workload workload = net::workload_of(trace, file);
  if (workload.rows.empty() && workload.skipped.empty()) {
    throw InputError(path, "it launches nothing, since all its nodes are views, constants or empty",
                     "Check the model and --dim");
  }
  if (model.opset > net::kNewestOpset) {
    workload.note(fmt::format("{}: its opset is {}, and its ops are read as those of {}.", file,
                              model.opset, net::kNewestOpset));
  }
  return workload;
}

}  // namespace tiletune
