// What an operator checks of a call, and what follows for its outputs. The TilingFunc, InferShape
// and the binding to PyTorch all go through this, so it knows neither the toolkit nor PyTorch.
// C++11.
#pragma once

#include <algorithm>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "planner/npu/common_lookup.h"

namespace tiletune {
namespace operators {

// Numbered like ge::DataType and aclDataType.
enum Element : int {
  kF32 = 0,
  kF16 = 1,
  kI8 = 2,
  kI32 = 3,
  kU8 = 4,
  kI16 = 6,
  kU16 = 7,
  kU32 = 8,
  kI64 = 9,
  kBool = 12,
  kBf16 = 27,
  kUndefined = 28
};

inline const char* name_of(Element type) {
  static const char* const kNames[] = {"f32", "f16", "i8",  "i32", "u8",  "?",   "i16",
                                       "u16", "u32", "i64", "u64", "f64", "bool"};
  return type == kBf16 ? "bf16" : type >= kF32 && type <= kBool ? kNames[type] : "another type";
}

inline uint32_t bytes_of(Element type) {
  if (type == kI8 || type == kU8 || type == kBool) return 1;
  return type == kI64 ? 8 : type == kF32 || type == kI32 || type == kU32 ? 4 : 2;
}

using Extents = std::vector<int64_t>;

struct Operand {
  const char* name;
  bool is_optional;
  bool is_given;
  Element type;
  Extents shape;
};
using Operands = std::vector<Operand>;

inline Operand required(const char* name) { return {name, false, false, kUndefined, {}}; }
inline Operand optional(const char* name) { return {name, true, false, kUndefined, {}}; }

// As the OpDef has it. In a call, a list of inputs gives way to its members, which bear its name.
struct Signature {
  Operands inputs;
  Operands outputs;
  std::vector<std::vector<Element>> combinations;  // each has a type for each input and output
  std::vector<std::string> lists;                  // the names of those that are lists of tensors

  bool is_list(const Operand& port) const {
    return std::find(lists.begin(), lists.end(), port.name) != lists.end();
  }
};

inline bool starts_port(const Operands& all, std::size_t i) {
  return i == 0 || std::strcmp(all[i].name, all[i - 1].name) != 0;
}

// The same for outputs, of which there are `count` in all.
inline Operands with_members(const Signature& call, const Operands& ports, std::size_t count) {
  std::size_t lists = 0;
  for (const Operand& port : ports) lists += call.is_list(port) ? 1 : 0;
  Operands all;
  for (const Operand& port : ports)
    all.insert(all.end(), call.is_list(port) ? (count + lists - ports.size()) / lists : 1, port);
  return all;
}

template <class Dims>
struct Described {
  Dims dims;
  std::vector<Extents> outputs;
};

// Says why a call cannot be served.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <class Piece>
void write(std::ostream& to, const Piece& piece) {
  to << piece;
}
inline void write(std::ostream& to, const Extents& shape) {
  to << '[';
  for (std::size_t i = 0; i < shape.size(); ++i) to << (i == 0 ? "" : ", ") << shape[i];
  to << ']';
}

template <class... Pieces>
std::string text(const Pieces&... pieces) {
  std::ostringstream all;
  for (const int done : {0, (operators::write(all, pieces), 0)...}) static_cast<void>(done);
  return all.str();
}

template <class... Pieces>
void require(bool holds, const Pieces&... otherwise) {
  if (!holds) throw Refusal(text(otherwise...));
}

inline void require_within(const char* name, int64_t value, int64_t least, int64_t most) {
  require(value >= least && value <= most, name, " must be from ", least, " to ", most, ", not ",
          value);
}

// Gives its index.
inline float require_among(const char* name, const std::string& value,
                           const std::vector<std::string>& choices) {
  const auto found = std::find(choices.begin(), choices.end(), value);
  require(found != choices.end(), name, " cannot be '", value, "'");
  return static_cast<float>(found - choices.begin());
}

// 0 if it is empty or too large.
inline uint64_t elements_in(const Extents& shape) {
  return tiling::product(shape.data(), 0, shape.size());
}

inline void require_size(const char* name, const Extents& shape) {
  constexpr std::size_t kMostRank = 16;
  constexpr uint64_t kMostElements = uint64_t{1} << 33;  // that tiletune can emulate
  require(shape.size() <= kMostRank, name, " has more than 16 axes");
  require(elements_in(shape) != 0 && elements_in(shape) <= kMostElements, name,
          " must have from 1 to 2^33 elements, but its shape is ", shape);
}

inline Extents without_ones(Extents shape) {
  shape.erase(std::remove(shape.begin(), shape.end(), 1), shape.end());
  return shape;
}

// Axes of extent 1 do not count, and either shape may be flat.
inline void require_shape(const Operand& tensor, const Extents& wanted) {
  const Extents a = without_ones(tensor.shape), b = without_ones(wanted);
  const bool is_flat = a.size() == 1 || b.size() == 1;
  require(a == b || (is_flat && elements_in(a) == elements_in(b)), tensor.name,
          " must have the shape ", wanted, ", not ", tensor.shape);
}

inline const Operand& first_given(const Operands& inputs) {
  for (const Operand& input : inputs) {
    if (input.is_given) return input;
  }
  throw Refusal("it needs an input");
}

// The outputs, with the types that go with those of the inputs.
inline Operands typed_outputs(const Signature& call) {
  for (const std::vector<Element>& types : call.combinations) {
    bool matches = true;
    std::size_t ports = 0;
    for (std::size_t i = 0; i < call.inputs.size(); ++i) {
      ports += starts_port(call.inputs, i) ? 1 : 0;
      matches = matches && (!call.inputs[i].is_given || call.inputs[i].type == types[ports - 1]);
    }
    if (!matches) continue;
    Operands outputs = call.outputs;
    for (std::size_t i = 0; i < outputs.size(); ++i) outputs[i].type = types[ports + i];
    return outputs;
  }
  std::string given;
  for (const Operand& input : call.inputs) {
    if (input.is_given)
      given += text(given.empty() ? "" : ", ", input.name, " of ", name_of(input.type));
  }
  throw Refusal("it has no kernel for " + given);
}

template <class Dims>
struct Checked {
  Dims dims;
  Operands outputs;
};

// `call` is the operator's signature, with the inputs filled in. Throws Refusal.
template <class Operator>
Checked<typename Operator::Dims> check(const Operator& op, const Signature& call) {
  for (const Operand& input : call.inputs) {
    require(input.is_given || input.is_optional, input.name, " is missing");
    if (input.is_given) require_size(input.name, input.shape);
  }
  const Operands ports = typed_outputs(call);
  const Described<typename Operator::Dims> described = op.describe(call.inputs);
  Operands outputs = with_members(call, ports, described.outputs.size());
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    outputs[i].shape = described.outputs[i];
    require_size(outputs[i].name, outputs[i].shape);
  }
  return {described.dims, outputs};
}

}  // namespace operators
}  // namespace tiletune
