// The header for a user's own kernel: its knobs and tiling fields as constants.
#include <fmt/format.h>

#include <cmath>
#include <set>

#include "base/errors.h"
#include "base/process.h"
#include "base/text.h"
#include "results/export/exports.h"

namespace tiletune {
namespace {

using CppNames = std::set<std::string, std::less<>>;

// Of C++26, and GNU's typeof.
constexpr std::string_view kCppKeywords =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t "
    "char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr "
    "constinit continue contract_assert decltype default delete do double dynamic_cast else enum "
    "explicit export extern false float for friend goto if inline int long mutable namespace new "
    "noexcept not not_eq nullptr operator or or_eq private protected public register "
    "reinterpret_cast requires return short signed sizeof static static_assert static_cast struct "
    "switch template this thread_local throw true try typedef typeid typename typeof union "
    "unsigned using virtual void volatile wchar_t while xor xor_eq";

// Only the compiler knows its library's macros. These are the headers that ours includes, and those
// that a program is likely to include before it.
CppNames reserved_cpp_names() {
  const Exited exited = run_program(
      {"/bin/sh", "-c",
       "printf '#include <%s>\\n' cerrno cfloat climits cmath cstddef cstdint cstdio cstdlib | "
       "${CXX:-c++} -dM -E -x c++ -"},
      std::chrono::minutes(1));
  if (!exited.failure.empty())
    throw InputError("compiler", exited.failure, "Install g++, or name a C++ compiler in CXX");
  CppNames names;
  for (const std::string_view word : split(kCppKeywords, " ")) names.emplace(word);
  for (const std::string_view line : split(exited.output, "\n")) {
    if (line.starts_with("#define ")) names.emplace(split(line, " ")[1]);
  }
  return names;
}

// "deal.cores" becomes deal_cores. C++ keeps names such as __int128 and _Bool for itself.
std::string flattened(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  const bool is_kept =
      name.size() > 1 && name[0] == '_' && (name[1] == '_' || std::isupper(name[1]) != 0);
  return name.empty() || std::isdigit(name[0]) != 0 || is_kept ? 'n' + name : name;
}

std::string claim_name(const std::string& wanted, CppNames& taken) {
  std::string name = flattened(wanted);
  while (!taken.insert(name).second) name += '_';
  return name;
}

std::string cpp_literal(const Value& value) {
  if (const auto* real = std::get_if<double>(&value)) {
    return std::isfinite(*real) ? Json(*real).dump()
                                : Members::literal_of(static_cast<float>(*real));
  }
  return value == Value(INT64_MIN) ? "INT64_MIN" : to_string(value);
}

std::string constants_text(const Fields& fields, CppNames taken) {
  // Names that need no change come first, so that none of them has to give way.
  CppNames unchanged;
  for (const Field& field : fields) {
    if (flattened(field.name) == field.name && taken.insert(field.name).second)
      unchanged.insert(field.name);
  }
  std::string text;
  for (const Field& field : fields) {
    const bool is_unchanged = unchanged.contains(field.name);
    text +=
        fmt::format("constexpr {} {} = {};{}\n",
                    std::holds_alternative<double>(field.value) ? "double" : "::std::int64_t",
                    is_unchanged ? field.name : claim_name(field.name, taken),
                    cpp_literal(field.value), is_unchanged ? "" : "  // " + c_string(field.name));
  }
  return text;
}

}  // namespace

std::string constants_header(const Winner& winner) {
  const Candidate& best = winner.candidate;
  const Deployment::Constants& kernel = winner.deployment.constants.value();
  const CppNames reserved = reserved_cpp_names();
  CppNames namespaces = reserved;
  return filled_template(
      "users.h",
      {{"VERDICT", !kernel.is_proved
                       ? "An output has no expected array, so it was only compared with\n"
                         "// that of your own baseline, on the emulator and for one problem:"
                       : "These numbers were verified on its emulator for one problem only:"},
       {"PROBLEM", c_string(title_of(*winner.result) + " on " + winner.subject->device.name)},
       {"ENTRY", claim_name(kernel.entry, namespaces)},
       {"LAUNCH", constants_text({{"block_dim", best.block_dim},
                                  {"tiling_key", i64(best.tiling_key)},
                                  {"workspace_bytes", best.workspace_bytes}},
                                 reserved)},
       {"KNOBS", constants_text(best.knobs, reserved)},
       {"TILING", constants_text(winner.subject->planner().tiling_fields(best), reserved)}});
}

}  // namespace tiletune
