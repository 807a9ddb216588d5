#include "kernels/project/launch/tiling_struct.h"

#include <fmt/format.h>

#include "base/arithmetic.h"
#include "base/errors.h"
#include "base/expression.h"
#include "base/text.h"
#include "kernels/emulator/values/numbers.h"

namespace tiletune::project {
namespace {

using framework::TilingStruct;

constexpr std::int64_t kStructAlignment = 8;

std::string unqualified(const std::string& name) { return name.substr(name.rfind(':') + 1); }

// What a kernel's text says of tiling structs.
struct KernelsSide {
  std::vector<std::string> defaults;
  std::vector<std::pair<std::string, std::string>> by_condition;
  std::set<std::string> structs;
  std::set<std::string> global_structs;
  bool registers_by_macro = false;

  void read(const user::Tokens& tokens) {
    for (std::size_t i = 0, scope_end = 0; i < tokens.size(); ++i) {
      if (tokens[i].is_any({"struct", "class"}) && tokens[i + 2].is_any({"{", ":"})) {
        structs.emplace(tokens[i + 1].text);
        if (i >= scope_end) global_structs.emplace(tokens[i + 1].text);
      }
      if (i >= scope_end && tokens.spell(i, {"{"})) scope_end = tokens.closing(i);
      if (tokens.spell(i, {"REGISTER_TILING_DEFAULT", "("})) {
        registers_by_macro = registers_by_macro || tokens[i].in_directive;
        defaults.push_back(tokens.joined(i + 2, tokens.closing(i + 1)));
      }
      if (tokens.spell(i, {"REGISTER_TILING_FOR_TILINGKEY", "("}) && tokens.spell(i + 3, {","}))
        by_condition.emplace_back(tokens[i + 2].text, tokens.joined(i + 4, tokens.closing(i + 1)));
    }
  }
};

// The preprocessor takes time, so it runs only if a dead branch could mislead.
KernelsSide kernels_side(const Project& project, const std::string& macros) {
  KernelsSide written;
  for (const user::Sources::File& file : project.kernel()->sources->files())
    written.read(file.tokens);
  const std::vector<TilingStruct>& hosts = project.host().description().structs;
  const bool is_in_doubt = written.defaults.size() > 1 || written.registers_by_macro ||
                           std::ranges::any_of(hosts, [&](const TilingStruct& one) {
                             return !written.defaults.empty() || written.structs.contains(one.name);
                           });
  if (!is_in_doubt || project.kernel()->live_tokens(macros).size() == 0) return written;
  KernelsSide live;
  live.read(project.kernel()->live_tokens(macros));
  if (written.defaults.size() == live.defaults.size()) live.by_condition = written.by_condition;
  return live;
}

// Empty for a condition that cannot be read, as with operators on bits.
std::optional<bool> holds_for(std::string_view quoted, std::uint64_t tiling_key) {
  try {
    const std::array values{i64(tiling_key)};
    return Expression(quoted.substr(1, quoted.size() - 2), {"TILING_KEY_VAR"}, "")(values) != 0;
  } catch (const InputError&) {
    return std::nullopt;
  }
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

std::int64_t end_of(const user::Member& member) {
  return member.offset_bytes +
         element_count(member.extents) * size_bytes(member.dtype.value_or(DType::kU8));
}

}  // namespace

TilingType::TilingType(const Project& project, std::uint64_t tiling_key, const std::string& macros)
    : project_(project) {
  const user::Sources& sources = *project.kernel()->sources;
  const KernelsSide kernel = kernels_side(project, macros);
  take_hosts_names(tiling_key);
  is_kernels_ = !kernel.defaults.empty();
  left_to_kernel_ = is_kernels_ ? kernel.structs : kernel.global_structs;
  std::string for_key = hosts_ != default_ ? hosts_ : "";
  if (is_kernels_) {
    const bool is_one =
        std::ranges::count(kernel.defaults, kernel.defaults[0]) == std::ssize(kernel.defaults);
    default_ = is_one ? kernel.defaults[0] : "";
    for_key.clear();
    for (const auto& [condition, name] : kernel.by_condition) {
      if (holds_for(condition, tiling_key) == true) for_key = name;
    }
  }
  const bool names_structs = sources.mention("GET_TILING_DATA_WITH_STRUCT") ||
                             sources.mention("GET_TILING_DATA_PTR_WITH_STRUCT") ||
                             sources.mention("GET_TILING_DATA_MEMBER");
  name_ = names_structs && !for_key.empty() ? for_key : default_;
  is_surely_read_ = names_structs ? !for_key.empty() : sources.mention("GET_TILING_DATA");
  if (name_.empty() && names_structs && sources.tiling_structs().size() == 1)
    name_ = sources.tiling_structs()[0];
}

void TilingType::take_hosts_names(std::uint64_t tiling_key) {
  const std::string& op = project_.op().name;
  for (const framework::Registration& one : project_.host().description().registrations) {
    if (one.op == op) default_ = unqualified(one.tiling_struct);
    if (one.op == fmt::format("{}_{}", op, tiling_key)) hosts_ = unqualified(one.tiling_struct);
  }
  if (default_.empty()) default_ = hosts_;
  if (hosts_.empty()) hosts_ = default_;
}

std::string TilingType::declarations() const {
  std::string text;
  std::set<std::string> declared = left_to_kernel_;
  for (const TilingStruct& one : project_.host().description().structs) {
    if (!declared.insert(one.name).second) continue;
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
  if (default_.empty()) return text;
  // A macro, since GET_TILING_DATA may stand before the registration, or in another function.
  return text + fmt::format(
                    "#undef REGISTER_TILING_DEFAULT\n#define REGISTER_TILING_DEFAULT(...)\n"
                    "#define TiletuneDefaultTiling {}\n",
                    default_);
}

user::Layout TilingType::hosts_layout(const std::string& name) const {
  user::Layout layout;
  lay_out(project_.host().description().structs, name, "", 0, layout);
  return layout;
}

user::Layout TilingType::layout(const std::string& defines) const {
  if (name_.empty()) return {};
  user::Layout hosts = hosts_layout(name_);
  if (!hosts.empty() && !left_to_kernel_.contains(unqualified(name_))) return hosts;
  return project_.kernel()->layout_of(name_, defines);
}

std::optional<std::string> TilingType::misfit(std::int64_t written_bytes,
                                              const std::string& defines) const {
  if (!is_surely_read_ || written_bytes == 0) return std::nullopt;
  const user::Layout hosts = hosts_layout(hosts_);
  // A host that fills the kernel's struct itself may have registered another for a later chip.
  const bool may_be_hosts =
      !hosts.empty() &&
      (!is_kernels_ || written_bytes == round_up(end_of(hosts.back()), kStructAlignment));
  for (const user::Member& member : layout(defines)) {
    const std::string field = member.path.substr(0, member.path.find('['));
    const auto twin = std::ranges::find(hosts, member.path, &user::Member::path);
    if (!project_.kernel()->sources->mention(field.substr(field.rfind('.') + 1))) continue;
    if (may_be_hosts && twin != hosts.end() && member.dtype &&
        (twin->offset_bytes != member.offset_bytes ||
         size_bytes(*twin->dtype) != size_bytes(*member.dtype) ||
         is_float(*twin->dtype) != is_float(*member.dtype)) &&
        (unqualified(name_) == hosts_ || !project_.host_fills(unqualified(name_))))
      return fmt::format(
          "the kernel's {} has {} as {} at byte {}, but the host's {} has it as {} at byte {}",
          name_, field, tiletune::name(*member.dtype), member.offset_bytes, hosts_,
          tiletune::name(*twin->dtype), twin->offset_bytes);
    // An array may be filled only as far as it is used.
    if (member.extents.empty() && end_of(member) > written_bytes)
      return fmt::format(
          "the TilingFunc leaves {} bytes of tiling data, but the kernel's {} has {} at byte {}; "
          "check SetDataSize, and that both sides mean one struct",
          written_bytes, name_, field, member.offset_bytes);
  }
  return std::nullopt;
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
