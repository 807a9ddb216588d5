// The right answer of a fused op. It shares nothing with the op's formula.
//
// A term is a function of the values at one element, which are in this order:
//
//   each input, or its two halves;
//   if the recipe has pairs: each input again, at the other element of the pair;
//   the real attributes;
//   if the recipe has indices: position, row and column;
//   if it has groups: the number of elements in one, and the statistics.
//
// It takes as many of those as it needs: either each as a Real, or all in a struct of Reals.
#pragma once

#include <functional>
#include <vector>

#include "kernels/patterns/fused/real.h"

namespace tiletune::fused {

class Term {
 public:
  template <class Function>
  requires requires { &Function::operator(); }
  Term(Function function) { adapt(std::move(function), &Function::operator()); }
  Term(std::function<Real(const Real*)> of_values, std::size_t taken)
      : of_values_(std::move(of_values)), taken_(taken) {}

  Real operator()(const Real* values) const { return of_values_(values); }
  [[nodiscard]] std::size_t values_taken() const { return taken_; }

 private:
  template <class Function, class Result, class... Parameters>
  void adapt(Function function, Result (Function::*)(Parameters...) const) {
    taken_ = (0 + ... + sizeof(Parameters)) / sizeof(Real);
    of_values_ = [function = std::move(function)]([[maybe_unused]] const Real* values) {
      return [&]<std::size_t... kAt>(std::index_sequence<kAt...>)->Real {
        return function(*reinterpret_cast<const std::decay_t<Parameters>*>(values + kAt)...);
      }
      (std::index_sequence_for<Parameters...>());
    };
  }

  std::function<Real(const Real*)> of_values_;
  std::size_t taken_ = 0;
};

// Over each group. A term may use the statistics before its own.
struct Statistic {
  enum class Fold { kSum, kLargest };

  Fold fold;
  Term term;
};
inline Statistic sum_of(Term term) { return {Statistic::Fold::kSum, std::move(term)}; }
inline Statistic largest_of(Term term) { return {Statistic::Fold::kLargest, std::move(term)}; }

struct Definition {
  // For each output, or each half. That of a per-position output is added up over the groups.
  std::vector<Term> results;
  std::vector<Statistic> statistics{};
};

}  // namespace tiletune::fused
