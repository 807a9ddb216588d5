// One call of a project's operator.
//
// A Request holds what the user has said of it. Completing that by the OpDef, InferDataType and
// InferShape gives a Call, in which every tensor has its shape and its type.
#pragma once

#include <map>

#include "kernels/project/call/graph_type.h"
#include "kernels/project/host/host.h"
#include "planner/problem/problem.h"

namespace tiletune::project {

// All maps are by the OpDef's names.
struct Request {
  std::map<std::string, std::vector<Shape>> shapes{};  // several for a list; none if absent
  std::map<std::string, const GraphType*> dtypes{};
  std::vector<framework::Attribute> attributes{};  // all of the OpDef's, with their values
  std::set<std::string> zeroed{};                  // outputs, or "workspace"
  std::map<std::string, std::vector<long double>> values{};  // by operand; one stands for all
  std::map<std::string, std::int64_t> paddings{};  // elements that end each row of an output
};

struct Operand {
  std::string name;  // its port's; in a list, with its number: xs_0
  std::size_t port;
  Shape shape;
  const GraphType* type;
  int format;
  std::vector<std::byte> initial{};   // empty: seeded data, or garbage for an output
  std::vector<std::byte> expected{};  // of an output
  bool is_zeroed = false;
  bool is_guessed = false;     // an input whose `initial` is made up
  std::string shape_origin{};  // of an output, unless the user gave it: "comes from InferShape"

  [[nodiscard]] TensorType stored() const { return {type->stored_shape(shape), type->stored_as}; }
};

struct Call {
  Request request;
  // Those that are present.
  std::vector<Operand> inputs{};
  std::vector<Operand> outputs{};
  std::map<std::string, const GraphType*> port_types{};  // of absent ones too
  std::vector<std::string> assumed{};                    // for the user
  std::vector<std::filesystem::path> data_files{};
  Problem::Flags data_flags{};  // that name those
};

// The dtypes of all ports, inputs first. Null for one that is not emulated.
using Combination = std::vector<const GraphType*>;
std::vector<Combination> combinations_of(const framework::Definition& op);

// Whether one of them has the types that the request asks for.
bool offers_types(const framework::Definition& op, const Request& request);

// The flags that ask for this call, as pairs of a flag and its value.
Problem::Flags flags_of(const Call& call);

}  // namespace tiletune::project
