// GCC 12 crashes if a class template passes a constant member of its own, such as a CastTrait, as a
// template argument of a call that depends on none of its parameters. So the member's type is made
// to depend on the class.
#pragma once

#include <string>
#include <string_view>

namespace tiletune::user {

// In what the preprocessor made. Every line keeps its number.
std::string with_dependent_traits(std::string_view preprocessed);

}  // namespace tiletune::user
