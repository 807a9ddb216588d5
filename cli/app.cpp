#include "cli/app.h"

#include <CLI/CLI.hpp>

#include "base/errors.h"
#include "base/stopping.h"
#include "base/text.h"
#include "cli/command.h"
#include "kernels/project/host/host.h"

namespace tiletune::cli {
namespace {

void declare(CLI::App& app, const Flag& flag) {
  const auto add = [&]<class T>(T* target) {
    if constexpr (std::is_same_v<T, bool>) {
      return app.add_flag(flag.name, *target, flag.help);
    } else if constexpr (std::is_same_v<T, std::vector<std::string>>) {
      if (!flag.name.starts_with('-')) return app.add_option(flag.name, *target, flag.help);
      // One value for each use, and no splitting of "[a,b]".
      return app
          .add_option_function<std::string>(
              flag.name, [=](const std::string& value) { target->push_back(value); }, flag.help)
          ->trigger_on_parse();
    } else {
      return app.add_option_function<std::string>(
          flag.name, [=](const std::string& value) { *target = value; }, flag.help);
    }
  };
  std::visit(add, flag.target)->type_name(flag.placeholder)->required(flag.required);
}

void check_stdout(const Console& console) {
  if (!console.out.flush())
    throw InputError("stdout", "it cannot be written, as when a pipe is closed or a disk is full",
                     "Check where it leads");
}

ExitCode answer(Command& command, const std::string& format, const Console& console) {
  const std::size_t choice = parse_choice(format, "--format", {"table", "json", "yaml"});
  check_stdout(console);
  const Reply reply = command.run(console);
  console.out << (choice == 0   ? reply.table
                  : choice == 1 ? as_json_text(reply.document)
                                : as_yaml_text(reply.document));
  check_stdout(console);
  const std::string cause = choice == 0 || reply.cause.empty() ? "" : ": " + reply.cause;
  if (!reply.failure.empty()) console.err << "tiletune: " << reply.failure << cause << ".\n";
  if (!was_interrupted()) return reply.failure.empty() ? kDone : kNoSoundTiling;
  console.err << "tiletune: interrupted; this is what was finished.\n";
  return kInterrupted;
}

ExitCode dispatch(std::vector<std::string> arguments, const Console& console) {
  const std::array commands{tune_command(),   tmp_size_command(), plan_command(),
                            run_command(),    check_command(),    export_command(),
                            import_command(), measure_command(),  calibrate_command(),
                            merge_command(),  init_command(),     list_command()};
  CLI::App app(
      "Finds, verifies and ranks tilings of Ascend vector kernels and GPU copies, without the "
      "chip.",
      "tiletune");
  app.set_version_flag("--version", TILETUNE_VERSION)->ignore_case();
  app.require_subcommand(1)->ignore_case();
  app.footer("Start with:\n  tiletune " + commands[0]->about().example +
             "\n\nExit codes: 0 done; 1 no sound tiling, or a kernel fault; 2 bad input.");
  app.get_formatter()->column_width(32);
  std::string format = "table";
  std::vector<std::string> names;
  for (const auto& command : commands) {
    const Command::About about = command->about();
    CLI::App& sub = *app.add_subcommand(names.emplace_back(about.name), about.summary);
    sub.footer("Example:\n  tiletune " + about.example);
    for (const Flag& flag : command->flags()) declare(sub, flag);
    declare(sub, {"--format", "table|json|yaml", "Form of the output (table)", &format});
  }
  if (arguments.empty()) {
    console.err << app.help();
    return kBadInput;
  }
  const std::string first = arguments[0];
  if (!first.starts_with('-')) parse_choice(first, "command", names);

  try {
    std::ranges::reverse(arguments);
    app.parse(arguments);
  } catch (const CLI::Success& done) {
    app.exit(done, console.out, console.err);
    return kDone;
  } catch (const CLI::ParseError& error) {
    throw InputError(
        "arguments", error.what(),
        fmt::format("See `tiletune {}--help`", first.starts_with('-') ? "" : first + ' '));
  }
  return answer(*commands.at(parse_choice(app.get_subcommands()[0]->get_name(), "command", names)),
                format, console);
}

}  // namespace

ExitCode run_app(std::vector<std::string> arguments, const Console& console) {
  const StopScope stoppable;
  try {
    return dispatch(std::move(arguments), console);
  } catch (const Stopped&) {
    console.err << "tiletune: "
                << (was_interrupted() ? "interrupted" : "the time limit was reached")
                << " before there was a result.\n";
    return was_interrupted() ? kInterrupted : kNoSoundTiling;
  } catch (const project::HostFailed& failure) {
    console.err << "tiletune: " << failure.what() << ".\n";
    return kNoSoundTiling;
  } catch (const InputError& error) {
    console.err << "tiletune: " << error.what() << '\n';
  } catch (const std::bad_alloc&) {
    console.err
        << "tiletune: memory: there is not enough. Give a smaller input, or fewer --jobs.\n";
  } catch (const Json::exception& error) {
    console.err << "tiletune: report: it is not as tiletune wrote it (" << error.what()
                << "). Tune again.\n";
  }
  return kBadInput;
}

}  // namespace tiletune::cli
