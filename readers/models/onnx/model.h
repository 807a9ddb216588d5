// An ONNX model as plain structs, without its weights. An import has five stages:
//
//   model_file.h   the file becomes a Model
//   dimensions.h   the user's --dim closes its inputs' shapes
//   trace.h        one run becomes a list of Steps, with shapes from rules.h
//   chains.h       steps that spell out one op become one step
//   problems.h     each step becomes a problem
#pragma once

#include <map>
#include <memory>

#include "planner/problem/problem.h"

namespace tiletune::net {

// TensorProto.DataType. A file may hold other numbers too.
enum class Element : std::int32_t {
  kUnknown = 0,
  kF32 = 1,
  kU8 = 2,
  kI8 = 3,
  kU16 = 4,
  kI16 = 5,
  kI32 = 6,
  kI64 = 7,
  kBool = 9,
  kF16 = 10,
  kF64 = 11,
  kU32 = 12,
  kU64 = 13,
  kBf16 = 16,
  kF8E4M3 = 17,
  kF8E5M2 = 19,
};

std::optional<DType> dtype_of(Element element);
Element element_of(DType dtype);
bool is_float(Element element);
// f16, bf16 and f32, which --dtype recasts.
bool is_usual_float(Element element);

// Holds every i64 and every f64 exactly.
using Number = long double;
using Numbers = std::vector<Number>;

inline constexpr std::size_t kMostNesting = 16;  // of subgraphs, and of calls of functions
inline constexpr std::int64_t kMostSteps = 250'000;
inline constexpr std::int64_t kNewestOpset = 24;

// Whether it is within kMaxRank and kMaxElements, and has no negative extent.
bool is_sound(const Shape& shape);

struct Step;

struct Tensor {
  Element element = Element::kUnknown;
  std::optional<Shape> shape{};
  std::optional<Numbers> values{};              // only of small constants
  bool is_constant = false;                     // it follows from the weights and the shapes alone
  std::string why_unknown{};                    // if it has no shape
  std::optional<std::vector<Tensor*>> items{};  // of a sequence

  Step* maker = nullptr;
  std::size_t readers = 0;  // operands of live steps, and outputs of the model

  [[nodiscard]] std::optional<Number> scalar() const;
};

struct Dimension {
  std::optional<std::int64_t> extent;
  std::string name;
};

// What the file says of a tensor.
struct Declaration {
  Element element = Element::kUnknown;
  std::optional<std::vector<Dimension>> dimensions{};
};

struct Graph;

struct Attribute {
  Numbers numbers;
  std::string text;
  std::optional<Tensor> tensor;
  std::shared_ptr<Graph> graph;
  std::string reference;  // to an attribute of the function's caller
};

struct Node {
  std::string type;  // "Add"; "domain::Type" unless it is ONNX's or ONNX Runtime's
  bool is_contrib;   // of ONNX Runtime
  std::string callee;
  std::vector<std::string> inputs;  // an absent one is empty
  std::vector<std::string> outputs;
  std::map<std::string, Attribute> attributes;
};

struct Graph {
  std::vector<Node> nodes;  // each after those that it reads from
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  std::map<std::string, Tensor> initializers;
  std::map<std::string, Declaration> declarations;
};

struct Function {
  Graph body;
  std::int64_t opset = 0;
  std::map<std::string, Attribute> defaults;
};

struct Model {
  Graph graph;
  std::int64_t opset = 0;
  std::map<std::string, Function> functions;  // by Node::callee
};

}  // namespace tiletune::net
