#include "kernels/emulator/registers/effect.h"

#include <algorithm>
#include <span>

#include "kernels/emulator/checks/ub_access.h"
#include "kernels/emulator/core/instructions.h"

namespace tiletune::emu {
namespace {

using Role = FunctionEffect::Role;

// Where the bytes end that fill the register's first `used_bytes`.
std::int64_t end_of_used(const RegisterAccess& load, int used_bytes) {
  const Span& span = load.span;
  const std::int64_t used = used_bytes - load.part.offset;
  if (used >= load.part.bytes) return span.end;
  if (used <= 0) return span.begin;
  if (span.pitch_bytes == 0) {
    const std::int64_t bytes = ceil_div(used * span.run_bytes, load.part.bytes);
    return std::min(span.end, span.begin + round_up(bytes, load.part.granule_bytes));
  }
  const std::int64_t runs = (span.end - span.begin - span.run_bytes) / span.pitch_bytes + 1;
  return span.begin + (ceil_div(used * runs, load.part.bytes) - 1) * span.pitch_bytes +
         span.run_bytes;
}

void confine_load(VectorFunction& function, RegisterAccess& load) {
  const Liveness::Use use = function.liveness().use_of(load.value);
  const std::int64_t surely = end_of_used(load, use.surely);
  const std::int64_t perhaps = end_of_used(load, use.perhaps);
  if (surely > std::max(load.home.end, load.span.begin) &&
      load.kind != RegisterAccess::Kind::kNominal) {
    function.report_forgivable(FaultCode::kBounds, load.label.site,
                               "{} reads {}, but its buffer ends at {}, and the lanes beyond that "
                               "reach a store as garbage; mask them off, or enlarge the buffer",
                               load.label.name, UbBytes{load.span.begin, surely}, load.home.end);
  }
  // A load of which anything is kept is taken to be there for its first element at least.
  const std::int64_t needed =
      std::max(surely, std::min(perhaps, load.span.begin + load.part.granule_bytes));
  load.needed_end = static_cast<std::int32_t>(needed);
  load.span = cut_at(load.span, std::min(perhaps, load.home.end));
}

void confine_store(VectorFunction& function, RegisterAccess& store) {
  store.needed_end = static_cast<std::int32_t>(store.span.end);
  if (store.span.end <= store.home.end || store.kind == RegisterAccess::Kind::kNominal) return;
  function.core().faults->error(FaultCode::kBounds, store.label.site,
                                "{} writes {}, but its buffer ends at {}; mask off the lanes "
                                "beyond the data, or enlarge the buffer",
                                store.label.name, UbBytes{store.span.begin, store.span.end},
                                store.home.end);
}

// Makes one span of the two if that adds no byte. Two lone runs are joined only `across_gaps`.
bool join(Span& span, const Span& next, bool across_gaps) {
  if (span.pitch_bytes == 0 && next.pitch_bytes == 0) {
    if (next.begin <= span.end && span.begin <= next.end) {
      const std::int64_t begin = std::min(span.begin, next.begin);
      span = Span::dense(begin, std::max(span.end, next.end) - begin);
      return true;
    }
    if (!across_gaps || span.run_bytes != next.run_bytes || next.begin < span.begin) return false;
    span = Span::strided(span.begin, span.run_bytes, next.begin - span.begin, 2);
    return true;
  }
  const std::int64_t pitch_bytes = span.pitch_bytes;
  if (pitch_bytes == 0 || (next.pitch_bytes != 0 && next.pitch_bytes != pitch_bytes)) return false;
  const std::int64_t last_run = span.end - span.run_bytes;
  if (next.run_bytes == span.run_bytes && next.begin == last_run + pitch_bytes) {
    span.end = next.end;
    return true;
  }
  const std::int64_t shift = next.begin - span.begin;
  if (shift < 0 || shift > span.run_bytes || next.end - next.run_bytes != last_run + shift)
    return false;
  span = Span::strided(span.begin, std::max(span.run_bytes, shift + next.run_bytes), pitch_bytes,
                       (last_run - span.begin) / pitch_bytes + 1);
  return true;
}

void join_all(std::vector<Span>& spans) {
  std::ranges::sort(spans);
  for (const bool across_gaps : {false, true}) {
    std::size_t last = 0;
    for (std::size_t next = 1; next < spans.size(); ++next) {
      if (!join(spans[last], spans[next], across_gaps)) spans[++last] = spans[next];
    }
    spans.resize(last + 1);
  }
}

bool is_same_line(Site a, Site b) { return a.line == b.line && a.file == b.file; }

void keep_history(CoreState& core, const FunctionEffect::Part& part, Site site) {
  if (part.role == Role::kWrite) core.ub.note_write(part.span);
  if (part.access() == Access::kWrite) return;
  if (core.ub.note_read(part.span) || part.role == Role::kPossibleRead) return;
  core.faults->warn(FaultCode::kUninit, site,
                    "{} reads undefined bytes within {}, and their lanes reach a store",
                    part.label.name, UbBytes{part.span.begin, part.span.end});
}

}  // namespace

void confine_accesses(VectorFunction& function, AccessLog& log) {
  for (RegisterAccess& access : log.accesses)
    access.writes() ? confine_store(function, access) : confine_load(function, access);
}

void EffectBuilder::build(const AccessLog& log, const FunctionKey& call, FunctionEffect& effect) {
  call_ = &call;
  used_ = latest_ = 0;
  effect.depends_on_data = false;
  for (const RegisterAccess& access : log.accesses) {
    const Span& span = access.span;
    if (access.kind == RegisterAccess::Kind::kNominal) effect.depends_on_data = true;
    if (span.run_bytes == 0) continue;
    if (access.kind == RegisterAccess::Kind::kNominal) {
      add(access, access.writes() ? Role::kPossibleWrite : Role::kPossibleRead, span);
    } else if (access.writes()) {
      add(access, Role::kWrite, span);
    } else {
      add(access, access.rereads ? Role::kReread : Role::kRead, cut_at(span, access.needed_end));
      if (span.end > access.needed_end) add(access, Role::kPossibleRead, span);
    }
  }

  effect.parts.clear();
  effect.footprint.clear();
  for (Group& group : std::span(groups_).first(used_)) {
    join_all(group.spans);
    for (const Span& span : group.spans) {
      effect.parts.emplace_back(group.common).span = span;
      if (!group.is_by_data) effect.footprint.add(group.common.access(), span);
    }
  }
  std::ranges::stable_sort(effect.parts, {}, &FunctionEffect::Part::role);
}

void EffectBuilder::add(const RegisterAccess& access, Role role, const Span& span) {
  constexpr std::size_t kMostTried = 4;  // unrolled code walks several runs from one line
  const bool is_by_data = access.kind == RegisterAccess::Kind::kByData;
  // A loop meets its groups in turn.
  for (std::size_t tried = 0; tried < used_; ++tried) {
    if (++latest_ >= used_) latest_ = 0;
    Group& group = groups_[latest_];
    if (!is_same_line(group.common.label.site, access.label.site) || group.common.role != role ||
        group.common.end_of_buffer != access.home.end || group.is_by_data != is_by_data)
      continue;
    for (Span& known : std::span(group.spans).last(std::min(kMostTried, group.spans.size()))) {
      if (join(known, span, false)) return;
    }
    return group.spans.push_back(span);
  }
  if (role == Role::kWrite) check_crossing(access);
  if (used_ == groups_.size()) groups_.emplace_back();
  Group& group = groups_[latest_ = used_++];
  group.common = {{}, access.home.end, role, access.label};
  group.is_by_data = is_by_data;
  group.spans.assign(1, span);
}

// A pointer does not say which buffer it came from. But a line whose stores fill one buffer and go
// straight on into the next has overrun, unless the kernel may have meant both.
void EffectBuilder::check_crossing(const RegisterAccess& store) const {
  CoreState& core = function_.core();
  const std::int64_t border = store.span.begin;
  const bool crosses =
      std::ranges::any_of(std::span(groups_).first(used_), [&](const Group& group) {
        return group.common.role == Role::kWrite && group.common.end_of_buffer == border &&
               is_same_line(group.common.label.site, store.label.site) &&
               group.spans.back().end == border;
      });
  if (!crosses) return;
  const auto is_passed = [&](std::int64_t end_of_buffer) {
    return std::ranges::any_of(std::span(call_->arguments, call_->words), [&](std::uint64_t word) {
      const std::optional<std::int64_t> address = address_in_ub(word);
      return address && core.queues.home_of(*address).end == end_of_buffer;
    });
  };
  if (core.queues.is_held(store.home) && (is_passed(store.home.end) || !is_passed(border))) return;
  core.faults->error(FaultCode::kBounds, store.label.site,
                     "{} fills its buffer and goes on into the next, at {}; check the count of its "
                     "loop and its mask, or enlarge the buffer",
                     store.label.name, UbBytes{border});
}

bool still_holds(const CoreState& core, const FunctionEffect& effect) {
  return std::ranges::all_of(effect.parts, [&](const FunctionEffect::Part& part) {
    return core.queues.home_of(part.span.begin).end == part.end_of_buffer;
  });
}

void issue_function(CoreState& core, const FunctionEffect& effect, const Label& label) {
  count_vector_call(core, label);
  // An effect that is recalled within the library may have been made for another line.
  const bool is_in_library = running_core.library_call.name != nullptr;
  for (const FunctionEffect::Part& part : effect.parts) {
    const Site site = is_in_library ? label.site : part.label.site;
    if (part.role < Role::kPossibleRead)
      core.queues.check_held(core.queues.home_of(part.span.begin), site);
    touch_for_hazards(core, {Pipe::kVector, Space::kUb, part.access(), part.span, site});
    if (core.computes()) keep_history(core, part, site);
  }
  occupy_vector_pipe(core, effect.footprint, effect.work, label);
}

}  // namespace tiletune::emu
