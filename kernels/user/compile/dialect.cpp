#include "kernels/user/compile/dialect.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "base/embedded.h"
#include "base/process.h"
#include "base/text.h"
#include "kernels/user/compile/call_types.h"
#include "kernels/user/compile/diagnosis.h"
#include "kernels/user/compile/repairs.h"

namespace tiletune::user {
namespace {

struct DialectRule {
  std::string_view name;  // as dialect.query binds it
  std::string_view text;  // {0} is the code, and {1} the place of what it names
};

constexpr auto kDialectRules = std::to_array<DialectRule>({
    {"host", "{0} calls a host function from device code; mark the one at {1} __aicore__"},
    {"constructor", "device code calls a host constructor; mark the one at {1} __aicore__"},
    {"lambda",
     "{0} calls a lambda, which is host code; write __aicore__ after the parameters of the one at "
     "{1}"},
    {"system",
     "{0} uses the C or C++ library, which device code lacks; use Ascend C's calls, or write an "
     "__aicore__ function"},
    {"recursion", "{0} recurses, which device code cannot; write a loop"},
    {"half",
     "{0} computes with a 16-bit float, which the scalar unit cannot; widen it to float first"},
    {"bfloat16",
     "{0} converts a scalar bfloat16_t, which the vendor's compiler cannot; use ToFloat or "
     "ToBfloat16"},
    {"unsigned",
     "{0} casts between a float and an unsigned integer, which device code may not; go through "
     "int32_t or int64_t"},
    {"double",
     "{0} computes in double, which device code may not; use float, and write 0.5f for 0.5"},
    {"global",
     "{0} is a global variable, which device code may not use; make the one at {1} constexpr or "
     "__BLOCK_LOCAL__, or pass it"},
    {"heap", "device code has no new or delete; use a local variable, or a TBuf"},
    {"exception", "device code has no exceptions; return a status"},
    {"virtual", "{0} is a virtual call, which device code cannot make; use a template"},
    {"mask", "{0} passes a const mask, and the vendor's call takes a uint64_t[]; remove the const"},
});

// The operators that the vendor ships for the chips with registers do all of this.
bool is_lifted(const DialectRule& rule, std::string_view code, const Features& chip) {
  return chip.vector_registers != 0 &&
         (rule.name == "half" || rule.name == "bfloat16" || rule.name == "unsigned" ||
          (rule.name == "system" &&
           (code.starts_with("std::abs(") || code.starts_with("std::min("))));
}

struct Binding {
  emu::Site site{"", 0};
  std::string_view code;  // its first line
};
using QueryMatch = std::map<std::string_view, Binding>;

// Each has `FILE:LINE:COLUMN: note: "NAME" binds here`, and `Binding for "NAME":` above the code.
std::vector<QueryMatch> matches_in(std::string_view output) {
  std::vector<QueryMatch> matches;
  const std::vector<std::string_view> lines = split(output, "\n");
  for (std::size_t i = 0; i + 1 < lines.size(); ++i) {
    if (lines[i].starts_with("Match #")) matches.emplace_back();
    const std::vector<std::string_view> parts = split(lines[i], "\"");
    if (matches.empty() || parts.size() != 3) continue;
    if (parts[2].ends_with("binds here")) matches.back()[parts[1]].site = site_in(lines[i]);
    if (parts[0].starts_with("Binding for")) matches.back()[parts[1]].code = lines[i + 1];
  }
  return matches;
}

std::string quoted_code(std::string_view code) {
  constexpr std::size_t kLongest = 60;
  const std::string plain = with_plain_types(code);
  return fmt::format("`{}{}`", plain.substr(0, kLongest), plain.size() > kLongest ? "..." : "");
}

struct Offence {
  emu::Site site;
  std::string text;
  // One word is missing or too much, and mending it cannot change what the kernel does.
  bool is_spelling = false;
};

std::optional<Offence> offence_in(QueryMatch match, const Sources& sources, const Features& chip) {
  if (const auto call = match.find("typed"); call != match.end()) {
    const std::string_view name = call->second.code.substr(0, call->second.code.find('<'));
    const auto refusal = type_refused_when_built(split(name, ": ").back(),
                                                 with_plain_types(match["element"].code), chip);
    return refusal ? std::optional(Offence{call->second.site, *refusal}) : std::nullopt;
  }
  const emu::Site named = match["named"].site;
  for (const DialectRule& rule : kDialectRules) {
    const auto bound = match.find(rule.name);
    if (bound == match.end() || is_lifted(rule, bound->second.code, chip)) continue;
    // The tree does not show an address space, and a variable that has one is allowed.
    const std::string_view declaration = sources.line(named.file, named.line);
    const auto has = [&](const char* word) { return declaration.find(word) != std::string::npos; };
    if (rule.name == "global" && (has("__gm__") || has("__ubuf__") || has("_local"))) continue;
    return Offence{bound->second.site,
                   fmt::format(fmt::runtime(rule.text), quoted_code(bound->second.code),
                               emu::to_string(named)),
                   rule.name == "lambda" || rule.name == "mask" || rule.name == "global"};
  }
  return std::nullopt;
}

// GCC must be lenient for the sake of templates, and then lets these through too.
std::vector<Offence> lost_consts(const Exited& clang, const Sources& sources,
                                 const Features& chip) {
  std::vector<Offence> offences;
  for (const Complaint& complaint : complaints_of(clang, sources, chip)) {
    if (complaint.text.ends_with("but function is not marked const"))
      offences.push_back(
          {complaint.site,
           fmt::format("{}; remove the const from the object", with_plain_types(complaint.text)),
           true});
    if (complaint.text.ends_with("no matching member function for call to 'FreeTensor'"))
      offences.push_back({complaint.site,
                          "the vendor's FreeTensor takes a variable, and one that is not const",
                          true});
  }
  return offences;
}

// The first, with the lines of some others, so that the user need not run again for each.
emu::Fault fault_for(std::vector<Offence> offences) {
  constexpr std::size_t kMostOthers = 5;
  const bool may_run = std::ranges::all_of(offences, &Offence::is_spelling);
  const auto place = [](const Offence& one) {
    return std::tuple(one.is_spelling, std::string_view(one.site.file), one.site.line);
  };
  std::ranges::stable_sort(offences, {}, place);
  const auto same = [&](const Offence& a, const Offence& b) { return place(a) == place(b); };
  offences.erase(std::unique(offences.begin(), offences.end(), same), offences.end());
  std::string message =
      fmt::format("{}: {}{}", emu::to_string(offences[0].site),
                  may_run ? "this will not build for the chip: " : "", offences[0].text);
  for (std::size_t i = 1; i < std::min(offences.size(), kMostOthers + 1); ++i)
    message += (i == 1 ? ". The vendor's compiler also refuses " : ", ") +
               emu::to_string(offences[i].site);
  if (offences.size() > kMostOthers + 1) message += " and more";
  return {emu::FaultCode::kUnsupported, may_run ? emu::Severity::kWarning : emu::Severity::kError,
          offences[0].site, message};
}

}  // namespace

DialectCheck check_dialect(const std::vector<std::string>& arguments,
                           const std::filesystem::path& ours, const Sources& sources,
                           const Features& chip) {
  constexpr std::chrono::minutes kLimit{2};
  const ScratchFolder work;
  write_atomically({{work / "dialect.query",
                     fmt::format("let ours isExpansionInFileMatching(\"/{0}/\")\n"
                                 "let basic isExpansionInFileMatching(\"/{0}/.*/detail/\")\n"
                                 "let typedCalls hasAnyName(\"{1}\")\n{2}",
                                 ours.filename().string(), fmt::join(typed_calls(), "\", \""),
                                 embedded_text("kernels/user/compile/dialect.query"))}});
  const char* chosen = std::getenv("CLANG_QUERY");
  // Templates are parsed only when they are used, which spares most of our headers.
  std::vector<std::string> command{chosen != nullptr && *chosen != '\0' ? chosen : "clang-query",
                                   "-f",
                                   work / "dialect.query",
                                   arguments[0],
                                   "--",
                                   "-std=c++17",
                                   "-w",
                                   "-Wno-narrowing",
                                   "-ferror-limit=0",
                                   "-fno-caret-diagnostics",
                                   "-fno-spell-checking",
                                   "-fdelayed-template-parsing",
                                   "-DTILETUNE_DIALECT_CHECK",
                                   fmt::format("-D{}", kAllOverloads),
                                   fmt::format("-D{}", kEmptyAsserts)};
  command.insert(command.end(), arguments.begin() + 1, arguments.end());
  const Exited clang = run_program(command, kLimit);
  if (!clang.failure.empty())
    return {.not_run = fmt::format(
                "the kernel was not checked for what only the vendor's compiler refuses, since {}: "
                "{}. Install clang-tools, or name its clang-query in CLANG_QUERY",
                command[0], clang.failure)};
  std::vector<Offence> offences = lost_consts(clang, sources, chip);
  for (const QueryMatch& match : matches_in(clang.output)) {
    if (auto offence = offence_in(match, sources, chip)) offences.push_back(*std::move(offence));
  }
  if (offences.empty()) return {};
  return {.fault = fault_for(std::move(offences))};
}

}  // namespace tiletune::user
