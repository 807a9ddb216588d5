#include "kernels/user/compile/repairs.h"

#include <utility>

#include "base/text.h"
#include "kernels/user/compile/library_index.h"

namespace tiletune::user {

bool Repairs::learn_from(const Exited& compiler) {
  const std::size_t known = templates_.size() + refusals_.size();
  for (const Complaint& complaint : complaints_of(compiler, sources_)) {
    const emu::Site site = complaint.site;
    const std::string_view name = complaint.undeclared_name();
    if (complaint.group != nullptr && complaint.group->is_elsewhere) {
      const std::string what = fmt::format("{}, and tiletune does not emulate {}",
                                           complaint.unemulated, complaint.group->what);
      refusals_.try_emplace(
          {site.file, site.line, std::string(name.empty() ? complaint.unemulated : name)},
          fmt::format("::tiletune::ascendc::core().refuse(::tiletune::emu::Refusal::kUnsupported, "
                      "{}, {{{}, {}}});",
                      c_string(what), c_string(site.file), site.line));
    } else if (library_index().declares(name)) {
      templates_.emplace(name);
    }
  }
  if (std::exchange(lacks_overloads_, false)) {
    flags_.push_back(fmt::format("-D{}", kAllOverloads));
    return true;
  }
  if (templates_.size() + refusals_.size() != known) return true;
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
  return text + with_blocks_cut_short(preprocessed, refusals_);
}

}  // namespace tiletune::user
