// Test data is a hash of its index, so none is stored.
//
// On identically distributed data a kernel could use another row's statistics, or skip a tile, and
// pass. So every unit has its own offset and scale, and so has every stretch within it.
#pragma once

#include <cstdint>
#include <span>

#include "planner/problem/dtype.h"

namespace tiletune {

enum class DataKind {
  kPlain,
  // The mean is 1000 σ (f32), 100 σ (f16) or 10 σ (bf16). Of every eight units, one is constant,
  // one holds a NaN, one an infinity, and one is plain data made small.
  kHard,
};

struct UnitData {
  DataKind kind;
  DType dtype;
  std::int64_t unit_elements;

  void fill(std::int64_t first, std::span<float> values) const;
};

// Unrelated to those of any other seed or index: 64 bits, and a number from -1 to 1.
std::uint64_t scrambled(std::uint64_t seed, std::uint64_t index);
float noise(std::uint64_t seed, std::uint64_t index);
void fill_noise(std::uint64_t seed, std::int64_t first, float scale, std::span<float> values);

// Of either sign, with magnitudes from 0.5 to 1.5.
void fill_coefficients(std::uint64_t seed, std::int64_t first, std::span<float> values);

}  // namespace tiletune
