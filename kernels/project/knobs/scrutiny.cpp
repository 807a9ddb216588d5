#include "kernels/project/knobs/scrutiny.h"

#include <fmt/format.h>

#include <cmath>

#include "kernels/judge/element_codec.h"
#include "kernels/judge/test_data.h"
#include "kernels/project/call/host_reads.h"
#include "kernels/project/knobs/usual.h"
#include "kernels/project/launch/subject.h"
#include "planner/user/planner.h"

namespace tiletune::project::tuning {
namespace {

// From 1/64 to 16, evenly over the binades. The usual data lies between -1 and 2.
std::vector<std::byte> spread_values(const Operand& input, std::uint64_t seed, bool has_signs) {
  const DType type = input.type->stored_as;
  std::vector<float> values(element_count(input.stored().shape));
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::uint64_t bits = scrambled(seed, i);
    const float size = std::ldexp(1 + static_cast<float>(bits >> 41) * 0x1p-23F,
                                  static_cast<int>((bits >> 8 & 0xffff) % 10) - 6);
    values[i] = has_signs && (bits & 1) != 0 ? -size : size;
  }
  std::vector<std::byte> bytes(values.size() * size_bytes(type));
  encode_elements(type, values, bytes.data());
  return bytes;
}

double touched_bytes(const Outcome& outcome) {
  return outcome.run.traffic.allocated_bytes + outcome.run.traffic.bypassing_bytes;
}

}  // namespace

const emu::Fault* new_fault(const std::vector<emu::Fault>& faults,
                            const std::vector<emu::Fault>& known) {
  const auto found = std::ranges::find_if(faults, [&](const emu::Fault& fault) {
    return std::ranges::count(known, fault.code, &emu::Fault::code) == 0;
  });
  return found == faults.end() ? nullptr : &*found;
}

const Subject* Scrutiny::on_other_data() {
  constexpr std::uint64_t kFirstSeed = 1000;
  const std::lock_guard lock(mutex_);
  if (other_data_) return other_data_->get();
  for (const bool has_signs : {true, false}) {
    Call call = knobs_.call();
    bool any = false;
    for (std::size_t i = 0; i < call.inputs.size(); ++i) {
      Operand& input = call.inputs[i];
      if (input.type->stored_as > DType::kF32 || host_reads(knobs_.project(), knobs_.call(), i))
        continue;
      input.initial = spread_values(input, kFirstSeed + i, has_signs);
      any = true;
    }
    if (!any) break;
    for (Operand& output : call.outputs) output.expected.clear();
    std::unique_ptr<Subject> subject =
        make_subject(knobs_.adjustable(), std::move(call), Aim::kTune, subject_.problem.l2);
    if (!subject->verify(own_.candidate).rules_out())
      return other_data_.emplace(std::move(subject)).get();
  }
  return other_data_.emplace().get();
}

std::string Scrutiny::about_knob(const Knob& knob, const Outcome& outcome) const {
  if (knob.counts_buffers || (knob.sizes_buffers && knob.meaning == Meaning::kTiling)) return "";
  Fields put_back = outcome.candidate.knobs;
  put_back.set(knob.name, knob.own_value);
  Realized realized = knobs_.realize(put_back);
  auto* candidate = std::get_if<Candidate>(&realized);
  if (candidate == nullptr ||
      (knob.kind != Knob::Kind::kKernel && is_same_launch(*candidate, outcome.candidate)))
    return "";
  const Outcome other = subject_.time(std::move(*candidate));
  if (other.run.has_error() || !is_same_division(outcome, other)) return "";
  const emu::CoreProfile& ours = outcome.run.slowest;
  const emu::CoreProfile& theirs = other.run.slowest;
  const Cycles scalar = theirs.busy_cycles[emu::Pipe::kScalar];
  const bool computes_alike =
      ours.counts.vector == theirs.counts.vector &&
      std::abs(ours.busy_cycles[emu::Pipe::kScalar] - scalar) <= scalar / 50;
  const bool moves_otherwise =
      ours.counts.transfers != theirs.counts.transfers &&
      outcome.run.traffic.stored_bytes >= 0.9 * other.run.traffic.stored_bytes;
  if (knob.meaning == Meaning::kTiling && (computes_alike || moves_otherwise)) return "";
  return fmt::format(
      "{} changes neither the cores nor the buffers, so it seems to be part of the mathematics",
      knob.name);
}

// An op that reads only a part of its inputs reads a little more or less with each tiling.
std::string Scrutiny::about_traffic(const Outcome& outcome) const {
  double all_bytes = 0;
  for (const auto* side : {&knobs_.call().inputs, &knobs_.call().outputs}) {
    for (const Operand& one : *side) all_bytes += static_cast<double>(one.stored().bytes());
  }
  const double own_bytes = touched_bytes(own_);
  const double least_bytes = own_bytes >= all_bytes ? 0.999 * all_bytes : 0.9 * own_bytes;
  if (touched_bytes(outcome) >= least_bytes) return "";
  return "it leaves out a part of the tensors, which only happens not to matter on this data";
}

std::string Scrutiny::objection_to(const Candidate& candidate, const Verdict& verdict) {
  const std::vector<const Knob*> changed = knobs_.changed_in(candidate.knobs);
  if (changed.empty()) return "";
  if (const emu::Fault* fault = new_fault(verdict.faults, own_.verdict.faults))
    return "it draws a warning that the project's own tiling does not: " + to_string(*fault);
  const Outcome outcome = subject_.time(candidate);
  for (const Knob* knob : changed) {
    if (std::string why = about_knob(*knob, outcome); !why.empty()) return why;
  }
  if (own_.verdict.rules_out()) return "";
  if (std::string why = about_traffic(outcome); !why.empty()) return why;

  bool rounds_otherwise = verdict.max_error != own_.verdict.max_error;
  if (const Subject* subject = on_other_data()) {
    const Verdict other = subject->verify(candidate);
    if (other.rules_out()) return "on data of other sizes, " + other.failure;
    rounds_otherwise |= other.max_error != 0;
  }
  // Another order of a sum moves the last bits, but so does a shorter series.
  for (const Knob* knob : changed) {
    if (rounds_otherwise && knob->meaning != Meaning::kTiling && !knob->moves_blocks)
      return fmt::format("the results move a little, and {} may be part of the mathematics",
                         knob->name);
  }
  return "";
}

}  // namespace tiletune::project::tuning
