#include "readers/spec/spec_structs.h"

#include <set>

#include "base/arithmetic.h"
#include "base/text.h"
#include "planner/user/planner.h"

namespace tiletune::user {
namespace {

struct GivenField {
  std::string name;
  Node value;
  std::optional<DType> dtype{};
  bool is_bool = false;
  std::int64_t count = 0;  // 0: no array

  [[nodiscard]] bool is_array() const { return count != 0 || value.json().is_array(); }
};

std::vector<GivenField> given_fields(const Node& fields, const Names& names) {
  std::vector<GivenField> all;
  if (fields.json().is_object()) {
    for (const auto& [name, value] : fields.entries(true)) all.push_back({name, value});
    return all;
  }
  for (const Node& node : fields.list()) {
    node.allow({"name", "type", "value", "count"});
    GivenField& field = all.emplace_back(GivenField{node.at("name").code(".[]"), node.at("value")});
    if (const auto type = node.find("type")) {
      field.dtype = read_dtype(*type);
      field.is_bool = canonical(type->text()) == "bool";
    }
    if (field.value.json().is_array()) field.count = std::ssize(field.value.json());
    if (const auto count = node.find("count")) field.count = count->constant(names);
  }
  return all;
}

// "parts[2].size" is "parts.size".
std::string without_indices(std::string path) {
  for (auto open = path.find('['); open != std::string::npos; open = path.find('['))
    path.erase(open, std::min(path.find(']', open), path.size()) - open + 1);
  return path;
}

// By their paths without indices. A member hides that of a base class, which comes first.
using MembersByName = std::map<std::string, Member>;

MembersByName by_name(const Layout& layout) {
  MembersByName members;
  for (const Member& member : layout) members[without_indices(member.path)] = member;
  return members;
}

// Adds the fields that only other builds have. A misspelt name costs no search.
void add_from_other_builds(const std::string& type, const std::vector<GivenField>& fields,
                           const Sources& sources, const Builds& builds, const Spec& spec,
                           MembersByName& members) {
  const auto may_be_elsewhere = [&](const GivenField& field) {
    const std::string path = without_indices(field.name);
    return !members.contains(path) && sources.mention(split(path, ".").back());
  };
  if (std::ranges::none_of(fields, may_be_elsewhere)) return;
  for (const std::string& defines : Planner(spec).builds()) {
    members.merge(by_name(builds.layouts({type}, defines)[type]));
    if (std::ranges::none_of(fields, may_be_elsewhere)) return;
  }
}

// Whether the fields, one after another, lie where the struct has those of their names.
bool agree_in_order(const std::vector<GivenField>& fields, const MembersByName& members) {
  std::int64_t offset = 0;
  for (const GivenField& field : fields) {
    offset = round_up(offset, size_bytes(*field.dtype));
    const auto member = members.find(field.name);
    if (member != members.end() && member->second.offset_bytes != offset) return false;
    offset += size_bytes(*field.dtype) * std::clamp<std::int64_t>(field.count, 1, kStructBytes);
  }
  return true;
}

std::string declaration_of(const std::string& type, const std::vector<GivenField>& fields) {
  std::string text = fmt::format("struct {} {{\n", type);
  for (const GivenField& field : fields) {
    text += fmt::format("  {} {}{};\n", field.is_bool ? "bool" : cpp_type(*field.dtype), field.name,
                        field.count == 0 ? "" : fmt::format("[{}]", field.count));
  }
  return text + "};\n";
}

// `member` is null if the compiler has not told of it.
void add_values(const GivenField& field, const Member* member, const Names& names,
                bool builds_differ, Argument& argument) {
  const std::vector<Node> values = field.value.list();
  std::int64_t room = field.count != 0 ? field.count : INT64_MAX;
  if (member != nullptr) {
    const auto indices = std::ranges::count(field.name, '[') + (field.is_array() ? 1 : 0);
    if (indices != std::ssize(member->extents))
      throw field.value.error(fmt::format("the struct declares it as {}", member->path),
                              "Give an index for each [], or a list for the last");
    // Where builds differ, each checks its own extents.
    if (field.is_array() && !builds_differ) room = std::min(room, member->extents.back());
  }
  if (field.is_array() && std::ssize(values) > room)
    throw field.value.error(fmt::format("it has {} values for {} elements", values.size(), room),
                            "Remove some");
  const bool is_real = is_float(field.dtype.value_or(DType::kI64)) ||
                       (member != nullptr && is_float(member->dtype.value_or(DType::kI64)));
  for (std::size_t i = 0; i < values.size(); ++i) {
    argument.fields.push_back({field.is_array() ? fmt::format("{}[{}]", field.name, i) : field.name,
                               values[i].formula(names, is_real),
                               member != nullptr && builds_differ});
  }
}

// If the kernel has no struct, those names that it uses for one stand for the spec's.
void set_default_struct(const std::string& type, bool is_declared, const Sources& sources,
                        Spec& spec) {
  spec.default_struct = type;
  // The spec then names the struct of its key, and the other keys' code still reads the default.
  if (is_declared && sources.mention("REGISTER_TILING_FOR_TILINGKEY")) spec.default_struct.clear();
  if (is_declared) return;
  for (const std::string& alias : sources.undeclared_tiling_types()) {
    if (!type.empty() && alias != type)
      spec.declarations += fmt::format("using {} = {};\n", alias, type);
  }
}

}  // namespace

DType read_dtype(const Node& node) {
  std::string name = canonical(node.text());
  if (name.ends_with("_t")) name.resize(name.size() - 2);
  const auto type = name == "bool" ? DType::kU8 : name == "int" ? DType::kI32 : dtype_named(name);
  if (type && *type <= DType::kF64) return *type;
  throw node.error(fmt::format("'{}' is no type of Ascend C", node.text()),
                   "Choose from: f16, bf16, f32, f64, i8 to i64, u8 to u64, bool");
}

void read_struct(const GivenStruct& given, const Names& names, const Sources& sources,
                 const Builds& builds, Spec& spec) {
  const auto fields = given.fields ? given_fields(*given.fields, names) : std::vector<GivenField>{};
  const auto layouts = builds.layouts(given.type_names, Planner(spec).first_build());
  const bool is_declared = layouts.size() == 1;
  const std::string type = is_declared                    ? layouts.begin()->first
                           : given.type_names.size() == 1 ? given.type_names[0]
                                                          : "";
  const bool builds_differ = std::ranges::any_of(spec.defines, [&](const Define& define) {
    const auto* number = std::get_if<Expression>(&define.value);
    return number != nullptr && number->names_needed() > spec.constants.size();
  });
  MembersByName members = is_declared ? by_name(layouts.at(type)) : MembersByName{};
  if (is_declared && builds_differ)
    add_from_other_builds(type, fields, sources, builds, spec, members);

  Argument& argument = spec.arguments[given.argument];
  argument.struct_name = type;
  const auto untyped =
      std::ranges::find_if(fields, [](const GivenField& one) { return !one.dtype; });
  const auto stranger = std::ranges::find_if(
      fields, [&](const GivenField& one) { return !members.contains(without_indices(one.name)); });
  if (stranger != fields.end() && untyped == fields.end() && agree_in_order(fields, members)) {
    if (is_declared || !is_identifier(type))
      argument.struct_name = "TiletuneStructOf_" + argument.name;
    spec.declarations += declaration_of(argument.struct_name, fields);
    members.clear();
  } else if (stranger != fields.end() && type.empty()) {
    throw untyped->value.error("it has no type, and the sources show no struct",
                               "Give each field a type, or name the struct or its header");
  } else if (stranger != fields.end() && is_declared) {
    std::vector<std::string> known;
    for (const Member& member : layouts.at(type)) known.push_back(without_indices(member.path));
    throw stranger->value.error(fmt::format("{} has no such field", type),
                                suggest(without_indices(stranger->name), known));
  }
  if (argument.role == Argument::Role::kTiling)
    set_default_struct(is_declared ? type : argument.struct_name, is_declared, sources, spec);

  for (const GivenField& field : fields) {
    const auto member = members.find(without_indices(field.name));
    add_values(field, member != members.end() ? &member->second : nullptr, names, builds_differ,
               argument);
  }
  std::set<std::string> seen;
  for (const StructField& field : argument.fields) {
    if (!seen.insert(field.name).second)
      throw given.fields->error(fmt::format("'{}' is given twice", field.name), "Remove one");
  }
}

}  // namespace tiletune::user
