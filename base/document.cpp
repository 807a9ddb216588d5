#include "base/document.h"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "base/errors.h"
#include "base/text.h"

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

// Puts a document together from a parser's events. Neither library's own tree will do: yaml-cpp's
// takes a hundred times the file's size, and both let a repeated key replace the first.
class TreeBuilder {
 public:
  // Aliases may repeat parts of a file, but not blow it up.
  TreeBuilder(std::string_view origin, std::size_t bytes)
      : origin_(origin), repeats_left_(bytes + 10'000) {}

  bool open(bool is_map, std::size_t anchor = 0) {
    check_depth(open_.size());
    open_.push_back({is_map, anchor});
    return true;
  }

  bool close() {
    Open done = std::move(open_.back());
    open_.pop_back();
    if (!done.is_map) return add(std::move(done.values), done.anchor);
    Json::object_t map;
    map.reserve(done.keys.size());  // growing would copy every value
    for (std::size_t i = 0; i < done.keys.size(); ++i)
      map.emplace_back(std::move(done.keys[i]), std::move(done.values[i]));
    return add(std::move(map), done.anchor);
  }

  [[nodiscard]] bool wants_key() const {
    return !open_.empty() && open_.back().is_map &&
           open_.back().keys.size() == open_.back().values.size();
  }

  bool add(Json value, std::size_t anchor = 0) {
    if (anchor != 0) anchors_[anchor] = value;
    if (wants_key()) {
      add_key(text_of(value));
    } else if (!open_.empty()) {
      open_.back().values.push_back(std::move(value));
    } else if (root.is_null()) {
      root = std::move(value);
    } else if (!value.is_null()) {
      throw InputError(origin_, "it holds several YAML documents", "Keep one in each file");
    }
    return true;
  }

  void repeat(std::size_t anchor) {
    if (!anchors_.contains(anchor)) check_depth(SIZE_MAX);  // it contains itself
    charge(anchors_[anchor], open_.size());
    add(anchors_[anchor]);
  }

  Json root;
  int line = 0;  // of the latest key, if the parser tells it

 private:
  struct Open {
    bool is_map;
    std::size_t anchor;
    std::vector<std::string> keys{};
    Json::array_t values{};
  };

  void add_key(std::string key) {
    constexpr std::size_t kMostKeys = 1000;
    std::vector<std::string>& keys = open_.back().keys;
    if (keys.size() == kMostKeys || std::ranges::count(keys, key) != 0) {
      throw InputError(
          line == 0 ? std::string(origin_) : fmt::format("{}: line {}", origin_, line),
          fmt::format("'{}' {}", key,
                      keys.size() == kMostKeys ? "follows 1,000 other keys" : "is given twice"),
          "Remove it");
    }
    keys.push_back(std::move(key));
  }

  void check_depth(std::size_t depth) const {
    constexpr std::size_t kMostDepth = 32;
    if (depth < kMostDepth) return;
    throw InputError(origin_, fmt::format("it is nested more than {} deep", kMostDepth),
                     "Check that it is the right file");
  }

  void charge(const Json& value, std::size_t depth) {
    repeats_left_ -= 1 + (value.is_string() ? std::ssize(text_of(value)) / 64 : 0);
    if (repeats_left_ < 0)
      throw InputError(origin_, "its aliases expand it far beyond its size",
                       "Write the repeated parts out");
    if (value.is_primitive()) return;
    check_depth(depth);
    for (const Json& child : value) charge(child, depth + 1);
  }

  std::string_view origin_;
  std::int64_t repeats_left_;
  std::vector<Open> open_;
  std::map<std::size_t, Json> anchors_;
};

struct JsonEvents : TreeBuilder {
  using TreeBuilder::TreeBuilder;

  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(std::int64_t value) { return add(value); }
  bool number_unsigned(std::uint64_t value) { return add(value); }
  bool number_float(double value, const std::string& /*text*/) { return add(value); }
  bool string(const std::string& text) { return add(text); }
  bool binary(const Json::binary_t& bytes) { return add(bytes); }
  bool key(const std::string& text) { return add(text); }
  bool start_object(std::size_t /*size*/) { return open(true); }
  bool start_array(std::size_t /*size*/) { return open(false); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }
  bool parse_error(std::size_t /*at*/, const std::string& /*token*/, const std::exception& cause) {
    error = cause.what();
    return false;
  }

  std::string error;
};

struct YamlEvents final : TreeBuilder, YAML::EventHandler {
  using TreeBuilder::TreeBuilder;
  using Mark = const YAML::Mark&;
  using Tag = const std::string&;
  using Style = YAML::EmitterStyle::value;

  void OnDocumentStart(Mark mark) override { start = mark; }
  void OnDocumentEnd() override {}
  void OnNull(Mark, YAML::anchor_t anchor) override { add(nullptr, anchor); }
  void OnAlias(Mark, YAML::anchor_t anchor) override { repeat(anchor); }
  void OnSequenceStart(Mark, Tag, YAML::anchor_t anchor, Style) override { open(false, anchor); }
  void OnMapStart(Mark, Tag, YAML::anchor_t anchor, Style) override { open(true, anchor); }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }
  void OnScalar(Mark mark, Tag tag, YAML::anchor_t anchor, const std::string& text) override {
    line = mark.line + 1;
    add(tag == "!" || wants_key() ? Json(text) : unquoted(text), anchor);
  }

  static Json unquoted(const std::string& text) {
    if (const auto integer = to_integer(text)) return *integer;
    if (const auto real = to_real(text); real && std::isfinite(*real)) return *real;
    if (text == "true" || text == "True" || text == "TRUE") return true;
    return text == "false" || text == "False" || text == "FALSE" ? Json(false) : Json(text);
  }

  YAML::Mark start;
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

Json parse_document(std::string text, std::string_view origin) {
  // YAML is more forgiving of a file that starts with a bracket, but holds all its tokens at once.
  constexpr std::size_t kMostFlowBytes = 32 << 20;
  text = tidied(std::move(text));
  JsonEvents json(origin, 0);
  if (Json::sax_parse(text, &json, Json::input_format_t::json, /*strict=*/true,
                      /*ignore_comments=*/true))
    return std::move(json.root);
  if (text.size() > kMostFlowBytes && trim(text).find_first_of("[{") == 0)
    throw InputError(origin, json.error, "Check that the file is whole");
  YamlEvents yaml(origin, text.size());
  std::istringstream stream(std::move(text));
  try {
    // At a stray comma the parser gives empty documents without end.
    constexpr int kMostDocuments = 100;
    YAML::Parser parser(stream);
    for (int count = 0; parser.HandleNextDocument(yaml); ++count) {
      if (count == kMostDocuments) throw YAML::Exception(yaml.start, "a stray character");
    }
  } catch (const YAML::Exception& error) {
    throw InputError(fmt::format("{}: line {}", origin, error.mark.line + 1),
                     fmt::format("this is neither JSON nor YAML ({})", error.msg),
                     "Check the brackets and quotes, and indent with spaces");
  }
  return std::move(yaml.root);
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
