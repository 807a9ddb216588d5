#include "kernels/ascendc/host/quant.h"

#include <algorithm>
#include <cmath>

#include "kernels/ascendc/lib/quant/dequant.h"
#include "kernels/ascendc/lib/quant/quant.h"
#include "kernels/ops/library/quant/quant.asc.h"
#include "kernels/patterns/call/descriptor.h"

namespace tiletune::call {
namespace {

constexpr const char* kQuantHeader = "kernels/ops/library/quant/quant.asc.h";

// To the nearest f16, with ties to even.
double in_f16(double x) {
  if (x == 0 || !std::isfinite(x)) return x;
  const double unit = std::exp2(std::max(std::ilogb(x), -14) - 10);
  const double rounded = std::nearbyint(x / unit) * unit;
  return std::abs(rounded) > 65504 ? std::copysign(HUGE_VAL, x) : rounded;
}

// The manual has every step in f16, which decides the results near a half.
void define_quant(Line& line) {
  const double scale = in_f16(line.number("scale")), offset = in_f16(line.number("offset"));
  for (std::size_t i = 0; i < line.in[0].size(); ++i) {
    const double shifted = in_f16(in_f16(in_f16(line.in[0][i]) * scale) + offset);
    line.out[0][i] = std::isnan(shifted) ? 0 : std::clamp(std::nearbyint(shifted), -128.0, 127.0);
  }
}

Parameter quant_term(const char* name, const char* meaning, double fallback) {
  return {.name = name, .meaning = meaning, .kind = Parameter::Kind::kReal, .fallback = fallback};
}

}  // namespace

std::vector<Op> quant_ops() {
  return {
      TILETUNE_CALL_OP(kQuantHeader, AscendQuant, half, float)(
          {.name = "ascend_quant",
           .summary = "Rounds x * scale + offset to i8",
           .function = lib::kAscendQuant,
           .attributes = {quant_term("scale", "factor of every element", 1),
                          quant_term("offset", "term that is added after the factor", 0)},
           .signature = {.inputs = {{.name = "x", .usual = {-140, 140}}},
                         .outputs = {{.name = "y", .dtype = DType::kI8}},
                         .grain = 32},
           .need = host::quant_need,
           .define = define_quant}),
      TILETUNE_CALL_OP(kQuantHeader, AscendDequant, int32_t)(
          {.name = "ascend_dequant",
           .summary = "Multiplies i32 by a scale for each column, to f32",
           // The problem's type is the source's, where the library's list is of the result's.
           .function = {lib::kAscendDequant.name, {DType::kI32}, {DType::kI32}, {}, {DType::kI32}},
           .signature = {.split = kRows,
                         .inputs = {{.name = "x", .usual = {-1e6, 1e6}},
                                    {.name = "scale", .extent = kPerColumn, .dtype = DType::kF32}},
                         .outputs = {{.name = "y", .dtype = DType::kF32}}},
           .need =
               [](const Tile& tile) {
                 return host::dequant_need({{tile.rows(), tile.pitch()}, 4, false, *tile.chip});
               },
           .define = each([](double x, double scale) { return x * scale; })})};
}

}  // namespace tiletune::call
