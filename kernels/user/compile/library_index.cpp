#include "kernels/user/compile/library_index.h"

#include <array>
#include <cctype>
#include <vector>

#include "base/files.h"
#include "kernels/user/compile/compiler.h"

namespace tiletune::user {
namespace {

// It holds global names, such as those of the intrinsics.
constexpr std::string_view kGlobalBlock = "\nextern \"C++\" {";
// The macros of these are for kernels.
constexpr std::array kHeadersOfMacros{"kernels/ascendc/lib/language/template_keys.h",
                                      "kernels/ascendc/lib/language/debugging.h",
                                      "kernels/ascendc/host/tiling_data.h"};

// Of what is declared right inside the braces at `open`, and the enumerators there. A name too many
// only costs time. Macros that declare functions take the name as their first argument.
std::vector<std::string_view> names_within(const Tokens& tokens, std::size_t open,
                                           bool in_any_case) {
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
      if ((has_capital || in_any_case) && token.text.size() > 1) names.push_back(token.text);
    }
  }
  return names;
}

// Of each header below `folder`, the names in the blocks that start with `opening`.
template <class Take>
void for_each_name(const std::filesystem::path& folder, std::string_view opening, Take take) {
  for (const auto& file : std::filesystem::recursive_directory_iterator(folder)) {
    if (file.path().extension() != ".h") continue;
    const std::string text = peek_at_file(file.path(), kMostCompiledBytes);
    for (std::size_t start = text.find(opening); start != std::string::npos;) {
      const std::size_t end = text.find(opening, start + 1);
      const Tokens tokens(std::string_view(text).substr(start + opening.size() - 1, end - start));
      for (const std::string_view name : names_within(tokens, 0, opening == kGlobalBlock))
        take(name, file.path());
      start = end;
    }
  }
}

}  // namespace

LibraryIndex::LibraryIndex(const std::filesystem::path& root) {
  const auto add = [&](std::string_view name, const std::filesystem::path& header) {
    headers_.emplace(name, header.native().substr(root.native().size() + 1));
  };
  for (const char* folder : {"kernels/ascendc/lib", "kernels/ascendc/host"})
    for_each_name(root / folder, "\nnamespace AscendC {", add);
  for (const char* folder : {"kernels/ascendc/lib/intrinsics", "kernels/ascendc/lib/language"})
    for_each_name(root / folder, kGlobalBlock, add);
  for (const char* header : kHeadersOfMacros) {
    const std::string text = peek_at_file(root / header, kMostCompiledBytes);
    const Tokens tokens(text);
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      if (tokens.spell(at, {"#", "define"})) headers_.emplace(tokens[at + 2].text, header);
    }
  }
  for_each_name(root / "kernels/ascendc/detail", "\nnamespace tiletune::ascendc::api {",
                [&](std::string_view name, const auto& /*header*/) { basic_.emplace(name); });
  // A macro makes these names of parts.
  basic_.insert({"ReduceMax", "ReduceMin", "WholeReduceMax", "WholeReduceMin"});
}

void LibraryIndex::add_headers_for(const Tokens& source, Headers& headers) const {
  for (std::size_t at = 0; at < source.size(); ++at) {
    std::string_view name = source[at].text;
    // A macro adds the letter of a conversion's rounding.
    if (name.starts_with("vconv_") && !headers_.contains(name)) name.remove_suffix(1);
    const auto [first, end] = headers_.equal_range(name);
    for (auto found = first; found != end; ++found)
      (basic_.contains(found->first) ? headers.overloads : headers.needed).insert(found->second);
  }
}

}  // namespace tiletune::user
