#include "results/document.h"

#include <fmt/format.h>
#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cmath>

#include "planner/errors.h"
#include "planner/text.h"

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

std::string dumped(const Json& node, int indent = -1) {
  return node.dump(indent, ' ', false, Json::error_handler_t::replace);
}

// Text is quoted as in JSON, or `no` would come back as false and `4096` as a number.
std::string key_text(const std::string& key) {
  const bool plain =
      key.size() > 1 &&
      key.find_first_not_of("abcdefghijklmnopqrstuvwxyz_0123456789") == std::string::npos &&
      key[0] > '9' && key != "no" && key != "on" && key != "off" && key != "yes";
  return plain ? key : dumped(key);
}

bool fits_a_line(const Json& node) {
  return node.is_primitive() || std::ranges::all_of(node, [](const Json& child) {
           return child.is_primitive() &&
                  (!child.is_string() || child.get_ref<const std::string&>().size() < 24);
         });
}

// yaml-cpp's emitter takes seconds over the report of a whole model.
void emit(std::string& out, const Json& node, std::size_t indent) {
  if (node.is_primitive()) {
    out += node.is_number_float() ? number_text(node) : dumped(node);
    return;
  }
  const bool flow = fits_a_line(node);
  if (flow) out += node.is_object() ? '{' : '[';
  for (auto child = node.begin(); child != node.end(); ++child) {
    if (child != node.begin()) flow ? out.append(", ") : out.append("\n").append(indent, ' ');
    if (node.is_object()) {
      out.append(key_text(child.key())).append(":");
      fits_a_line(*child) ? out.append(" ") : out.append("\n").append(indent + 2, ' ');
    } else if (!flow) {
      out += "- ";
    }
    emit(out, *child, indent + 2);
  }
  if (flow) out += node.is_object() ? '}' : ']';
}

constexpr int kMostDepth = 32;

InputError too_deep(std::string_view origin) {
  return {origin, fmt::format("it is nested more than {} deep", kMostDepth),
          "Check that it is the right file"};
}

// Before parsing, since copying a document recurses.
int bracket_depth(std::string_view json) {
  int deepest = 0;
  bool quoted = false;
  for (std::size_t i = 0, depth = 0; i < json.size(); ++i) {
    const char c = json[i];
    if (c == '\\') ++i;
    if (c == '"') quoted = !quoted;
    if (!quoted && (c == '[' || c == '{')) deepest = std::max(deepest, static_cast<int>(++depth));
    if (!quoted && (c == ']' || c == '}')) --depth;
  }
  return deepest;
}

class YamlReader {
 public:
  // Aliases may repeat parts of a file, but not blow it up.
  YamlReader(std::string_view origin, std::size_t bytes)
      : origin_(origin), nodes_left_(bytes + 10'000) {}

  Json read(const YAML::Node& node, int depth = 0) {
    if (depth > kMostDepth) throw too_deep(origin_);
    if (nodes_left_-- == 0)
      throw InputError(origin_, "its aliases expand it far beyond its size",
                       "Write the repeated parts out");
    if (node.IsScalar()) return node.Tag() == "!" ? Json(node.Scalar()) : scalar(node.Scalar());
    if (!node.IsMap() && !node.IsSequence()) return nullptr;
    Json json = node.IsMap() ? Json::object() : Json::array();
    for (const auto& child : node) {
      if (!node.IsMap()) {
        json.push_back(read(child, depth + 1));
      } else if (json.size() == kMostKeys || json.contains(child.first.Scalar())) {
        throw InputError(fmt::format("{}: line {}", origin_, child.first.Mark().line + 1),
                         fmt::format("'{}' is given twice, or after {} other keys",
                                     child.first.Scalar(), kMostKeys),
                         "Remove it");
      } else {
        json[child.first.Scalar()] = read(child.second, depth + 1);
      }
    }
    return json;
  }

 private:
  static constexpr std::size_t kMostKeys = 1000;

  static Json scalar(const std::string& text) {
    if (const auto integer = to_integer(text)) return *integer;
    if (const auto real = to_real(text); real && std::isfinite(*real)) return *real;
    return text == "true" || text == "false" ? Json(text == "true") : Json(text);
  }

  std::string_view origin_;
  std::size_t nodes_left_;
};

}  // namespace

Json to_json(const Value& value) {
  return std::visit([](const auto& held) { return Json(held); }, value);
}

Json to_json(const Fields& fields) {
  Json object = Json::object();
  for (const Field& field : fields) object[field.name] = to_json(field.value);
  return object;
}

std::string as_json_text(const Json& document) { return dumped(document, 2) + '\n'; }

std::string as_yaml_text(const Json& document) {
  std::string text;
  emit(text, document, 0);
  return text + '\n';
}

Json parse_document(const std::string& text, std::string_view origin) {
  constexpr std::size_t kMostYamlBytes = 32 << 20;
  if (Json::accept(text)) {
    if (bracket_depth(text) > kMostDepth) throw too_deep(origin);
    return Json::parse(text);
  }
  if (text.find('\n') == std::string::npos && std::ranges::count(text, '\r') > 1)
    throw InputError(origin, "its lines end in CR alone", "Save it with LF or CRLF line ends");
  if (text.size() > kMostYamlBytes)
    throw InputError(origin, "it is no JSON, and YAML is read up to 32 MiB", "Use the JSON form");
  try {
    const std::vector<YAML::Node> documents = YAML::LoadAll(text);
    if (std::ranges::count_if(documents, [](const YAML::Node& node) { return !node.IsNull(); }) >
        1) {
      throw InputError(origin, "it holds several YAML documents", "Keep one in each file");
    }
    return documents.empty() ? Json() : YamlReader(origin, text.size()).read(documents[0]);
  } catch (const YAML::DeepRecursion&) {
    throw too_deep(origin);
  } catch (const YAML::Exception& error) {
    throw InputError(fmt::format("{}: line {}", origin, error.mark.line + 1),
                     fmt::format("this is neither JSON nor YAML ({})", error.msg),
                     "Check the brackets and quotes, and indent with spaces");
  }
}

std::string text_of(const Json& value, std::string_view separator) {
  if (value.is_string()) return value;
  if (value.is_primitive()) return value.is_null() ? "" : dumped(value);
  std::vector<std::string> pieces;
  for (const auto& [key, child] : value.items()) {
    pieces.push_back(value.is_object() ? key + "=" + text_of(child, ":") : text_of(child, "x"));
  }
  return fmt::to_string(fmt::join(pieces, separator));
}

}  // namespace tiletune
