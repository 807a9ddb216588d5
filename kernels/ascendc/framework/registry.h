// Where host code registers itself while its library is loaded.
#pragma once

#include <map>

#include "kernels/ascendc/framework/contexts.h"

namespace tiletune::framework {

struct Functions {
  ge::graphStatus (*infer_shapes)(gert::InferShapeContext*) = nullptr;
  ge::graphStatus (*infer_dtypes)(gert::InferDataTypeContext*) = nullptr;
  ge::graphStatus (*tile)(gert::TilingContext*) = nullptr;
  ge::graphStatus (*parse)(gert::TilingParseContext*) = nullptr;
  void* (*make_compile_info)() = nullptr;
};

struct Registry {
  Description description;
  std::vector<void (*)()> definitions;         // each adds an OpDef
  std::map<std::string, Functions> functions;  // by op
  std::vector<Remark> remarks;
};

inline Registry& registry() {
  static Registry all;
  return all;
}

}  // namespace tiletune::framework

namespace gert {

class OpImplRegisterV2 {
 public:
  using InferShapeKernelFunc = decltype(tiletune::framework::Functions::infer_shapes);
  using InferDataTypeKernelFunc = decltype(tiletune::framework::Functions::infer_dtypes);
  using TilingKernelFunc = decltype(tiletune::framework::Functions::tile);
  using TilingParseFunc = decltype(tiletune::framework::Functions::parse);

  explicit OpImplRegisterV2(const char* op)
      : functions_(&tiletune::framework::registry().functions[op]) {}

  OpImplRegisterV2& InferShape(InferShapeKernelFunc function) {
    functions_->infer_shapes = function;
    return *this;
  }
  OpImplRegisterV2& InferDataType(InferDataTypeKernelFunc function) {
    functions_->infer_dtypes = function;
    return *this;
  }
  OpImplRegisterV2& Tiling(TilingKernelFunc function, size_t /*most_bytes*/ = 0) {
    functions_->tile = function;
    return *this;
  }
  template <class CompileInfo>
  OpImplRegisterV2& TilingParse(TilingParseFunc function) {
    functions_->parse = function;
    functions_->make_compile_info = []() -> void* { return new CompileInfo(); };
    return *this;
  }

 private:
  tiletune::framework::Functions* functions_;
};

}  // namespace gert

#define TILETUNE_PASTE_NOW(a, b) a##b
#define TILETUNE_PASTE(a, b) TILETUNE_PASTE_NOW(a, b)
#define TILETUNE_FRESH_NAME TILETUNE_PASTE(tiletune_registered_, __COUNTER__)

#define IMPL_OP(Op) \
  static ::gert::OpImplRegisterV2 TILETUNE_FRESH_NAME = ::gert::OpImplRegisterV2(#Op)
#define IMPL_OP_OPTILING IMPL_OP
#define IMPL_OP_INFERSHAPE IMPL_OP
