// Guesses a figure, and how unsure the guess is, from those known at other places.
//
// It is a Gaussian process. A place has a coordinate for each dimension, and coordinates that are 1
// or more apart have nothing in common. How much each dimension matters is learnt from the data,
// which is how knobs that do little stop drawing runs.
#pragma once

#include <vector>

namespace tiletune {

using Place = std::vector<double>;

class Surrogate {
 public:
  struct Known {
    Place place;
    double value;
  };
  struct Guess {
    double mean;
    double deviation;
  };

  // For each dimension, how much it is thought to matter before anything is known.
  explicit Surrogate(std::vector<double> weights);

  // The time grows with the cube of their number. There must be at least one.
  void fit(std::vector<Known> known);

  [[nodiscard]] Guess at(const Place& place) const;
  // From 1 for the same place down to 0.
  [[nodiscard]] double likeness(const Place& a, const Place& b) const;

 private:
  // Returns how badly the weights and the roughness explain what is known.
  double factorize();
  // Solves factor_ * x = values, in place.
  void whiten(std::vector<double>& values) const;

  std::vector<double> usual_weights_;
  std::vector<double> weights_;
  double roughness_;  // the share of variance that neighbours do not explain, as of uneven tails
  std::vector<Known> known_;
  double mean_ = 0;
  double variance_ = 0;
  std::vector<std::vector<double>> factor_;  // Cholesky's, of the likenesses
  std::vector<double> residuals_;            // whitened
};

}  // namespace tiletune
