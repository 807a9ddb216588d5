#include "kernels/patterns/call/layout.h"

#include <algorithm>
#include <stdexcept>

#include "kernels/patterns/call/call_host.h"

namespace tiletune::call {
namespace {

float as_number(const Parameter& attribute, const Fields& given) {
  if (attribute.kind == Parameter::Kind::kChoice) {
    return static_cast<float>(std::ranges::find(attribute.choices, given.text(attribute.name)) -
                              attribute.choices.begin());
  }
  const auto* whole = std::get_if<std::int64_t>(given.find(attribute.name));
  return whole != nullptr ? static_cast<float>(*whole)
                          : static_cast<float>(given.real(attribute.name));
}

}  // namespace

Matrix::Matrix(const Descriptor& descriptor, const Problem& asked)
    : op(descriptor), problem(asked), signature(descriptor.signature) {
  if (op.adjust) op.adjust({problem}, signature);
  const Shape& shape = problem.shape();
  row_axes =
      operators::row_axes_of(signature.split, shape.size(), signature.only_first_axis_is_rows);
  dims =
      make_dims(shape.data(), shape.size(), size_bytes(problem.dtype()), signature.split, row_axes);

  form.inputs = u32(signature.inputs.size());
  form.tensors = form.inputs + u32(signature.outputs.size());
  form.grain = u32(signature.grain);
  if (form.tensors > kMostTensors || op.attributes.size() >= kMostAttributes)
    throw std::logic_error(op.name + " has too many tensors or attributes");
  dims.attributes[0] = static_cast<float>(problem.attrs.integer("reuse_source"));
  for (std::size_t i = 0; i < op.attributes.size(); ++i)
    dims.attributes[i + 1] = as_number(op.attributes[i], problem.attrs);
  for (std::size_t i = 0; i < form.tensors; ++i) {
    form.extents[i] = tensor(i).extent;
    form.element_bytes[i] = size_bytes(dtype_of(i));
  }
}

const Tensor& Matrix::tensor(std::size_t index) const {
  return index < form.inputs ? signature.inputs[index] : signature.outputs[index - form.inputs];
}

DType Matrix::dtype_of(std::size_t index) const {
  return tensor(index).dtype.value_or(problem.dtype());
}

std::vector<TensorSpec> Matrix::specs() const {
  std::vector<TensorSpec> all;
  for (std::uint32_t i = 0; i < form.tensors; ++i) {
    const Extent extent = form.extents[i];
    const Shape shape = operators::shape_in(problem.shape(), row_axes, dims, form, i);
    // Columns do not lie together, so for sampling they are all one unit.
    const bool has_units = dims.split == kElements || dims.split == kRows;
    const bool is_for_all = extent == kSingle || (extent == kPerColumn && dims.split == kRows);
    const std::int64_t unit =
        is_for_all ? 0 : element_count(shape) / (has_units ? i64(units_of(dims)) : 1);
    all.push_back({{shape, dtype_of(i)},
                   tensor(i).name,
                   i < form.inputs ? TensorSpec::Role::kInput : TensorSpec::Role::kOutput,
                   unit,
                   tensor(i).neutral});
  }
  return all;
}

Tile Matrix::tile(std::int64_t rows, std::int64_t columns, const Features& chip) const {
  return {{{rows, columns}, dims.element_bytes, dims.attributes[0] != 0, chip}, {problem}};
}

Tile Matrix::tile_of(std::int64_t units, const Features& chip) const {
  return cuts_rows(dims) ? tile(units, i64(dims.columns), chip) : tile(i64(dims.rows), units, chip);
}

host::TempNeed Matrix::need_of(const Tile& tile) const {
  host::TempNeed need = op.need(tile);
  need.is_fixed = tile.in_registers() && !op.has_rounds_in_registers;
  return need;
}

}  // namespace tiletune::call
