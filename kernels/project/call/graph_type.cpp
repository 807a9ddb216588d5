#include "kernels/project/call/graph_type.h"

#include <algorithm>

#include "base/arithmetic.h"
#include "base/text.h"

namespace tiletune::project {
namespace {

constexpr auto kGraphTypes = std::to_array<GraphType>({
    {0, "f32", "DT_FLOAT", "float", DType::kF32},
    {1, "f16", "DT_FLOAT16", "half", DType::kF16},
    {2, "i8", "DT_INT8", "int8_t", DType::kI8},
    {3, "i32", "DT_INT32", "int32_t", DType::kI32},
    {4, "u8", "DT_UINT8", "uint8_t", DType::kU8},
    {6, "i16", "DT_INT16", "int16_t", DType::kI16},
    {7, "u16", "DT_UINT16", "uint16_t", DType::kU16},
    {8, "u32", "DT_UINT32", "uint32_t", DType::kU32},
    {9, "i64", "DT_INT64", "int64_t", DType::kI64},
    {10, "u64", "DT_UINT64", "uint64_t", DType::kU64},
    {11, "f64", "DT_DOUBLE", "double", DType::kF64},
    {12, "bool", "DT_BOOL", "bool", DType::kU8},
    {27, "bf16", "DT_BF16", "bfloat16_t", DType::kBf16},
    {16, "complex64", "DT_COMPLEX64", "complex64", DType::kF32, GraphType::Packing::kPairs},
    {33, "complex32", "DT_COMPLEX32", "complex32", DType::kF16, GraphType::Packing::kPairs},
    {29, "int4", "DT_INT4", "int4b_t", DType::kU8, GraphType::Packing::kNibbles},
});

}  // namespace

Shape GraphType::stored_shape(Shape shape) const {
  if (packing == Packing::kPairs) shape.push_back(2);
  if (packing != Packing::kNibbles || shape.empty()) return shape;
  if (shape.back() % 2 != 0) return {ceil_div(element_count(shape), i64(2))};
  shape.back() /= 2;
  return shape;
}

const GraphType* graph_type_numbered(int number) {
  const auto* found = std::ranges::find(kGraphTypes, number, &GraphType::number);
  return found != kGraphTypes.end() ? found : nullptr;
}

const GraphType* graph_type_named(std::string_view name) {
  const std::optional<DType> ours = dtype_named(name);
  const auto* found = std::ranges::find_if(kGraphTypes, [&](const GraphType& type) {
    return ours == type.stored_as || canonical(name) == type.name ||
           canonical(name) == canonical(type.macro);
  });
  return found != kGraphTypes.end() ? found : nullptr;
}

}  // namespace tiletune::project
