// Exporters spell many ops out as chains of nodes, and a deployed model runs each as one kernel.
// A chain's last step takes the op's type and inputs, and the steps before it fall out of use.
#pragma once

#include "readers/models/onnx/trace.h"

namespace tiletune::net {

// Gives the types Square, Rsqrt, Silu, HardSigmoid6, Rotary, SwiGlu, GeGlu, FastGeGlu and Gated*,
// beside those of ONNX and ONNX Runtime.
void fuse_chains(Trace& trace);

using Chain = std::set<Step*>;

// Does nothing and returns false if anything else reads a result from within the chain.
bool replace_chain(Step& last, const Chain& chain, const std::string& type,
                   std::vector<Tensor*> inputs);

// If the step ends a chain that is a known function of one tensor.
void fuse_curve(Step& last);

bool is_float_cast(const Step& step);

}  // namespace tiletune::net
