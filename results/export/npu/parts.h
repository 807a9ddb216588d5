// The files that the forms for an NPU are made of.
#pragma once

#include <functional>
#include <set>

#include "kernels/npu/sources.h"
#include "results/export/exports.h"

namespace tiletune {

// One operator, with all of its winners. They are for one chip.
struct ExportedOp {
  explicit ExportedOp(const Winner& first);

  [[nodiscard]] const Device& device() const { return winners[0]->subject->device; }
  // "layernorm_grad_custom" and "LayernormGradCustom", from which the vendor's build derives it.
  [[nodiscard]] std::string entry() const { return info.name + "_custom"; }
  [[nodiscard]] std::string type() const;
  [[nodiscard]] bool has_sources_of(const ExportedOp& other) const;
  // Its name as a C++ identifier.
  [[nodiscard]] std::string identifier() const { return info.name == "xor" ? "xor_" : info.name; }

  OpInfo info;  // under a name that no other of the export has
  KernelSources sources;
  std::vector<const Winner*> winners;
};
using ExportedOps = std::span<const ExportedOp>;

// Calls visit(path, text) for one of our files and for those that it includes, each once and after
// those that it includes in turn.
void visit_source(std::string_view path, std::set<std::string>& seen,
                  const std::function<void(std::string_view, std::string_view)>& visit);
// The same files as one text.
std::string pasted_source(std::string_view path, std::set<std::string>& seen);
std::string indented(std::string_view lines, std::size_t spaces);

// tiletune_tuned.h. `seen` gets the files that it holds.
std::string tuned_header(const Json& report, ExportedOps ops, std::set<std::string>& seen);

// tiletune_tuned.h, and the two headers that host_file() needs beside it.
std::vector<FileText> host_headers(const Json& report, ExportedOps ops);
std::string tiling_function(const ExportedOp& op);
// InferShape, InferDataType and the OpDef.
std::string op_definition(const ExportedOp& op);
// As C++ writes it.
std::string default_literal(const OperatorAttribute& attribute);

// The entry, and what it includes unless that has been `seen`.
std::vector<FileText> kernel_files(const ExportedOp& op, std::set<std::string>& seen);

std::vector<FileText> pytorch_files(const ExportedOp& op);
// "layernorm(Tensor x, ...) -> (Tensor, Tensor, Tensor)"
std::string pytorch_schema(const ExportedOp& op);

}  // namespace tiletune
