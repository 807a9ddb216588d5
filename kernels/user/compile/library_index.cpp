#include "kernels/user/compile/library_index.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <vector>

#include "base/embedded.h"
#include "base/text.h"
#include "kernels/user/compile/unemulated.h"

namespace tiletune::user {
namespace {

// It holds global names, such as those of the intrinsics.
constexpr std::string_view kGlobalBlock = "\nextern \"C++\" {";
// The macros of these are for kernels.
constexpr std::array kHeadersOfMacros{
    "kernels/ascendc/lib/language/key_fields.h", "kernels/ascendc/lib/language/template_keys.h",
    "kernels/ascendc/lib/language/debugging.h", "kernels/ascendc/host/tiling_data.h"};

constexpr std::string_view kRegisterHeader = "kernels/ascendc/reg/reg.h";
constexpr std::string_view kSimtHeader = "kernels/ascendc/lib/language/simt.h";
constexpr std::string_view kComplexHeader = "kernels/ascendc/lib/language/complex.h";
constexpr std::string_view kNarrowFloatHeader = "kernels/ascendc/lib/language/unemulated_types.h";

bool needs_registers(std::string_view name, std::string_view header) {
  const Unemulated* group = unemulated_group_of(name);
  return header == kRegisterHeader || header == kSimtHeader || header == kComplexHeader ||
         header == kNarrowFloatHeader ||
         (group != nullptr && group->home == Unemulated::Home::kLaterCalls);
}

// The last token of a template's parameters, an initialiser or a list of bases that starts at `at`.
// They declare nothing, and a common word among them would bring the header into many builds.
std::size_t end_of_aside(const Tokens& tokens, std::size_t at) {
  const bool is_head = tokens.spell(at, {"template", "<"});
  const bool is_bases = tokens.spell(at, {":"}) && tokens[at - 2].is_any({"struct", "class"});
  if (!is_head && !is_bases && !tokens.spell(at, {"="})) return at;
  for (int angles = 0; at + 1 < tokens.size();) {
    const Token& next = tokens[at + 1];
    if (!is_head && (next.text == (is_bases ? "{" : "}") || next.text == ";" ||
                     (!is_bases && angles == 0 && next.text == ",")))
      break;
    at = next.is_any({"(", "[", "{"}) ? tokens.closing(at + 1) : at + 1;
    angles += next.text == "<" ? 1 : next.text == ">" ? -1 : 0;
    if (is_head && angles == 0) break;
  }
  return at;
}

// Of what is declared right inside the braces at `open`, and the enumerators there. Macros that
// declare functions take the name as their first argument.
std::vector<std::string_view> names_within(const Tokens& tokens, std::size_t open,
                                           bool in_any_case) {
  std::vector<std::string_view> names;
  const auto add = [&](std::string_view name) {
    const bool has_capital =
        std::ranges::any_of(name, [](unsigned char c) { return std::isupper(c) != 0; });
    if ((has_capital || in_any_case) && name.size() > 1 && name != "enum") names.push_back(name);
  };
  bool in_plain_enum = false;
  for (std::size_t at = open + 1; at < tokens.closing(open); ++at) {
    const Token& token = tokens[at];
    if (tokens.spell(at, {"#", "define"}) && !tokens[at + 2].text.starts_with("TILETUNE_"))
      names.push_back(tokens[at + 2].text);
    if (token.in_directive) continue;
    if (token.text == "enum") in_plain_enum = !tokens.spell(at + 1, {"class"});
    if (token.text == ";") in_plain_enum = false;
    if (token.is_any({"(", "[", "{"}) && !in_plain_enum) at = tokens.closing(at);
    if (!in_plain_enum) at = end_of_aside(tokens, at);
    if (!token.is_word() || token.is_any({"AscendC", "template"})) continue;
    if (token.text.starts_with("TILETUNE_")) {
      add(tokens[at + 2].text);
    } else if (tokens[at + 1].is_any({"(", "{", "=", ";", "["}) || in_plain_enum ||
               tokens[at - 1].is_any({"struct", "class"})) {
      add(token.text);
    }
  }
  return names;
}

// Of the blocks that start with `opening`.
std::vector<std::string_view> names_in(std::string_view text, std::string_view opening) {
  std::vector<std::string_view> names;
  for (std::size_t start = text.find(opening); start != std::string::npos;) {
    const std::size_t end = text.find(opening, start + 1);
    const Tokens tokens(text.substr(start + opening.size() - 1, end - start));
    for (const std::string_view name : names_within(tokens, 0, opening == kGlobalBlock))
      names.push_back(name);
    start = end;
  }
  return names;
}

std::vector<std::string_view> macros_in(std::string_view text) {
  std::vector<std::string_view> names;
  const Tokens tokens(text);
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens.spell(at, {"#", "define"})) names.push_back(tokens[at + 2].text);
  }
  return names;
}

}  // namespace

