#include "kernels/project/host/host.h"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "kernels/project/host/failures.h"
#include "kernels/user/compile/diagnosis.h"
#include "kernels/user/launch/wire.h"
#include "kernels/user/launch/worker.h"

namespace tiletune::project {
namespace {

using framework::Question;

constexpr double kHostLimitSeconds = 3;
constexpr rlim_t kMostPrintedBytes = 16 << 20;
constexpr rlim_t kMostAllocatedBytes = 1 << 30;

// What crosses from the worker, in one order for both sides.
template <class Wire>
void transfer(Wire& wire, std::vector<framework::Port>& ports) {
  wire.each(ports, [&](framework::Port& one) {
    wire(one.name, one.presence, one.combines_freely, one.dtype_follows, one.shape_follows,
         one.is_cleared, one.initial_value, one.host_reads_values, one.kernel_decides_shape);
    wire.each(one.dtypes, wire);
    wire.each(one.formats, wire);
  });
}

template <class Wire>
void transfer(Wire& wire, framework::Definition& op) {
  wire(op.name, op.place.file, op.place.line, op.infers_shapes, op.has_tiling);
  transfer(wire, op.inputs);
  transfer(wire, op.outputs);
  wire.each(op.attributes, [&](framework::Attribute& one) {
    wire(one.name, one.type, one.is_required, one.has_value, one.text);
    wire.each(one.wholes, wire);
    wire.each(one.reals, wire);
    wire.each(one.lists, [&](std::vector<std::int64_t>& list) { wire.each(list, wire); });
  });
  wire.each(op.chips, [&](framework::ChipConfig& one) {
    wire(one.soc, one.kernel_file, one.entry);
    transfer(wire, one.inputs);
    transfer(wire, one.outputs);
  });
}

template <class Wire>
void transfer(Wire& wire, framework::Exchange& exchange) {
  framework::Description& all = exchange.description;
  wire.each(all.ops, [&](framework::Definition& op) { transfer(wire, op); });
  wire.each(all.structs, [&](framework::TilingStruct& one) {
    wire(one.name);
    wire.each(one.fields, [&](framework::TilingStruct::Field& field) {
      wire(field.name, field.type, field.count, field.is_struct);
    });
  });
  wire.each(all.registrations,
            [&](framework::Registration& one) { wire(one.op, one.tiling_struct); });

  framework::Answer& answer = exchange.answer;
  wire(answer.succeeded, answer.block_dim, answer.block_dim_place.file, answer.block_dim_place.line,
       answer.tiling_key, answer.tiling_key_place.file, answer.tiling_key_place.line,
       answer.tiling_data, answer.clears_outputs);
  wire.each(answer.workspace_bytes, wire);
  wire.each(answer.remarks, [&](framework::Remark& one) {
    wire(one.kind, one.place.file, one.place.line, one.text);
  });
  wire.each(answer.outputs, [&](framework::Tensor& one) {
    wire(one.port, one.dtype, one.format);
    wire.each(one.shape, wire);
  });
}

// In the worker. What is printed past the limit is lost.
void confine(const user::SharedBytes& prints) {
  dup2(prints.descriptor(), STDOUT_FILENO);
  dup2(prints.descriptor(), STDERR_FILENO);
  std::signal(SIGXFSZ, SIG_IGN);
  const rlimit written{kMostPrintedBytes, kMostPrintedBytes};
  setrlimit(RLIMIT_FSIZE, &written);
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlim_t bytes = pages * getpagesize() + kMostAllocatedBytes;
  const rlimit mapped{bytes, bytes};
  if (pages != 0) setrlimit(RLIMIT_AS, &mapped);
}

}  // namespace

emu::Fault fault_at(const framework::Place& place, emu::FaultCode code, emu::Severity severity,
                    std::string_view text) {
  if (place.line == 0) return {code, severity, {}, std::string(text)};
  const emu::Site site{user::kept_name(place.file), place.line};
  return {code, severity, site, fmt::format("{}: {}", emu::to_string(site), text)};
}

Host::Host(const Layout& layout, const std::vector<std::filesystem::path>& include_dirs,
           const std::optional<std::filesystem::path>& cache, std::string_view op)
    : compiler_(cache), build_(build_host(layout, op, include_dirs, compiler_)) {
  framework::Exchange exchange;
  converse(exchange);
  description_ = std::move(exchange.description);
  std::erase_if(description_.ops, [&](const framework::Definition& one) {
    return build_.borrowed.contains(one.place.file);
  });
}

framework::Answer Host::ask(Question question, framework::Call call) const {
  if (question == Question::kTile) hide_device_values(call);
  framework::Exchange exchange{question, std::move(call)};
  converse(exchange);
  return std::move(exchange.answer);
}

// Without ValueDepend they are on the device, whose memory only the host of a 310B shares.
void Host::hide_device_values(framework::Call& call) const {
  const auto op = std::ranges::find(description_.ops, call.op, &framework::Definition::name);
  if (op == description_.ops.end() || call.platform.features->host_shares_memory) return;
  for (framework::Tensor& input : call.inputs) {
    if (input.port >= op->inputs.size()) continue;  // only a chip's config has it
    const auto is_read = [&](const framework::Port& port) {
      return port.host_reads_values && port.name == op->inputs[input.port].name;
    };
    bool is_hosts = is_read(op->inputs[input.port]);
    for (const framework::ChipConfig& chip : op->chips)
      is_hosts = is_hosts || std::ranges::any_of(chip.inputs, is_read);
    if (!is_hosts) input.elements = nullptr;
  }
}

void Host::converse(framework::Exchange& exchange) const {
  const user::SharedBytes prints;
  const user::WorkerEnd end =
      user::run_in_worker(build_.library, framework::kExchangeSymbol,
                          {kHostLimitSeconds, Purpose::kProof, [&] { confine(prints); }},
                          [&](const user::Library& library) {
                            reinterpret_cast<framework::ExchangeFunction>(library.symbol)(exchange);
                            user::WireWriter wire;
                            transfer(wire, exchange);
                            return std::move(wire.bytes);
                          });
  if (!end.failure.empty())
    throw HostFailed(crash_of(exchange.question, end, prints.contents(), build_));
  user::WireReader wire(end.answer);
  transfer(wire, exchange);
  if (exchange.question != Question::kDescribe && !exchange.answer.succeeded)
    throw HostFailed(refusal_of(exchange.question, exchange.answer, prints.contents(), build_));
}

}  // namespace tiletune::project
