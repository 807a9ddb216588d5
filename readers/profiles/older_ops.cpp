#include "readers/profiles/older_ops.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "base/text.h"

namespace tiletune {
namespace {

using Operand = Task::Operand;

// The op's attributes say what is to be read from the shapes.
class OlderReader {
 public:
  OlderReader(const OpInfo& op, Reading& reading)
      : op_(op), reading_(reading), in_(reading.inputs), out_(reading.outputs) {}

  void read() {
    const bool is_elementwise = takes("scalar") || takes("exponent");
    if (is_elementwise) read_second_operand();
    check_formats(is_elementwise);
    check_types();
    if (is_elementwise) return;
    if (takes("groups")) read_groups();
    if (takes("axis") && in_.size() > 1) read_norm_axis();
    if (takes("axes")) read_mean_axes();
    if (in_.size() > 2 && in_[2].elements() != in_[1].elements())
      throw inexact("Input Shapes", "gamma and beta differ in size");
    in_.resize(1);
  }

 private:
  [[nodiscard]] bool takes(std::string_view attribute) const {
    return std::ranges::count(op_.attributes, attribute, &Parameter::name) != 0;
  }

  void set(const char* key, const auto& value, bool is_assumed) {
    reading_.set(key, value);
    if (is_assumed) reading_.assumed.emplace_back(key);
  }

  // Element by element, stored shapes are as good as plain ones, if they line up.
  void check_formats(bool is_elementwise) const {
    std::vector<Operand> all = in_;
    if (!out_.empty()) all.push_back(out_[0]);
    const auto blocked = std::ranges::find_if(all, &Operand::is_blocked);
    if (blocked == all.end()) return;
    const auto lines_up = [&](const Operand& one) {
      return one.elements() == 1 || one.format == blocked->format ||
             one.shape.size() == blocked->shape.size();
    };
    if (is_elementwise && std::ranges::all_of(all, lines_up)) return;
    throw inexact("Formats", fmt::format("{} is a blocked format, which {} does not take here",
                                         blocked->format, op_.name));
  }

  void check_types() const {
    const auto other = std::ranges::adjacent_find(in_, std::not_equal_to{}, &Operand::dtype);
    if (other == in_.end() || op_.mixes_dtypes) return;
    throw inexact("Data Types",
                  fmt::format("it has mixed types, {} and {}", other[0].type, other[1].type));
  }

  void read_groups() {
    const Shape& x = in_[0].shape;
    if (x.size() < 2 || x[0] == 0 || in_[0].format.ends_with('C') || in_[1].elements() != x[1])
      throw inexact("Input Shapes", "its channels are not the second axis");
    const bool has_means = out_.size() > 1 && !out_[1].shape.empty();
    set("groups", has_means ? out_[1].elements() / x[0] : std::gcd(32, x[1]), !has_means);
  }

  void read_norm_axis() {
    const Shape& x = in_[0].shape;
    Shape gamma = in_[1].shape;
    while (gamma.size() > 1 && gamma[0] == 1) gamma.erase(gamma.begin());
    const bool is_trailing = !gamma.empty() && gamma.size() <= x.size() &&
                             std::equal(gamma.rbegin(), gamma.rend(), x.rbegin());
    const bool has_statistics = out_.size() > 1 && !out_[1].shape.empty();
    if (!is_trailing ||
        (has_statistics &&
         out_[1].elements() != element_count({x.begin(), x.end() - std::ssize(gamma)})))
      throw inexact("Input Shapes", "gamma does not span the axes that it normalises");
    reading_.set("axis", -std::ssize(gamma));
  }

  // The axes of x that the result lacks, if its extents are matched from the front or the back.
  [[nodiscard]] std::vector<std::int64_t> lost_axes(bool from_back) const {
    const Shape& x = in_[0].shape;
    const Shape& y = out_[0].shape;
    std::vector<std::int64_t> axes;
    std::size_t matched = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
      const std::size_t axis = from_back ? x.size() - 1 - i : i;
      const std::size_t other = x.size() == y.size() ? axis
                                : from_back          ? y.size() - 1 - matched
                                                     : matched;
      if (matched < y.size() && x[axis] == y[other]) {
        ++matched;
      } else if (x[axis] != 1) {
        axes.push_back(i64(axis));
      }
    }
    std::ranges::sort(axes);
    return axes;
  }

  void read_mean_axes() {
    if (out_.empty()) throw inexact("Output Shapes", "there is none to tell the axes from");
    const Shape& x = in_[0].shape;
    const std::array readings{lost_axes(false), lost_axes(true)};
    for (std::vector<std::int64_t> axes : readings) {
      if (const auto one = std::ranges::find(x, 1); axes.empty() && one != x.end())
        axes = {one - x.begin()};
      if (axes.empty()) continue;
      Shape rest = x;
      std::fill(rest.begin() + axes.front(), rest.begin() + axes.back() + 1, 1);
      if (element_count(rest) != out_[0].elements()) continue;
      std::vector<std::int64_t> run(axes.back() - axes.front() + 1);
      std::iota(run.begin(), run.end(), axes.front());
      set("axes", run, readings[0] != readings[1]);
      if (x.size() == out_[0].shape.size() && x.size() > 1) reading_.set("keepdims", 1);
      return;
    }
    throw inexact("Output Shapes", "the axes that it averages are not neighbours");
  }

  // A scalar beside a tensor moves no bytes, so it becomes an attribute, whatever its type.
  void read_second_operand() {
    const bool commutes = takes("scalar");
    const auto is_scalar = [&](std::size_t i) {
      return in_[i].shape.empty() ||
             (!commutes && in_[i].elements() == 1 && in_[1 - i].elements() > 1);
    };
    if (in_.size() == 1 || is_scalar(1)) {
      set(commutes ? "scalar" : "exponent", commutes ? 1 : 2, commutes || in_.size() != 1);
      in_.resize(1);
    } else if (is_scalar(0)) {
      set(commutes ? "scalar" : "base", 2, true);
      in_.erase(in_.begin());
    }
  }

  const OpInfo& op_;
  Reading& reading_;
  std::vector<Operand>& in_;
  const std::vector<Operand>& out_;
};

}  // namespace

void read_for_older_op(const OpInfo& op, Reading& reading) { OlderReader(op, reading).read(); }

}  // namespace tiletune
