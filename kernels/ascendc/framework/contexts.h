// What InferShape, InferDataType and a TilingFunc are given.
//
// An index counts the tensors that are present, unless the call's name has Optional, Required or
// Dynamic in it. Then it counts the OpDef's ports.
#pragma once

#include "kernels/ascendc/framework/attributes.h"
#include "kernels/ascendc/framework/tensors.h"

#define TILETUNE_CALLER const char *file = __builtin_FILE(), int line = __builtin_LINE()

namespace gert {

class AnchorInstanceInfo {
 public:
  size_t GetInstanceNum() const { return count; }
  size_t GetInstanceStart() const { return start; }

  size_t start = 0;
  size_t count = 0;
};

// The inputs or the outputs of a call.
class TiletuneSide {
 public:
  TiletuneSide(const std::vector<tiletune::framework::Tensor>& given, size_t port_count);

  Tensor* at(size_t index) const { return index < tensors.size() ? &tensors[index] : nullptr; }
  Tensor* at(size_t port, size_t member) const {
    return port < ports.size() && member < ports[port].count ? at(ports[port].start + member)
                                                             : nullptr;
  }
  const AnchorInstanceInfo* port(size_t index) const {
    return index < ports.size() ? &ports[index] : nullptr;
  }

  mutable std::vector<Tensor> tensors;
  std::vector<AnchorInstanceInfo> ports;
};

class ComputeNodeInfo {
 public:
  explicit ComputeNodeInfo(tiletune::framework::Exchange& exchange);

  const char* GetNodeName() const { return exchange_.call.op.c_str(); }
  const char* GetNodeType() const { return GetNodeName(); }
  const RuntimeAttrs* GetAttrs() const { return &attributes_; }
  size_t GetInputsNum() const { return inputs_.tensors.size(); }
  size_t GetOutputsNum() const { return outputs_.tensors.size(); }
  size_t GetIrInputsNum() const { return inputs_.ports.size(); }
  size_t GetIrOutputsNum() const { return outputs_.ports.size(); }
  const AnchorInstanceInfo* GetInputInstanceInfo(size_t port) const { return inputs_.port(port); }
  const AnchorInstanceInfo* GetOutputInstanceInfo(size_t port) const { return outputs_.port(port); }
  const CompileTimeTensorDesc* GetInputTdInfo(size_t index) const { return inputs_.at(index); }
  const CompileTimeTensorDesc* GetOutputTdInfo(size_t index) const { return outputs_.at(index); }

 protected:
  TiletuneSide inputs_;
  TiletuneSide outputs_;
  tiletune::framework::Exchange& exchange_;

 private:
  RuntimeAttrs attributes_;
};

class ExtendedKernelContext : public ComputeNodeInfo {
 public:
  using ComputeNodeInfo::ComputeNodeInfo;

  const ComputeNodeInfo* GetComputeNodeInfo() const { return this; }
  const char* GetKernelName() const { return GetNodeName(); }
  const char* GetKernelType() const { return GetNodeName(); }
  size_t GetComputeNodeInputNum() const { return GetInputsNum(); }
  size_t GetComputeNodeOutputNum() const { return GetOutputsNum(); }
  const AnchorInstanceInfo* GetIrInputInstanceInfo(size_t port) const { return inputs_.port(port); }
  const AnchorInstanceInfo* GetIrOutputInstanceInfo(size_t port) const {
    return outputs_.port(port);
  }

  using Desc = const CompileTimeTensorDesc*;
  Desc GetInputDesc(size_t index) const { return inputs_.at(index); }
  Desc GetOptionalInputDesc(size_t port) const { return inputs_.at(port, 0); }
  Desc GetRequiredInputDesc(size_t port) const { return inputs_.at(port, 0); }
  Desc GetDynamicInputDesc(size_t port, size_t member) const { return inputs_.at(port, member); }
  Desc GetOutputDesc(size_t index) const { return outputs_.at(index); }

  const Tensor* GetInputTensor(size_t index) const { return inputs_.at(index); }
  const Tensor* GetOptionalInputTensor(size_t port) const { return inputs_.at(port, 0); }
  const Tensor* GetRequiredInputTensor(size_t port) const { return inputs_.at(port, 0); }
  const Tensor* GetDynamicInputTensor(size_t port, size_t member) const {
    return inputs_.at(port, member);
  }

