// The structs of a kernel spec: the values that it gives, and the types that hold them.
#pragma once

#include "kernels/user/compile/builds.h"
#include "readers/spec/spec_fields.h"

namespace tiletune::user {

// What a spec says of one struct argument.
struct GivenStruct {
  std::size_t argument;
  std::vector<std::string> type_names;  // all that it may have; the compiler tells which exists
  std::optional<Node> fields;
};

// Fills in the argument's fields and struct name. A struct of the sources is filled by name; else
// the fields' types and order make one. The rest of the spec must be complete. Throws InputError.
void read_struct(const GivenStruct& given, const Names& names, const Sources& sources,
                 const Builds& builds, Spec& spec);

// "uint32", "u32" or "uint32_t". Throws InputError.
DType read_dtype(const Node& node);

}  // namespace tiletune::user
