#include "kernels/patterns/fused/spelling.h"

#include <fmt/format.h>

#include <cmath>

#include "kernels/npu/sources.h"

namespace tiletune::fused {

std::string literal_of(float number) {
  if (std::isnan(number)) return "__builtin_nanf(\"\")";
  if (std::isinf(number)) return fmt::format("{}__builtin_inff()", number < 0 ? "-" : "");
  return float_literal(number);
}

std::string spelt(Value value) {
  constexpr std::array kPlaces{"none",  "constant", "number", "block", "group",
                               "table", "tile",     "input",  "output"};
  if (value.place == Place::kConstant) return fmt::format("constant({})", literal_of(value.number));
  return fmt::format("{}({})", kPlaces.at(static_cast<std::size_t>(value.place)), value.index);
}

const char* spelt(Type type) {
  static const std::map<Type, const char*> kNames{
      {kF32, "float"},  {kF16, "half"},    {kBf16, "bfloat16_t"}, {kI8, "int8_t"},
      {kU8, "uint8_t"}, {kI32, "int32_t"}, {kI64, "int64_t"},     {kBool, "Truth"},
      {kBits, "Bit"},   {kIndex, "Index"}};
  return kNames.at(type);
}

const char* name_of(Arithmetic arithmetic) {
  constexpr std::array kNames{"Add",      "Sub", "Mul", "Div", "Max", "Min",
                              "FloorDiv", "Abs", "Exp", "Ln",  "Sqrt"};
  return kNames.at(static_cast<std::size_t>(arithmetic));
}

std::string spelt(Arithmetic arithmetic) {
  return fmt::format("Arithmetic::k{}", name_of(arithmetic));
}

}  // namespace tiletune::fused
