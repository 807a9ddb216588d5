#include "kernels/patterns/windows/reference.h"

#include <cmath>
#include <map>
#include <unordered_map>

#include "base/arithmetic.h"
#include "kernels/judge/element_codec.h"

namespace tiletune::windows {
namespace {

struct Tap {
  std::int64_t line;
  double weight;
  std::int64_t place;  // in its window
};
using Taps = std::vector<Tap>;

// The rows or the columns of the forward op.
class Side {
 public:
  Side(const Call& call, const Shapes& shapes, std::size_t axis) : call_(call), axis_(axis) {
    const std::size_t at = shapes.source.size() - (call.format == "nchw" ? 2 : 3) + axis;
    sources = shapes.source[at];
    results = shapes.result[at];
  }

  [[nodiscard]] std::int64_t window() const { return entry(call_.kernel, axis_, 1); }

  [[nodiscard]] Taps taps_of(std::int64_t result) const {
    if (call_.method == Method::kResize)
      return call_.mode.starts_with("linear") ? between_two(result) : Taps{{nearest(result), 1, 0}};
    const std::int64_t before = entry(call_.pads, axis_, 0);
    const std::int64_t start = result * entry(call_.stride, axis_, window()) - before;
    const Range padded =
        call_.method == Method::kAdaptive
            ? Range{result * sources / results, ceil_div((result + 1) * sources, results)}
            : Range{start, std::min(start + window(), sources + entry(call_.pads, axis_ + 2, 0))};
    const Range inside{std::max<std::int64_t>(padded.begin, 0), std::min(padded.end, sources)};
    const double weight =
        1.0 / static_cast<double>((call_.count_include_pad ? padded : inside).size());
    Taps taps;
    for (std::int64_t line = inside.begin; line < inside.end; ++line)
      taps.push_back({line, call_.method <= Method::kArgmax ? 1 : weight, line - start});
    return taps;
  }

  // For each result, or else for each source.
  [[nodiscard]] std::vector<Taps> all_taps(bool by_source) const {
    std::vector<Taps> all(by_source ? sources : results);
    for (std::int64_t result = 0; result < results; ++result) {
      for (const Tap& tap : taps_of(result)) {
        all[by_source ? tap.line : result].push_back(
            {by_source ? result : tap.line, tap.weight, tap.place});
      }
    }
    return all;
  }

  std::int64_t sources;
  std::int64_t results;

 private:
  static std::int64_t entry(const Extents& list, std::size_t at, std::int64_t otherwise) {
    return list.empty() ? otherwise : list[at % list.size()];
  }
  // The product comes first, so that a whole quotient is exact.
  [[nodiscard]] double scaled(double at) const {
    const std::int64_t ends = call_.align_corners ? 1 : 0;
    return at * static_cast<double>(sources - ends) /
           static_cast<double>(std::max<std::int64_t>(results - ends, 1));
  }
  [[nodiscard]] std::int64_t nearest(std::int64_t result) const {
    const auto at = static_cast<double>(result);
    if (call_.align_corners) return std::llround(scaled(at));
    return static_cast<std::int64_t>(scaled(call_.mode == "nearest_exact" ? at + 0.5 : at));
  }
  [[nodiscard]] Taps between_two(std::int64_t result) const {
    const double centre = call_.mode == "linear" && !call_.align_corners ? 0.5 : 0;
    const double at = std::max(0.0, scaled(static_cast<double>(result) + centre) - centre);
    const auto lower = static_cast<std::int64_t>(at);
    if (lower + 1 >= sources) return {{sources - 1, 1, 0}};
    return {{lower, 1 - (at - std::floor(at)), 0}, {lower + 1, at - std::floor(at), 0}};
  }

  Call call_;
  std::size_t axis_;
};

std::int64_t inner_of(const Call& call, const Shapes& shapes) {
  return call.format == "nchw" ? 1 : shapes.source.back();
}

class WindowsReference final : public Reference {
  static constexpr double kLimit = 1e-4;  // any would do, as the scales say what is allowed
  static constexpr double kExact = 1e-60;
  static constexpr std::size_t kDy = 1, kArgmax = 2;  // in the gradient of a maximum

  struct Element {
    double value = 0;
    double sizes = 0;  // of the terms; infinite if it may be anything
    std::int32_t index = -1;
    std::int32_t place = 0;
  };
  using Row = std::vector<Element>;

 public:
  WindowsReference(const Call& call, const Shapes& shapes, DType type, InputReader read)
      : call_(call),
        type_(type),
        read_(std::move(read)),
        down_(call, shapes, 0),
        across_(call, shapes, 1),
        rows_(down_.all_taps(call.is_gradient)),
        columns_(across_.all_taps(call.is_gradient)),
        inner_(inner_of(call, shapes)),
        words_(round_up(down_.results * across_.results, 16) + 16) {}

