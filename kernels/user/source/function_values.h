// Kernels pass calls such as Add as template arguments, which needs the vendor's very signature.
// Ours have one more parameter, so an adaptor that has any signature takes their place.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace tiletune::user {

// In what the preprocessor made. Each name comes with a line marker: the place of its faults.
std::string with_adaptors(std::string_view preprocessed,
                          const std::map<std::string, std::string, std::less<>>& markers);

}  // namespace tiletune::user
