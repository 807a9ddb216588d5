// Pooling and resizing, and their gradients, as one pass over the rows and one over the columns. A
// window of 13 by 13 then costs 26 steps, not 169.
#pragma once

#include "kernels/ops/common/transfers.asc.h"
#include "kernels/patterns/windows/strips.asc.h"
#include "kernels/patterns/windows/windows_tiling.h"

namespace tiletune::windows {

__aicore__ inline float ratio(int64_t a, int64_t b) {
  return static_cast<float>(static_cast<int32_t>(a)) / static_cast<float>(static_cast<int32_t>(b));
}

// Of a source in a result, both of the forward op.
__aicore__ inline float weight_of(uint32_t fold, const Lines& l, int64_t result, int64_t source) {
  if (fold == kMean) return ratio(1, span_of(l, result).size());
  if (fold == kPaddedMean) {
    const Span all = padded_span(l, result);
    return ratio(1, clamped(all.end, 0, l.sources + l.padding_after) - all.first);
  }
  if (fold != kBlend) return 1;
  const int64_t away =
      clamped(l.step * result + l.begin, 0, (l.sources - 1) * l.divisor) - source * l.divisor;
  return ratio(l.divisor - (away < 0 ? -away : away), l.divisor);
}

class Pass {
 public:
  __aicore__ Pass(const Dims& d, const Lines& forward, Span read, Span written)
      : d_(d), forward_(forward), lines_(directed(d, forward)), read_(read), written_(written) {}

  // Each round gives every line one more term, so only rounds need a barrier between them.
  // Neighbouring lines with neighbouring sources share their instructions.
  __aicore__ void operator()(const Floats& to, const Floats& from, Strips line) const {
    for (uint32_t round = 0, rounds = 1; round < rounds; ++round) {
      for (int64_t i = written_.first, run = 1; i < written_.end; i += run) {
        const Term term = term_of(i, round);
        uint32_t most_terms = term.terms;
        for (run = 1; i + run < written_.end; ++run) {
          const Term next = term_of(i + run, round);
          if (round >= term.terms || round >= next.terms || next.source != term.source + run ||
              next.weight != term.weight)
            break;
          most_terms = larger(most_terms, next.terms);
        }
        rounds = larger(rounds, most_terms);
        const Floats target = to[(i - written_.first) * line.lanes];
        Strips all = line;
        all.lanes *= run;
        if (round < term.terms) {
          apply(step_of(round, term), target, from[(term.source - read_.first) * line.lanes],
                term.weight, all);
        } else if (round == 0) {
          apply(Step::kFill, target, target, 0, {all.count, all.lanes, all.to_pitch, all.to_pitch});
        }
      }
      barrier();
    }
  }

 private:
  struct Term {
    uint32_t terms;  // of its line
    int64_t source;
    float weight;
  };

  __aicore__ Term term_of(int64_t line, uint32_t round) const {
    const Span span = span_of(lines_, line);
    if (round >= span.size()) return {span.size(), 0, 0};
    const int64_t source = span.first + round;
    return {span.size(), source,
            d_.is_gradient != 0 ? weight_of(d_.fold, forward_, source, line)
                                : weight_of(d_.fold, forward_, line, source)};
  }
  __aicore__ Step step_of(uint32_t round, const Term& term) const {
    if (round == 0) return Step::kScale;
    return d_.fold == kLargest ? Step::kMax : term.weight == 1 ? Step::kAdd : Step::kAddScaled;
  }

  const Dims& d_;
  const Lines& forward_;
  Lines lines_;
  Span read_;
  Span written_;
};

__aicore__ inline void filter(const Tiling& t, const Tile& tile, const Floats& to,
                              const Floats& from) {
  const Box &in = tile.read, &out = tile.written;
  const Floats between = in_ub<float>(t.areas[kBetween]);
  const Pass down(t.dims, t.dims.rows, in.rows, out.rows);
  const Pass across(t.dims, t.dims.columns, in.columns, out.columns);
  if (takes_columns_first(t.dims)) {
    across(between, from, {in.rows.size(), in.depth, out.row_lanes(), in.row_lanes()});
    down(to, between, {1, out.row_lanes()});
  } else {
    down(between, from, {1, in.row_lanes()});
    across(to, between, {out.rows.size(), in.depth, out.row_lanes(), in.row_lanes()});
  }
}

}  // namespace tiletune::windows
