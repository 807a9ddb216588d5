// Compiles host code's sources one by one, and keeps each object for as long as it is fresh.
#pragma once

#include "kernels/project/layout/includes.h"
#include "kernels/user/compile/compiler.h"

namespace tiletune::project {

struct Complaint {
  std::string place;
  std::string cause;
  std::string remedy;
};

struct Object {
  std::string path;
  std::optional<Complaint> complaint;  // if it does not compile
  Includes includes;
};

// All throw InputError.
std::vector<Object> compile_objects(const std::vector<std::filesystem::path>& sources,
                                    SourceTree& tree, const user::Compiler& compiler);
// Of a text of our own.
std::string object_from(const std::string& text, const user::Compiler& compiler);
// Of framework/once/.
std::string answering_object(const user::Compiler& compiler);

}  // namespace tiletune::project
