#include "readers/draft/draft.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/text.h"

namespace tiletune::draft {
namespace {

// Messages quote the user's source, in any encoding, and must stay within their comment.
std::string printable(std::string text) {
  for (const std::string_view quote : {"\u2018", "\u2019"}) {  // the compiler's
    for (auto at = text.find(quote); at != std::string::npos; at = text.find(quote, at))
      text.replace(at, quote.size(), "'");
  }
  for (char& c : text) {
    const auto code = static_cast<unsigned char>(c);
    c = code < ' ' ? ' ' : code > '~' ? '?' : c;
  }
  return text;
}

std::string comment(const std::string& sentences) {
  constexpr std::size_t kWidth = 100;
  const std::string plain = printable(sentences);
  std::string text;
  std::string line = "#";
  for (const std::string_view word : split(plain, " ")) {
    if (line.size() > 1 && line.size() + word.size() >= kWidth)
      text += std::exchange(line, "#") + '\n';
    if (!word.empty()) line.append(" ").append(word);
  }
  return text + line + '\n';
}

std::string scalar_text(const Json& value) {
  const std::string text = value.is_string() ? value.get<std::string>() : "";
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_ ./*()-").find(c) != std::string_view::npos;
  };
  const std::string lower = canonical(text);
  const bool needs_no_quotes = !text.empty() && std::ranges::all_of(text, is_plain) &&
                               (std::isalpha(text[0]) != 0 || text.starts_with("../")) &&
                               text.back() != ' ' && lower != "null" && lower != "true" &&
                               lower != "false";
  return needs_no_quotes ? text : value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

class SpecWriter {
 public:
  explicit SpecWriter(const std::filesystem::path& folder) : folder_(folder) {}

  std::string write(const Draft& draft) {
    write_head(draft);
    add("", {"kernel", relative(draft.kernel)});
    add("", draft.entry);
    Json folders;
    for (const std::filesystem::path& one : draft.include_dirs) folders.push_back(relative(one));
    if (!folders.empty()) add("", {"include_dirs", folders});
    if (!draft.constants.empty()) add("", {"constants", draft.constants});
    add_map("", "defines", draft.defines);
    text_ += draft.arguments.empty() ? "arguments: []\n" : "arguments:\n";
    for (const Argument& argument : draft.arguments) add_argument(argument);
    add_map("", "knobs", draft.knobs);
    add("", draft.block_dim);
    for (const Line& line : draft.other_keys) add("", line);
    if (draft.tiling_header) add("", {"tiling_header", relative(*draft.tiling_header)});
    for (const Argument& argument : draft.arguments) {
      if (argument.has_role("tiling")) add_map("", "tiling", argument.fields);
    }
    if (!draft.baseline.empty()) add("", {"baseline", draft.baseline});
    return text_;
  }

 private:
  void write_head(const Draft& draft) {
    if (!draft.origins.empty()) text_ += comment(fmt::to_string(fmt::join(draft.origins, " ")));
    for (const std::string& doubt : draft.doubts) text_ += comment("CHECK: " + doubt + '.');
    text_ += comment(draft.failure.empty() ? "It was tried as written, and ran without a fault."
                                           : "IT DOES NOT RUN YET: " + draft.failure);
  }

  [[nodiscard]] std::string relative(const std::filesystem::path& path) const {
    std::error_code unknown;
    return std::filesystem::proximate(path, folder_, unknown);
  }

  // `key` is the one that holds the value.
  [[nodiscard]] std::string flow(const Json& value, std::string_view key) const {
    const bool is_path = value.is_string() && value.get<std::string>().starts_with('/') &&
                         (key == "file" || key == "expected" || key == "device");
    if (value.is_primitive()) return scalar_text(is_path ? Json(relative(value)) : value);
    std::vector<std::string> parts;
    for (const auto& [inner, part] : value.items())
      parts.push_back((value.is_object() ? inner + ": " : "") + flow(part, inner));
    const std::string all = fmt::to_string(fmt::join(parts, ", "));
    return value.is_object() ? '{' + all + '}' : '[' + all + ']';
  }

  void end_line(const std::string& doubt) {
    text_ += doubt.empty() ? "\n" : fmt::format("  # CHECK: {}\n", printable(doubt));
  }

  void add(const std::string& indent, const Line& line) {
    text_ += indent;
    text_ +=
        line.type.empty()
            ? scalar_text(line.name) + ": " + flow(line.value, line.name)
            : "- " + flow({{"name", line.name}, {"type", line.type}, {"value", line.value}}, "");
    end_line(line.doubt);
  }

  void add_map(const std::string& indent, std::string_view key, const std::vector<Line>& lines) {
    if (!lines.empty()) text_ += fmt::format("{}{}:\n", indent, key);
    for (const Line& line : lines) add(indent + "  ", line);
  }

  void add_argument(const Argument& argument) {
    if (!argument.has_role("struct")) {
      text_ += "  - " + flow(argument.keys, "");
      return end_line(argument.doubt);
    }
    add("  - ", {"name", argument.name(), argument.doubt});
    for (const auto& [key, value] : argument.keys.items()) {
      if (key != "name") add("    ", {key, value});
    }
    add_map("    ", "fields", argument.fields);
    if (argument.fields.empty()) add("    ", {"fields", Json::object()});
  }

  const std::filesystem::path& folder_;
  std::string text_;
};

}  // namespace

std::vector<std::string> doubts_of(const Draft& draft) {
  std::vector<std::pair<std::string, std::vector<std::string>>> names_by_doubt;
  const auto note = [&](const std::string& name, const std::string& doubt) {
    if (doubt.empty()) return;
    auto known = std::ranges::find(names_by_doubt, doubt, [](auto& one) { return one.first; });
    if (known == names_by_doubt.end()) known = names_by_doubt.insert(known, {doubt, {}});
    known->second.push_back(name);
  };
  note(draft.entry.name, draft.entry.doubt);
  for (const Line& define : draft.defines) note(define.name, define.doubt);
  for (const Argument& argument : draft.arguments) {
    note(argument.name(), argument.doubt);
    for (const Line& field : argument.fields) note(field.name, field.doubt);
  }
  note(draft.block_dim.name, draft.block_dim.doubt);
  for (const Line& line : draft.other_keys) note(line.name, line.doubt);
  std::vector<std::string> all = draft.doubts;
  for (const auto& [doubt, names] : names_by_doubt)
    all.push_back(fmt::format("{}: {}", fmt::join(names, ", "), doubt));
  return all;
}

std::string spec_text(const Draft& draft, const std::filesystem::path& folder) {
  return SpecWriter(folder).write(draft);
}

}  // namespace tiletune::draft
