#include "kernels/emulator/vector/mask.h"

namespace tiletune::emu {

using Form = MaskArgument::Form;

std::int64_t MaskState::checked_count(std::uint64_t count, Site site) const {
  if (count > INT32_MAX) {
    faults_->abort(FaultCode::kRange, site, "the element count {} is out of range",
                   static_cast<std::int64_t>(count));
  }
  return static_cast<std::int64_t>(count);
}

void MaskState::write(MaskArgument mask, int lanes_per_repeat, Site site) {
  now_.specified = true;
  if (mask.form != Form::kLanes) {
    now_.bits = LaneBits{mask.high} << 64 | mask.low;
    return;
  }
  if (now_.counter_mode) {
    faults_->warn(FaultCode::kMaskState, site,
                  "the scalar mask {} is expanded to bits, which counter mode reads as a count; "
                  "use SetVectorMask<T, MaskMode::COUNTER>",
                  mask.low);
  }
  now_.bits = lowest_lanes(std::min<std::int64_t>(checked_count(mask.low, site), lanes_per_repeat));
}

Lanes MaskState::lanes_of(MaskArgument mask, std::int64_t repeats, int lanes_per_repeat,
                          Site site) const {
  const std::int64_t count = checked_count(mask.low, site);
  return now_.counter_mode ? Lanes::counted(count, lanes_per_repeat)
                           : Lanes::masked(lowest_lanes(count), repeats, lanes_per_repeat);
}

Lanes MaskState::select_by_register(MaskArgument mask, std::int64_t repeats, int lanes_per_repeat,
                                    Site site) {
  if (mask.form != Form::kCurrent) {
    if (!is_changed_by(mask)) return lanes_of(mask, repeats, lanes_per_repeat, site);
    write(mask, lanes_per_repeat, site);
  } else if (!now_.specified) {
    faults_->warn(FaultCode::kMaskState, site,
                  "an earlier call left the mask register unspecified; set the mask first");
  }
  if (now_.counter_mode) {
    if (now_.bits >> 64 != 0) {
      faults_->abort(FaultCode::kMask, site, "the mask's high word must be 0 in counter mode");
    }
    return Lanes::counted(checked_count(static_cast<std::uint64_t>(now_.bits), site),
                          lanes_per_repeat);
  }
  if (!features_->empty_masks && (now_.bits & lowest_lanes(lanes_per_repeat)) == 0) {
    faults_->abort(FaultCode::kMask, site, "an empty mask is an error on {}", features_->name);
  }
  return Lanes::masked(now_.bits, repeats, lanes_per_repeat);
}

}  // namespace tiletune::emu
