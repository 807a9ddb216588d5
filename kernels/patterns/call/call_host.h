// A call of a library op, checked and described. C++11.
#pragma once

#include "kernels/patterns/call/call_lookup.h"
#include "planner/npu/common_host.h"

namespace tiletune {
namespace operators {

// How many of the first axes count rows.
inline std::size_t row_axes_of(call::Split split, std::size_t rank, bool only_first_axis_is_rows) {
  if (split == call::kElements || split == call::kWhole || rank == 0) return 0;
  return only_first_axis_is_rows ? 1 : rank - 1;
}

// Of one tensor of a problem whose shape is `whole`.
inline Extents shape_in(const Extents& whole, std::size_t row_axes, const call::Dims& d,
                        const call::Form& form, uint32_t tensor) {
  const call::Extent extent = form.extents[tensor];
  if (extent == call::kMatrix) return whole;
  const Extents::const_iterator columns = whole.begin() + row_axes;
  Extents shape = extent == call::kPerColumn ? Extents(columns, whole.end())
                  : extent == call::kSingle  ? Extents()
                                             : Extents(whole.begin(), columns);
  if (extent == call::kRowBlocks) shape.push_back(tiling::kBlockBytes / form.element_bytes[tensor]);
  if (extent == call::kLeading) shape.push_back(call::leading_columns(d));
  return shape.empty() ? Extents{1} : shape;
}

struct CallShape {
  Extents whole;
  std::size_t rank;  // that it must have; 0: any
  bool only_first_axis_is_rows;
};

// An input of which the function reads nothing under these attributes may have any shape.
template <std::size_t kSize>
Described<call::Dims> describe_call(const Operands& inputs, const call::Variant (&variants)[kSize],
                                    const CallShape& shape, const std::vector<float>& attributes) {
  const Extents& whole = shape.whole;
  require_size("the problem", whole);
  require(shape.rank == 0 || whole.size() == shape.rank, "it takes a shape of rank ", shape.rank,
          ", not ", whole);
  call::Dims asked = call::Dims();
  asked.element_bytes = bytes_of(inputs[0].type);
  std::copy(attributes.begin(), attributes.end(), asked.attributes);
  const call::Variant* variant = call::variant_for(variants, asked);
  require(variant != nullptr, call::kNoVariant);

  const std::size_t row_axes =
      row_axes_of(variant->split, whole.size(), shape.only_first_axis_is_rows);
  call::Dims dims =
      call::make_dims(whole.data(), whole.size(), asked.element_bytes, variant->split, row_axes);
  std::copy(attributes.begin(), attributes.end(), dims.attributes);
  const call::Form& form = variant->form;
  for (uint32_t i = 0; i < form.inputs; ++i) {
    require(bytes_of(inputs[i].type) == form.element_bytes[i], "with these attributes, ",
            inputs[i].name, " cannot be of ", name_of(inputs[i].type));
    if (form.extents[i] != call::kSingle)
      require_shape(inputs[i], shape_in(whole, row_axes, dims, form, i));
  }
  std::vector<Extents> outputs;
  for (uint32_t i = form.inputs; i < form.tensors; ++i)
    outputs.push_back(shape_in(whole, row_axes, dims, form, i));
  return {dims, outputs};
}

}  // namespace operators
}  // namespace tiletune