const LibraryIndex& library_index() {
  static const LibraryIndex kIndex;
  return kIndex;
}

LibraryIndex::LibraryIndex() {
  constexpr std::string_view kBasicBlock = "\nnamespace tiletune::ascendc::api {";
  constexpr std::string_view kPublicBlock = "\nnamespace AscendC {";
  for (const EmbeddedFile& file : embedded_files()) {
    const auto add = [&](Names& to, const std::vector<std::string_view>& names) {
      for (const std::string_view name : names) to.emplace(name, file.path);
    };
    if (file.path.starts_with("kernels/ascendc/detail/")) {
      add(basic_, names_in(file.text, kBasicBlock));
      add(basic_, names_in(file.text, kPublicBlock));
    } else if (file.path.starts_with("kernels/ascendc/extended/")) {
      add(of_registers_, names_in(file.text, kBasicBlock));
      add(of_registers_, names_in(file.text, kPublicBlock));
    } else if (file.path.starts_with("kernels/ascendc/reg/")) {
      add(of_registers_, names_in(file.text, "\nnamespace Reg {"));
      add(of_registers_, names_in(file.text, "\nnamespace AscendC::Reg {"));
      for (const std::string_view name : names_in(file.text, kPublicBlock))
        headers_.emplace(name, kRegisterHeader);
    } else if (file.path.starts_with("kernels/ascendc/lib/") ||
               file.path.starts_with("kernels/ascendc/host/")) {
      add(headers_, names_in(file.text, kPublicBlock));
      add(headers_, names_in(file.text, kGlobalBlock));
      if (std::ranges::count(kHeadersOfMacros, file.path) != 0) add(headers_, macros_in(file.text));
    }
  }
  const auto add_all = [&](std::string_view names, std::string_view header) {
    for (const std::string_view name : split(names, " ")) headers_.emplace(name, header);
  };
  add_all(
      "asc_vf_call __simd_vf__ __simd_callee__ __VEC_SCOPE__ __local_mem__ __no_simd_vf_fusion__",
      kRegisterHeader);
  add_all("Simt dim3 LAUNCH_BOUND __launch_bounds__ __simt_vf__ __simt_callee__", kSimtHeader);
  add_all(
      "fp8_e4m3fn_t fp8_e5m2_t fp8_e8m0_t fp4x2_e2m1_t fp4x2_e1m2_t hifloat8_t float8_e4m3_t "
      "float8_e5m2_t float8_e8m0_t float4_e2m1x2_t float4_e1m2x2_t",
      kNarrowFloatHeader);
  // A macro makes these names of parts.
  for (const char* name : {"ReduceMax", "ReduceMin", "WholeReduceMax", "WholeReduceMin"})
    basic_.emplace(name, "kernels/ascendc/detail/reductions.h");
}

LibraryIndex::Names LibraryIndex::all_names() const {
  Names all = basic_;
  all.insert(headers_.begin(), headers_.end());
  return all;
}

void LibraryIndex::add_headers_for(const Tokens& source, bool has_registers,
                                   Headers& headers) const {
  for (std::size_t at = 0; at < source.size(); ++at) {
    std::string_view name = source[at].text;
    // A macro adds the letter of a conversion's rounding.
    if (name.starts_with("vconv_") && !headers_.contains(name)) name.remove_suffix(1);
    const auto [first, end] = headers_.equal_range(name);
    for (auto found = first; found != end; ++found) {
      std::set<std::string>& kind = basic_.contains(name) ? headers.overloads : headers.needed;
      const std::string header(found->second);
      if (!kind.contains(header) && (has_registers || !needs_registers(name, header)))
        kind.insert(header);
    }
  }
}

}  // namespace tiletune::user
