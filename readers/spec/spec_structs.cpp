#include "readers/spec/spec_structs.h"

#include <set>

#include "base/text.h"
#include "kernels/user/compile/driver.h"

namespace tiletune::user {
namespace {

struct Given {
  Member member;  // its type may be empty
  Node value;
};

std::vector<Given> given_fields(const Node& fields, const Names& names) {
  std::vector<Given> all;
  if (fields.json().is_object()) {
    for (const auto& [name, value] : fields.entries(true)) all.push_back({{"", name}, value});
    return all;
  }
  for (const Node& field : fields.list()) {
    field.allow({"name", "type", "value", "count"});
    const Node value = field.at("value");
    const auto type = field.find("type");
    const auto count = field.find("count");
    all.push_back({{!type                               ? ""
                    : canonical(type->text()) == "bool" ? "bool"
                                                        : cpp_type(read_dtype(*type)),
                    field.at("name").code(".[]"),
                    count                     ? count->constant(names)
                    : value.json().is_array() ? std::ssize(value.json())
                                              : 0},
                   value});
  }
  return all;
}

std::optional<StructType> known_struct(std::string_view name, const Sources& sources,
                                       const Spec& spec) {
  const auto generated = std::ranges::find(spec.structs, name, &StructType::name);
  return generated != spec.structs.end() ? *generated : sources.own_struct(name);
}

// Follows "outer.inner[2]" as far as the types are known.
const Member* member_of(std::optional<StructType>& type, std::string_view path,
                        const Sources& sources, const Spec& spec) {
  const std::size_t dot = path.find('.');
  const std::string_view head = path.substr(0, std::min(dot, path.find('[')));
  const auto member = std::ranges::find(type->members, head, &Member::name);
  if (member == type->members.end()) return nullptr;
  auto inner =
      dot == std::string_view::npos ? std::nullopt : known_struct(member->type, sources, spec);
  if (!inner) return &*member;
  type = std::move(inner);
  return member_of(type, path.substr(dot + 1), sources, spec);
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

void read_struct(const std::optional<Node>& fields, std::string type_name, const Names& names,
                 const Sources& sources, Argument& argument, Spec& spec) {
  const std::vector<Given> given = fields ? given_fields(*fields, names) : std::vector<Given>{};
  const std::optional<StructType> known = known_struct(type_name, sources, spec);
  const auto declared_type = [&](const Given& field) {
    std::optional<StructType> type = known;
    const Member* member = type ? member_of(type, field.member.name, sources, spec) : nullptr;
    return member != nullptr ? member->type : "";
  };
  const auto untyped =
      std::ranges::find(given, "", [](const Given& field) { return field.member.type; });
  const auto stranger = std::ranges::find(given, "", declared_type);
  argument.struct_name = type_name;
  if (!given.empty() && untyped == given.end() && stranger != given.end()) {
    const bool takes_the_name =
        !known && is_identifier(type_name) &&
        std::ranges::count(sources.undeclared_tiling_types(), type_name) != 0;
    argument.struct_name = takes_the_name ? type_name : "TiletuneStructOf_" + argument.name;
    StructType& made = spec.structs.emplace_back(StructType{argument.struct_name});
    for (const Given& field : given) made.members.push_back(field.member);
  } else if (stranger != given.end() && type_name.empty()) {
    throw untyped->value.error("it has no type, and the sources show no struct",
                               "Give each field a type, or name the struct or its header");
  } else if (stranger != given.end() && known && known->must_be_declared) {
    std::vector<std::string> members;
    for (const Member& member : known->members) members.push_back(member.name);
    throw stranger->value.error(fmt::format("{} has no such field", type_name),
                                suggest(stranger->member.name, members));
  }

  for (const Given& field : given) {
    const std::string type = field.member.type.empty() ? declared_type(field) : field.member.type;
    const bool is_real =
        type == "float" || type == "double" || type == "half" || type == "bfloat16_t";
    const std::vector<Node> values = field.value.list();
    const bool is_array = field.value.json().is_array() || field.member.count != 0;
    std::optional<StructType> holder = known;
    const Member* declared = holder ? member_of(holder, field.member.name, sources, spec) : nullptr;
    const std::int64_t room = field.member.count != 0                           ? field.member.count
                              : declared != nullptr && holder->must_be_declared ? declared->count
                                                                                : INT64_MAX;
    if (is_array && std::ssize(values) > room)
      throw field.value.error(fmt::format("it has {} values for {} elements", values.size(), room),
                              "Remove some");
    for (std::size_t i = 0; i < values.size(); ++i)
      argument.fields.push_back(
          {is_array ? fmt::format("{}[{}]", field.member.name, i) : field.member.name,
           values[i].formula(names, is_real)});
  }
  std::set<std::string> seen;
  for (const StructField& field : argument.fields) {
    if (!seen.insert(field.name).second)
      throw fields->error(fmt::format("'{}' is given twice", field.name), "Remove one");
  }
}

}  // namespace tiletune::user
