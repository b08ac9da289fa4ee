// The command line. This is the only file that includes CLI11, which is slow to compile.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <limits>
#include <memory>
#include <utility>

#include "commands.hpp"
#include "shared.hpp"
#include "workloads.hpp"

namespace myriad::cli {
namespace {

constexpr int exit_failure = 1;
constexpr int exit_bad_usage = 2;

/// All of `text` as one finite number.
template <class Number, class... Base>
std::optional<Number> to_number(std::string_view text, Base... base) {
  Number number{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, number, base...);
  return error == std::errc{} && stop == end && std::isfinite(number) ? std::optional{number} : std::nullopt;
}

/// Exactly `count` numbers with a separator between them.
template <class Number, std::size_t count>
std::optional<std::array<Number, count>> to_numbers(const std::string& text, char separator) {
  const std::vector<std::string> words = CLI::detail::split(text, separator);
  std::array<Number, count> numbers{};
  for (std::size_t i = 0; i < count; ++i) {
    const auto number = words.size() == count ? to_number<Number>(CLI::detail::trim_copy(words[i])) : std::nullopt;
    if (!number) {
      return std::nullopt;
    }
    numbers[i] = *number;
  }
  return numbers;
}

/// A kind of value: how --help shows it, how an error describes it, and how to read it.
template <class Value>
struct Syntax {
  std::string shown;
  std::string expected;
  std::function<std::optional<Value>(const std::string&)> read;
};

template <class Number>
Syntax<Number> number(std::string shown, std::string expected, bool (*allowed)(Number)) {
  return {std::move(shown), std::move(expected), [allowed](const std::string& text) {
            const auto value = to_number<Number>(text);
            return value && allowed(*value) ? value : std::nullopt;
          }};
}

template <class Number>
Syntax<Number> positive(std::string shown) {
  return number<Number>(std::move(shown), std::is_integral_v<Number> ? "a whole number above 0" : "a number above 0",
                        [](Number value) { return value > 0; });
}

Syntax<float> not_negative(std::string shown) {
  return number<float>(std::move(shown), "a number of 0 or more", [](float value) { return value >= 0; });
}

Syntax<DVec3> vector() {
  return {"X,Y,Z", "three numbers, such as 1,2.5,-3", [](const std::string& text) {
            const auto xyz = to_numbers<double, 3>(text, ',');
            return xyz ? std::optional{DVec3{(*xyz)[0], (*xyz)[1], (*xyz)[2]}} : std::nullopt;
          }};
}

Syntax<Size> size() {
  return {"WxH", "a width and a height above 0, such as 1920x1080", [](const std::string& text) {
            const auto sides = to_numbers<std::uint32_t, 2>(CLI::detail::to_lower(text), 'x');
            return sides && std::ranges::min(*sides) > 0 ? std::optional{Size{(*sides)[0], (*sides)[1]}} : std::nullopt;
          }};
}

Syntax<Color> background() {
  return {"#rrggbb|transparent", "'#rrggbb' or transparent", [](const std::string& text) -> std::optional<Color> {
            if (text == "transparent") {
              return Color::transparent();
            }
            const std::string digits = text.substr(text.starts_with('#') ? 1 : 0);
            const auto hex = to_number<std::uint32_t>(digits, 16);
            return hex && digits.size() == 6 ? std::optional{Color::srgb(*hex)} : std::nullopt;
          }};
}

template <class Value>
Syntax<Value> one_of(const std::vector<std::pair<std::string, Value>>& choices) {
  const std::string names = CLI::detail::join(choices, [](const auto& choice) { return choice.first; }, "|");
  return {names, "one of " + names, [choices](const std::string& text) {
            const auto found = std::ranges::find(choices, text, &std::pair<std::string, Value>::first);
            return found != choices.end() ? std::optional{found->second} : std::nullopt;
          }};
}

Syntax<std::string> text(std::string shown) {
  return {std::move(shown), "a value",
          [](const std::string& given) { return given.empty() ? std::nullopt : std::optional{given}; }};
}

Syntax<std::filesystem::path> path(std::string shown = "FILE") {
  return {std::move(shown), "a path",
          [](const std::string& given) { return given.empty() ? std::nullopt : std::optional{CLI::to_path(given)}; }};
}

template <class Destination, class Value>
CLI::Option* add(CLI::App& command, const std::string& name, Destination& destination, const Syntax<Value>& syntax,
                 const std::string& help) {
  const auto store = [name, &destination, syntax](const std::string& given) {
    const std::optional<Value> read = syntax.read(given);
    if (!read) {
      throw UsageError{fmt::format("{}: expected {}, not '{}'", name, syntax.expected, given)};
    }
    const Value& value = *read;
    destination = value;
  };
  return command.add_option_function<std::string>(name, store, help)->type_name(syntax.shown);
}

CLI::Option* add_switch(CLI::App& command, const std::string& name, bool& setting, bool value,
                        const std::string& help) {
  return command.add_flag_callback(name, [&setting, value] { setting = value; }, help);
}

/// A flag that scripts may already pass, for a feature that Myriad lacks. Only the value `off` is accepted.
void add_unavailable(CLI::App& command, const std::string& name, const std::string& feature,
                     const std::string& off = {}) {
  const auto check = [=](const std::string& given) {
    if (off.empty() || given != off) {
      throw UsageError{fmt::format("{} {}: Myriad has no {} yet{}", name, given, feature,
                                   off.empty() ? "" : fmt::format("; only '{}' is accepted", off))};
    }
  };
  command.add_option_function<std::string>(name, check, fmt::format("There is no support for {} yet", feature))
      ->type_name(off);
}

void add_file_flags(CLI::App& command, ModelArguments& model) {
  add(command, "file", model.file, path(), "A .gltf or .glb file")->required();
  add(command, "--root", model.root, path("DIR"), "The folder that the model may read from (its own)");
}

void add_model_flags(CLI::App& command, ModelArguments& model) {
  add_file_flags(command, model);
  add(command, "--scene", model.scene, text("INDEX|NAME"), "Which of the file's scenes (its default)");
}

void add_device_flags(CLI::App& command, DeviceOptions& device) {
  add(command, "--backend", device.backend,
      one_of<Backend>({{"vulkan", Backend::vulkan},
                       {"opengl", Backend::opengl},
                       {"metal", Backend::metal},
                       {"dx12", Backend::dx12}}),
      "The graphics API");
  add(command, "--adapter", device.adapter, text("INDEX|NAME"), "A GPU from `myriad devices`; part of a name will do");
}

void add_draw_flags(CLI::App& command, DrawArguments& draw) {
  ViewSettings& view = draw.view;
  add(command, "--size", draw.size, size(), fmt::format("In pixels ({}x{})", draw.size.width, draw.size.height));
  add(command, "--background", view.background, background(), "Written as given, with no tone curve");
  add(command, "--exposure", view.exposure, positive<float>("FACTOR"), "Multiplies all light (1)");
  add(command, "--tone-map", view.tone_map,
      one_of<ToneMap>(
          {{"neutral", ToneMap::neutral}, {"aces", ToneMap::aces}, {"agx", ToneMap::agx}, {"none", ToneMap::none}}),
      "The tone curve (neutral)");
  add_switch(command, view.msaa ? "--no-msaa" : "--msaa", view.msaa, !view.msaa,
             view.msaa ? "One sample a pixel, not four" : "Four samples a pixel, not one");
  add_switch(command, "--no-occlusion", view.occlusion, false, "Draw what is hidden behind other objects too");
  add_switch(command, "--no-culling", view.culling, false, "Draw everything, in view or not");
  add_switch(command, "--no-lod", view.levels, false, "Draw everything at full detail");
  add_switch(command, "--plain", view.plain, true, "One draw for each part, with no culling: slow, for comparison");
  add(command, "--debug", view.debug,
      one_of<DebugView>({{"level", DebugView::level},
                         {"batch", DebugView::batch},
                         {"overdraw", DebugView::overdraw},
                         {"bounds", DebugView::bounds},
                         {"wireframe", DebugView::wireframe}}),
      "Show how the frame is drawn");
  add(command, "--trace", draw.trace, path(), "Write the passes' times as JSON that Perfetto opens");
  add_device_flags(command, draw.device);
  add_unavailable(command, "--shadows", "shadows", "off");
}

void add_camera_flags(CLI::App& command, CameraArguments& camera) {
  add(command, "--camera", camera.camera, text("INDEX|NAME"), "One of the file's cameras, as `inspect` lists them");
  add(command, "--eye", camera.eye, vector(), "Where the camera is (where it sees the whole model)");
  add(command, "--target", camera.target, vector(), "What it looks at (the model's centre)");
  add(command, "--fov", camera.fov_degrees,
      number<float>("DEGREES", "an angle between 0 and 180", [](float angle) { return angle > 0 && angle < 180; }),
      "The vertical field of view (35)");
  add(command, "--near", camera.near_plane, positive<double>("METRES"), "Nothing nearer is drawn");
  add(command, "--far", camera.far_plane, positive<double>("METRES"), "Nothing farther is drawn");
}

/// Adds a command that calls `run` on its arguments, which live as long as the command does.
template <class Arguments>
std::pair<CLI::App&, Arguments&> add_command(CLI::App& program, const std::string& name, const std::string& help,
                                             void (*run)(const Arguments&)) {
  const auto arguments = std::make_shared<Arguments>();
  return {*program.add_subcommand(name, help)->callback([arguments, run] { run(*arguments); }), *arguments};
}

void add_render(CLI::App& program) {
  const auto [command, arguments] = add_command(program, "render", "Draw a model to a picture", render);
  add_model_flags(command, arguments.model);
  add(command, "-o,--output", arguments.output, path(), "A .png file, or for depth a .pfm")->required();
  add(command, "--channel", arguments.channel,
      one_of<Channel>({{"color", Channel::color},
                       {"id", Channel::id},
                       {"label", Channel::label},
                       {"depth", Channel::depth},
                       {"normal", Channel::normal}}),
      "What each pixel holds (color)");
  add_switch(command, "--stats", arguments.stats, true, "Print the frame's statistics as JSON");
  add_camera_flags(command, arguments.camera);
  add(command, "--sun", arguments.lights.sun, vector(), "Adds a sun, in this direction from the model");
  add(command, "--sun-intensity", arguments.lights.sun_intensity, not_negative("LUX"), "The sun's light (3)");
  add(command, "--ambient", arguments.lights.ambient, not_negative("A"), "A white matte surface reflects this much");
  add_draw_flags(command, arguments.draw);
  add_unavailable(command, "--environment", "environment lighting", "none");
  add_unavailable(command, "--animation", "animation");
  add_unavailable(command, "--time", "animation");
}

void add_inspect(CLI::App& program) {
  const auto [command, arguments] =
      add_command(program, "inspect", "Say what is in a model, and what will make it slow", inspect);
  add_model_flags(command, arguments.model);
  add_switch(command, "--json", arguments.json, true, "Print one line of JSON");
}

void add_cook(CLI::App& program) {
  const auto [command, arguments] = add_command(program, "cook", "Optimise a model and store its detail levels", cook);
  add_file_flags(command, arguments.model);
  add(command, "-o,--output", arguments.output, path(), "A .glb file; it may be the model itself")->required();
}

void add_bench(CLI::App& program) {
  const auto [command, arguments] = add_command(program, "bench", "Time a standard workload", bench);
  std::vector<std::pair<std::string, std::string>> names;
  for (const WorkloadKind& kind : workload_kinds()) {
    names.emplace_back(kind.name, kind.name);
  }
  WorkloadArguments& workload = arguments.workload;
  add(command, "workload", workload.name, one_of(names), "The scene")->required();
  add(command, "--count", workload.count, positive<std::uint32_t>("N"), "Objects; for the scan, triangles");
  add(command, "--frames", arguments.frames, positive<std::uint32_t>("N"), "Frames to time, for at most 10 s (200)");
  CLI::Option* moving = add_switch(command, "--moving", workload.moving, true, "Move all of the field, every frame");
  add_switch(command, "--bulk", workload.bulk, true, "Move it through the parallel editor")->needs(moving);
  add(command, "--rays", arguments.rays, positive<std::uint32_t>("N"), "Also time this many rays on the CPU");
  add(command, "--png", arguments.png, path(), "Save the last timed frame");
  add_switch(command, "--json", arguments.json, true, "Print one line of JSON");
  add_draw_flags(command, arguments.draw);
}

void add_devices(CLI::App& program) {
  const auto [command, options] = add_command(program, "devices", "List the GPUs, best first", list_devices);
  add_device_flags(command, options);
}

int report(const std::string& message, int status) {
  note(message);
  return status;
}

int run_program(int count, char** words) {
  CLI::App program{"Myriad draws 3D models, and very many objects, fast.", "myriad"};
  program.set_version_flag("--version", "myriad " MYRIAD_VERSION);
  program.option_defaults()->take_last();
  program.require_subcommand(0, 1);
  // A new command is one more function here, and its arguments in commands.hpp.
  for (const auto add_one : {add_render, add_inspect, add_cook, add_bench, add_devices}) {
    add_one(program);
  }

  try {
    program.parse(count, program.ensure_utf8(words));
    if (program.get_subcommands().empty()) {
      fmt::print(stderr, "{}", program.help());
      return exit_bad_usage;
    }
  } catch (const CLI::Success& request) {  // for help, or the version
    return program.exit(request);
  } catch (const CLI::ParseError& error) {
    return report(fmt::format("{} (see --help)", error.what()), exit_bad_usage);
  } catch (const UsageError& error) {
    return report(error.what(), exit_bad_usage);
  } catch (const std::bad_alloc&) {
    return report("out of memory", exit_failure);
  } catch (const std::exception& error) {
    return report(error.what(), exit_failure);
  }
  return std::fflush(stdout) == 0 ? 0 : report("cannot write to standard output", exit_failure);
}

}  // namespace
}  // namespace myriad::cli

int main(int count, char** words) { return myriad::cli::run_program(count, words); }
