// From the ONNX library's messages to plain structs.
#define ONNX_ML 1
#include <onnx/onnx_pb.h>

#include <bit>
#include <cmath>
#include <cstring>

#include "readers/models/onnx/model_file.h"

namespace tiletune::net {
namespace {

// Fields that are newer than the library, by their numbers in onnx.proto.
constexpr int kNodeOverload = 8;
constexpr int kFunctionDefaults = 11;
constexpr int kFunctionValueInfo = 12;
constexpr int kFunctionOverload = 13;

std::vector<std::string> newer_field(const google::protobuf::UnknownFieldSet& fields, int number) {
  std::vector<std::string> found;
  for (int i = 0; i < fields.field_count(); ++i) {
    const google::protobuf::UnknownField& field = fields.field(i);
    if (field.number() == number && field.type() == field.TYPE_LENGTH_DELIMITED)
      found.push_back(field.length_delimited());
  }
  return found;
}

std::string callee_name(const std::string& domain, const std::string& name,
                        const std::vector<std::string>& overload) {
  return domain + "::" + name + "::" + (overload.empty() ? "" : overload.back());
}

bool is_standard(const std::string& domain) { return domain.empty() || domain == "ai.onnx"; }

// Names reach messages and reports.
std::string printable(std::string name) {
  constexpr std::size_t kMostCharacters = 120;
  name.resize(std::min(name.size(), kMostCharacters));
  std::ranges::replace_if(
      name, [](unsigned char one) { return one < ' ' || one > '~'; }, '?');
  return name;
}

Number from_half_bits(std::uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<Number>(bits & 1023);
  const Number size = exponent == 0    ? std::ldexp(fraction, -24)
                      : exponent == 31 ? (fraction == 0 ? HUGE_VALL : std::nanl(""))
                                       : std::ldexp(fraction + 1024, exponent - 25);
  return (bits & 0x8000) != 0 ? -size : size;
}

Number from_bits(std::uint64_t bits, Element element) {
  using enum Element;
  if (element == kF16) return from_half_bits(bits);
  if (element == kBf16) return std::bit_cast<float>(static_cast<std::uint32_t>(bits << 16));
  if (element == kF32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (element == kF64) return std::bit_cast<double>(bits);
  if (element != kI8 && element != kI16 && element != kI32 && element != kI64) return bits;
  const int spare_bits = 64 - 8 * size_bytes(*dtype_of(element));
  return static_cast<std::int64_t>(bits << spare_bits) >> spare_bits;
}

Numbers values_in(const onnx::TensorProto& proto, Element element) {
  if (!dtype_of(element) || element == Element::kF8E4M3 || element == Element::kF8E5M2) return {};
  Numbers values(proto.float_data().begin(), proto.float_data().end());
  values.insert(values.end(), proto.double_data().begin(), proto.double_data().end());
  values.insert(values.end(), proto.int64_data().begin(), proto.int64_data().end());
  values.insert(values.end(), proto.uint64_data().begin(), proto.uint64_data().end());
  for (const std::int32_t bits : proto.int32_data()) values.push_back(from_bits(bits, element));
  const std::size_t width = size_bytes(*dtype_of(element));
  for (std::size_t at = 0; at + width <= proto.raw_data().size(); at += width) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &proto.raw_data()[at], width);
    values.push_back(from_bits(bits, element));
  }
  return values;
}

void declare(const onnx::ValueInfoProto& proto, Graph& graph) {
  const onnx::TypeProto::Tensor& type = proto.type().tensor_type();
  Declaration declared{static_cast<Element>(type.elem_type())};
  if (type.has_shape()) declared.dimensions.emplace();
  for (const onnx::TensorShapeProto::Dimension& one : type.shape().dim()) {
    // Some exporters write an open dimension as -1 or 0.
    const bool is_open = one.dim_value() == 0 || one.dim_value() == -1;
    declared.dimensions->push_back(
        {is_open ? std::nullopt : std::optional(one.dim_value()), printable(one.dim_param())});
  }
  graph.declarations.try_emplace(proto.name(), std::move(declared));
}

std::int64_t opset_in(const google::protobuf::RepeatedPtrField<onnx::OperatorSetIdProto>& imports,
                      std::int64_t otherwise) {
  for (const onnx::OperatorSetIdProto& one : imports) {
    if (is_standard(one.domain())) return one.version();
  }
  return otherwise;
}

struct Decoder {
  const std::string& path;

  [[nodiscard]] Tensor constant(Element element, Shape shape, const std::string& name) const {
    if (!is_sound(shape))
      throw damaged_model(path,
                          fmt::format("its tensor '{}' has an absurd shape", printable(name)));
    return {.element = element, .shape = std::move(shape), .is_constant = true};
  }

