// What an export holds of a library op.
#pragma once

#include "kernels/npu/sources.h"
#include "kernels/patterns/call/call_lookup.h"
#include "kernels/patterns/call/descriptor.h"

namespace tiletune::call {

struct TypedVariant : Variant {
  std::vector<DType> types;  // of its tensors
};

// Found by trying the descriptor with every type, switch and choice.
std::vector<TypedVariant> variants_of(const Descriptor& op, const OpInfo& info,
                                      const Features& chip);

KernelSources sources_of(const Parts& parts, const OpInfo& info, const Features& chip);

}  // namespace tiletune::call
