#include "kernels/ops/elementwise/families.h"

namespace tiletune::elementwise {
namespace {

// M x N is stored as N/16 x M/16 x 16 x 16. Empty if `plain` is no whole row or column of that.
std::optional<Shape> cut_as_nz(Shape plain, const Shape& nz) {
  if (nz.size() < 4) return std::nullopt;
  const auto stored = std::span(nz).last(4);
  if (plain.size() == 1) plain.insert(plain.begin(), 1);
  const std::int64_t rows = plain.end()[-2], columns = plain.back();
  plain.resize(plain.size() - 2);
  if (rows == 1 && columns == stored[0] * stored[3]) {
    plain.insert(plain.end(), {stored[0], 1, 1, stored[3]});
  } else if (columns == 1 && (rows == 1 || rows == stored[1] * stored[2])) {
    plain.insert(plain.end(), {1, rows == 1 ? 1 : stored[1], rows == 1 ? 1 : stored[2], 1});
  } else {
    return std::nullopt;
  }
  return plain;
}

}  // namespace

Op binary_op(OpInfo info, const Binary& binary) {
  info.dtypes = kAllTypes;
  info.attributes.push_back({.name = "scalar",
                             .meaning = "number in place of a second shape",
                             .kind = Parameter::Kind::kReal,
                             .optional = true});
  return make_op(std::move(info), [binary](const Fields& attrs) {
    Recipe recipe{.inputs = {{"x"}},
                  .outputs = {{"z", kWhole, binary.result}},
                  .formula = "z = " + binary.formula};
    if (attrs.find("scalar") != nullptr) {
      recipe.formula.insert(0, "y = scalar;");
    } else {
      recipe.inputs.push_back({.name = "y", .data = binary.of_y});
    }
    return Meaning{recipe, {{binary.definition}}};
  });
}

std::vector<ProfilerType> broadcasting(std::size_t inputs, const std::vector<std::string>& names) {
  std::vector<ProfilerType> types;
  types.reserve(names.size());
  for (const std::string& name : names)
    types.push_back({name, std::string(inputs, 't'), {}, read_as_stored});
  return types;
}

void read_as_stored(const Task& /*task*/, Reading& reading) {
  const auto is_blocked = [](const Task::Operand& one) {
    return one.is_blocked() && one.elements() > 1;
  };
  const auto found = std::ranges::find_if(reading.inputs, is_blocked);
  if (found == reading.inputs.end()) return;
  const Task::Operand& blocked = *found;
  for (Task::Operand& one : reading.inputs) {
    if (one.elements() == 1 || one.format == blocked.format) continue;
    const auto cut = blocked.format == "FRACTAL_NZ" && !one.is_blocked()
                         ? cut_as_nz(one.shape, blocked.shape)
                         : std::nullopt;
    if (!cut) throw inexact("Formats", "it mixes " + blocked.format + " with " + one.format);
    one.shape = *cut;
  }
}

void read_result_as_input(const Task& task, Reading& reading) { reading.inputs = {task.output()}; }

}  // namespace tiletune::elementwise
