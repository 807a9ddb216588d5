// Whole models as workloads.
#pragma once

#include "readers/workloads/workload.h"

namespace tiletune {

// Each is empty if the file is not of its kind, and throws InputError if it is but cannot be read.
std::optional<Workload> read_onnx_model(const std::string& path, const ModelOptions& options);
std::optional<Workload> read_model_config(const Json& document, const std::string& path,
                                          const ModelOptions& options);

// A config.json may list thousands of labels or quantised layers, which are more keys than
// parse_document takes. This empties those tables, and leaves any other text as it is.
std::string without_model_tables(std::string text);

}  // namespace tiletune
