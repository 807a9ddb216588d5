// Kernels also call a __simd_vf__ function directly, without asc_vf_call. It must then start and
// end the vector function itself.
#pragma once

#include <string>
#include <string_view>

namespace tiletune::user {

// To stand before the kernel's text, so that the mark outlives the preprocessor.
inline constexpr std::string_view kVectorFunctionMark =
    "#ifdef __simd_vf__\n#undef __simd_vf__\n"
    "#define __simd_vf__ __aicore__ __attribute__((tiletune_vector_function))\n#endif\n";

// In what the preprocessor made. Every line keeps its number.
std::string with_vector_scopes(std::string_view preprocessed);

}  // namespace tiletune::user
