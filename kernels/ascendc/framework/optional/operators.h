// The graph engine's older interface: REG_OP prototypes, and functions that take a ge::Operator.
// They serve the building of a graph and are never called here, so most are only declared.
#pragma once

namespace ge {

class TensorDesc {
 public:
  TensorDesc();
  explicit TensorDesc(Shape shape, Format format = FORMAT_ND, DataType type = DT_FLOAT);

  using Ranges = std::vector<std::pair<int64_t, int64_t>>;
  Shape GetShape() const;
  Shape GetOriginShape() const;
  Format GetFormat() const;
  Format GetOriginFormat() const;
  DataType GetDataType() const;
  graphStatus GetShapeRange(Ranges& ranges) const;
  void SetShape(const Shape& shape);
  void SetOriginShape(const Shape& shape);
  void SetFormat(Format format);
  void SetOriginFormat(Format format);
  void SetDataType(DataType type);
  graphStatus SetShapeRange(const Ranges& ranges);
};

class Tensor {
 public:
  TensorDesc GetTensorDesc() const;
  const uint8_t* GetData() const;
  size_t GetSize() const;
};

// It takes an index, or a name in any kind of string.
struct TiletuneKey {
  template <class Any>
  TiletuneKey(const Any& /*key*/) {}
};

class Operator {
 public:
  std::string GetName() const;
  std::string GetOpType() const;
  graphStatus GetName(AscendString& name) const;
  graphStatus GetOpType(AscendString& type) const;
  size_t GetInputsSize() const;
  size_t GetOutputsSize() const;
  TensorDesc GetInputDesc(TiletuneKey port) const;
  TensorDesc GetInputDescByName(TiletuneKey port) const;
  TensorDesc GetOutputDesc(TiletuneKey port) const;
  TensorDesc GetOutputDescByName(TiletuneKey port) const;
  TensorDesc GetDynamicInputDesc(TiletuneKey port, uint32_t member) const;
  TensorDesc GetDynamicOutputDesc(TiletuneKey port, uint32_t member) const;
  graphStatus TryGetInputDesc(TiletuneKey port, TensorDesc& desc) const;
  graphStatus GetInputConstData(TiletuneKey port, Tensor& values) const;
  graphStatus UpdateInputDesc(TiletuneKey port, const TensorDesc& desc);
  graphStatus UpdateOutputDesc(TiletuneKey port, const TensorDesc& desc);
  graphStatus UpdateDynamicOutputDesc(TiletuneKey port, uint32_t member, const TensorDesc& desc);
  graphStatus GetAttr(TiletuneKey name, TiletuneKey value) const;
  Operator& SetAttr(TiletuneKey name, TiletuneKey value);
};

// A prototype is one chain of calls.
struct TiletunePrototype {
  TiletunePrototype line() const { return {}; }
};

}  // namespace ge

#define REG_OP(Op)               \
  namespace op {                 \
  struct Op : ::ge::Operator {}; \
  }                              \
  static const auto TILETUNE_FRESH_NAME = ::ge::TiletunePrototype()
#define INPUT(...) line()
#define OPTIONAL_INPUT(...) line()
#define DYNAMIC_INPUT(...) line()
#define OUTPUT(...) line()
#define DYNAMIC_OUTPUT(...) line()
#define ATTR(...) line()
#define REQUIRED_ATTR(...) line()
#define DATATYPE(...) line()
#define OP_END_FACTORY_REG(Op) line();

// As templates, they are never instantiated, so their bodies may ask anything of `op`.
#define IMPLEMT_COMMON_INFERFUNC(name) \
  template <class Op>                  \
  static ::ge::graphStatus name(Op& op)
#define IMPLEMT_INFERFUNC(Op, name) IMPLEMT_COMMON_INFERFUNC(name)
#define IMPLEMT_VERIFIER IMPLEMT_INFERFUNC
#define IMPLEMT_INFERFORMAT_FUNC IMPLEMT_INFERFUNC
#define COMMON_INFER_FUNC_REG(...)
#define INFER_FUNC_REG(...)
#define VERIFY_FUNC_REG(...)
#define INFER_FORMAT_FUNC_REG(...)
