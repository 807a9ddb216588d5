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
  TiletuneSide(const std::vector<tiletune::framework::Tensor>& given, size_t port_count)
      : ports(port_count) {
    for (const tiletune::framework::Tensor& one : given) {
      if (ports[one.port].count++ == 0) ports[one.port].start = tensors.size();
      tensors.emplace_back(one);
    }
  }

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

class ExtendedKernelContext {
 public:
  explicit ExtendedKernelContext(tiletune::framework::Exchange& exchange)
      : inputs_(exchange.call.inputs, exchange.call.input_ports),
        outputs_(exchange.call.outputs, exchange.call.output_ports),
        exchange_(exchange),
        attributes_(exchange.call.attributes) {}

  const char* GetNodeName() const { return exchange_.call.op.c_str(); }
  const char* GetNodeType() const { return GetNodeName(); }
  const RuntimeAttrs* GetAttrs() const { return &attributes_; }
  size_t GetComputeNodeInputNum() const { return inputs_.tensors.size(); }
  size_t GetComputeNodeOutputNum() const { return outputs_.tensors.size(); }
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

 protected:
  TiletuneSide inputs_;
  TiletuneSide outputs_;
  tiletune::framework::Exchange& exchange_;

 private:
  RuntimeAttrs attributes_;
};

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

  template <class T>
  ge::graphStatus Append(const T& value) {
    return Append(&value, 1);
  }
  template <class T>
  ge::graphStatus Append(const T* values, size_t count) {
    if (size_ + count * sizeof(T) > GetCapacity()) return ge::GRAPH_FAILED;
    __builtin_memcpy(bytes_ + size_, values, count * sizeof(T));
    size_ += count * sizeof(T);
    return ge::GRAPH_SUCCESS;
  }

 private:
  alignas(64) char bytes_[65536]{};
  size_t size_ = 0;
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

class TilingContext : public ExtendedKernelContext {
 public:
  TilingContext(tiletune::framework::Exchange& exchange, const void* compile_info)
      : ExtendedKernelContext(exchange), answer_(exchange.answer), compile_info_(compile_info) {
    answer_.workspace_bytes.reserve(kMostWorkspaces);
  }

  using Shapes = const StorageShape*;
  Shapes GetInputShape(size_t index) const { return shape_of(inputs_.at(index)); }
  Shapes GetOptionalInputShape(size_t port) const { return shape_of(inputs_.at(port, 0)); }
  Shapes GetRequiredInputShape(size_t port) const { return shape_of(inputs_.at(port, 0)); }
  Shapes GetDynamicInputShape(size_t port, size_t member) const {
    return shape_of(inputs_.at(port, member));
  }
  Shapes GetOutputShape(size_t index) const { return shape_of(outputs_.at(index)); }

  fe::PlatFormInfos* GetPlatformInfo() const { return &exchange_.call.platform; }
  int32_t GetDeterministic() const { return 0; }
  const void* GetCompileInfo() const { return compile_info_; }
  template <class T>
  const T* GetCompileInfo() const {
    return static_cast<const T*>(compile_info_);
  }

  uint32_t GetBlockDim() const { return static_cast<uint32_t>(answer_.block_dim); }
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

  // It only tells the runtime to start all cores together, as the emulator does anyway.
  ge::graphStatus SetScheduleMode(uint32_t /*mode*/) { return ge::GRAPH_SUCCESS; }
  ge::graphStatus SetNeedAtomic(bool is_needed) {
    answer_.clears_outputs = is_needed;
    return ge::GRAPH_SUCCESS;
  }

  size_t GetWorkspaceNum() const { return answer_.workspace_bytes.size(); }
  size_t* GetWorkspaceSizes(size_t count) {
    if (count > kMostWorkspaces) return nullptr;
    answer_.workspace_bytes.resize(count);
    return answer_.workspace_bytes.data();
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
  TilingData data_;
};

}  // namespace gert
