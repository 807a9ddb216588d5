// What host code has registered and remarked so far, and the calls by which it does.
#pragma once

#include <cstdarg>
#include <map>

#include "kernels/ascendc/framework/tiling_structs.h"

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

bool define_later(void (*define)()) {
  registry().definitions.push_back(define);
  return true;
}

void remark(Remark::Kind kind, Line place, const char* format, ...) {
  constexpr size_t kMostOfAKind = 16;
  size_t earlier = 0;
  for (const Remark& one : registry().remarks) earlier += one.kind == kind;
  if (earlier == kMostOfAKind) return;
  char text[512];
  va_list values;
  va_start(values, format);
  std::vsnprintf(text, sizeof text, format, values);
  va_end(values);
  registry().remarks.push_back({kind, {place.file, place.number}, text});
}

void note_failure(const char* file, int line) {
  remark(Remark::Kind::kFailureNamed, {file, line}, "");
}

// The vendor's struct writes through at once. This one writes when it goes away, and then only the
// bytes that are not zero, so that one that was never filled undoes nothing of another.
inline void write_out(const Binding& binding) {
  for (size_t i = 0; i < binding.bytes; ++i) {
    const char byte = static_cast<const char*>(binding.object)[i];
    if (byte != 0) static_cast<char*>(binding.buffer)[i] = byte;
  }
}

bool note_struct(const char* identity, const char* name) {
  registry().description.structs.push_back({identity});
  registry().struct_names[identity] = name;
  return true;
}

bool note_field(const char* owner, const char* name, const char* type, int64_t count,
                bool is_struct) {
  for (TilingStruct& one : registry().description.structs) {
    if (one.name == owner) one.fields.push_back({name, type, count, is_struct});
  }
  return true;
}

bool note_registration(const char* op, const char* identity) {
  registry().description.registrations.push_back({op, identity});
  return true;
}

void bind(const void* object, size_t bytes, void* buffer) {
  registry().bindings.push_back({object, bytes, buffer});
}

void release(const void* object, size_t bytes) {
  for (Binding& binding : registry().bindings) {
    if (binding.object != object || binding.bytes != bytes) continue;
    write_out(binding);
    binding.bytes = 0;
  }
}

}  // namespace tiletune::framework

namespace gert {

OpImplRegisterV2::OpImplRegisterV2(const char* op)
    : functions_(&tiletune::framework::registry().functions[op]) {}

OpImplRegisterV2& OpImplRegisterV2::InferShape(InferShapeKernelFunc function) {
  functions_->infer_shapes = function;
  return *this;
}

OpImplRegisterV2& OpImplRegisterV2::InferDataType(InferDataTypeKernelFunc function) {
  functions_->infer_dtypes = function;
  return *this;
}

OpImplRegisterV2& OpImplRegisterV2::Tiling(TilingKernelFunc function, size_t /*most_bytes*/) {
  functions_->tile = function;
  return *this;
}

OpImplRegisterV2& OpImplRegisterV2::InferOutDataTypeSameWithFirstInput() {
  return InferDataType([](InferDataTypeContext* context) {
    for (size_t i = 0; i < context->GetOutputsNum(); ++i)
      context->SetOutputDataType(i, context->GetInputDataType(0));
    return ge::GRAPH_SUCCESS;
  });
}

OpImplRegisterV2& OpImplRegisterV2::InputsDataDependency(Ports ports) {
  for (const int port : ports) functions_->inputs_read.push_back(port);
  return *this;
}

OpImplRegisterV2& OpImplRegisterV2::OutputShapeDependOnCompute(Ports ports) {
  for (const int port : ports) functions_->outputs_shaped_by_kernel.push_back(port);
  return *this;
}

OpImplRegisterV2& OpImplRegisterV2::parse_with(TilingParseFunc function,
                                               void* (*make_compile_info)()) {
  functions_->parse = function;
  functions_->make_compile_info = make_compile_info;
  return *this;
}

OpImplRegisterV2& OpImplRegisterV2::add_private(const tiletune::framework::Attribute& added) {
  for (const auto& known : functions_->private_attributes) {
    if (known.name == added.name) return *this;
  }
  functions_->private_attributes.push_back(added);
  return *this;
}

RuntimeAttrs::RuntimeAttrs(const std::vector<tiletune::framework::Attribute>& all) {
  for (const tiletune::framework::Attribute& one : all) values_.push_back(lasting_value(one));
}

const void* RuntimeAttrs::lasting_value(const tiletune::framework::Attribute& one) {
  using Type = tiletune::framework::AttributeType;
  switch (one.type) {
    case Type::kBool:
    case Type::kInt:
      return one.wholes.data();
    case Type::kFloat:
      return one.reals.data();
    case Type::kString:
      return one.text.c_str();
    case Type::kInts:
      return new ContinuousVector(one.wholes.data(), one.wholes.size());
    case Type::kFloats:
      return new ContinuousVector(one.reals.data(), one.reals.size());
    case Type::kBools: {
      bool* flags = new bool[one.wholes.size()];
      for (size_t i = 0; i < one.wholes.size(); ++i) flags[i] = one.wholes[i] != 0;
      return new ContinuousVector(flags, one.wholes.size());
    }
    default: {
      auto* all = new ContinuousVectorVector;
      for (const auto& list : one.lists) all->lists.emplace_back(list.data(), list.size());
      return all;
    }
  }
}

TiletuneSide::TiletuneSide(const std::vector<tiletune::framework::Tensor>& given, size_t port_count)
    : ports(port_count) {
  for (const tiletune::framework::Tensor& one : given) {
    if (ports[one.port].count++ == 0) ports[one.port].start = tensors.size();
    tensors.emplace_back(one);
  }
}

ComputeNodeInfo::ComputeNodeInfo(tiletune::framework::Exchange& exchange)
    : inputs_(exchange.call.inputs, exchange.call.input_ports),
      outputs_(exchange.call.outputs, exchange.call.output_ports),
      exchange_(exchange),
      attributes_(exchange.call.attributes) {}

}  // namespace gert
