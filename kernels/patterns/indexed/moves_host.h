// The calls of the ops that move rows, checked and described. C++11.
#pragma once

#include "kernels/patterns/indexed/moves_lookup.h"
#include "planner/npu/common_host.h"

namespace tiletune {
namespace operators {

using Moves = Described<moves::Dims>;

inline uint64_t elements_between(const Extents& shape, std::size_t begin, std::size_t end) {
  return tiling::product(shape.data(), begin, end);
}

// One move for each index, as yet between sides that have no indices.
inline moves::Dims moves_by(const Operand& indices, Element type, uint64_t row_elements) {
  moves::Dims d = moves::Dims();
  d.rows = d.indices = d.slab_moves = elements_in(indices.shape);
  d.from.table_rows = d.to.table_rows = d.rows;
  d.element_bytes = bytes_of(type);
  d.row_bytes = row_elements * d.element_bytes;
  d.spread = d.lanes = d.terms = 1;
  return d;
}

inline moves::Side side_of(uint64_t table_rows, const Operand& indices) {
  return {table_rows, bytes_of(indices.type)};
}

inline std::size_t axis_of_table(const Extents& table, int64_t axis) {
  const int64_t rank = static_cast<int64_t>(table.size());
  require_within("axis", axis, -rank, rank - 1);
  return static_cast<std::size_t>(axis < 0 ? axis + rank : axis);
}

inline Moves describe_gather(const Operand& table, const Operand& indices, int64_t given_axis) {
  const Extents& shape = table.shape;
  const std::size_t axis = axis_of_table(shape, given_axis);
  Extents result = shape;
  result.insert(result.erase(result.begin() + static_cast<std::ptrdiff_t>(axis)),
                indices.shape.begin(), indices.shape.end());
  require_size("the result", result);
  moves::Dims d = moves_by(indices, table.type, elements_between(shape, axis + 1, shape.size()));
  d.rows *= elements_between(shape, 0, axis);
  d.from = side_of(shape[axis], indices);
  d.wraps = 1;
  return {d, {result}};
}

inline Moves describe_gather_elements(const Operand& table, const Operand& indices,
                                      int64_t given_axis) {
  const std::size_t axis = axis_of_table(table.shape, given_axis), rank = table.shape.size();
  Extents wanted = table.shape;
  if (indices.shape.size() == rank) wanted[axis] = indices.shape[axis];
  require(indices.shape == wanted, "the indices may differ from the table only along axis ", axis);
  moves::Dims d = moves_by(indices, table.type, 1);
  d.spread = elements_between(wanted, axis + 1, rank);
  d.slab_moves = elements_between(wanted, axis, rank);
  d.from = side_of(table.shape[axis], indices);
  d.wraps = 1;
  return {d, {wanted}};
}

// The table's first `axes` axes count its rows.
inline moves::Dims moves_into(const Operand& table, std::size_t axes, const Operand& indices,
                              const Operand& rows) {
  require(table.shape.size() >= axes, "the table ", table.shape, " has too few axes");
  const uint64_t length = elements_between(table.shape, axes, table.shape.size());
  moves::Dims d = moves_by(indices, table.type, length);
  require(elements_in(rows.shape) % length == 0 && elements_in(rows.shape) / length == d.rows,
          "the shape ", rows.shape, " is not that of a row of ", length, " for each of ", d.rows,
          " indices");
  d.to = side_of(elements_between(table.shape, 0, axes), indices);
  return d;
}

inline Moves describe_scatter(const Operand& table, const Operand& indices, const Operand& rows) {
  moves::Dims d = moves_into(table, 1, indices, rows);
  d.wraps = 1;
  return {d, {table.shape}};
}

inline Moves describe_sums(const Operand& x, const Operand& indices, const Operand& sums) {
  moves::Dims d = moves_into(sums, 1, indices, x);
  d.adds = 1;
  return {d, {sums.shape}};
}

inline Moves describe_sorted_sums(const Operand& x, const Operand& indices,
                                  const Operand& positions, const Operand& sums) {
  require(elements_in(positions.shape) == elements_in(indices.shape),
          "there must be a position for each index");
  Moves described = describe_sums(x, indices, sums);
  described.dims.from = side_of(described.dims.rows, positions);
  return described;
}

// The inputs are key, value, key_cache, value_cache and slots.
inline Moves describe_cache_write(const Operands& inputs) {
  const Extents &key = inputs[0].shape, &cache = inputs[2].shape;
  require(key == inputs[1].shape && cache == inputs[3].shape,
          "keys and values must have one shape, and so must their caches");
  moves::Dims d = moves_into(inputs[2], 2, inputs[4], inputs[0]);
  d.lanes = 2;
  return {d, {cache, cache}};
}

inline Moves describe_combine(const Operand& x, const Operand& indices, const Operand& weights) {
  require(x.shape.size() == 2 && weights.shape.size() == 2, "x and weights must have two axes");
  require(elements_in(indices.shape) == elements_in(weights.shape),
          "there must be an index for each weight");
  require_within("the number of weights of a token", weights.shape[1], 1, 512);
  moves::Dims d = moves_by(indices, x.type, x.shape[1]);
  d.rows = weights.shape[0];
  d.terms = static_cast<uint32_t>(weights.shape[1]);
  d.weighs = 1;
  d.from = side_of(x.shape[0], indices);
  return {d, {Extents{weights.shape[0], x.shape[1]}}};
}

}  // namespace operators
}  // namespace tiletune
