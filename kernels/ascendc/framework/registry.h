// Where host code registers itself while its library is loaded.
#pragma once

#include <map>

#include "kernels/ascendc/framework/contexts.h"

// A setting that only the vendor's build and runtime care for.
#define TILETUNE_IGNORED(name)   \
  template <class... Any>        \
  auto& name(Any... /*given*/) { \
    return *this;                \
  }

namespace tiletune::framework {

struct Functions {
  ge::graphStatus (*infer_shapes)(gert::InferShapeContext*) = nullptr;
  ge::graphStatus (*infer_dtypes)(gert::InferDataTypeContext*) = nullptr;
  ge::graphStatus (*tile)(gert::TilingContext*) = nullptr;
  ge::graphStatus (*parse)(gert::TilingParseContext*) = nullptr;
  void* (*make_compile_info)() = nullptr;
  std::vector<int> inputs_read;  // ports whose values the host needs
  std::vector<int> outputs_shaped_by_kernel;
  std::vector<Attribute> private_attributes;  // they follow the OpDef's
  std::vector<ChipConfig> chips;              // besides the OpDef's
};

// A tiling struct whose place is the raw buffer.
struct Binding {
  const void* object;
  size_t bytes;
  void* buffer;
};

struct Registry {
  Description description;
  std::vector<void (*)()> definitions;         // each adds an OpDef
  std::map<std::string, Functions> functions;  // by op
  std::vector<Remark> remarks;
  std::vector<Binding> bindings;
  std::map<std::string, std::string> struct_names;  // by identity
};

inline Registry& registry() {
  static Registry all;
  return all;
}

inline bool define_later(void (*define)()) {
  registry().definitions.push_back(define);
  return true;
}

}  // namespace tiletune::framework

namespace gert {

enum TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };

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
  OpImplRegisterV2& InferOutDataTypeSameWithFirstInput() {
    return InferDataType([](InferDataTypeContext* context) {
      for (size_t i = 0; i < context->GetOutputsNum(); ++i)
        context->SetOutputDataType(i, context->GetInputDataType(0));
      return ge::GRAPH_SUCCESS;
    });
  }

  using Ports = std::initializer_list<int32_t>;
  OpImplRegisterV2& InputsDataDependency(Ports ports) {
    for (const int port : ports) functions_->inputs_read.push_back(port);
    return *this;
  }
  OpImplRegisterV2& TilingInputsDataDependency(
      Ports ports, std::initializer_list<TilingPlacement> /*places*/ = {}) {
    return InputsDataDependency(ports);
  }
  OpImplRegisterV2& OutputShapeDependOnCompute(Ports ports) {
    for (const int port : ports) functions_->outputs_shaped_by_kernel.push_back(port);
    return *this;
  }
  OpImplRegisterV2& HostInputs(Ports /*ports*/) { return *this; }
  OpImplRegisterV2& NullableOutputs(Ports /*ports*/) { return *this; }

  template <class Value = int64_t>
  OpImplRegisterV2& PrivateAttr(const char* name, Value value = {}) {
    using Type = tiletune::framework::AttributeType;
    for (const auto& known : functions_->private_attributes) {
      if (known.name == name) return *this;
    }
    tiletune::framework::Attribute one{name};
    if constexpr (std::is_integral_v<Value>) {
      one.wholes.push_back(value);
    } else if constexpr (std::is_floating_point_v<Value>) {
      one.type = Type::kFloat;
      one.reals.push_back(value);
    } else if constexpr (std::is_pointer_v<Value>) {
      one.type = Type::kString;
      one.text = value;
    } else {
      one.type = std::is_integral_v<typename Value::value_type> ? Type::kInts : Type::kFloats;
      one.wholes.assign(value.begin(), value.end());
      one.reals.assign(value.begin(), value.end());
    }
    functions_->private_attributes.push_back(one);
    return *this;
  }

  TILETUNE_IGNORED(InferShapeRange)
  TILETUNE_IGNORED(InferFormat)
  TILETUNE_IGNORED(GenSimplifiedKey)
  TILETUNE_IGNORED(OpExecuteFunc)
  TILETUNE_IGNORED(Op2StageExecuteFuncs)
  TILETUNE_IGNORED(CalcOpParam)
  TILETUNE_IGNORED(GenerateTask)
  TILETUNE_IGNORED(CheckSupport)
  TILETUNE_IGNORED(OpSelectFormat)
  TILETUNE_IGNORED(ExceptionDumpParseFunc)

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
#define DEVICE_IMPL_OP_OPTILING(Op) IMPL_OP(Op##OnTheAiCpu)
