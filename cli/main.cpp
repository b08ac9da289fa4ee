// The command line. This is the only file that includes CLI11, which is slow to compile.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <memory>
#include <utility>

#include "commands.hpp"
#include "shared.hpp"
#include "syntax.hpp"
#include "workloads.hpp"

namespace myriad::cli {
namespace {

constexpr int exit_failure = 1;
constexpr int exit_bad_usage = 2;

/// An option that calls `take` with its value.
template <class Value, class Take>
CLI::Option* add_call(CLI::App& command, const std::string& name, const Syntax<Value>& syntax, const std::string& help,
                      Take take) {
  const auto store = [name, take, syntax](const std::string& given) {
    const std::optional<Value> read = syntax.read(given);
    if (!read) {
      throw UsageError{fmt::format("{}: expected {}, not '{}'", name, syntax.expected, given)};
    }
    take(*read);
  };
  return command.add_option_function<std::string>(name, store, help)->type_name(syntax.shown);
}

template <class Destination, class Value>
CLI::Option* add(CLI::App& command, const std::string& name, Destination& destination, const Syntax<Value>& syntax,
                 const std::string& help) {
  return add_call(command, name, syntax, help, [&destination](const Value& value) { destination = value; });
}

CLI::Option* add_switch(CLI::App& command, const std::string& name, bool& setting, bool value,
                        const std::string& help) {
  return command.add_flag_callback(name, [&setting, value] { setting = value; }, help);
}

void add_file_flags(CLI::App& command, ModelArguments& model) {
  add(command, "file", model.file, path(), "A .gltf or .glb file")->required();
  add(command, "--root", model.root, path("DIR"), "The folder that the model may read from (its own)");
}

void add_model_flags(CLI::App& command, ModelArguments& model) {
  add_file_flags(command, model);
  add(command, "--scene", model.scene, text("INDEX|NAME"), "Which of the file's scenes (its default)");
  add(command, "--variant", model.variant, text("INDEX|NAME"), "Which of the file's variants of its materials");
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

void add_surroundings_flags(CLI::App& command, SurroundingsArguments& flags) {
  add(command, "--environment", flags.environment, path("FILE|studio|none"),
      "Light from all around: a .hdr, PNG or JPEG panorama, or the built-in studio");
  add(command, "--environment-intensity", flags.environment_intensity, not_negative("FACTOR"), "Scales its light (1)");
  add(command, "--environment-rotation", flags.environment_degrees, any_number("DEGREES"), "Turns it about +Y (0)");
  add(command, "--sky", flags.sky,
      one_of<SkyKind>({{"gradient", SkyKind::gradient}, {"environment", SkyKind::environment}}),
      "What shows in place of the background colour");
  add(command, "--sky-blur", flags.sky_blur, share(), "Shows the environment as the sky, so much blurred (0)");
  add(command, "--fog", flags.fog, fog(),
      "Exponential, with a density for each metre; or linear, between two distances");
}

/// Makes it, with its defaults, if it is not there.
template <class Effect>
Effect& switched_on(std::optional<Effect>& effect) {
  return effect ? *effect : effect.emplace();
}

void add_effect_flags(CLI::App& command, DrawArguments& draw) {
  Effects& effects = draw.view.effects;
  command.add_flag_callback("--ao", [&] { switched_on(effects.ambient_occlusion); }, "Ambient occlusion");
  add_call(command, "--ao-radius", positive<float>("METRES"), "The same, reaching so far", [&](float radius) {
    switched_on(effects.ambient_occlusion).radius = radius;
    draw.ao_radius_is_given = true;
  });
  command.add_flag_callback("--bloom", [&] { switched_on(effects.bloom); }, "Bright light glows");
  add_call(command, "--bloom-intensity", not_negative("SHARE"), "The same, so strongly (0.3)",
           [&](float intensity) { switched_on(effects.bloom).intensity = intensity; });
  add_switch(command, "--hdr", effects.hdr, true, "Blend in a float target, and apply the tone curve last");
  const auto add_grade = [&](const std::string& name, float ColorGrade::* member, const Syntax<float>& syntax,
                             const std::string& help) {
    add_call(command, name, syntax, help,
             [&effects, member](float value) { switched_on(effects.grade).*member = value; });
  };
  add_grade("--contrast", &ColorGrade::contrast, positive<float>("POWER"), "Grades the picture (1)");
  add_grade("--saturation", &ColorGrade::saturation, not_negative("FACTOR"), "Grades the picture; 0 is grey (1)");
  add_grade("--temperature", &ColorGrade::temperature,
            number<float>("-1..1", "a number from -1 to 1", [](float value) { return std::abs(value) <= 1; }),
            "Grades the picture, from blue to amber (0)");
  add_switch(command, "--taa", effects.taa, true, "Temporal anti-aliasing, in place of MSAA");
  add_switch(command, "--fxaa", effects.fxaa, true, "Smooth edges in the finished picture");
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
  add(command, "--shadows", draw.shadows, one_of<bool>({{"on", true}, {"off", false}}),
      "Whether lights cast shadows (on for a model, the city and the crowd)");
  add_surroundings_flags(command, draw.surroundings);
  add_switch(command, "--oit", view.order_independent, true, "Blend by a weighted average instead of sorting");
  add_call(command, "--section", section_plane(), "Cut away the side of a plane that its normal points to; repeatable",
           [&view](const SectionPlane& plane) {
             if (view.sections.size() == max_section_planes) {
               throw UsageError{fmt::format("--section: at most {} can be given", max_section_planes)};
             }
             view.sections.push_back(plane);
           })
      ->trigger_on_parse();
  add_effect_flags(command, draw);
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
  CLI::Option* animation =
      add(command, "--animation", arguments.model.animation, text("INDEX|NAME"), "Pose it by one of the file's clips");
  add(command, "--time", arguments.model.seconds, not_negative("SECONDS"), "How far into the clip (0)")
      ->needs(animation);
  add_switch(command, "--stats", arguments.stats, true, "Print the frame's statistics as JSON");
  add_camera_flags(command, arguments.camera);
  add(command, "--sun", arguments.lights.sun, vector(), "Adds a sun, in this direction from the model");
  add(command, "--sun-intensity", arguments.lights.sun_intensity, not_negative("LUX"), "The sun's light (3)");
  add(command, "--ambient", arguments.lights.ambient, not_negative("A"), "A white matte surface reflects this much");
  add_call(command, "--select", text("NAME"), "Outline the nodes of this name, and all below them; repeatable",
           [&selected = arguments.selected](const std::string& name) { selected.push_back(name); })
      ->trigger_on_parse();
  add_switch(command, "--ground", arguments.ground, true, "Show the model's shadow on an unseen floor");
  add_draw_flags(command, arguments.draw);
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
  add(command, "--count", workload.count, positive<std::uint32_t>("N"), "Objects; or triangles, lamps or particles");
  add(command, "--frames", arguments.frames, positive<std::uint32_t>("N"), "Frames to time, for at most 10 s (200)");
  CLI::Option* moving = add_switch(command, "--moving", workload.moving, true, "Move all of the field, every frame");
  add_switch(command, "--bulk", workload.bulk, true, "Move it through the parallel editor")->needs(moving);
  add_switch(command, "--interpolated", workload.interpolated, true, "Draw the field between two fixed steps")
      ->excludes(moving);
  add(command, "--model", workload.model, path(), "The crowd's animated model (a built-in creature)");
  add(command, "--rays", arguments.rays, positive<std::uint32_t>("N"), "Also time this many rays on the CPU");
  add(command, "--select", arguments.selected, positive<std::uint32_t>("N"),
      "Outline the N objects nearest the camera");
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
