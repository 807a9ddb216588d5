#include "kernels/user/compile/repairs.h"

#include <utility>

#include "base/text.h"
#include "kernels/user/compile/library_index.h"
#include "kernels/user/source/function_values.h"

namespace tiletune::user {
namespace {

// The function that GCC or clang could not fit to a pointer's type, if that is the complaint.
std::string_view unconverted_function(std::string_view complaint) {
  for (const std::string_view start :
       {"no matches converting function", "address of overloaded function"}) {
    if (!complaint.starts_with(start)) continue;
    for (const std::string_view word :
         split(complaint.substr(start.size()), " '\xe2\x80\x98\x99")) {
      if (!word.empty()) return word;
    }
  }
  return {};
}

std::string refusal_of(const Complaint& complaint) {
  const Unemulated& group = *complaint.group;
  const WordAt place{complaint.site.file, complaint.site.line, std::string(complaint.unemulated)};
  if (group.home == Unemulated::Home::kOtherUnit)
    return refusing("kUnsupported",
                    fmt::format("{}, and tiletune does not emulate {}", place.word, group.what),
                    place);
  return refusing("kUnemulated",
                  group.home == Unemulated::Home::kLaterCalls
                      ? place.word
                      : fmt::format("{} ({})", group.what, place.word),
                  place);
}

}  // namespace

bool Repairs::learn_from(const Exited& compiler) {
  const std::size_t known = templates_.size() + refusals_.size() + passed_calls_.size();
  for (const Complaint& complaint : complaints_of(compiler, sources_, chip_)) {
    const emu::Site site = complaint.site;
    const std::string_view name = complaint.undeclared_name();
    if (complaint.group != nullptr && complaint.group->is_on(chip_)) {
      refusals_.try_emplace(
          {site.file, site.line, std::string(name.empty() ? complaint.unemulated : name)},
          refusal_of(complaint));
    } else if (complaint.group == nullptr && library_index().declares(name)) {
      templates_.emplace(name);
    } else if (const std::string_view call = unconverted_function(complaint.text);
               library_index().declares(call)) {
      passed_calls_.emplace(call, fmt::format("# {} {}\n", site.line, c_string(site.file)));
    }
  }
  if (std::exchange(lacks_overloads_, false)) {
    flags_.push_back(fmt::format("-D{}", kAllOverloads));
    return true;
  }
  if (templates_.size() + refusals_.size() + passed_calls_.size() != known) return true;
  if (std::exchange(has_emptied_asserts_, true)) return false;
  flags_.push_back(fmt::format("-D{}", kEmptyAsserts));
  return sources_.mention("ASSERT") || sources_.mention("ASCENDC_ASSERT") ||
         sources_.mention("ASCENDC_DEBUG_ASSERT");
}

std::string Repairs::applied_to(std::string_view preprocessed) const {
  // Clang finds `ReduceSum<float>(a, ...)` by its arguments. GCC does so only once it has seen some
  // template of that name.
  std::string text;
  for (const std::string& name : templates_)
    text += fmt::format("template <class> void {}(struct TiletuneNever);\n", name);
  return text + with_adaptors(with_blocks_cut_short(preprocessed, refusals_), passed_calls_);
}

}  // namespace tiletune::user
