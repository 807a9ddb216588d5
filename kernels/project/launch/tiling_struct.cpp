#include "kernels/project/launch/tiling_struct.h"

#include <fmt/format.h>

#include "base/arithmetic.h"
#include "base/text.h"
#include "kernels/emulator/values/numbers.h"

namespace tiletune::project {
namespace {

using framework::TilingStruct;

constexpr std::int64_t kStructAlignment = 8;

std::string unqualified(const std::string& name) { return name.substr(name.rfind(':') + 1); }

bool kernel_defines(const user::Sources& sources, std::string_view name) {
  for (const user::Sources::File& file : sources.files()) {
    const user::Tokens& tokens = file.tokens;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (tokens[i].is_any({"struct", "class"}) && tokens.spell(i + 1, {name}) &&
          tokens[i + 2].is_any({"{", ":"}))
        return true;
    }
  }
  return false;
}

// Returns the offset after it, or nothing once it holds a struct of the library, whose fields are
// of no use to show.
std::optional<std::int64_t> lay_out(const std::vector<TilingStruct>& structs,
                                    const std::string& name, const std::string& prefix,
                                    std::int64_t offset, user::Layout& layout) {
  const auto found = std::ranges::find(structs, unqualified(name), &TilingStruct::name);
  if (found == structs.end()) return std::nullopt;
  for (const TilingStruct::Field& field : found->fields) {
    if (field.is_struct) {
      const auto end = lay_out({structs.begin(), found}, field.type, prefix + field.name + '.',
                               round_up(offset, kStructAlignment), layout);
      if (!end) return std::nullopt;
      offset = *end;
      continue;
    }
    const DType dtype = graph_type_named(field.type.substr(0, field.type.find("_t")))->stored_as;
    offset = round_up(offset, size_bytes(dtype));
    layout.push_back({prefix + field.name + (field.count != 0 ? "[]" : ""),
                      std::vector<std::int64_t>(field.count != 0 ? 1 : 0, field.count), offset,
                      dtype});
    offset += size_bytes(dtype) * std::max<std::int64_t>(field.count, 1);
  }
  return round_up(offset, kStructAlignment);
}

}  // namespace

TilingType::TilingType(const Project& project, std::uint64_t tiling_key)
    : project_(project),
      is_kernels_(project.kernel()->sources->mention("REGISTER_TILING_DEFAULT")) {
  if (is_kernels_) {
    const std::vector<std::string> names = project.kernel()->sources->tiling_structs();
    if (names.size() == 1) name_ = names[0];
    return;
  }
  for (const framework::Registration& one : project.host().description().registrations) {
    if (one.op == fmt::format("{}_{}", project.op().name, tiling_key) ||
        (one.op == project.op().name && name_.empty()))
      name_ = unqualified(one.tiling_struct);
  }
}

std::string TilingType::declarations() const {
  std::string text;
  std::set<std::string> declared;
  for (const TilingStruct& one : project_.host().description().structs) {
    if (kernel_defines(*project_.kernel()->sources, one.name) || !declared.insert(one.name).second)
      continue;
    text += fmt::format("struct alignas({}) {} {{", kStructAlignment, one.name);
    for (const TilingStruct::Field& field : one.fields) {
      text += field.is_struct
                  ? fmt::format(" alignas({}) {} {};", kStructAlignment, unqualified(field.type),
                                field.name)
                  : fmt::format(" {} {}{} = {{}};", field.type, field.name,
                                field.count != 0 ? fmt::format("[{}]", field.count) : "");
    }
    text += " };\n";
  }
  if (!is_kernels_ && !name_.empty())
    text += fmt::format("#define TiletuneDefaultTiling {}\n", name_);
  return text;
}

user::Layout TilingType::layout(const std::string& defines) const {
  if (is_kernels_ && !name_.empty()) return project_.kernel()->layout_of(name_, defines);
  user::Layout layout;
  lay_out(project_.host().description().structs, name_, "", 0, layout);
  return layout;
}

// An array is shown up to its last element that is not zero.
Fields TilingType::fields_in(std::string_view bytes, const std::string& defines) const {
  constexpr std::int64_t kMostShown = 64;
  Fields fields;
  for (const user::Member& member : layout(defines)) {
    const bool is_array = !member.extents.empty();
    if (!member.dtype || member.extents.size() > 1 || (is_array && !member.path.ends_with("[]")))
      continue;
    const std::int64_t size = size_bytes(*member.dtype);
    std::string_view held =
        bytes.substr(std::min<std::size_t>(member.offset_bytes, bytes.size()),
                     size * (is_array ? std::min(member.extents[0], kMostShown) : 1));
    if (is_array) held = held.substr(0, round_up(i64(held.find_last_not_of('\0') + 1), size));
    for (std::int64_t i = 0; (i + 1) * size <= std::ssize(held); ++i) {
      const emu::Number number =
          emu::load_number(*member.dtype, reinterpret_cast<const std::byte*>(&held[i * size]));
      const bool is_whole = !is_float(*member.dtype) && number <= INT64_MAX;
      fields.set(is_array ? fmt::format("{}{}]", member.path.substr(0, member.path.size() - 1), i)
                          : member.path,
                 is_whole                       ? Value(static_cast<std::int64_t>(number))
                 : *member.dtype == DType::kF32 ? to_decimal(static_cast<float>(number))
                                                : static_cast<double>(number));
    }
  }
  return fields;
}

}  // namespace tiletune::project
