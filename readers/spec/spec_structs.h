// The structs of a kernel spec: the values that it gives, and the types that hold them.
#pragma once

#include "kernels/user/source/sources.h"
#include "readers/spec/spec_fields.h"

namespace tiletune::user {

// Fills in the argument's fields and struct name, and adds the type to the spec if it is new. A
// struct of the sources is filled by name; else the fields' types and order make one. `type_name`
// may be empty. Throws InputError.
void read_struct(const std::optional<Node>& fields, std::string type_name, const Names& names,
                 const Sources& sources, Argument& argument, Spec& spec);

// "uint32", "u32" or "uint32_t". Throws InputError.
DType read_dtype(const Node& node);

}  // namespace tiletune::user
