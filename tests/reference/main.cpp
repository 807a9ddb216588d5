// Prints docs/interfaces.md.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "kernels/emulator/vector/opcodes.h"
#include "kernels/user/compile/library_index.h"
#include "kernels/user/compile/unemulated.h"
#include "tests/reference/declared.h"
#include "tests/reference/probes.h"

namespace tiletune::reference {
namespace {

constexpr const char* kIntroduction = R"(# Supported interfaces

These are the parts of Ascend C that [your own kernels](own-kernels.md) can use. The page is made from the
code by `./dev interfaces`, and a test fails when it is out of date.

v200 is the 310P, v220 the 910B and 910C, v300 the 310B, and v350 the [950](ascend950.md). A dash means that a
generation lacks the call, or that tiletune does not emulate it there. "Any" also stands for calls that have no
type. A call with another type is an `UNSUPPORTED` fault. On v350, arithmetic on 8-bit and 64-bit integers has only
the form with a count.
)";

constexpr std::string_view kRoot = "kernels/ascendc/";

bool is_basic(std::string_view header) {
  return !header.substr(kRoot.size()).starts_with("lib/") ||
         header.substr(kRoot.size()).starts_with("lib/system/");
}

std::string or_dash(const std::vector<std::string_view>& words) {
  return words.empty() ? "-" : fmt::to_string(fmt::join(words, " "));
}

std::string names_of(const std::vector<DType>& types) {
  // All types up to f64 but bool, which no call names.
  if (types.size() >= static_cast<std::size_t>(DType::kF64)) return "any";
  std::vector<std::string_view> names(types.size());
  std::ranges::transform(types, names.begin(), [](DType type) { return name(type); });
  return or_dash(names);
}

Row row_of(const ascendc::Interface& call) {
  Row row{call.name, {}, call.note};
  for (std::size_t column = 0; const TypeSet types : {call.v200, call.v220, call.v300, call.v350}) {
    std::ranges::copy_if(kDTypes, std::back_inserter(row.types[column++]),
                         [&](DType type) { return types.has(type); });
  }
  return row;
}

void print_table(const char* title, std::vector<Row> calls) {
  std::ranges::stable_sort(calls, {}, [](const auto& call) { return canonical(call.name); });
  fmt::print("\n## {}\n\n| Call | v200 | v220 | v300 | v350 | Notes |\n|---|---|---|---|---|---|\n",
             title);
  for (const Row& call : calls) {
    const std::string_view note = call.note;
    fmt::print("| {} | {} | {} | {} | {} | {} |\n", call.name, names_of(call.types[0]),
               names_of(call.types[1]), names_of(call.types[2]), names_of(call.types[3]),
               note.ends_with('.') ? note.substr(0, note.size() - 1) : note);
  }
}

std::string cast_modes(DType from, DType to, const char* generation) {
  constexpr std::array kModes{"NONE", "RINT", "FLOOR", "CEIL", "ROUND", "TRUNC", "ODD"};
  std::vector<std::string_view> modes;
  for (std::size_t mode = 0; mode < kModes.size(); ++mode) {
    emu::Elementwise cast{};
    cast.opcode = emu::Opcode::kCast;
    cast.src_type = from;
    cast.dst_type = to;
    cast.rounding = static_cast<emu::Rounding>(mode);
    if (emu::is_supported(cast, features_of(parse_generation(generation, "generation"))))
      modes.emplace_back(kModes[mode]);
  }
  return or_dash(modes);
}

void print_casts() {
  fmt::print(
      "\n## Cast\n\nThe modes are those of `RoundMode`, without `CAST_`.\n\n"
      "| From | To | v200 | v220 | v300 | v350 |\n|---|---|---|---|---|---|\n");
  for (const DType from : kDTypes) {
    for (const DType to : kDTypes) {
      if (std::max(from, to) > DType::kF64) continue;
      const std::string modes = fmt::format(
          "{} | {} | {} | {}", cast_modes(from, to, "v200"), cast_modes(from, to, "v220"),
          cast_modes(from, to, "v300"), cast_modes(from, to, "v350"));
      if (modes != "- | - | - | -") fmt::print("| {} | {} | {} |\n", name(from), name(to), modes);
    }
  }
}

// By header, without those that the tables have.
void print_other_names(const std::set<std::string_view>& tabled) {
  std::map<std::string_view, std::set<std::string_view>> by_header;
  for (const auto& [name, header] : user::library_index().all_names()) {
    const std::string_view path = header.substr(kRoot.size());
    const bool is_ours = name.starts_with("TILETUNE") || name.starts_with("Tiletune");
    if (!is_ours && !tabled.contains(name)) by_header[path].insert(name);
  }
  for (const bool of_host : {false, true}) {
    fmt::print("\n## {}\n\n| Header in `{}` | Names |\n|---|---|\n",
               of_host ? "Host functions and types" : "Other calls, classes, structs and constants",
               kRoot);
    for (const auto& [header, names] : by_header) {
      if (header.starts_with("host/") == of_host)
        fmt::print("| `{}` | `{}` |\n", header, fmt::join(names, "`, `"));
    }
  }
}

void print_unemulated() {
  fmt::print(R"(
## Not emulated

Each of these is refused with its name and line; `*` stands for any ending. Code for another unit of the same
chip is refused only when a vector core reaches it, so it may stand under `if ASCEND_IS_AIC`.

| What | Refused | Names |
|---|---|---|
)");
  // In the order of Unemulated::Home.
  constexpr std::array kWhen{
      "When reached", "When reached on a 950, else when compiled", "When compiled for another chip",
      "When compiled for another chip; on a 950, those that are not listed above when reached",
      "When compiled"};
  for (const user::Unemulated& group : user::unemulated_groups())
    fmt::print("| {}{} | {} | `{}` |\n", static_cast<char>(std::toupper(group.what[0])),
               group.what + 1, kWhen.at(static_cast<std::size_t>(group.home)),
               fmt::join(split(group.names, " "), "`, `"));
}

void print_page() {
  std::vector<Row> basic = probed_calls();
  std::vector<Row> library;
  for (const Declared& one : kDeclared)
    (is_basic(one.header) ? basic : library).push_back(row_of(one.call));
  std::set<std::string_view> tabled;
  for (const auto* calls : {&basic, &library}) {
    for (const Row& call : *calls) {
      for (const std::string_view word : split(call.name, ", (<")) tabled.insert(word);
    }
  }
  fmt::print("{}", kIntroduction);
  print_table("Basic calls", basic);
  print_casts();
  print_table("The high-level library", library);
  print_other_names(tabled);
  print_unemulated();
}

}  // namespace
}  // namespace tiletune::reference

int main() { tiletune::reference::print_page(); }
