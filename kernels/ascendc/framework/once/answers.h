// Calls a project's host functions in the order in which the vendor's framework does.
//
// This folder is compiled once, and linked with every project's files. Inline, it would double the
// time of each.
#pragma once

#include <cxxabi.h>
#include <sys/mman.h>
#include <ucontext.h>

#include <cstdlib>
#include <exception>

#include "kernels/ascendc/framework/once/definitions.h"

namespace tiletune::framework {

// A kernel sees each struct by its bare name. Of two that share one, a registered one keeps it.
inline void name_structs(Description& description) {
  std::map<std::string, std::string> names;  // by identity
  std::map<std::string, int> uses;
  const auto name = [&](std::string& identity) {
    const auto bare = registry().struct_names.find(identity);
    if (bare == registry().struct_names.end()) return;
    std::string& chosen = names[identity];
    if (chosen.empty()) {
      const int use = ++uses[bare->second];
      chosen = use == 1 ? bare->second : bare->second + "_" + std::to_string(use);
    }
    identity = chosen;
  };
  for (Registration& one : description.registrations) name(one.tiling_struct);
  for (TilingStruct& one : description.structs) {
    name(one.name);
    for (TilingStruct::Field& field : one.fields) name(field.type);
  }
}

inline void mark(std::vector<Port>& ports, const std::vector<int>& marked, bool Port::*mark) {
  for (const size_t port : marked) {
    if (port < ports.size()) ports[port].*mark = true;
  }
}

inline void describe(Description& description) {
  description = registry().description;
  name_structs(description);
  for (Definition& op : description.ops) {
    const Functions& functions = registry().functions[op.name];
    op.infers_shapes = functions.infer_shapes != nullptr;
    op.has_tiling = functions.tile != nullptr;
    mark(op.inputs, functions.inputs_read, &Port::host_reads_values);
    mark(op.outputs, functions.outputs_shaped_by_kernel, &Port::kernel_decides_shape);
    for (const ChipConfig& chip : functions.chips) op.chips.push_back(chip);
    for (ChipConfig& chip : op.chips) {
      for (Port& port : chip.inputs) {
        for (const Port& usual : op.inputs)
          port.host_reads_values |= usual.name == port.name && usual.host_reads_values;
      }
    }
  }
}

inline bool refuse(const char* reason) {
  remark(Remark::Kind::kLoggedError, {}, "%s", reason);
  return false;
}

template <class Context>
bool infer(ge::graphStatus (*function)(Context*), Exchange& exchange) {
  Context context(exchange);
  if (function == nullptr || function(&context) != ge::GRAPH_SUCCESS) return false;
  exchange.answer.outputs = exchange.call.outputs;
  for (size_t i = 0; i < exchange.answer.outputs.size(); ++i) {
    const gert::Tensor& inferred = context.tiletune_outputs()[i];
    const gert::Shape& shape = inferred.GetOriginShape();
    // A caller that allocates its own outputs never sees a rank that is one short.
    const size_t rank = shape.tiletune_meant_rank();
    if (rank > gert::Shape::kMaxDimNum) return refuse("an output has more than 25 axes");
    exchange.answer.outputs[i].dtype = inferred.GetDataType();
    exchange.answer.outputs[i].shape.assign(&shape[0], &shape[0] + rank);
  }
  return true;
}

inline bool tile(const Functions& functions, Exchange& exchange) {
  void* compile_info = nullptr;
  if (functions.parse != nullptr) {
    compile_info = functions.make_compile_info();
    gert::TilingParseContext context(exchange, compile_info);
    if (functions.parse(&context) != ge::GRAPH_SUCCESS) return refuse("its TilingParse failed");
  }
  gert::TilingContext context(exchange, compile_info);
  if (functions.tile(&context) != ge::GRAPH_SUCCESS) return false;
  for (const Binding& binding : registry().bindings) write_out(binding);
  gert::TilingData& data = *context.GetRawTilingData();
  if (data.GetDataSize() > data.GetCapacity())
    return refuse("SetDataSize was given more than the buffer's capacity");
  exchange.answer.tiling_data.assign(static_cast<const char*>(data.GetData()), data.GetDataSize());
  const size_t* sizes = context.GetWorkspaceSizes(context.GetWorkspaceNum());
  exchange.answer.workspace_bytes.assign(sizes, sizes + context.GetWorkspaceNum());
  return true;
}

inline void answer(Exchange& exchange) {
  for (const auto define : registry().definitions) define();
  if (exchange.question == Question::kDescribe) return describe(exchange.description);
  ascendc::host::platform = exchange.call.platform;
  const Functions& functions = registry().functions[exchange.call.op];
  for (const Attribute& one : functions.private_attributes) exchange.call.attributes.push_back(one);
  registry().remarks.clear();
  exchange.answer.succeeded = exchange.question == Question::kTile ? tile(functions, exchange)
                              : exchange.question == Question::kInferShapes
                                  ? infer(functions.infer_shapes, exchange)
                                  : infer(functions.infer_dtypes, exchange);
  exchange.answer.remarks = registry().remarks;
}

// As much again below it may not be touched.
inline void* guarded_stack(size_t bytes) {
  char* const guard =
      static_cast<char*>(mmap(nullptr, 2 * bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  mprotect(guard + bytes, bytes, PROT_READ | PROT_WRITE);
  return guard + bytes;
}

[[noreturn]] inline void report_exception() {
  if (std::current_exception() == nullptr) give_up("it called std::terminate");
  try {
    throw;
  } catch (const std::bad_alloc&) {
    give_up("it asks for more memory than host code is given");
  } catch (const std::exception& error) {
    give_up("it threw an exception: ", error.what());
  } catch (...) {
    give_up("it threw an exception");
  }
}

}  // namespace tiletune::framework

// The linker sends the project's calls of exit() here.
extern "C" [[noreturn]] void __wrap_exit(int code) {
  tiletune::framework::give_up("it called exit with ", std::to_string(code).c_str());
}

// What stands for each function that nothing defines calls this.
extern "C" [[noreturn]] void tiletune_undefined(const char* symbol) {
  const char* name = abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr);
  tiletune::framework::give_up("it calls a function that nothing defines: ",
                               name != nullptr ? name : symbol);
}

// On a stack of its own no handler waits for an exception, so the process ends where it is thrown.
extern "C" [[gnu::visibility("default")]] void tiletune_exchange(
    tiletune::framework::Exchange& exchange) {
  constexpr size_t kStackBytes = 8 << 20;
  static tiletune::framework::Exchange* asked = &exchange;
  std::set_terminate(tiletune::framework::report_exception);
  ucontext_t caller;
  ucontext_t callee;
  getcontext(&callee);
  callee.uc_link = &caller;
  callee.uc_stack = {tiletune::framework::guarded_stack(kStackBytes), 0, kStackBytes};
  makecontext(
      &callee, [] { tiletune::framework::answer(*asked); }, 0);
  swapcontext(&caller, &callee);
}