  const std::vector<Tensor>& tiletune_outputs() const { return outputs_.tensors; }
};

// Shapes are always known here, so nothing that takes this is called.
class InferShapeRangeContext : public ExtendedKernelContext {
 public:
  const Range<Shape>* GetInputShapeRange(size_t index) const;
  const Range<Shape>* GetOptionalInputShapeRange(size_t port) const;
  const Range<Shape>* GetRequiredInputShapeRange(size_t port) const;
  const Range<Shape>* GetDynamicInputShapeRange(size_t port, size_t member) const;
  const Range<Tensor>* GetInputTensorRange(size_t index) const;
  const Range<Tensor>* GetOptionalInputTensorRange(size_t port) const;
  const Range<Tensor>* GetRequiredInputTensorRange(size_t port) const;
  Range<Shape>* GetOutputShapeRange(size_t index);
};
using TensorRange = Range<Tensor>;

// Nor anything that takes these.
class OpCheckContext : public ExtendedKernelContext {
 public:
  const StorageShape* GetInputShape(size_t index) const;
  const StorageShape* GetOutputShape(size_t index) const;
};
class OpExecuteContext;
class InferFormatContext;
class ExeResGenerationContext;

class InferShapeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  const Shape* GetInputShape(size_t index) const { return shape_of(inputs_.at(index)); }
  const Shape* GetOptionalInputShape(size_t port) const { return shape_of(inputs_.at(port, 0)); }
  const Shape* GetRequiredInputShape(size_t port) const { return shape_of(inputs_.at(port, 0)); }
  const Shape* GetDynamicInputShape(size_t port, size_t member) const {
    return shape_of(inputs_.at(port, member));
  }
  Shape* GetOutputShape(size_t index) { return shape_of(outputs_.at(index)); }

 private:
  static Shape* shape_of(Tensor* one) {
    return one != nullptr ? &one->MutableOriginShape() : nullptr;
  }
};

class InferDataTypeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  ge::DataType GetInputDataType(size_t index) const { return dtype_of(inputs_.at(index)); }
  ge::DataType GetOptionalInputDataType(size_t port) const { return dtype_of(inputs_.at(port, 0)); }
  ge::DataType GetRequiredInputDataType(size_t port) const { return dtype_of(inputs_.at(port, 0)); }
  ge::DataType GetDynamicInputDataType(size_t port, size_t member) const {
    return dtype_of(inputs_.at(port, member));
  }
  ge::DataType GetOutputDataType(size_t index) const { return dtype_of(outputs_.at(index)); }
  ge::graphStatus SetOutputDataType(size_t index, ge::DataType dtype) {
    if (outputs_.at(index) == nullptr) return ge::GRAPH_FAILED;
    outputs_.at(index)->SetDataType(dtype);
    return ge::GRAPH_SUCCESS;
  }

 private:
  static ge::DataType dtype_of(const Tensor* one) {
    return one != nullptr ? one->GetDataType() : ge::DT_UNDEFINED;
  }
};

class TilingData {
 public:
  size_t GetCapacity() const { return sizeof bytes_; }
  size_t GetDataSize() const { return size_; }
  void SetDataSize(size_t size) { size_ = size; }
  void* GetData() { return bytes_; }
  const void* GetData() const { return bytes_; }

  void* Expand(size_t bytes) {
    if (size_ > GetCapacity() || bytes > GetCapacity() - size_) return nullptr;
    size_ += bytes;
    return bytes_ + size_ - bytes;
  }

  template <class T>
  ge::graphStatus Append(const T& value) {
    return Append(&value, 1);
  }
  template <class T>
  ge::graphStatus Append(const T* values, size_t count) {
    void* const end = Expand(count * sizeof(T));
    if (end == nullptr) return ge::GRAPH_ADD_OVERFLOW;
    __builtin_memcpy(end, values, count * sizeof(T));
    return ge::GRAPH_SUCCESS;
  }

 private:
  alignas(64) char bytes_[65536]{};
  size_t size_ = 0;
};

template <class T>
TilingData& operator<<(TilingData& data, const T& value) {
  data.Append(value);
  return data;
}

struct Dim3 {
  Dim3(uint32_t along_x, uint32_t along_y = 1, uint32_t along_z = 1)
      : x(along_x), y(along_y), z(along_z) {}

  uint32_t x, y, z;
};

class TilingParseContext : public ExtendedKernelContext {
 public:
  TilingParseContext(tiletune::framework::Exchange& exchange, void* compile_info)
      : ExtendedKernelContext(exchange), compile_info_(compile_info) {}

  fe::PlatFormInfos* GetPlatformInfo() const { return &exchange_.call.platform; }
  const char* GetCompiledJson() const { return "{}"; }
  template <class T>
  T* GetCompiledInfo() const {
    return static_cast<T*>(compile_info_);
  }

 private:
  void* compile_info_;
};

using KernelContext = TilingParseContext;

class TilingContext : public ExtendedKernelContext {
 public:
  TilingContext(tiletune::framework::Exchange& exchange, const void* compile_info)
      : ExtendedKernelContext(exchange), answer_(exchange.answer), compile_info_(compile_info) {}

  using Shapes = const StorageShape*;
  Shapes GetInputShape(size_t index) const { return shape_of(inputs_.at(index)); }
  Shapes GetOptionalInputShape(size_t port) const { return shape_of(inputs_.at(port, 0)); }
  Shapes GetRequiredInputShape(size_t port) const { return shape_of(inputs_.at(port, 0)); }
  Shapes GetDynamicInputShape(size_t port, size_t member) const {
    return shape_of(inputs_.at(port, member));
  }
  Shapes GetOutputShape(size_t index) const { return shape_of(outputs_.at(index)); }

