// The shapes that are like those of one call.
//
// Its extents are expressed by a few symbols. With x=8x2048, gamma=2048 and y=8x1024, those are
// 8 and 2048; gamma follows the second, and y takes half of it, which must therefore stay even.
// A tie that is only chance loses some shapes, but one that is missed raises false alarms. So an
// extent that nothing explains holds all that it may depend on.
#pragma once

#include "kernels/project/project.h"

namespace tiletune::check {

using Point = std::vector<std::int64_t>;  // a value for each symbol

class Pattern {
 public:
  struct Symbol {
    std::int64_t start;
    std::int64_t step = 1;
    std::int64_t least = 1;
    std::string held_by{};  // empty: it moves

    // The smallest value from `wanted` on that it can take.
    [[nodiscard]] std::int64_t fitted(std::int64_t wanted) const {
      return round_up(std::max(wanted, least), step);
    }
  };

  // To copy the shape of the input that had an output's at the start saves asking InferShape.
  enum class Outputs { kInferred, kMayBeCopied };

  Pattern(const framework::Definition& op, const project::Call& start);

  // Outermost first.
  [[nodiscard]] const std::vector<Symbol>& symbols() const { return symbols_; }
  [[nodiscard]] std::vector<std::size_t> moving() const;
  [[nodiscard]] Point start() const;
  // Of the largest tensor, as far as that is known without InferShape.
  [[nodiscard]] std::int64_t elements(const Point& point) const;

  // `like` has the start's shapes, in any types.
  [[nodiscard]] project::Request request_at(const project::Call& like, const Point& point) const;
  // An input keeps its values if it keeps its shape. Throws InputError, or HostFailed.
  [[nodiscard]] project::Call call_at(const project::Project& project, const project::Call& like,
                                      const Point& point,
                                      Outputs outputs = Outputs::kInferred) const;

 private:
  // The product or the sum of some symbols, scaled and shifted. Without any it is a constant.
  struct Tie {
    std::vector<std::size_t> symbols{};
    std::int64_t times = 1;
    std::int64_t over = 1;
    std::int64_t plus = 0;
    bool adds = false;

    [[nodiscard]] std::int64_t at(const Point& point) const;
  };

  struct Tensor {
    std::string port;
    bool is_named;  // by a --shape
    std::vector<Tie> extents;
  };

  [[nodiscard]] std::vector<Tie> possible_ties(std::int64_t extent) const;
  // Empty if nothing explains it.
  std::optional<Tie> tie_for(std::int64_t extent, bool is_named, bool may_be_free);
  void add_tensor(const framework::Port& port, const project::Operand& operand, bool is_input,
                  const project::Call& start);
  void hold(const std::vector<Tie>& ties, const std::string& reason);
  void respect_values(const project::Operand& input);
  void respect_attributes();

  std::vector<std::pair<std::string, std::int64_t>> sizes_;  // attributes that may be extents
  std::vector<Symbol> symbols_;
  std::size_t leading_symbols_ = 0;  // those of the largest input
  Shape leading_shape_;
  std::vector<Tensor> tensors_;
};

}  // namespace tiletune::check
