// The classes with which a project declares its operator. They only fill in a Definition.
#pragma once

#include <list>

#include "kernels/ascendc/framework/registry.h"

#define FUNC_CHECK_SUPPORTED "check_supported"
#define FUNC_OP_SELECT_FORMAT "op_select_format"
#define FUNC_GET_OP_SUPPORT_INFO "get_op_support_info"
#define FUNC_GET_SPECIFIC_INFO "get_op_specific_info"

namespace optiling {

// These are asked only while a graph is built.
using OP_CHECK_FUNC = ge::graphStatus (*)(const ge::Operator&, ge::AscendString&);
struct OpCheckFuncHelper {
  template <class... Any>
  explicit OpCheckFuncHelper(Any... /*given*/) {}
};

}  // namespace optiling

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class DependScope { ALL, TILING };
enum class FollowType { ALL, DTYPE, FORMAT, SHAPE };
enum class FormatCheckOption { DEFAULT, STRICT };
enum class CommentSection { CATEGORY, BRIEF, CONSTRAINTS, RESTRICTIONS, SEE, THIRDPARTYFWKCOMPAT };
enum class HcclServerType { AICPU, AICORE, CCU };
enum class ScalarType {
  UINT64,
  INT64,
  UINT32,
  INT32,
  UINT16,
  INT16,
  UINT8,
  INT8,
  FLOAT32,
  FLOAT16
};

struct ScalarVar {
  template <class Number>
  ScalarVar(ScalarType type, Number number)
      : value(type >= ScalarType::FLOAT32 ? static_cast<double>(number)
                                          : __builtin_trunc(static_cast<double>(number))) {}

  double value;
};

class OpParamDef {
 public:
  explicit OpParamDef(const char* name) : declared{name} {}

  OpParamDef& ParamType(Option option) {
    using tiletune::framework::Presence;
    declared.presence = option == DYNAMIC    ? Presence::kList
                        : option == REQUIRED ? Presence::kRequired
                                             : Presence::kOptional;
    return *this;
  }
  OpParamDef& DataType(const std::vector<ge::DataType>& dtypes);
  OpParamDef& DataTypeList(const std::vector<ge::DataType>& dtypes) {
    declared.combines_freely = true;
    return DataType(dtypes);
  }
  OpParamDef& Format(const std::vector<ge::Format>& formats);
  OpParamDef& FormatList(const std::vector<ge::Format>& formats) { return Format({formats.at(0)}); }
  OpParamDef& UnknownShapeFormat(const std::vector<ge::Format>& /*formats*/) { return *this; }
  OpParamDef& Follow(const char* other, FollowType what = FollowType::ALL) {
    if (what == FollowType::ALL || what == FollowType::DTYPE) declared.dtype_follows = other;
    if (what == FollowType::ALL || what == FollowType::SHAPE) declared.shape_follows = other;
    return *this;
  }
  OpParamDef& DataTypeForBinQuery(const std::vector<ge::DataType>& /*dtypes*/) { return *this; }
  OpParamDef& FormatForBinQuery(const std::vector<ge::Format>& /*formats*/) { return *this; }
  OpParamDef& InitValue(uint64_t value) { return InitValue(ScalarVar(ScalarType::UINT64, value)); }
  OpParamDef& InitValue(const ScalarVar& given) {
    declared.is_cleared = true;
    declared.initial_value = given.value;
    return *this;
  }
  // There is one for each combination of types, and they differ only in their types.
  OpParamDef& InitValue(const std::vector<ScalarVar>& given) { return InitValue(given.at(0)); }
  OpParamDef& ValueDepend(Option /*option*/, DependScope /*scope*/ = DependScope::ALL) {
    declared.host_reads_values = true;
    return *this;
  }
  OpParamDef& OutputShapeDependOnCompute() {
    declared.kernel_decides_shape = true;
    return *this;
  }
  TILETUNE_IGNORED(AutoContiguous)
  TILETUNE_IGNORED(IgnoreContiguous)
  TILETUNE_IGNORED(Scalar)
  TILETUNE_IGNORED(ScalarList)
  TILETUNE_IGNORED(To)
  TILETUNE_IGNORED(Version)
  TILETUNE_IGNORED(Comment)

