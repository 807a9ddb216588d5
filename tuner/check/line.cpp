#include "tuner/check/line.h"

#include "base/errors.h"
#include "kernels/project/launch/launch.h"
#include "planner/user/planner.h"

namespace tiletune::check {

std::optional<std::int64_t> HostView::number(const std::string& name) const {
  const auto found = numbers.find(name);
  return found == numbers.end() ? std::nullopt : std::optional(found->second);
}

HostView view_of_host(const project::Project& project, const Pattern& pattern,
                      const project::Call& like, const Point& point) {
  try {
    const project::Call call =
        pattern.call_at(project, like, point, Pattern::Outputs::kMayBeCopied);
    const framework::Answer answer = project.ask(framework::Question::kTile, call);
    const Candidate candidate = project::candidate_of(project, call, answer);
    const user::Instance& instance = user::instance_of(candidate);
    HostView view{HostView::State::kAnswered,
                  answer.tiling_key,
                  {{kBlockCount, answer.block_dim}},
                  answer.tiling_data,
                  instance.defines};
    for (const Field& field : instance.numbers) {
      if (const auto* whole = std::get_if<std::int64_t>(&field.value))
        view.numbers[field.name] = *whole;
    }
    return view;
  } catch (const project::HostFailed& failure) {
    return {failure.is_refusal()                             ? HostView::State::kRefused
            : failure.fault.code == emu::FaultCode::kTimeout ? HostView::State::kHung
                                                             : HostView::State::kCrashed};
  } catch (const InputError&) {
    return {};  // InferShape has given a shape that cannot be
  }
}

Line::Line(const project::Project& project, const Pattern& pattern, const project::Call& like,
           Point through, std::size_t symbol)
    : project_(project),
      pattern_(pattern),
      like_(like),
      through_(std::move(through)),
      index_(symbol),
      symbol_(pattern.symbols()[symbol]) {}

void Line::learn_step() {
  const auto is_refused = [&](std::int64_t extent) {
    return extent < symbol_.least || ask(extent).state == HostView::State::kRefused;
  };
  for (std::int64_t step = symbol_.step; step <= symbol_.start && symbol_.start % step == 0;
       step *= 2) {
    if (is_refused(symbol_.start + step) && is_refused(symbol_.start - step)) continue;
    symbol_.step = step;
    return;
  }
}

Point Line::at(std::int64_t extent) const {
  Point point = through_;
  point[index_] = extent;
  return point;
}

std::int64_t Line::elements_at(std::int64_t extent) const { return pattern_.elements(at(extent)); }

std::int64_t Line::extent_with(std::int64_t elements) const {
  return symbol_.fitted(bisect(0, symbol_.fitted(2 * elements), [&](std::int64_t extent) {
    return elements_at(extent) >= elements;
  }));
}

const HostView& Line::ask(std::int64_t extent) {
  const auto [view, is_new] = views_.try_emplace(extent);
  if (is_new && !hangs_at_) {
    view->second = view_of_host(project_, pattern_, like_, at(extent));
    if (view->second.state == HostView::State::kHung) hangs_at_ = extent;
  }
  return view->second;
}

std::int64_t Line::bisect(std::int64_t low, std::int64_t high,
                          const std::function<bool(std::int64_t)>& holds) const {
  while (high - low > symbol_.step) {
    const std::int64_t middle = low + round_up((high - low) / 2, symbol_.step);
    (holds(middle) ? high : low) = middle;
  }
  return high;
}

}  // namespace tiletune::check
