#include "kernels/user/launch/launcher.h"

#include "base/errors.h"
#include "base/text.h"
#include "kernels/emulator/recorder.h"
#include "kernels/user/compile/diagnosis.h"
#include "kernels/user/launch/instruction_budget.h"
#include "kernels/user/launch/wire.h"
#include "planner/npu/areas.h"

namespace tiletune::user {
namespace {

std::vector<Range> never_stored(const emu::Chip& chip, Range addresses) {
  constexpr std::size_t kMostGaps = 64;  // each takes a pass over all the rest
  std::vector<Range> gaps;
  for (Range rest = addresses; const auto gap = chip.first_unwritten(rest);) {
    rest.begin = gaps.size() < kMostGaps ? gap->end : rest.end;
    gaps.push_back({gap->begin - addresses.begin, rest.begin - addresses.begin});
  }
  return gaps;
}

bool is_written(const emu::Chip& chip, const emu::Allocation& home) {
  if (!home.writable) return false;
  const std::optional<Range> gap = chip.first_unwritten(home.addresses);
  return !gap || gap->size() != home.addresses.size();
}

void keep_results(const Spec& spec, const ArgumentMemory& memory, const emu::Chip& chip, Run& run) {
  for (std::size_t i = 0; i < spec.arguments.size(); ++i) {
    const bool is_result = spec.arguments[i].is_result();
    const emu::Allocation& home = memory.emulated().allocations()[i];
    const bool has_bytes = is_result || (spec.arguments[i].is_read() && is_written(chip, home));
    run.bytes.emplace_back(reinterpret_cast<const char*>(memory.addresses()[i]),
                           has_bytes && spec.effort.has_values ? home.addresses.size() : 0);
    run.never_stored.push_back(never_stored(chip, is_result ? home.undefined : Range{}));
  }
}

// From `pipe.InitBuffer(queue, ...)` or `auto tensor = allocator.Alloc...`. A line may hold
// several, and `turn` counts its earlier placements.
std::string buffer_name(std::string_view source_line, emu::Site site, std::size_t turn) {
  const Tokens tokens(source_line);
  std::vector<std::string> names;
  std::string assigned;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens.spell(i + 1, {"="}) && tokens[i].is_word()) assigned = tokens[i].text;
    if (tokens.spell(i, {"Alloc"}) && !assigned.empty()) names.push_back(assigned);
    const auto arguments = tokens.list_at(i + 1);
    if (tokens[i].is_any({"InitBuffer", "InitBufPool"}) && !arguments.empty())
      names.push_back(tokens.joined(arguments[0].first, arguments[0].second));
  }
  return names.empty() ? "the buffer of " + emu::to_string(site) : names[turn % names.size()];
}

// Whether these tokens stand in the entry's head, before its name.
bool entry_is_marked(const Spec& spec, const Sources& sources,
                     std::initializer_list<std::string_view> mark) {
  const std::string entry = entry_name(spec);
  for (const Sources::File& file : sources.files()) {
    bool is_marked = false;
    for (std::size_t i = 0; i < file.tokens.size(); ++i) {
      if (file.tokens[i].is_any({";", "{"})) is_marked = false;
      if (file.tokens.spell(i, mark)) is_marked = true;
      if (is_marked && file.tokens.spell(i, {entry, "("})) return true;
    }
  }
  return false;
}

// As in `const __gm__ float table[256]`.
bool declares_tables(const Sources& sources) {
  for (const Sources::File& file : sources.files()) {
    bool is_global = false;
    for (std::size_t i = 0; i < file.tokens.size(); ++i) {
      const Token& token = file.tokens[i];
      if (is_global && token.text == "[") return true;
      is_global = token.text == "__gm__" || (is_global && (token.is_word() || token.text == ":"));
    }
  }
  return false;
}

IsUsers lies_in(const Sources& sources) {
  return [&sources](emu::Site site) { return !sources.line(site.file, site.line).empty(); };
}

// What crosses from the worker, in one order for both sides.
template <class Wire>
void transfer(Wire& wire, Run& run) {
  emu::RunResult& result = run.result;
  wire(static_cast<emu::LaunchTime&>(result), result.finished, run.journal.is_framework);
  wire.each(run.journal.tensors, wire);
  wire.each(run.journal.steps, wire);
  wire.each(result.faults, [&](emu::Fault& fault) {
    wire(fault.code, fault.severity, fault.site, fault.message, fault.ub, fault.writes_an_input);
  });
  wire.each(result.placements, [&](emu::Placement& one) {
    wire(one.address, one.buffer_bytes, one.buffers, one.site);
  });
  wire.each(run.bytes, wire);
  wire.each(run.unknown_sites, wire);
  wire.each(run.footprints, wire);
  wire.each(run.never_stored, [&](std::vector<Range>& gaps) { wire.each(gaps, wire); });
  // A slice's name lies in this program, so its address holds after the fork.
  wire.each(run.slices, [&](emu::Slice& one) {
    wire(one.core, one.pipe, one.name, one.start, one.end, one.site, one.waits);
  });
}

}  // namespace

