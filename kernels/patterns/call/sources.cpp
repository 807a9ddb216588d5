#include "kernels/patterns/call/sources.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "kernels/patterns/call/layout.h"
#include "planner/temp_sizes/answers.h"

namespace tiletune::call {
namespace {

// Of a number, only its default: numbers change no tensor, and no size that a Variant holds.
std::vector<Value> tried_values(const Parameter& attribute) {
  if (attribute.kind == Parameter::Kind::kSwitch) return {std::int64_t{0}, std::int64_t{1}};
  if (attribute.choices.empty()) return {attribute.fallback.value()};
  return {attribute.choices.begin(), attribute.choices.end()};
}

std::vector<Fields> every_setting(const std::vector<Parameter>& attributes) {
  std::vector<Fields> all{{}};
  for (const Parameter& attribute : attributes) {
    for (const Fields& start : std::exchange(all, {})) {
      for (const Value& value : tried_values(attribute))
        all.emplace_back(start).set(attribute.name, value);
    }
  }
  return all;
}

// Empty if the function takes neither short rows nor long ones of the roundest sizes.
std::optional<TypedVariant> variant_with(const Descriptor& op, DType type, const Fields& setting,
                                         const Features& chip) {
  for (const std::int64_t columns : {1024, 512, 64, 32}) {
    const Shape shape = op.rank == 1   ? Shape{columns}
                        : op.rank == 3 ? Shape{16, 1, columns}
                                       : Shape{16, columns};
    const Problem problem{op.name, {{shape, type}}, setting};
    const Matrix matrix(op, problem);
    const Tile tile = matrix.tile_of(i64(units_of(matrix.dims)), chip);
    const host::TempNeed need = matrix.need_of(tile);
    if (need.refusal != nullptr || (op.limit && op.limit(tile) != nullptr)) continue;
    TypedVariant variant{
        {matrix.dims.element_bytes, {}, matrix.dims.split, matrix.form, 0, 0, tile.in_registers()},
        {}};
    std::ranges::copy(matrix.dims.attributes, variant.attributes);
    for (std::uint32_t i = 0; i < matrix.form.tensors; ++i)
      variant.types.push_back(matrix.dtype_of(i));
    if (variant.split == kElements) {
      variant.least_temp_bytes = u32(sound_sizes(op.need(matrix.tile(1, 1, chip))).min_bytes);
      variant.temp_bytes_per_element = u32(useful_sizes(need).max_bytes / tile.elements());
    }
    return variant;
  }
  return std::nullopt;
}

// Merges the variants that differ in this attribute alone, if all of its values have one.
void merge_along(std::vector<TypedVariant>& variants, std::size_t attribute, std::size_t values) {
  const auto is_alike = [](const TypedVariant& a, const TypedVariant& b) {
    return a.types == b.types && std::memcmp(&static_cast<const Variant&>(a),
                                             &static_cast<const Variant&>(b), sizeof(Variant)) == 0;
  };
  std::vector<TypedVariant> widened = variants, kept;
  for (TypedVariant& variant : widened) variant.attributes[attribute] = kAny;
  for (std::size_t i = 0; i < variants.size(); ++i) {
    const auto is_like_it = std::bind_front(is_alike, std::cref(widened[i]));
    if (std::ranges::count_if(widened, is_like_it) != i64(values)) {
      kept.push_back(variants[i]);
    } else if (std::ranges::none_of(kept, is_like_it)) {
      kept.push_back(widened[i]);
    }
  }
  variants = std::move(kept);
}

std::string variant_row(const Variant& variant, std::size_t attributes) {
  constexpr std::array kSplits{"kElements", "kRows", "kColumns", "kWhole"};
  constexpr std::array kExtents{"kMatrix",    "kPerRow", "kRowBlocks",
                                "kPerColumn", "kSingle", "kLeading"};
  const Form& form = variant.form;
  std::vector<std::string> values, extents;
  for (const float value : std::span(variant.attributes, attributes))
    values.push_back(value == kAny ? "kAny" : fmt::format("{}", value));
  for (const Extent extent : std::span(form.extents, form.tensors))
    extents.emplace_back(kExtents.at(extent));
  return fmt::format("    {{{}, {{{}}}, {}, {{{}, {}, {}, {{{}}}, {{{}}}}}, {}, {}, {}}},\n",
                     variant.element_bytes, fmt::join(values, ", "), kSplits.at(variant.split),
                     form.inputs, form.tensors, form.grain, fmt::join(extents, ", "),
                     fmt::join(std::span(form.element_bytes, form.tensors), ", "),
                     variant.least_temp_bytes, variant.temp_bytes_per_element,
                     variant.in_registers);
}

std::string describing_call(const Descriptor& op, const OpInfo& info, bool takes_shape) {
  std::vector<std::string> numbers;
  for (const Parameter& one : info.attributes) {
    numbers.push_back(one.choices.empty()
                          ? fmt::format("float({})", one.name)
                          : fmt::format("require_among(\"{0}\", {0}, {{\"{1}\"}})", one.name,
                                        fmt::join(one.choices, "\", \"")));
  }
  return fmt::format(
      "describe_call(\n    inputs, tables::kVariants, {{{}, /*rank=*/{}, {}}},\n    {{{}}})",
      takes_shape ? "shape" : "inputs[0].shape", op.rank, op.signature.only_first_axis_is_rows,
      fmt::join(numbers, ", "));
}

}  // namespace

std::vector<TypedVariant> variants_of(const Descriptor& op, const OpInfo& info,
                                      const Features& chip) {
  std::vector<TypedVariant> variants;
  for (const DType type : info.dtypes) {
    if (!op.function.types_on(chip.npu_arch).has(type)) continue;
    for (const Fields& setting : every_setting(info.attributes)) {
      if (auto variant = variant_with(op, type, setting, chip)) variants.push_back(*variant);
    }
  }
  for (std::size_t i = 0; i < info.attributes.size(); ++i)
    merge_along(variants, i, tried_values(info.attributes[i]).size());
  return variants;
}

KernelSources sources_of(const Parts& parts, const OpInfo& info, const Features& chip) {
  const Descriptor& op = parts.descriptor;
  OperatorInterface interface(info);
  for (const Tensor& input : op.signature.inputs) interface.inputs.push_back({input.name});
  for (const Tensor& output : op.signature.outputs) interface.outputs.push_back(output.name);
  KernelSources::Lookup lookup{"kernels/patterns/call/call_lookup.h", "call", "", "Rules"};
  const std::vector<TypedVariant> variants = variants_of(op, info, chip);
  for (const TypedVariant& variant : variants) {
    if (std::ranges::count(interface.combinations, variant.types) == 0)
      interface.combinations.push_back(variant.types);
    const std::string row = variant_row(variant, info.attributes.size());
    if (lookup.variants.find(row) == std::string::npos) lookup.variants += row;
  }
  if (variants.at(0).split != kElements) {
    lookup.rules = "rules::" + parts.function;
    lookup.rules_header = parts.header.substr(0, parts.header.rfind(".asc.h")) + "_lookup.h";
  }
  // A first input that is only a row or a column does not give the problem's shape.
  const bool takes_shape = variants[0].form.extents[0] != kMatrix;
  if (takes_shape) {
    interface.attributes
        .emplace(interface.attributes.begin(), Parameter{"shape", "shape of the result"})
        ->type = OperatorAttribute::Type::kListInt;
  }
  return {interface,
          {parts.header, "call",
           fmt::format("GM_ADDR tensors[] = {{{}, {}}};", fmt::join(interface.input_names(), ", "),
                       fmt::join(interface.outputs, ", ")),
           fmt::format("op::Loop(tensors, "
                       "data).run(op::Typed<op::{}, DTYPE_{}>());",
                       parts.function, upper_case(interface.inputs[0].name))},
          lookup,
          {"kernels/patterns/call/call_host.h", describing_call(op, info, takes_shape)}};
}

}  // namespace tiletune::call
