#include "kernels/project/host/host.h"

#include <fmt/format.h>

#include "base/text.h"
#include "kernels/user/launch/wire.h"
#include "kernels/user/launch/worker.h"

namespace tiletune::project {
namespace {

using framework::Question;

constexpr double kHostLimitSeconds = 3;

const char* function_for(Question question) {
  constexpr std::array kNames{"the OpDef", "InferDataType", "InferShape", "the TilingFunc"};
  return kNames.at(static_cast<std::size_t>(question));
}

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

emu::Fault refusal_of(Question question, const framework::Answer& answer) {
  const auto logged = std::ranges::find(answer.remarks, framework::Remark::Kind::kLoggedError,
                                        &framework::Remark::kind);
  const bool has_reason = logged != answer.remarks.end();
  return fault_at(
      has_reason ? logged->place : framework::Place{}, emu::FaultCode::kTiling,
      emu::Severity::kError,
      fmt::format("{} returned a failure{}", function_for(question),
                  has_reason ? ": " + std::string(trim(logged->text)) : ", and logged no reason"));
}

}  // namespace

emu::Fault fault_at(const framework::Place& place, emu::FaultCode code, emu::Severity severity,
                    std::string_view text) {
  if (place.line == 0) return {code, severity, {}, std::string(text)};
  const emu::Site site{user::kept_name(place.file), place.line};
  return {code, severity, site, fmt::format("{}: {}", emu::to_string(site), text)};
}

Host::Host(const Layout& layout, const std::vector<std::filesystem::path>& include_dirs,
           const std::optional<std::filesystem::path>& cache)
    : compiler_(cache), build_(build_host(layout, include_dirs, compiler_)) {
  framework::Exchange exchange;
  converse(exchange);
  description_ = std::move(exchange.description);
}

framework::Answer Host::ask(Question question, framework::Call call) const {
  framework::Exchange exchange{question, std::move(call)};
  converse(exchange);
  if (!exchange.answer.succeeded) throw HostFailed(refusal_of(question, exchange.answer));
  return std::move(exchange.answer);
}

void Host::converse(framework::Exchange& exchange) const {
  const user::WorkerEnd end =
      user::run_in_worker(build_.library, framework::kExchangeSymbol,
                          {kHostLimitSeconds, Purpose::kProof}, [&](const user::Library& library) {
                            reinterpret_cast<framework::ExchangeFunction>(library.symbol)(exchange);
                            user::WireWriter wire;
                            transfer(wire, exchange);
                            return std::move(wire.bytes);
                          });
  if (end.failure.empty()) {
    user::WireReader wire(end.answer);
    return transfer(wire, exchange);
  }
  const emu::Site site = user::site_of(build_.library, end.frames, [&](emu::Site place) {
    return build_.files.contains(resolved(place.file));
  });
  throw HostFailed(fault_at(
      {site.file, site.line}, end.timed_out ? emu::FaultCode::kTimeout : emu::FaultCode::kCrash,
      emu::Severity::kError,
      fmt::format("in {}, {}", function_for(exchange.question), end.failure)));
}

}  // namespace tiletune::project