  void expect(std::size_t tensor, std::int64_t first, std::span<double> values,
              std::span<double> scales) override {
    const bool is_argmax =
        call_.method == Method::kArgmax && !call_.is_gradient && tensor == kArgmax;
    if (is_argmax && has_mask()) return expect_mask(first, values, scales);
    const std::int64_t length = std::ssize(columns_) * inner_;
    for (std::int64_t i = 0; i < std::ssize(values);) {
      const std::int64_t line = (first + i) / length;
      const Row& row = row_at(line);
      const std::size_t terms = rows_[line % std::ssize(rows_)].size();
      for (std::int64_t at = (first + i) % length; at < length && i < std::ssize(values);
           ++at, ++i) {
        values[i] = is_argmax ? row[at].index : row[at].value;
        scales[i] = is_argmax ? (std::isnan(row[at].value) ? kAnyValue : kExact)
                              : scale_of(row[at], terms * columns_[at / inner_].size());
      }
    }
  }

  [[nodiscard]] Tolerance tolerance(DataKind /*kind*/) const override {
    return {kLimit, takes_maxima()};
  }

 private:
  [[nodiscard]] bool has_mask() const { return call_.format == "nc1hwc0"; }
  [[nodiscard]] bool takes_maxima() const {
    return call_.method <= Method::kArgmax && !call_.is_gradient;
  }

  [[nodiscard]] double scale_of(const Element& element, std::size_t terms) const {
    if (takes_maxima() || (call_.mode.starts_with("nearest") && !call_.is_gradient)) return kExact;
    if (std::isinf(element.sizes)) return kAnyValue;
    const double steps = 4 + 2 * std::sqrt(terms);
    return (unit_in_last_place(type_, element.value) + steps * 0x1p-23 * element.sizes) / kLimit;
  }

  void expect_mask(std::int64_t first, std::span<double> values, std::span<double> scales) {
    const std::int64_t places = down_.window() * across_.window(), width = across_.results;
    for (std::int64_t i = 0; i < std::ssize(values); ++i) {
      const std::int64_t pixel = (first + i) % words_, plane = (first + i) / words_;
      values[i] = 0;
      scales[i] = kExact;
      if (pixel >= down_.results * width) continue;
      const Element* channels =
          &row_at(plane / places * down_.results + pixel / width)[pixel % width * 16];
      for (int channel = 0; channel < 16; ++channel) {
        if (channels[channel].place == plane % places) values[i] += 1 << channel;
        if (std::isnan(channels[channel].value)) scales[i] = kAnyValue;
      }
    }
  }

  const std::vector<float>& input_run(std::size_t tensor, std::int64_t first, std::int64_t count) {
    std::vector<float>& run = inputs_[{tensor, first}];
    if (run.empty()) {
      run.resize(count);
      read_(tensor, first, run);
      kept_ += count + 32;
    }
    return run;
  }

  // Lines count on through all images.
  const Row& row_at(std::int64_t line) {
    constexpr std::int64_t kMostKept = 1 << 20;
    if (const auto known = results_.find(line); known != results_.end()) return known->second;
    if (kept_ > kMostKept + 16 * std::ssize(columns_) * inner_) {
      results_.clear();
      inputs_.clear();
      kept_ = 0;
    }
    Row row(columns_.size() * inner_);
    kept_ += std::ssize(row) + 32;
    const std::int64_t image = line / std::ssize(rows_);
    for (const Tap& down : rows_[line % std::ssize(rows_)]) {
      if (takes_maxima()) {
        take_maxima(row, image, down);
      } else {
        add_terms(row, image, down, line % std::ssize(rows_));
      }
    }
    return results_[line] = std::move(row);
  }

  void take_maxima(Row& row, std::int64_t image, const Tap& down) {
    const std::int64_t length = across_.sources * inner_, window = across_.window();
    const std::vector<float>& x =
        input_run(0, (image * down_.sources + down.line) * length, length);
    for (std::int64_t column = 0; column < std::ssize(columns_); ++column) {
      for (const Tap& across : columns_[column]) {
        for (std::int64_t channel = 0; channel < inner_; ++channel) {
          Element& best = row[column * inner_ + channel];
          const double value = x[across.line * inner_ + channel];
          if (best.index >= 0 && value <= best.value) continue;
          if (std::isnan(best.value)) continue;
          best = {value, 0, static_cast<std::int32_t>(down.line * across_.sources + across.line),
                  static_cast<std::int32_t>(down.place * window + across.place)};
        }
      }
    }
  }

  // For each column of the window, what argmax has for one row of dy. Empty if there is none.
  std::vector<const float*> marks_of(std::int64_t image, const Tap& down) {
    std::vector<const float*> all;
    const std::int64_t width = across_.results, window = across_.window();
    for (std::int64_t place = 0; call_.method == Method::kArgmax && place < window; ++place) {
      const std::int64_t plane = (image * down_.window() + down.place) * window + place;
      all.push_back((has_mask()
                         ? input_run(kArgmax, plane * words_ + down.line * width, width)
                         : input_run(kArgmax, (image * down_.results + down.line) * width * inner_,
                                     width * inner_))
                        .data());
    }
    return all;
  }