  // Every tensor is contiguous.
  bool InputIsView(size_t /*index*/) const { return false; }
  bool OptionalInputIsView(size_t /*port*/) const { return false; }
  bool RequiredInputIsView(size_t /*port*/) const { return false; }
  bool DynamicInputIsView(size_t /*port*/, size_t /*member*/) const { return false; }
  bool OutputIsView(size_t /*index*/) const { return false; }
  const Stride* GetInputStride(size_t /*index*/) const { return nullptr; }
  const Stride* GetOptionalInputStride(size_t /*port*/) const { return nullptr; }
  const Stride* GetRequiredInputStride(size_t /*port*/) const { return nullptr; }
  const Stride* GetDynamicInputStride(size_t /*port*/, size_t /*member*/) const { return nullptr; }
  const Stride* GetOutputStride(size_t /*index*/) const { return nullptr; }
  int64_t GetInputOffset(size_t /*index*/) const { return -1; }
  int64_t GetOutputOffset(size_t /*index*/) const { return -1; }

  fe::PlatFormInfos* GetPlatformInfo() const { return &exchange_.call.platform; }
  int32_t GetDeterministic() const { return 0; }
  int32_t GetDeterministicLevel() const { return 0; }
  const void* GetCompileInfo() const { return compile_info_; }
  template <class T>
  const T* GetCompileInfo() const {
    return static_cast<const T*>(compile_info_);
  }

  uint32_t GetBlockDim() const { return static_cast<uint32_t>(answer_.block_dim); }
  uint32_t GetSimdNumBlocks() const { return GetBlockDim(); }
  ge::graphStatus SetBlockDim(uint32_t blocks, TILETUNE_CALLER) {
    answer_.block_dim = blocks;
    answer_.block_dim_place = {file, line};
    return ge::GRAPH_SUCCESS;
  }
  ge::graphStatus SetSimdNumBlocks(uint32_t blocks, TILETUNE_CALLER) {
    return SetBlockDim(blocks, file, line);
  }

  uint64_t GetTilingKey() const { return answer_.tiling_key; }
  ge::graphStatus SetTilingKey(uint64_t key, TILETUNE_CALLER) {
    answer_.tiling_key = key;
    answer_.tiling_key_place = {file, line};
    return ge::GRAPH_SUCCESS;
  }

#define TILETUNE_SETTING(Type, Name)                 \
  ge::graphStatus Set##Name(Type given) {            \
    tiletune_##Name = given;                         \
    return ge::GRAPH_SUCCESS;                        \
  }                                                  \
  Type Get##Name() const { return tiletune_##Name; } \
  Type tiletune_##Name{};

  // It only tells the runtime to start all cores together, as the emulator does anyway.
  TILETUNE_SETTING(uint32_t, ScheduleMode)
  // These are for a graph, for the AI CPU, or for later chips.
  TILETUNE_SETTING(int32_t, TilingCond)
  TILETUNE_SETTING(uint32_t, AicpuBlockDim)
  TILETUNE_SETTING(uint32_t, AicpuNumBlocks)
  TILETUNE_SETTING(uint32_t, LocalMemorySize)
  TILETUNE_SETTING(uint32_t, DynUBufSize)
  ge::graphStatus SetSimtBlockDim(const Dim3& /*threads*/) { return ge::GRAPH_SUCCESS; }
  ge::graphStatus SetSimtGridDim(const Dim3& /*blocks*/) { return ge::GRAPH_SUCCESS; }

  bool NeedAtomic() const { return answer_.clears_outputs; }
  ge::graphStatus SetNeedAtomic(bool is_needed) {
    answer_.clears_outputs = is_needed;
    return ge::GRAPH_SUCCESS;
  }

  size_t GetWorkspaceNum() const { return workspace_count_; }
  size_t* GetWorkspaceSizes(size_t count) {
    if (count > kMostWorkspaces) return nullptr;
    workspace_count_ = count;
    return workspace_bytes_;
  }

  TilingData* GetRawTilingData() { return &data_; }
  template <class T>
  T* GetTilingData() {
    if (sizeof(T) > data_.GetCapacity()) return nullptr;
    data_.SetDataSize(sizeof(T));
    return static_cast<T*>(data_.GetData());
  }

 private:
  static constexpr size_t kMostWorkspaces = 16;

  static Shapes shape_of(const Tensor* one) { return one != nullptr ? &one->GetShape() : nullptr; }

  tiletune::framework::Answer& answer_;
  const void* compile_info_;
  size_t workspace_bytes_[kMostWorkspaces]{};
  size_t workspace_count_ = 0;
  TilingData data_;
};

}  // namespace gert
