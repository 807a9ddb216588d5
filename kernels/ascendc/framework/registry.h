// Where host code registers itself while its library is loaded.
#pragma once

#include "kernels/ascendc/framework/contexts.h"

// A setting that only the vendor's build and runtime care for.
#define TILETUNE_IGNORED(name)   \
  template <class... Any>        \
  auto& name(Any... /*given*/) { \
    return *this;                \
  }

namespace tiletune::framework {

struct Functions;

bool define_later(void (*define)());

}  // namespace tiletune::framework

namespace gert {

enum TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };

class OpImplRegisterV2 {
 public:
  using InferShapeKernelFunc = ge::graphStatus (*)(InferShapeContext*);
  using InferDataTypeKernelFunc = ge::graphStatus (*)(InferDataTypeContext*);
  using TilingKernelFunc = ge::graphStatus (*)(TilingContext*);
  using TilingParseFunc = ge::graphStatus (*)(TilingParseContext*);

  explicit OpImplRegisterV2(const char* op);

  OpImplRegisterV2& InferShape(InferShapeKernelFunc function);
  OpImplRegisterV2& InferDataType(InferDataTypeKernelFunc function);
  OpImplRegisterV2& Tiling(TilingKernelFunc function, size_t /*most_bytes*/ = 0);
  template <class CompileInfo>
  OpImplRegisterV2& TilingParse(TilingParseFunc function) {
    return parse_with(function, []() -> void* { return new CompileInfo(); });
  }
  OpImplRegisterV2& InferOutDataTypeSameWithFirstInput();

  using Ports = std::initializer_list<int32_t>;
  OpImplRegisterV2& InputsDataDependency(Ports ports);
  OpImplRegisterV2& TilingInputsDataDependency(
      Ports ports, std::initializer_list<TilingPlacement> /*places*/ = {}) {
    return InputsDataDependency(ports);
  }
  OpImplRegisterV2& OutputShapeDependOnCompute(Ports ports);
  OpImplRegisterV2& HostInputs(Ports /*ports*/) { return *this; }
  OpImplRegisterV2& NullableOutputs(Ports /*ports*/) { return *this; }

  template <class Value = int64_t>
  OpImplRegisterV2& PrivateAttr(const char* name, Value value = {}) {
    using Type = tiletune::framework::AttributeType;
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
    return add_private(one);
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
  OpImplRegisterV2& parse_with(TilingParseFunc function, void* (*make_compile_info)());
  OpImplRegisterV2& add_private(const tiletune::framework::Attribute& added);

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