  void add_terms(Row& row, std::int64_t image, const Tap& down, std::int64_t own_row) {
    const std::vector<const float*> marks = marks_of(image, down);
    const bool is_masked = has_mask();
    const std::int64_t height = call_.is_gradient ? down_.results : down_.sources;
    const std::int64_t length = (call_.is_gradient ? across_.results : across_.sources) * inner_;
    const std::vector<float>& x =
        input_run(marks.empty() ? 0 : kDy, (image * height + down.line) * length, length);
    const auto is_marked = [&](std::int64_t column, const Tap& across, std::int64_t channel) {
      const float* line = marks[across.place];
      if (is_masked) return (static_cast<int>(line[across.line]) >> channel & 1) != 0;
      return std::bit_cast<std::int32_t>(line[across.line * inner_ + channel]) ==
             own_row * across_.sources + column;
    };
    for (std::int64_t column = 0; column < std::ssize(columns_); ++column) {
      for (const Tap& across : columns_[column]) {
        const double weight = down.weight * across.weight;
        for (std::int64_t channel = 0; channel < inner_; ++channel) {
          if (!marks.empty() && !is_marked(column, across, channel)) continue;
          Element& sum = row[column * inner_ + channel];
          const double value = x[across.line * inner_ + channel];
          sum.value += weight * value;
          // A kernel may or may not multiply an infinity that has no weight.
          sum.sizes += std::isfinite(value) ? std::abs(weight * value) : weight == 0 ? HUGE_VAL : 0;
        }
      }
    }
  }

  Call call_;
  DType type_;
  InputReader read_;
  Side down_;
  Side across_;
  std::vector<Taps> rows_;
  std::vector<Taps> columns_;
  std::int64_t inner_;
  std::int64_t words_;  // of a mask, for each image and place
  std::map<std::pair<std::size_t, std::int64_t>, std::vector<float>> inputs_;
  std::unordered_map<std::int64_t, Row> results_;
  std::int64_t kept_ = 0;
};

// Some stretches are coarse, so that windows have several maxima, and some are all negative, so
// that padding with zeros would show.
void fill_image(DataKind kind, std::int64_t window, std::int64_t first, std::span<float> values) {
  constexpr std::array kSpecial{HUGE_VALF, -HUGE_VALF, NAN, -0.0F, 6e-8F};
  fill_noise(1, first, 3, values);
  for (float& value : values) {
    const std::uint64_t stretch = scrambled(2, first >> 9);
    value += static_cast<float>(stretch % 5) * 2 - 5;
    if (stretch % 3 == 0) value = std::round(value);
    if (kind == DataKind::kHard) {
      const std::uint64_t pick = scrambled(3, first) % (kSpecial.size() * (8 * window + 32));
      value = pick < kSpecial.size() ? kSpecial[pick] : value * (stretch % 2 == 0 ? 0x1p-10F : 64);
    }
    ++first;
  }
}

}  // namespace

Generator make_generator(const Call& call, const Shapes& shapes, DataKind kind) {
  const Side down(call, shapes, 0), across(call, shapes, 1);
  const std::int64_t inner = inner_of(call, shapes);
  const std::int64_t window =
      std::ssize(down.taps_of(down.results / 2)) * std::ssize(across.taps_of(across.results / 2));
  const bool has_mask = call.format == "nc1hwc0",
             has_indices = call.method == Method::kArgmax && call.is_gradient && !has_mask;
  const std::vector<Taps> rows = has_indices ? down.all_taps(false) : std::vector<Taps>();
  const std::vector<Taps> columns = has_indices ? across.all_taps(false) : std::vector<Taps>();
  return [=](std::size_t tensor, std::int64_t first, std::span<float> values) {
    if (tensor != 2) return fill_image(kind, window, first, values);
    for (float& value : values) {
      const std::uint64_t bits = scrambled(4, first);
      const std::int64_t pixel = first++ / inner;
      if (has_mask) {
        value = static_cast<float>(bits & bits >> 16 & 0xffff);
        continue;
      }
      const Taps &ys = rows[pixel / across.results % down.results],
                 &xs = columns[pixel % across.results];
      value =
          travelling(DType::kI32, static_cast<double>(ys[bits % ys.size()].line * across.sources +
                                                      xs[(bits >> 32) % xs.size()].line));
    }
  };
}

std::unique_ptr<Reference> make_reference(const Call& call, const Shapes& shapes, DType type,
                                          InputReader read) {
  return std::make_unique<WindowsReference>(call, shapes, type, std::move(read));
}

}  // namespace tiletune::windows