Launcher::Launcher(const Spec& spec, Kernel& kernel, Generation generation)
    : spec_(spec),
      sources_(*kernel.sources),
      builds_(kernel.builds),
      keeps_system_workspace_(spec.is_project ? sources_.mention("GetSysWorkSpacePtr")
                                              : sources_.mention("SetSysWorkspace") ||
                                                    sources_.mention("SetSysWorkspaceForce")),
      is_framework_(sources_.mention("GET_TILING_DATA") ||
                    sources_.mention("GET_TILING_DATA_WITH_STRUCT") ||
                    sources_.mention("GET_TILING_DATA_PTR_WITH_STRUCT")),
      points_into_ub_(
          sources_.mention("__ubuf__") || sources_.mention("__local_mem__") ||
          (features_of(generation).vector_registers != 0 && sources_.mention("RegTensor"))),
      has_tables_(declares_tables(sources_)),
      cores_per_block_(entry_is_marked(spec, sources_, {"__mix__", "(", "1", ",", "2", ")"})
                           ? features_of(generation).most_cores_per_block
                           : 1) {
  if (entry_is_marked(spec, sources_, {"__cube__"}))
    throw InputError(spec.path.string() + ": entry",
                     "it is marked __cube__, and tiletune does not emulate the cube unit",
                     "Name an entry for the vector cores");
  for (const Argument& argument : spec.arguments) {
    if (!initial_.emplace_back().append(
            {reinterpret_cast<const char*>(argument.initial.data()), argument.initial.size()}))
      throw InputError(argument.name, "there is no memory for it", "Make the tensors smaller");
  }
}

std::string Launcher::run_here(const Library& library, const KnownSites& sites,
                               const Device& device, const Candidate& candidate,
                               const RunRequest& request) const {
  const std::int64_t system_bytes =
      keeps_system_workspace_ ? device.features().system_workspace_bytes : 0;
  ArgumentMemory memory(spec_, initial_,
                        {{system_bytes, candidate.workspace_bytes},
                         points_into_ub_ ? device.ub_bytes : 0,
                         writes_inputs_},
                        request.depth == emu::Depth::kValues ? request.filling : Filling{});

  if (has_tables_) memory.add_tables_of(library);
  memory.tiling_bytes = instance_of(candidate).tiling_bytes;
  std::vector<long double> numbers;
  for (const Field& field : instance_of(candidate).numbers) {
    const auto* whole = std::get_if<std::int64_t>(&field.value);
    numbers.push_back(whole != nullptr ? static_cast<long double>(*whole)
                                       : std::get<double>(field.value));
  }

  PointerChecks pointers(memory, library.base, sites);
  const auto call_entry = [&](const ascendc::PointerWatch& watch) {
    reinterpret_cast<DriverFunction>(library.symbol)(memory.addresses(), numbers.data(), watch);
  };

  if (request.keeps_footprints) memory.keep_footprints();
  memory.fill();
  show_prints(request.shows_prints);
  emu::Recorder recorder(request.most_slices, request.recorded_core);
  InstructionBudget budget(spec_.effort.most_instructions, candidate.block_dim);
  emu::Observer* observer = request.most_slices == 0 ? nullptr : &recorder;
  std::function<void()> kernel = [&] { pointers.run(call_entry); };
  if (spec_.effort.most_instructions != 0) {
    observer = &budget;
    kernel = [&budget, whole = kernel] { budget.run(whole); };
  }
  emu::Chip chip;
  Run run;
  run.journal.core = request.recorded_core.value_or(0);
  run.result = chip.run({.device = &device,
                         .memory = &memory.emulated(),
                         .kernel = kernel,
                         .block_dim = candidate.block_dim,
                         .depth = request.depth,
                         .l2 = request.l2,
                         .is_framework = is_framework_,
                         .observer = observer,
                         .journal = request.keeps_journal ? &run.journal : nullptr,
                         .tiling_key = candidate.tiling_key,
                         .restore_memory =
                             [&] {
                               show_prints(false);
                               memory.fill();
                               budget.skip_later_passes_if_out();
                             },
                         .garbage = request.filling.garbage,
                         .globals = library.variables,
                         .jitter_seed = request.jitter_seed,
                         .is_users = true,
                         .auto_sync = spec_.auto_sync,
                         .cores_per_block = cores_per_block_,
                         .user_workspace = memory.user_workspace(),
                         .ub = memory.ub(),
                         .ub_window = static_cast<std::uintptr_t>(memory.ub_window())});
  run.slices = std::move(recorder.slices);
  run.footprints = memory.footprints();
  run.unknown_sites = pointers.unknown_sites();
  if (budget.has_run_out())
    InstructionBudget::mark_as_cut_off(run.result);
  else if (request.keeps_results)
    keep_results(spec_, memory, chip, run);
  WireWriter wire;
  transfer(wire, run);
  return std::move(wire.bytes);
}

