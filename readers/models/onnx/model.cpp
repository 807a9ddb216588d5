#include "readers/models/onnx/model.h"

#include <algorithm>
#include <array>

#include "base/arithmetic.h"

namespace tiletune::net {
namespace {

// In the order of DType.
constexpr std::array kElements{Element::kF16, Element::kBf16,   Element::kF32,   Element::kI8,
                               Element::kU8,  Element::kI16,    Element::kU16,   Element::kI32,
                               Element::kU32, Element::kI64,    Element::kU64,   Element::kBool,
                               Element::kF64, Element::kF8E4M3, Element::kF8E5M2};

}  // namespace

std::optional<DType> dtype_of(Element element) {
  const auto* const found = std::ranges::find(kElements, element);
  if (found == kElements.end()) return std::nullopt;
  return static_cast<DType>(found - kElements.begin());
}

Element element_of(DType dtype) { return kElements.at(static_cast<std::size_t>(dtype)); }

bool is_float(Element element) {
  return dtype_of(element) && tiletune::is_float(*dtype_of(element));
}

bool is_usual_float(Element element) {
  return element == Element::kF32 || element == Element::kF16 || element == Element::kBf16;
}

bool is_sound(const Shape& shape) {
  std::int64_t elements = 1;
  for (const std::int64_t extent : shape) {
    const auto product = checked_product(elements, std::max<std::int64_t>(extent, 1));
    if (extent < 0 || !product || *product > kMaxElements) return false;
    elements = *product;
  }
  return shape.size() <= kMaxRank;
}

std::optional<Number> Tensor::scalar() const {
  if (!values || values->size() != 1) return std::nullopt;
  return values->front();
}

}  // namespace tiletune::net
