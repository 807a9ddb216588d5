#include "kernels/user/compile/host_structs.h"

#include <fmt/format.h>

#include "base/text.h"

namespace tiletune::user {
namespace {

// The vendor's framework pads each struct to 8 bytes, and so aligns those within it.
constexpr const char* kTilingMacros = R"(
#define BEGIN_TILING_DATA_DEF(Name) struct alignas(8) Name { using TiletuneTilingData = void;
#define TILING_DATA_FIELD_DEF(Type, name) Type name;
#define TILING_DATA_FIELD_DEF_ARR(Type, count, name) Type name[count];
#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) alignas(8) Type name;
#define END_TILING_DATA_DEF };
#define REGISTER_TILING_DATA_CLASS(Op, Name)
)";
constexpr std::size_t kTokensBeforeName = 5;  // struct alignas(8)
// It is enough for most headers, and takes a quarter of the time of the whole interface.
constexpr std::string_view kShortPreamble = R"(#include <cfloat>
#include <climits>
#include "kernels/ascendc/detail/language.h"
namespace AscendC {})";
constexpr std::string_view kPlaceOfNames = "tiletune_global_names";

bool declares_type(const Tokens& tokens, std::size_t name) {
  if (tokens[name - 1].is_any({"struct", "class"}))
    return tokens[name + 1].is_any({"{", ":", "final"});
  return tokens.spell(name - 1, {"using"}) ||
         (tokens.spell(name + 1, {";"}) && !tokens.spell(name - 1, {"="}));
}

}  // namespace

HostStructs::HostStructs(const Compiler& compiler, const Sources& sources,
                         std::vector<FileText> copies, const std::string& preamble,
                         const std::string& defines) {
  const ScratchFolder work;
  std::string headers = kTilingMacros + defines;
  for (std::size_t i = 0; i < copies.size(); ++i) {
    if (sources.files()[i].is_hosts)
      headers += fmt::format("#include \"{}\"\n", copies[i].path.string());
  }
  copies[0].bytes = headers;
  for (FileText& copy : copies) copy.path = work.path / copy.path;
  write_atomically(copies);
  // GCC gives up without any folder to search. Other errors leave the output usable.
  const std::string text = fmt::format(
      "namespace tiletune_host {{\nusing namespace AscendC;\n{}\n}}\n#pragma pack()\n",
      Compiler::run({"-E", "-P", "-nostdinc", "-I", work.path, copies[0].path}, work).output);

  std::vector<Declaration> parts = declarations_in(text);
  // Variables go, since their initialisers are host code that would run.
  std::erase_if(parts, [](const Declaration& part) {
    return !part.is_frame && !part.mentions({"struct", "class", "union", "enum", "typedef", "using",
                                             "const", "constexpr"});
  });
  parts.insert(parts.begin(), {kShortPreamble, "", true});
  Salvage left = compiler.salvage(parts, {});
  if (!left.complaints.empty()) {
    parts[0].text = preamble;
    left = compiler.salvage(parts, {});
  }
  for (std::size_t i = 1; i < parts.size(); ++i) {
    Struct found{parts[i].scope, std::nullopt};
    if (left.complaints.contains(i)) found.complaint = left.complaints.at(i);
    if (!found.complaint) source_ += fmt::format("{}\n", parts[i].text);
    if (parts[i].mentions({"TiletuneTilingData"}))
      structs_.emplace(Tokens(parts[i].text)[kTokensBeforeName].text, found);
  }
  source_ += fmt::format("{}\n", kPlaceOfNames);
}

std::string HostStructs::publish(std::string& preprocessed, std::string_view needed) const {
  const std::size_t place = preprocessed.find(kPlaceOfNames);
  if (place == std::string::npos) return fmt::format("-D{}=", kPlaceOfNames);
  auto missing = structs_;
  const Tokens kernel(std::string_view(preprocessed).substr(place));
  for (std::size_t i = 0; i < kernel.size(); ++i) {
    const auto known = missing.find(kernel[i].text);
    if (known == missing.end()) continue;
    if (declares_type(kernel, i)) {
      missing.erase(known);
    } else if (kernel.spell(i - 1, {"struct", kernel[i].text, ";"})) {
      // A forward declaration would clash with the global name.
      std::fill(preprocessed.begin() + (kernel[i - 1].text.data() - preprocessed.data()),
                preprocessed.begin() + (kernel[i + 1].text.data() - preprocessed.data()), ' ');
    }
  }
  std::string names;
  for (const auto& [name, one] : missing) {
    if (!one.complaint) names += fmt::format("using {}::{}; ", one.scope, name);
    if (one.complaint && name == needed)
      names += fmt::format("static_assert(false, {}); ", c_string(name + ": " + *one.complaint));
  }
  preprocessed.replace(place, kPlaceOfNames.size(), names);
  return fmt::format("-D{}={}", kPlaceOfNames, names);
}

}  // namespace tiletune::user
