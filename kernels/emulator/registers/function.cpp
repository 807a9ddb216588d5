#include "kernels/emulator/registers/function.h"

#include <cstring>

namespace tiletune::emu {

void VectorFunction::begin(bool is_rehearsed, Site site) {
  if (++number_ == 0) number_ = 1;
  trace_.begin(number_, is_rehearsed);
  site_ = site;
  is_rehearsed_ = is_rehearsed;
  is_recallable_ = true;
  liveness_.clear();
  unwritten_reads_.clear();
}

void VectorFunction::report_unwritten() const {
  std::uint32_t number = 0;
  for (const Label& label : unwritten_reads_) {
    if (liveness_.use_of({0, ++number}).surely == 0) continue;
    report_forgivable(FaultCode::kRegister, label.site,
                      "{} reads a register that this vector function has not written, and the "
                      "result is stored; load it or fill it with Duplicate first",
                      label.name);
  }
}

void VectorFunction::refuse_length() const {
  core_->faults->abort(
      FaultCode::kTimeout, site_,
      "this vector function has issued {} instructions, which is all that tiletune "
      "follows; check the counts of its loops",
      kMostInstructions);
}

Version VectorFunction::read_unwritten(const VectorRegister& source, const Label& label) {
  fill_with_garbage(const_cast<VectorRegister&>(source));
  unwritten_reads_.push_back(label);
  return {0, static_cast<std::uint32_t>(unwritten_reads_.size())};
}

Version VectorFunction::read_unwritten(const MaskRegister& /*source*/, const Label& label) {
  core_->faults->error(FaultCode::kRegister, label.site,
                       "{} reads a mask that this vector function has not written; set it with "
                       "CreateMask or UpdateMask first",
                       label.name);
  return {};
}

void VectorFunction::fill_with_garbage(VectorRegister& vector) const {
  if (computes()) std::memset(vector.bytes, std::to_integer<int>(core_->garbage), kVectorBytes);
}

}  // namespace tiletune::emu