  tiletune::framework::Port declared;
};

class OpAttrDef {
  using Type = tiletune::framework::AttributeType;

 public:
  explicit OpAttrDef(const char* name) : declared{name} {}

  OpAttrDef& AttrType(Option option) {
    declared.is_required = option == REQUIRED;
    return *this;
  }
  OpAttrDef& Bool() { return typed(Type::kBool); }
  OpAttrDef& Int() { return typed(Type::kInt); }
  OpAttrDef& Float() { return typed(Type::kFloat); }
  OpAttrDef& String() { return typed(Type::kString); }
  OpAttrDef& ListBool() { return typed(Type::kBools); }
  OpAttrDef& ListInt() { return typed(Type::kInts); }
  OpAttrDef& ListFloat() { return typed(Type::kFloats); }
  OpAttrDef& ListListInt() { return typed(Type::kIntLists); }

  OpAttrDef& Bool(bool value) { return ListInt({value}).Bool(); }
  OpAttrDef& Int(int64_t value) { return ListInt({value}).Int(); }
  OpAttrDef& Float(float value) { return ListFloat({value}).Float(); }
  OpAttrDef& String(const char* value) { return usually(declared.text, value).String(); }
  OpAttrDef& ListBool(const std::vector<bool>& values);
  OpAttrDef& ListInt(const std::vector<int64_t>& values);
  OpAttrDef& ListFloat(const std::vector<float>& values);
  OpAttrDef& ListListInt(const std::vector<std::vector<int64_t>>& values);
  bool IsRequired() const { return declared.is_required; }
  TILETUNE_IGNORED(Version)
  TILETUNE_IGNORED(Comment)

  tiletune::framework::Attribute declared;

 private:
  OpAttrDef& typed(Type type) {
    declared.type = type;
    return *this;
  }
  template <class Held, class Given>
  OpAttrDef& usually(Held& held, const Given& value) {
    held = value;
    declared.has_value = true;
    return *this;
  }
};

class OpAICoreConfig {
 public:
  OpAICoreConfig(const char* soc = nullptr);
  OpAICoreConfig(const OpAICoreConfig& other);
  OpAICoreConfig& operator=(const OpAICoreConfig& other);
  ~OpAICoreConfig();

  OpParamDef& Input(const char* name);
  OpParamDef& Output(const char* name);
  OpAICoreConfig& ExtendCfgInfo(const char* key, const char* value) {
    if (std::string(key) == "opFile.value") kernel_file_ = value;
    if (std::string(key) == "opInterface.value") entry_ = value;
    return *this;
  }
  TILETUNE_IGNORED(DynamicCompileStaticFlag)
  TILETUNE_IGNORED(DynamicFormatFlag)
  TILETUNE_IGNORED(DynamicRankSupportFlag)
  TILETUNE_IGNORED(DynamicShapeSupportFlag)
  TILETUNE_IGNORED(NeedCheckSupportFlag)
  TILETUNE_IGNORED(PrecisionReduceFlag)
  TILETUNE_IGNORED(AsyncFlag)
  TILETUNE_IGNORED(RangeLimitValue)

  void tiletune_register(const char* op, const char* soc) const;
  tiletune::framework::ChipConfig tiletune_config(const char* soc) const;

 private:
  std::list<OpParamDef> inputs_;
  std::list<OpParamDef> outputs_;
  std::string kernel_file_;
  std::string entry_;
};

class OpAICoreDef {
 public:
  explicit OpAICoreDef(const char* op);

  OpAICoreDef& SetTiling(gert::OpImplRegisterV2::TilingKernelFunc function) {
    functions_.Tiling(function);
    return *this;
  }

