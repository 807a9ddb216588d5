#include "readers/draft/project/tiling_fields.h"

#include <fmt/format.h>

#include <cmath>

#include "base/arithmetic.h"
#include "base/text.h"
#include "kernels/emulator/values/numbers.h"
#include "kernels/user/compile/driver.h"

namespace tiletune::draft {
namespace {

Json number_at(std::string_view bytes, std::int64_t offset, const user::Member& member) {
  const DType type = member.dtype.value_or(member.element_bytes == 1   ? DType::kU8
                                           : member.element_bytes == 2 ? DType::kI16
                                           : member.element_bytes == 4 ? DType::kI32
                                                                       : DType::kI64);
  if (offset + size_bytes(type) > std::ssize(bytes)) return 0;
  const emu::Number number =
      emu::load_number(type, reinterpret_cast<const std::byte*>(&bytes[offset]));
  if (!is_float(type))
    return number > INT64_MAX ? Json(static_cast<std::uint64_t>(number))
                              : Json(static_cast<std::int64_t>(number));
  const auto real = static_cast<double>(number);
  if (!std::isfinite(real)) return fmt::to_string(real);
  // The shortest digits that name the float, unless reading them as a double rounds twice.
  const double brief = *to_real(fmt::to_string(static_cast<float>(real)));
  return type != DType::kF64 && static_cast<float>(brief) == real ? brief : real;
}

// `path` has an index in each of the first `depth` brackets, and `offset` is where that leads.
void add_fields(std::string_view bytes, const user::Member& member, const std::string& path,
                std::size_t depth, std::int64_t offset, bool states_types,
                std::vector<Line>& fields) {
  const std::string type = states_types ? user::cpp_type(*member.dtype) : "";
  const std::size_t brackets = path.find("[]");
  if (brackets == std::string::npos) {
    const Json number = number_at(bytes, offset, member);
    if (depth == 0 || number != 0) fields.push_back({path, number, "", type});
    return;
  }
  const bool is_list = brackets + 2 == path.size();
  const std::int64_t stride =
      states_types ? size_bytes(*member.dtype) : member.strides_bytes[depth];
  Json list = Json::array();
  for (std::int64_t i = 0; i < member.extents[depth]; ++i) {
    if (is_list) {
      list.push_back(number_at(bytes, offset + i * stride, member));
    } else {
      add_fields(bytes, member, std::string(path).insert(brackets + 1, std::to_string(i)),
                 depth + 1, offset + i * stride, false, fields);
    }
  }
  while (!states_types && !list.empty() && list.back() == 0) list.erase(list.size() - 1);
  if (!list.empty()) fields.push_back({path.substr(0, brackets), list, "", type});
}

}  // namespace

std::vector<Line> fields_in(std::string_view bytes, const user::Layout& layout, bool states_types) {
  std::vector<Line> fields;
  for (const user::Member& member : layout)
    add_fields(bytes, member, member.path, 0, member.offset_bytes, states_types, fields);
  return fields;
}

std::vector<Line> words_in(std::string bytes) {
  bytes.resize(round_up(std::ssize(bytes), 4));
  std::vector<Line> words =
      fields_in(bytes, {{"words[]", {std::ssize(bytes) / 4}, 0, DType::kU32}}, true);
  for (Line& line : words)
    line.doubt = "these are the tiling's bytes, which its fields could not express";
  return words;
}

}  // namespace tiletune::draft
