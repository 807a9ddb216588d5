#include "kernels/user/compile/library_index.h"

#include <cctype>
#include <vector>

#include "base/files.h"
#include "kernels/user/compile/compiler.h"

namespace tiletune::user {
namespace {

// Of what is declared right inside the braces at `open`, and the enumerators there. A name too many
// only costs time. Macros that declare functions take the name as their first argument.
std::vector<std::string_view> names_within(const Tokens& tokens, std::size_t open) {
  std::vector<std::string_view> names;
  bool in_plain_enum = false;
  for (std::size_t at = open + 1; at < tokens.closing(open); ++at) {
    const Token& token = tokens[at];
    if (tokens.spell(at, {"#", "define"}) && !tokens[at + 2].text.starts_with("TILETUNE_"))
      names.push_back(tokens[at + 2].text);
    if (token.in_directive) continue;
    if (token.text == "enum") in_plain_enum = !tokens.spell(at + 1, {"class"});
    if (token.text == ";") in_plain_enum = false;
    if (token.is_any({"(", "[", "{"}) && !in_plain_enum) at = tokens.closing(at);
    const bool is_parameter =
        tokens[at - 1].is_any({"class", "bool"}) && tokens[at - 2].is_any({"<", ","});
    if (!token.is_word() || is_parameter || token.text == "AscendC") continue;
    if (token.text.starts_with("TILETUNE_")) {
      names.push_back(tokens[at + 2].text);
    } else if (tokens[at + 1].is_any({"(", "{", "=", ";"}) || in_plain_enum ||
               tokens[at - 1].is_any({"struct", "class"})) {
      const bool has_capital =
          std::ranges::any_of(token.text, [](unsigned char c) { return std::isupper(c) != 0; });
      if (has_capital && token.text.size() > 1) names.push_back(token.text);
    }
  }
  return names;
}

}  // namespace

LibraryIndex::LibraryIndex(const std::filesystem::path& root) {
  for (const char* folder : {"kernels/ascendc/lib", "kernels/ascendc/host"}) {
    for (const auto& file : std::filesystem::recursive_directory_iterator(root / folder)) {
      if (file.path().extension() != ".h") continue;
      const std::string text = peek_at_file(file.path(), kMostCompiledBytes);
      const std::size_t start = text.find("\nnamespace AscendC {");
      if (start == std::string::npos) continue;
      const Tokens tokens(std::string_view(text).substr(start));
      for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (!tokens.spell(at, {"namespace", "AscendC", "{"})) continue;
        for (const std::string_view name : names_within(tokens, at + 2))
          headers_.emplace(name, file.path().lexically_relative(root));
      }
    }
  }
}

void LibraryIndex::add_headers_for(const Tokens& source, std::set<std::string>& headers) const {
  for (std::size_t at = 0; at < source.size(); ++at) {
    const auto [first, end] = headers_.equal_range(source[at].text);
    for (auto found = first; found != end; ++found) headers.insert(found->second);
  }
}

}  // namespace tiletune::user
