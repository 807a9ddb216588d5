#include "kernels/project/call/test_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/arithmetic.h"
#include "base/errors.h"
#include "base/text.h"
#include "kernels/emulator/values/numbers.h"
#include "kernels/project/layout/layout.h"

namespace tiletune::project {
namespace {

constexpr std::int64_t kMostFilledElements = 1 << 27;

bool has_at_most(const Operand& operand, std::int64_t most) {
  std::int64_t count = 1;
  for (const std::int64_t extent : operand.shape)
    count = checked_product(count, extent).value_or(INT64_MAX);
  return count <= most;
}

template <class ValueAt>
std::vector<std::byte> elements_from(const TensorType& type, const ValueAt& value_at) {
  std::vector<std::byte> bytes(type.bytes());
  const std::int64_t step = size_bytes(type.dtype);
  for (std::int64_t i = 0; i * step < std::ssize(bytes); ++i)
    emu::store_number(type.dtype, value_at(i), {}, &bytes[i * step]);
  return bytes;
}

// A gather reads the first tensor of data, and a scatter writes an output of the same rank.
std::int64_t index_limit(const Call& call) {
  const auto table = std::ranges::find_if(
      call.inputs, [&](const Operand& one) { return purport_of(one, call) == Purport::kData; });
  Shape extents = table != call.inputs.end() ? table->shape : Shape();
  if (!call.outputs.empty() && (extents.empty() || call.outputs[0].shape.size() == extents.size()))
    extents.insert(extents.end(), call.outputs[0].shape.begin(), call.outputs[0].shape.end());
  return extents.empty() ? 1 : std::max(std::ranges::min(extents), i64(1));
}

// Neighbours along any axis differ in it.
std::int64_t sum_of_coordinates(const Shape& shape, std::int64_t index) {
  std::int64_t sum = 0;
  for (auto extent = shape.rbegin(); extent != shape.rend(); ++extent) {
    sum += index % *extent;
    index /= *extent;
  }
  return sum;
}

}  // namespace

std::optional<Purport> purport_by_name(std::string_view name) {
  constexpr auto kWords = std::to_array<std::pair<Purport, const char*>>({
      {Purport::kCount,
       "num cnt count counts len lens length lengths size sizes shape stride "
       "strides pad pads padding paddings k multiples repeats step steps"},
      {Purport::kOffset, "offset offsets begin"},
      {Purport::kAxes, "axis axes dim dims dimension perm"},
      {Purport::kIndices,
       "index indexes indices indice idx id ids target targets label labels pos "
       "position positions slot slots mapping table tables argmax"},
      {Purport::kFlags, "mask condition cond flag flags"},
  });
  const std::string words = snake_case(name);
  for (const auto& [purport, known] : kWords) {
    for (std::string_view word : split(words, "_")) {
      word = word.substr(0, word.find_first_of("0123456789"));
      if (std::ranges::count(split(known, " "), word) != 0) return purport;
    }
  }
  return std::nullopt;
}

Purport purport_of(const Operand& input, const Call& call) {
  constexpr std::int64_t kMostParameters = 8;
  const DType type = input.type->stored_as;
  if (input.type->is_bool()) return Purport::kFlags;
  if (is_float(type)) return Purport::kData;
  const std::optional<Purport> named = purport_by_name(input.name);
  if (size_bytes(type) == 1) return named == Purport::kFlags ? Purport::kFlags : Purport::kData;
  if (named) return *named;
  if (size_bytes(type) == 2 || input.type == call.inputs[0].type) return Purport::kData;
  return has_at_most(input, kMostParameters) ? Purport::kCount : Purport::kIndices;
}

std::vector<std::byte> guessed_values(const Operand& input, const Call& call) {
  const TensorType type = input.stored();
  const Purport purport = purport_of(input, call);
  const std::int64_t limit = purport == Purport::kIndices ? index_limit(call) : 1;
  const std::int64_t port = i64(input.port);
  return elements_from(type, [&](std::int64_t i) -> emu::Number {
    if (purport == Purport::kIndices) return sum_of_coordinates(type.shape, i) % limit;
    if (purport == Purport::kFlags) return (i + port) % 3 != 1 ? 1 : 0;
    if (purport == Purport::kAxes) return i;
    if (purport != Purport::kData) return purport == Purport::kCount ? 1 : 0;
    // A few floats are rates or limits: between 0 and 1, and rising from one input to the next.
    return is_float(type.dtype) ? (8 + 4 * (port % 12) + i % 8) / 64.0L
                                : 1 + (37 * i + 11 * port) % 100;
  });
}

void guess_small_inputs(const framework::Definition& op, Call& call) {
  constexpr std::int64_t kMostFloats = 8;
  constexpr std::int64_t kMostIntegers = 4096;
  for (Operand& input : call.inputs) {
    const std::int64_t most =
        op.inputs[input.port].host_reads_values ? kMostFilledElements
        : purport_of(input, call) == Purport::kData || purport_of(input, call) == Purport::kFlags
            ? kMostFloats
            : kMostIntegers;
    if ((!input.initial.empty() && !input.is_guessed) || !has_at_most(input, most)) continue;
    input.initial = guessed_values(input, call);
    input.is_guessed = true;
  }
}

void put_in_values(const Request& request, std::vector<Operand>& operands) {
  for (Operand& operand : operands) {
    const auto given = request.values.find(operand.name);
    if (given == request.values.end()) continue;
    const std::vector<long double>& values = given->second;
    const std::string field = "--input " + operand.name;
    if (!has_at_most(operand, kMostFilledElements))
      throw InputError(field, to_string(operand.shape) + " is too large to fill",
                       "Give a smaller shape");
    const TensorType type = operand.stored();
    if (values.size() != 1 && std::ssize(values) != element_count(type.shape))
      throw InputError(field,
                       fmt::format("there are {} values for {} elements", values.size(),
                                   with_commas(element_count(type.shape))),
                       "Give one for each, or one for all");
    for (const long double value : values) {
      std::array<std::byte, 8> element{};
      emu::store_number(type.dtype, value, {}, element.data());
      const emu::Number held = emu::load_number(type.dtype, element.data());
      if (is_float(type.dtype) ? std::isfinite(held) != std::isfinite(value)
                               : held != value || (operand.type->is_bool() && held > 1))
        throw InputError(field, fmt::format("{} does not fit {}", value, operand.type->name),
                         "Give another value, or another --dtype");
    }
    operand.initial =
        elements_from(type, [&](std::int64_t i) { return values[i % std::ssize(values)]; });
  }
}

}  // namespace tiletune::project
