#include "results/document.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>

namespace tiletune {
namespace {

// YAML 1.1 readers take 1e-05 for text unless it has a point.
std::string number_text(const Json& number) {
  std::string text = number.dump();
  const auto exponent = text.find('e');
  if (exponent != std::string::npos && text.find('.') == std::string::npos) {
    text.insert(exponent, ".0");
  }
  return text;
}

void emit(YAML::Emitter& out, const Json& node) {
  const bool flat = std::ranges::all_of(node, [](const Json& child) {
    return child.is_primitive() &&
           (!child.is_string() || child.get_ref<const std::string&>().size() < 24);
  });
  if (node.is_object()) {
    out << (flat ? YAML::Flow : YAML::Block) << YAML::BeginMap;
    for (const auto& [key, child] : node.items()) {
      out << YAML::Key;
      if (key == "n" || key == "y") out << YAML::DoubleQuoted;  // booleans in YAML 1.1
      out << key << YAML::Value;
      emit(out, child);
    }
    out << YAML::EndMap;
  } else if (node.is_array()) {
    out << (flat ? YAML::Flow : YAML::Block) << YAML::BeginSeq;
    for (const Json& child : node) emit(out, child);
    out << YAML::EndSeq;
  } else if (node.is_string()) {
    // Unquoted, `no` would come back as false and `4096` as a number.
    out << YAML::DoubleQuoted << node.get<std::string>();
  } else if (node.is_null()) {
    out << YAML::Null;
  } else if (node.is_boolean()) {
    out << node.get<bool>();
  } else {
    out << number_text(node);
  }
}

}  // namespace

Json to_json(const Value& value) {
  return std::visit([](const auto& held) { return Json(held); }, value);
}

Json to_json(const Fields& fields) {
  Json object = Json::object();
  for (const Field& field : fields) object[field.name] = to_json(field.value);
  return object;
}

std::string as_json_text(const Json& document) {
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string as_yaml_text(const Json& document) {
  YAML::Emitter out;
  out.SetNullFormat(YAML::LowerNull);
  emit(out, document);
  return std::string(out.c_str()) + '\n';
}

}  // namespace tiletune
