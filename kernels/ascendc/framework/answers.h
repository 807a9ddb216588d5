// Calls a project's host functions in the order in which the vendor's framework does.
#pragma once

#include "kernels/ascendc/framework/registry.h"

namespace tiletune::framework {

inline void describe(Description& description) {
  description = registry().description;
  for (Definition& op : description.ops) {
    op.infers_shapes = registry().functions[op.name].infer_shapes != nullptr;
    op.has_tiling = registry().functions[op.name].tile != nullptr;
  }
}

template <class Context>
bool infer(ge::graphStatus (*function)(Context*), Exchange& exchange) {
  Context context(exchange);
  if (function == nullptr || function(&context) != ge::GRAPH_SUCCESS) return false;
  exchange.answer.outputs = exchange.call.outputs;
  for (size_t i = 0; i < exchange.answer.outputs.size(); ++i) {
    const gert::Tensor& inferred = context.tiletune_outputs()[i];
    const gert::Shape& shape = inferred.GetOriginShape();
    if (shape.GetDimNum() > gert::Shape::kMaxDimNum) return false;
    exchange.answer.outputs[i].dtype = inferred.GetDataType();
    exchange.answer.outputs[i].shape.assign(&shape[0], &shape[0] + shape.GetDimNum());
  }
  return true;
}

inline bool tile(const Functions& functions, Exchange& exchange) {
  void* compile_info = nullptr;
  if (functions.parse != nullptr) {
    compile_info = functions.make_compile_info();
    gert::TilingParseContext context(exchange, compile_info);
    if (functions.parse(&context) != ge::GRAPH_SUCCESS) return false;
  }
  gert::TilingContext context(exchange, compile_info);
  if (functions.tile(&context) != ge::GRAPH_SUCCESS) return false;
  gert::TilingData& data = *context.GetRawTilingData();
  if (data.GetDataSize() > data.GetCapacity()) return false;
  exchange.answer.tiling_data.assign(static_cast<const char*>(data.GetData()), data.GetDataSize());
  return true;
}

extern "C" [[gnu::used, gnu::visibility("default")]] inline void tiletune_exchange(
    Exchange& exchange) {
  for (const auto define : registry().definitions) define();
  if (exchange.question == Question::kDescribe) return describe(exchange.description);
  ascendc::host::platform = exchange.call.platform;
  const Functions& functions = registry().functions[exchange.call.op];
  exchange.answer.succeeded = exchange.question == Question::kTile ? tile(functions, exchange)
                              : exchange.question == Question::kInferShapes
                                  ? infer(functions.infer_shapes, exchange)
                                  : infer(functions.infer_dtypes, exchange);
  exchange.answer.remarks = registry().remarks;
}

}  // namespace tiletune::framework