  // Of early toolkits, where OP_ADD names the struct that it fills.
  OpAICoreDef& SetTilingParse(gert::OpImplRegisterV2::TilingParseFunc function) {
    struct Room {
      uint64_t words[512];
    };
    functions_.TilingParse<Room>(function);
    return *this;
  }
  OpAICoreDef& AddConfig(const char* soc, const OpAICoreConfig& config = {});
  optiling::OP_CHECK_FUNC GetCheckSupport() const { return nullptr; }
  optiling::OP_CHECK_FUNC GetOpSelectFormat() const { return nullptr; }
  optiling::OP_CHECK_FUNC GetOpSupportInfo() const { return nullptr; }
  optiling::OP_CHECK_FUNC GetOpSpecInfo() const { return nullptr; }
  TILETUNE_IGNORED(SetCheckSupport)
  TILETUNE_IGNORED(SetOpSelectFormat)
  TILETUNE_IGNORED(SetOpSupportInfo)
  TILETUNE_IGNORED(SetOpSpecInfo)
  TILETUNE_IGNORED(SetParamGeneralize)
  TILETUNE_IGNORED(LaunchWithZeroEleOutputTensors)

  std::vector<tiletune::framework::ChipConfig> tiletune_chips;

 private:
  gert::OpImplRegisterV2 functions_;
};

// What an OpDef says for the AI CPU, the host's CPU or a group of chips.
struct TiletuneElsewhere {
  TILETUNE_IGNORED(Engine)
  TILETUNE_IGNORED(FlagPartial)
  TILETUNE_IGNORED(FlagAsync)
  TILETUNE_IGNORED(ComputeCost)
  TILETUNE_IGNORED(OpKernelLib)
  TILETUNE_IGNORED(KernelSo)
  TILETUNE_IGNORED(FunctionName)
  TILETUNE_IGNORED(UserDefined)
  TILETUNE_IGNORED(ExtendCfgInfo)
  TILETUNE_IGNORED(HcclServerType)
  TiletuneElsewhere& HcclGroup(const char* /*name*/) { return *this; }
  TiletuneElsewhere& HcclGroup(const std::vector<const char*>& /*names*/) { return *this; }
};

class OpDef {
 public:
  explicit OpDef(const char* name);
  virtual ~OpDef();

  OpParamDef& Input(const char* name);
  OpParamDef& Output(const char* name);
  OpAttrDef& Attr(const char* name);
  OpAICoreDef& AICore() { return core_; }
  TiletuneElsewhere& AICPU() { return elsewhere_; }
  TiletuneElsewhere& HostCPU() { return elsewhere_; }
  TiletuneElsewhere& MC2() { return elsewhere_; }

  OpDef& SetInferShape(gert::OpImplRegisterV2::InferShapeKernelFunc function) {
    functions_.InferShape(function);
    return *this;
  }
  OpDef& SetInferDataType(gert::OpImplRegisterV2::InferDataTypeKernelFunc function) {
    functions_.InferDataType(function);
    return *this;
  }
  TILETUNE_IGNORED(SetInferShapeRange)
  TILETUNE_IGNORED(FormatMatchMode)
  TILETUNE_IGNORED(EnableFallBack)
  TILETUNE_IGNORED(Comment)

  void tiletune_register(const char* file, int line) const;

 private:
  std::string name_;
  gert::OpImplRegisterV2 functions_;
  OpAICoreDef core_;
  TiletuneElsewhere elsewhere_;
  std::list<OpParamDef> inputs_;
  std::list<OpParamDef> outputs_;
  std::list<OpAttrDef> attributes_;
};

}  // namespace ops

// An OpDef may use the constants of its file, so it is made only once all are initialised.
#define OP_ADD(Op, ...)                   \
  static const bool TILETUNE_FRESH_NAME = \
      ::tiletune::framework::define_later([] { Op(#Op).tiletune_register(__FILE__, __LINE__); });
#define REGISTER_OP_AICORE_CONFIG(Op, soc, make_config) \
  static const bool TILETUNE_FRESH_NAME =               \
      ::tiletune::framework::define_later([] { (make_config)().tiletune_register(#Op, #soc); });
