#include "kernels/user/compile/diagnosis.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

#include "base/text.h"

namespace tiletune::user {
namespace {

std::vector<std::string_view> words_in(std::string_view text) {
  return split(text, " :;,.()<>{}[]/&*=\"'\xe2\x80\x98\x99");
}

bool has_any(std::string_view text, std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(
      phrases, [&](std::string_view one) { return text.find(one) != std::string_view::npos; });
}

// An undeclared name is in the complaint. One that breaks the syntax is only in the line.
void find_unemulated(Complaint& complaint, std::string_view source_line, const Features& chip) {
  const std::string_view text = complaint.text.substr(0, complaint.text.find("did you mean"));
  const bool breaks_syntax = has_any(text, {"expected", "does not name", "unknown type"});
  if (!breaks_syntax && !has_any(text, {"declar", "not a member", "no member", "No such file",
                                        "not found", "no template", "not a namespace"}))
    return;
  for (const std::string_view place : {text, breaks_syntax ? source_line : std::string_view()}) {
    for (const std::string_view word : words_in(place)) {
      const Unemulated* group = unemulated_group_of(word);
      if (group == nullptr ||
          (group->home == Unemulated::Home::kRegisterUnit && group->is_on(chip)))
        continue;
      complaint.group = group;
      complaint.unemulated = word;
      return;
    }
  }
}

std::string with_remedy(std::string_view complaint, const Remedies& remedies) {
  const char* remedy = "";
  if (complaint.ends_with("No such file or directory") || complaint.ends_with("file not found"))
    remedy = remedies.for_missing_header;
  if (has_any(complaint, {"FreeTensor(const ", "cannot bind non-const lvalue reference"}))
    remedy = "; the vendor's call takes a variable, and one that is not const";
  return with_plain_types(complaint) + remedy;
}

std::string why_refused(const Complaint& complaint, const Features& chip) {
  using enum Unemulated::Home;
  const Unemulated& group = *complaint.group;
  if (group.home == kLaterCalls && group.is_on(chip)) return "tiletune does not emulate it";
  if (group.home != kLaterCalls && group.home != kRegisterUnit)
    return fmt::format("tiletune does not emulate {}", group.what);
  return fmt::format("{} lacks {}; choose a device such as ascend950pr", chip.name, group.what);
}

}  // namespace

emu::Site site_in(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ":");
  const auto line = parts.size() < 2 ? std::nullopt : to_integer(split(parts[1], " ")[0]);
  return {kept_name(parts[0]), static_cast<int>(line.value_or(0))};
}

std::string with_plain_types(std::string_view text) {
  std::string plain(text);
  for (const auto& [from, to] :
       {std::pair<std::string_view, std::string_view>{"tiletune::ascendc::api::", ""},
        {"tiletune::ascendc::", ""},
        {"tiletune::emu::", ""},
        {"AscendC::", ""},
        {" >", ">"},
        {"Float16<Float16Format<10>>", "half"},
        {"Float16<Float16Format<7>>", "bfloat16_t"},
        {".operator float()", ""},
        {"this->", ""}}) {
    for (std::size_t at = plain.find(from); at != std::string::npos;
         at = plain.find(from, at + 1)) {
      if (from != " >" || plain[at - 1] == '>') plain.replace(at, from.size(), to);
    }
  }
  return plain;
}

std::string_view Complaint::undeclared_name() const {
  const std::vector<std::string_view> words = words_in(text.substr(0, text.find(';')));
  const auto first = std::ranges::find_if(words, is_identifier);
  if (has_any(text, {"was not declared in this scope"})) return *first;
  const auto named = std::ranges::find(words, "named");
  const auto member =
      std::find_if(named + (named != words.end() ? 1 : 0), words.end(), is_identifier);
  return member != words.end() ? *member : std::string_view();
}

std::vector<Complaint> complaints_of(const Exited& compiler, const Sources& sources,
                                     const Features& chip) {
  constexpr std::string_view kError = "error: ";
  std::vector<Complaint> complaints;
  emu::Site users_site;
  for (const std::string_view line : split(compiler.errors, "\n")) {
    const emu::Site site = site_in(line);
    const std::string_view source_line = sources.line(site.file, site.line);
    if (!source_line.empty()) users_site = site;
    const std::size_t at = line.find(kError);
    if (at == std::string_view::npos) continue;
    const bool is_generated = site.file == kGeneratedFile;
    complaints.push_back({users_site.line != 0 && !is_generated ? users_site : site,
                          line.substr(at + kError.size())});
    find_unemulated(complaints.back(), source_line, chip);
  }
  return complaints;
}

const char* kept_name(std::string_view file) {
  static std::mutex mutex;
  static std::set<std::string> names;
  const std::lock_guard lock(mutex);
  return names.emplace(file).first->c_str();
}

emu::Fault diagnose(const Exited& compiler, const Sources& sources, const Features& chip,
                    const Remedies& remedies) {
  const std::vector<Complaint> complaints = complaints_of(compiler, sources, chip);
  if (complaints.empty())
    return {emu::FaultCode::kCompile,
            emu::Severity::kError,
            {},
            fmt::format("the compiler failed: {}; {}", compiler.failure,
                        trim(compiler.errors).substr(0, 300))};
  const auto refused = std::ranges::find_if(complaints, &Complaint::group);
  const Complaint& chosen = refused != complaints.end() ? *refused : complaints[0];
  const std::string place =
      chosen.site.file == kGeneratedFile ? remedies.generated_code : emu::to_string(chosen.site);
  const emu::Site site =
      sources.line(chosen.site.file, chosen.site.line).empty() ? emu::Site{} : chosen.site;
  if (chosen.group != nullptr)
    return {emu::FaultCode::kUnsupported, emu::Severity::kError, site,
            fmt::format("{}: {} is not supported: {}", place, chosen.unemulated,
                        why_refused(chosen, chip))};
  return {emu::FaultCode::kCompile, emu::Severity::kError, site,
          fmt::format("{}: it does not compile: {}", place, with_remedy(chosen.text, remedies))};
}

emu::Site site_of(const std::filesystem::path& library, std::span<const std::uintptr_t> frames,
                  const IsUsers& is_users) {
  const std::map<std::uintptr_t, emu::Site> sites = sites_of(library, frames, is_users);
  for (const std::uintptr_t frame : frames) {
    if (sites.at(frame).line != 0) return sites.at(frame);
  }
  return {};
}

std::map<std::uintptr_t, emu::Site> sites_of(const std::filesystem::path& library,
                                             std::span<const std::uintptr_t> offsets,
                                             const IsUsers& is_users) {
  std::map<std::uintptr_t, emu::Site> sites;
  if (offsets.empty()) return sites;
  std::vector<std::string> command{"addr2line", "--inlines", "--addresses", "--exe", library};
  for (const std::uintptr_t offset : offsets) {
    command.push_back(fmt::format("{:x}", offset));
    sites[offset] = {};
  }
  // Each address is followed by its places, the innermost first.
  const std::string places = run_program(command, std::chrono::seconds(10)).output;
  std::uintptr_t offset = 0;
  for (const std::string_view place : split(places, "\n")) {
    if (place.starts_with("0x")) offset = std::strtoull(place.data(), nullptr, 16);
    const emu::Site site = site_in(place);
    if (site.line != 0 && is_users(site) && sites[offset].line == 0) sites[offset] = site;
  }
  return sites;
}

}  // namespace tiletune::user
