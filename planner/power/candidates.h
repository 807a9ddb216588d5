// Power's candidates and baselines.
#pragma once

#include "planner/power/power.h"
#include "planner/search/bounds.h"

namespace tiletune::power {

// Compare counts its repeats in 8 bits.
inline constexpr std::int64_t kLongestApiPass = 16320;

inline constexpr std::array kMethodNames{"general", "ones", "chain", "root", "log",
                                         "exp",     "bits", "units", "api",  "shortcut"};

std::unique_ptr<Space> make_space(const Problem& problem, const Device& device);
Baseline stock_call(const Problem& problem, const Device& device, Budget budget);
Baseline stock_operator(const Problem& problem, const Device& device);

// What the vendor's call would get wrong, or never finish, for some data of this problem.
std::vector<std::string> api_defects(const Problem& problem, const Device& device);
// The elements of one of its passes; 0 if none fits.
std::int64_t api_pass(const Dims& dims, const Device& device, std::int64_t temp_bytes);

Work whole_work(const Problem& problem);
std::vector<UbRegion> regions_of(const Tiling& tiling);

}  // namespace tiletune::power