emu::Fault Launcher::fault_of(const WorkerEnd& end, const Build& build) {
  const std::lock_guard lock(mutex_);
  const auto [known, is_new] = crash_sites_.try_emplace({build.library, end.frames});
  if (is_new) known->second = site_of(build.library, end.frames, lies_in(sources_));
  const emu::Site site = known->second;
  return {end.timed_out ? emu::FaultCode::kTimeout : emu::FaultCode::kCrash, emu::Severity::kError,
          site,
          (site.line == 0 ? "" : emu::to_string(site) + ": ") + end.failure +
              (end.timed_out ? spec_.remedies.for_slowness : "")};
}

// The emulator knows tensors by their addresses, and the source by their names.
void Launcher::add_source_details(Run& run) const {
  std::map<std::string, std::size_t> turns;
  std::vector<std::string> names;
  for (const emu::Placement& one : run.result.placements) {
    names.push_back(buffer_name(sources_.line(one.site.file, one.site.line), one.site,
                                turns[emu::to_string(one.site)]++));
    run.ub_map.push_back({buffered(names.back().c_str(), u32(one.buffers)), one.address,
                          one.buffers * one.buffer_bytes});
  }
  for (emu::Fault& fault : run.result.faults) {
    for (std::size_t i = 0; i < names.size() && fault.ub; ++i) {
      const std::int64_t offset = fault.ub->address - run.ub_map[i].address;
      if (offset < 0 || offset >= run.ub_map[i].bytes) continue;
      fault.message.insert(std::min(fault.ub->name_position, fault.message.size()),
                           " of " + names[i]);
      break;
    }
    if (fault.writes_an_input && !spec_.is_project)
      fault.message += spec_.remedies.for_written_input;
    const std::string_view line = sources_.line(fault.site.file, fault.site.line);
    if (!line.empty()) fault.message += fmt::format(" [{}]", line.substr(0, 160));
  }
}

Run Launcher::run_once(const Build& build, const Device& device, const Candidate& candidate,
                       const RunRequest& request) {
  std::unique_lock lock(mutex_);
  const KnownSites sites = pointer_sites_[build.library];
  lock.unlock();
  const WorkerEnd end = run_in_worker(
      build.library, kDriverSymbol, {spec_.time_limit_s, request.purpose},
      [&](const Library& library) { return run_here(library, sites, device, candidate, request); });
  Run run;
  if (end.failure.empty()) {
    WireReader wire(end.answer);
    transfer(wire, run);
  } else {
    run.result.finished = false;
    run.result.faults.push_back(fault_of(end, build));
  }
  return run;
}

Run Launcher::run(const Device& device, const Candidate& candidate, const RunRequest& request) {
  const Build& build = builds_.of(instance_of(candidate).defines);
  Run run;
  if (build.fault && build.fault->severity == emu::Severity::kError) {
    run.result.finished = false;
  } else {
    run = run_once(build, device, candidate, request);
  }

  RunRequest quiet = request;
  quiet.shows_prints = false;
  if (spec_.is_project && std::ranges::any_of(run.result.faults, &emu::Fault::writes_an_input)) {
    writes_inputs_ = true;
    run = run_once(build, device, candidate, quiet);
  }
  if (!run.result.faults.empty() && !run.unknown_sites.empty()) {
    KnownSites found = sites_of(build.library, run.unknown_sites, lies_in(sources_));
    std::unique_lock lock(mutex_);
    pointer_sites_[build.library].merge(found);
    lock.unlock();
    run = run_once(build, device, candidate, quiet);
  }
  if (build.fault) run.result.faults.insert(run.result.faults.begin(), *build.fault);
  add_source_details(run);
  return run;
}

}  // namespace tiletune::user
