// This is the only file that includes CLI11, which is slow to compile.
#include "command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <memory>

#include "options.hpp"
#include "process.hpp"
#include "shared.hpp"

namespace myriad::cli {
namespace {

constexpr int exit_failure = 1;
constexpr int exit_bad_usage = 2;

constexpr const char* about_view = "Look at a model or a scene in a window, and edit it";

void add_option(CLI::App& command, const Option& option) {
  const std::string names = option.short_name.empty() ? option.name : option.short_name + ',' + option.name;
  CLI::Option* added =
      option.kind == Option::Kind::flag
          ? command.add_flag_callback(
                names, [take = option.take] { take({}); }, option.help)
          : command.add_option_function<std::string>(names, option.take, option.help)->type_name(option.shown);
  added->take_last()->required(option.required)->trigger_on_parse(option.kind == Option::Kind::repeated);
  added->group(option.group);
}

/// Makes the command call `run` on its arguments, which live as long as the command does.
template <class Arguments>
void set_up(CLI::App& command, const std::function<void(const Arguments&)>& run) {
  const auto arguments = std::make_shared<Arguments>();
  Options options;
  describe(options, *arguments);
  for (const Option& option : options.all) {
    add_option(command, option);
  }
  command.callback([arguments, run] { run(*arguments); });
}

int report(const std::string& message, int status) {
  note(message);
  return status;
}

int parse_and_run(CLI::App& program, int count, char** words) {
  try {
    program.parse(count, program.ensure_utf8(words));
  } catch (const CLI::Success& request) {  // for help, or the version
    return program.exit(request);
  } catch (const CLI::ParseError& error) {
    // CLI11 starts some messages with the program's name, which `note` gives already.
    const std::string name = program.get_name() + ": ";
    std::string_view message = error.what();
    message.remove_prefix(message.starts_with(name) ? name.size() : 0);
    return report(fmt::format("{} (see --help)", message), exit_bad_usage);
  } catch (const UsageError& error) {
    return report(error.what(), exit_bad_usage);
  } catch (const std::exception& error) {
    return report(message_of(error), exit_failure);
  }
  const bool is_written = std::fflush(stdout) == 0 && std::ferror(stdout) == 0;
  return is_written ? 0 : report("cannot write to standard output", exit_failure);
}

}  // namespace

int run_program(int count, char** words) {
  CLI::App program{"Myriad draws 3D models, and very many objects, fast.", "myriad"};
  program.set_version_flag("--version", "myriad " MYRIAD_VERSION);
  program.require_subcommand(0, 1);
  // A new command is a line here, its arguments in commands.hpp, and its table in options.cpp.
  set_up<RenderArguments>(*program.add_subcommand("render", "Draw a model or a scene to a picture"), render);
  set_up<BatchArguments>(*program.add_subcommand("batch", "Draw many pictures on one device"), batch);
  set_up<ViewArguments>(*program.add_subcommand("view", about_view),
                        [words](const ViewArguments&) { start_viewer(words + 1); });
  set_up<InspectArguments>(*program.add_subcommand("inspect", "Say what is in a file, and what will make it slow"),
                           inspect);
  set_up<CookArguments>(*program.add_subcommand("cook", "Optimise a model and store its detail levels"), cook);
  set_up<ConvertArguments>(*program.add_subcommand("convert", "Save a file as a .glb or as a scene document"), convert);
  set_up<BenchArguments>(*program.add_subcommand("bench", "Time a standard workload"), bench);
  set_up<DeviceOptions>(*program.add_subcommand("devices", "List the GPUs, best first"), list_devices);
  if (count < 2) {
    fmt::print(stderr, "{}", program.help());
    return exit_bad_usage;
  }
  return parse_and_run(program, count, words);
}

int run_viewer(int count, char** words, void (*run)(const ViewArguments&)) {
  CLI::App program{about_view, "myriad-view"};
  set_up<ViewArguments>(program, run);
  return parse_and_run(program, count, words);
}

}  // namespace myriad::cli
