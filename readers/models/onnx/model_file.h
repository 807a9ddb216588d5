// From a file to a Model. Weights are stepped over, and external data is never opened.
#pragma once

#include "base/errors.h"
#include "readers/models/onnx/model.h"

namespace tiletune::net {

// Reads only the first bytes. Throws InputError for a file that the user must have taken for one.
bool is_model_file(const std::string& path);

// The file's ModelProto, less the data of large tensors and the nodes' comments. Throws InputError.
std::string without_weights(const std::string& path);

// Of those bytes. Throws InputError.
Model decode_model(const std::string& bytes, const std::string& path);

// Puts each node after those that it reads from. Throws InputError if they form a cycle.
void sort_nodes(Graph& graph, const std::string& path);

inline InputError damaged_model(const std::string& path, std::string_view cause) {
  return {path, fmt::format("it is no whole ONNX model: {}", cause), "Export or download it again"};
}

}  // namespace tiletune::net