  [[nodiscard]] Tensor tensor(const onnx::TensorProto& proto) const {
    Tensor made = constant(static_cast<Element>(proto.data_type()),
                           {proto.dims().begin(), proto.dims().end()}, proto.name());
    Numbers values = values_in(proto, made.element);
    if (std::ssize(values) == element_count(*made.shape)) made.values = std::move(values);
    return made;
  }

  [[nodiscard]] Attribute attribute(const onnx::AttributeProto& proto) const {
    Attribute made{{proto.ints().begin(), proto.ints().end()},
                   printable(proto.s()),
                   std::nullopt,
                   nullptr,
                   proto.ref_attr_name()};
    made.numbers.insert(made.numbers.end(), proto.floats().begin(), proto.floats().end());
    // A writer that follows proto3 leaves a zero out.
    if (proto.has_i() || proto.type() == proto.INT) made.numbers = {Number(proto.i())};
    if (proto.has_f() || proto.type() == proto.FLOAT) made.numbers = {proto.f()};
    if (proto.has_t()) made.tensor = tensor(proto.t());
    if (proto.has_g()) made.graph = std::make_shared<Graph>(graph(proto.g()));
    return made;
  }

  [[nodiscard]] Node node(const onnx::NodeProto& proto) const {
    const bool is_contrib = proto.domain() == "com.microsoft";
    const bool is_known = is_contrib || is_standard(proto.domain());
    Node made{printable((is_known ? "" : proto.domain() + "::") + proto.op_type()),
              is_contrib,
              callee_name(proto.domain(), proto.op_type(),
                          newer_field(proto.unknown_fields(), kNodeOverload)),
              {proto.input().begin(), proto.input().end()},
              {proto.output().begin(), proto.output().end()},
              {}};
    for (const onnx::AttributeProto& one : proto.attribute())
      made.attributes[one.name()] = attribute(one);
    return made;
  }

  [[nodiscard]] Graph graph(const onnx::GraphProto& proto) const {
    Graph made;
    for (const onnx::NodeProto& one : proto.node()) made.nodes.push_back(node(one));
    for (const onnx::TensorProto& one : proto.initializer())
      made.initializers[one.name()] = tensor(one);
    for (const onnx::SparseTensorProto& one : proto.sparse_initializer()) {
      made.initializers[one.values().name()] =
          constant(static_cast<Element>(one.values().data_type()),
                   {one.dims().begin(), one.dims().end()}, one.values().name());
    }
    for (const onnx::ValueInfoProto& one : proto.input()) made.inputs.push_back(one.name());
    for (const onnx::ValueInfoProto& one : proto.output()) made.outputs.push_back(one.name());
    for (const auto* list : {&proto.input(), &proto.output(), &proto.value_info()}) {
      for (const onnx::ValueInfoProto& one : *list) declare(one, made);
    }
    sort_nodes(made, path);
    return made;
  }

  [[nodiscard]] Function function(const onnx::FunctionProto& proto, std::int64_t opset) const {
    Function made{{}, opset_in(proto.opset_import(), opset), {}};
    for (const onnx::NodeProto& one : proto.node()) made.body.nodes.push_back(node(one));
    made.body.inputs.assign(proto.input().begin(), proto.input().end());
    made.body.outputs.assign(proto.output().begin(), proto.output().end());
    for (const std::string& bytes : newer_field(proto.unknown_fields(), kFunctionDefaults)) {
      if (onnx::AttributeProto one; one.ParseFromString(bytes))
        made.defaults[one.name()] = attribute(one);
    }
    for (const std::string& bytes : newer_field(proto.unknown_fields(), kFunctionValueInfo)) {
      if (onnx::ValueInfoProto one; one.ParseFromString(bytes)) declare(one, made.body);
    }
    sort_nodes(made.body, path);
    return made;
  }
};

}  // namespace

Model decode_model(const std::string& bytes, const std::string& path) {
  const google::protobuf::LogSilencer silencer;
  onnx::ModelProto proto;
  if (!proto.ParseFromString(bytes)) throw damaged_model(path, "the ONNX library cannot parse it");
  if (proto.graph().output().empty()) throw damaged_model(path, "it has no graph with an output");
  if (proto.opset_import().empty()) throw damaged_model(path, "it names no opset");
  const Decoder decoder{path};
  Model model{decoder.graph(proto.graph()), opset_in(proto.opset_import(), kNewestOpset), {}};
  for (const onnx::FunctionProto& one : proto.functions()) {
    const std::vector<std::string> overload = newer_field(one.unknown_fields(), kFunctionOverload);
    model.functions[callee_name(one.domain(), one.name(), overload)] =
        decoder.function(one, model.opset);
  }
  return model;
}

}  // namespace tiletune::net
