#include "planner/npu/host_calls.h"

#include <map>

#include "base/text.h"

namespace tiletune {

operators::Element element_of(DType type) {
  static const std::map<DType, operators::Element> kElements{
      {DType::kF32, operators::kF32},   {DType::kF16, operators::kF16},
      {DType::kBf16, operators::kBf16}, {DType::kI8, operators::kI8},
      {DType::kU8, operators::kU8},     {DType::kI16, operators::kI16},
      {DType::kU16, operators::kU16},   {DType::kI32, operators::kI32},
      {DType::kU32, operators::kU32},   {DType::kI64, operators::kI64},
      {DType::kBool, operators::kBool}};
  const auto found = kElements.find(type);
  return found == kElements.end() ? operators::kUndefined : found->second;
}

operators::Operands operands_of(const Problem& problem, const std::vector<std::string>& names) {
  operators::Operands operands;
  for (const TensorType& input : problem.inputs) {
    operands.push_back(
        {names.at(operands.size()).c_str(), false, true, element_of(input.dtype), input.shape});
  }
  return operands;
}

operators::Extents list_in(const Problem& problem, std::string_view attribute) {
  operators::Extents numbers;
  if (problem.attrs.find(attribute) == nullptr) return numbers;
  for (const std::string_view piece : split(problem.attrs.text(attribute), ":,x[]() ")) {
    if (piece.empty()) continue;
    const auto number = to_integer(piece);
    if (!number) {
      throw InputError(fmt::format("attribute '{}'", attribute),
                       fmt::format("'{}' is not a whole number", piece), "List them as in 0:2");
    }
    numbers.push_back(*number);
  }
  return numbers;
}

}  // namespace tiletune
