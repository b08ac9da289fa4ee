#include "options.hpp"

#include <fmt/format.h>

#include <memory>

#include "bench/views.hpp"
#include "bench/workloads.hpp"

namespace myriad::cli {
namespace {

Option& add_file(Options& options, ModelArguments& model) {
  Option& file = options.add("file", model.file, path(), "A model file or a scene document");
  file.required = true;
  return file;
}

Option& add_output(Options& options, std::filesystem::path& output, const std::string& help) {
  Option& option = options.add("--output", output, path(), help);
  option.short_name = "-o";
  option.required = true;
  return option;
}

void add_reading_flags(Options& options, ModelArguments& model) {
  options.group = "Reading";
  options.add("--root", model.root, path("DIR"), "The folder that the file may read from (its own)");
  options.add_switch("--placeholders", model.placeholders, "Use stand-ins for a document's unknown assets");
  ReadLimits& limits = model.limits;
  options.add("--max-bytes", limits.bytes, amount("N"), "The memory that a file may ask for (8G)");
  options.add("--max-pixels", limits.pixels, amount("N"), "Of one image (256M)");
  options.add("--max-vertices", limits.vertices, amount("N"), "Of all meshes (256M)");
  options.add("--max-nodes", limits.nodes, amount("N"), "With prefabs and copies expanded (16M)");
  options.add("--max-nesting", limits.nesting, positive<std::uint32_t>("N"),
              "Of JSON values in each other, but not of nodes (1024)");
}

void add_model_flags(Options& options, ModelArguments& model) {
  add_reading_flags(options, model);
  options.add("--scene", model.scene, text("INDEX|NAME"), "Which of the file's scenes (its default)");
  options.add("--variant", model.variant, text("INDEX|NAME"), "Which of the file's variants of its materials");
}

void add_pose_flags(Options& options, ModelArguments& model) {
  options.group = "Motion";
  options.add("--animation", model.animation, text("INDEX|NAME"), "Pose it by one of the file's clips");
  options.add("--time", model.seconds,
              number<double>("SECONDS", "a number of 0 or more", [](double value) { return value >= 0; }),
              "How far into the clip, or into a document's own motion (0)");
}

void add_camera_flags(Options& options, CameraArguments& camera) {
  options.group = "Camera";
  options.add("--camera", camera.camera, text("INDEX|NAME"), "One of the file's cameras, as `inspect` lists them");
  options.add("--eye", camera.eye, vector(),
              "Where the camera is, in the scene's coordinates (where it sees the whole model)");
  options.add("--target", camera.target, vector(), "What it looks at (the model's centre)");
  options.add("--azimuth", camera.azimuth_degrees, any_number("DEGREES"),
              "Frame the model from this side: 0 is +Z, and 90 is +X (31)");
  options.add("--elevation", camera.elevation_degrees,
              number<float>("DEGREES", "an angle from -90 to 90", [](float angle) { return std::abs(angle) <= 90; }),
              "Frame the model from this far above the horizon (21)");
  options.add(
      "--fov", camera.fov_degrees,
      number<float>("DEGREES", "an angle between 0 and 180", [](float angle) { return angle > 0 && angle < 180; }),
      "The vertical field of view (35)");
  options.add("--near", camera.near_plane, positive<double>("METRES"), "Nothing nearer is drawn");
  options.add("--far", camera.far_plane, positive<double>("METRES"), "Nothing farther is drawn");
  options.add("--world", camera.world, text("INDEX|NAME"), "Which of a document's worlds (its camera's, or the first)");
}

void add_sensor_flags(Options& options, CameraArguments& camera) {
  options.add("--intrinsics", camera.intrinsics,
              numbers("FX,FY,CX,CY", "four numbers, such as 500,500,319.5,239.5", {4}),
              "OpenCV's focal lengths and principal point, in the pixels of --size");
  options.add("--distortion", camera.distortion,
              numbers("K1,K2,P1,P2[,...]", "4, 5 or 8 numbers, in OpenCV's order", {4, 5, 8, 12, 14}),
              "With --intrinsics: OpenCV's coefficients; for a fisheye, K1,K2,K3,K4");
  options.add_switch("--fisheye", camera.fisheye, "With --intrinsics: OpenCV's fisheye model");
  options.add_switch("--panorama", camera.panorama, "All directions, as an equirectangular picture");
  options.add("--rvec", camera.rvec, vector(), "With --tvec: OpenCV's pose, from the scene's space to the camera's");
  options.add("--tvec", camera.tvec, vector(), "In place of --eye and --target");
}

void add_light_flags(Options& options, LightArguments& lights) {
  options.group = "Light";
  options.add("--sun", lights.sun, vector(), "Adds a sun, in this direction from the model");
  options.add("--sun-intensity", lights.sun_intensity, not_negative("LUX"), "The sun's light (3)");
  options.add("--ambient", lights.ambient, not_negative("A"), "A white matte surface reflects this much");
  options.add_switch("--ground", lights.ground, "Show the model's shadow on an unseen floor");
}

void add_surroundings_flags(Options& options, SurroundingsArguments& flags) {
  options.add("--environment", flags.environment, path("FILE|studio|none"),
              "Light from all around: a .hdr, PNG, JPEG or WebP panorama, or the built-in studio");
  options.add("--environment-intensity", flags.environment_intensity, not_negative("FACTOR"), "Scales its light (1)");
  options.add("--environment-rotation", flags.environment_degrees, any_number("DEGREES"), "Turns it about +Y (0)");
  options.add("--sky", flags.sky,
              one_of<SkyKind>({{"gradient", SkyKind::gradient}, {"environment", SkyKind::environment}}),
              "What shows in place of the background colour");
  options.add("--sky-blur", flags.sky_blur, share(), "Shows the environment as the sky, so much blurred (0)");
  options.add("--fog", flags.fog, fog(),
              "Exponential, with a density for each metre; or linear, between two distances in metres");
}

/// Makes it, with its defaults, if it is not there.
template <class Effect>
Effect& switched_on(std::optional<Effect>& effect) {
  return effect ? *effect : effect.emplace();
}

/// Adds flags that change a view's settings. Each is also recorded, so that it can override a file's settings.
struct ViewFlags {
  using Change = std::function<void(ViewSettings&)>;

  static void apply(DrawArguments& draw, const Change& change) {
    change(draw.view);
    draw.view_flags.push_back(change);
  }

  void add_flag(const std::string& name, const std::string& help, const Change& change) const {
    options.add_flag(name, help, [&to = draw, change] { apply(to, change); });
  }

  void add_switch(const std::string& name, bool ViewSettings::* member, bool value, const std::string& help) const {
    add_flag(name, help, [member, value](ViewSettings& view) { view.*member = value; });
  }

  template <class Value>
  Option& add_call(const std::string& name, const Syntax<Value>& syntax, const std::string& help,
                   const std::type_identity_t<std::function<void(ViewSettings&, const Value&)>>& change) const {
    return options.add_call(name, syntax, help, [&to = draw, change](const Value& value) {
      apply(to, [change, value](ViewSettings& view) { change(view, value); });
    });
  }

  template <class Value>
  void add(const std::string& name, Value ViewSettings::* member, const Syntax<Value>& syntax,
           const std::string& help) const {
    add_call(name, syntax, help, [member](ViewSettings& view, const Value& value) { view.*member = value; });
  }

  Options& options;
  DrawArguments& draw;
};

void add_effect_flags(const ViewFlags& flags) {
  flags.options.group = "Effects";
  flags.add_flag("--ao", "Ambient occlusion", [](ViewSettings& view) { switched_on(view.effects.ambient_occlusion); });
  flags.options.add_call(
      "--ao-radius", positive<float>("METRES"), "The same, reaching so far", [&draw = flags.draw](float radius) {
        ViewFlags::apply(draw,
                         [radius](ViewSettings& view) { switched_on(view.effects.ambient_occlusion).radius = radius; });
        draw.ao_radius_is_given = true;
      });
  flags.add_flag("--bloom", "Bright light glows", [](ViewSettings& view) { switched_on(view.effects.bloom); });
  flags.add_call("--bloom-intensity", not_negative("SHARE"), "The same, so strongly (0.3)",
                 [](ViewSettings& view, float intensity) { switched_on(view.effects.bloom).intensity = intensity; });
  flags.add_flag("--hdr", "Blend in a float target, and apply the tone curve last",
                 [](ViewSettings& view) { view.effects.hdr = true; });
  const auto add_grade = [&](const std::string& name, float ColorGrade::* member, const Syntax<float>& syntax,
                             const std::string& help) {
    flags.add_call(name, syntax, help,
                   [member](ViewSettings& view, float value) { switched_on(view.effects.grade).*member = value; });
  };
  add_grade("--contrast", &ColorGrade::contrast, positive<float>("POWER"), "Grades the picture (1)");
  add_grade("--saturation", &ColorGrade::saturation, not_negative("FACTOR"), "Grades the picture; 0 is grey (1)");
  add_grade("--temperature", &ColorGrade::temperature,
            number<float>("-1..1", "a number from -1 to 1", [](float value) { return std::abs(value) <= 1; }),
            "Grades the picture, from blue to amber (0)");
  flags.add_flag("--taa", "Temporal anti-aliasing, in place of MSAA",
                 [](ViewSettings& view) { view.effects.taa = true; });
  flags.add_flag("--fxaa", "Smooth edges in the finished picture",
                 [](ViewSettings& view) { view.effects.fxaa = true; });
}

void add_picture_flags(const ViewFlags& flags) {
  DrawArguments& draw = flags.draw;
  flags.options.group = "Picture";
  flags.options.add_call("--size", size(), fmt::format("In pixels ({}x{})", draw.size.width, draw.size.height),
                         [&draw](Size given) {
                           draw.size = given;
                           draw.size_is_given = true;
                         });
  flags.options.add_call("--background", background(), "Written as given, with no tone curve", [&draw](Color color) {
    ViewFlags::apply(draw, [color](ViewSettings& view) { view.background = color; });
    draw.background_is_given = true;
  });
  flags.add("--exposure", &ViewSettings::exposure, positive<float>("FACTOR"), "Multiplies all light (1)");
  flags.options.add_call(
      "--tone-map",
      one_of<ToneMap>(
          {{"neutral", ToneMap::neutral}, {"aces", ToneMap::aces}, {"agx", ToneMap::agx}, {"none", ToneMap::none}}),
      "The tone curve (neutral; for linear colour, none)", [&draw](ToneMap curve) {
        ViewFlags::apply(draw, [curve](ViewSettings& view) { view.tone_map = curve; });
        draw.tone_map_is_given = true;
      });
  flags.add_switch("--no-fog", &ViewSettings::fog, false, "Leave out a document's fog");
  const bool msaa = draw.view.msaa;
  flags.add_switch(msaa ? "--no-msaa" : "--msaa", &ViewSettings::msaa, !msaa,
                   msaa ? "One sample a pixel, not four" : "Four samples a pixel, not one");
  flags.add_switch("--oit", &ViewSettings::order_independent, true, "Blend by a weighted average instead of sorting");
  const auto add_section = [](ViewSettings& view, const SectionPlane& plane) {
    if (view.sections.size() == max_section_planes) {
      throw UsageError{fmt::format("--section: at most {} can be given", max_section_planes)};
    }
    view.sections.push_back(plane);
  };
  flags
      .add_call("--section", section_plane(), "Cut away the side of a plane that its normal points to; repeatable",
                add_section)
      .kind = Option::Kind::repeated;
}

void add_draw_flags(Options& options, DrawArguments& draw) {
  options.group = "Light";
  options.add("--shadows", draw.shadows, one_of<bool>({{"on", true}, {"off", false}}),
              "Whether lights cast shadows (on for a model, the city and the crowd)");
  add_surroundings_flags(options, draw.surroundings);
  const ViewFlags flags{options, draw};
  add_picture_flags(flags);
  add_effect_flags(flags);

  options.group = "Drawing";
  describe(options, draw.device);
  flags.add_switch("--no-occlusion", &ViewSettings::occlusion, false, "Draw what is hidden behind other objects too");
  flags.add_switch("--no-culling", &ViewSettings::culling, false, "Draw everything, in view or not");
  flags.add_switch("--no-lod", &ViewSettings::levels, false, "Draw everything at full detail");
  flags.add_switch("--plain", &ViewSettings::plain, true,
                   "One draw for each part, with no culling: slow, for comparison");
  flags.add(
      "--rasteriser", &ViewSettings::rasteriser,
      one_of<Rasteriser>(
          {{"automatic", Rasteriser::automatic}, {"hardware", Rasteriser::hardware}, {"compute", Rasteriser::compute}}),
      "What draws opaque objects (automatic)");
  flags.add("--debug", &ViewSettings::debug,
            one_of<DebugView>({{"level", DebugView::level},
                               {"batch", DebugView::batch},
                               {"overdraw", DebugView::overdraw},
                               {"bounds", DebugView::bounds},
                               {"rasteriser", DebugView::rasteriser},
                               {"wireframe", DebugView::wireframe}}),
            "Show how the frame is drawn");
}

void add_trace_flag(Options& options, DrawArguments& draw) {
  options.add("--trace", draw.trace, path(), "Write the passes' times as JSON that Perfetto opens");
}

void add_sequence_flags(Options& options, SequenceArguments& sequence) {
  options.add("--turntable", sequence.turntable, frame_count(), "Go once around the model in this many frames");
  options.add("--frames", sequence.frames, frame_count(), "Draw this many frames of its motion (all of the clip)");
  options.add("--fps", sequence.fps, positive<double>("RATE"), "Draw frames of its motion, so many a second (30)");
}

/// All of `render` but the names of what it reads and writes.
void add_frame_flags(Options& options, RenderArguments& arguments) {
  options.add("--channel", arguments.output.channel,
              one_of<OutputChannel>({{"color", OutputChannel::color},
                                     {"id", OutputChannel::id},
                                     {"label", OutputChannel::label},
                                     {"depth", OutputChannel::depth},
                                     {"normal", OutputChannel::normal},
                                     {"base-color", OutputChannel::base_color},
                                     {"position", OutputChannel::position},
                                     {"flow", OutputChannel::flow}}),
              "What each pixel of --output holds (color)");
  OutputArguments& output = arguments.output;
  options.add_switch("--linear", output.linear, "A .npy of colour has linear floats, as an .exr does");
  options.add_switch("--png16", output.png16, "A .png of depth, ids or labels is 16-bit grey; depth is in millimetres");
  options.add_switch("--ray-depth", output.ray_depth, "Depth is along each ray, and not along the camera's axis");
  options
      .add_call("--label", labelled(), "Give the nodes of this name, and all below them, this label; repeatable",
                [&all = arguments.labelled](const Labelled& one) { all.push_back(one); })
      .kind = Option::Kind::repeated;
  options
      .add_call("--select", text("NAME"), "Outline the nodes of this name, and all below them; repeatable",
                [&selected = arguments.selected](const std::string& name) { selected.push_back(name); })
      .kind = Option::Kind::repeated;
  options.add_switch("--stats", arguments.stats, "Print the frame's statistics as JSON");
  add_model_flags(options, arguments.model);
  add_pose_flags(options, arguments.model);
  add_sequence_flags(options, arguments.sequence);
  add_camera_flags(options, arguments.camera);
  add_sensor_flags(options, arguments.camera);
  add_light_flags(options, arguments.lights);
  add_draw_flags(options, arguments.draw);
}

}  // namespace

void describe(Options& options, RenderArguments& arguments) {
  add_file(options, arguments.model);
  add_output(options, arguments.output.file, "A .png, .jpg, .exr, .npy or .pfm file. #### or %04d is a frame's number")
      .required = false;
  const auto add_channel = [&](const std::string& name, OutputChannel channel, const std::string& help) {
    options.add_call(
        name, path(), help,
        [&others = arguments.output.others, channel](const std::filesystem::path& file) { others[channel] = file; });
  };
  add_channel("--depth-output", OutputChannel::depth, "Also write the depth, in metres: .pfm, .exr or .npy");
  add_channel("--normal-output", OutputChannel::normal, "Also write the normals: .png, .exr or .npy");
  add_channel("--id-output", OutputChannel::id, "Also write the nodes' numbers: .png, .exr or .npy");
  add_channel("--label-output", OutputChannel::label, "Also write the nodes' labels: .png, .exr or .npy");
  add_channel("--base-color-output", OutputChannel::base_color, "Also write the unlit colour: .png, .jpg or .npy");
  add_channel("--position-output", OutputChannel::position, "Also write each pixel's point in the scene: .npy or .exr");
  add_channel("--flow-output", OutputChannel::flow, "Also write the optical flow since the last frame: .npy or .exr");
  add_channel("--objects-output", OutputChannel::objects, "Also write each object's count of pixels and box: .json");
  add_frame_flags(options, arguments);
  add_trace_flag(options, arguments.draw);
}

void describe(Options& options, BatchArguments& arguments) {
  options.add("jobs", arguments.jobs, path(), "One JSON object a line: file, output and any options of render; or -")
      .required = true;
  options.add("--shard", arguments.shard, shard(), "Do only the I-th of N parts; count from 0 or from 1");
  options.add("--state", arguments.state, path("DIR"), "Where finished jobs are noted, to resume (JOBS.state)");
  options.add_switch("--redo", arguments.redo, "Draw finished jobs again too");
  options.add("--threads", arguments.budget.threads, positive<std::uint32_t>("N"),
              "Files to load, and pictures to save, at once (the cores)");
  options.add("--memory", arguments.budget.bytes, amount("BYTES"), "For models and pictures that wait their turn (2G)");
  describe(options, arguments.device);

  const auto checked = std::make_shared<RenderArguments>();
  Options of_render{.group = "Defaults for every job"};
  add_frame_flags(of_render, *checked);
  for (Option& option : of_render.all) {
    if (std::ranges::find(options.all, option.name, &Option::name) == options.all.end()) {
      option.take = [checked, check = option.take, name = option.name,
                     &defaults = arguments.defaults](const std::string& value) {
        check(value);
        defaults.emplace_back(name, value);
      };
      options.all.push_back(std::move(option));
    }
  }
}

void describe(Options& options, ViewArguments& arguments) {
  add_file(options, arguments.model).required = false;
  add_model_flags(options, arguments.model);
  add_pose_flags(options, arguments.model);
  add_camera_flags(options, arguments.camera);
  add_light_flags(options, arguments.lights);
  add_draw_flags(options, arguments.draw);
}

void describe(Options& options, InspectArguments& arguments) {
  add_file(options, arguments.model);
  options.add_switch("--json", arguments.json, "Print one line of JSON");
  add_model_flags(options, arguments.model);
}

void describe(Options& options, CookArguments& arguments) {
  add_file(options, arguments.model);
  add_output(options, arguments.output, "A .glb file; it may be the model itself");
  add_reading_flags(options, arguments.model);
}

void describe(Options& options, ConvertArguments& arguments) {
  add_file(options, arguments.model);
  add_output(options, arguments.output, "A .glb file, or a scene document: .scene.json");
  add_model_flags(options, arguments.model);
}

void describe(Options& options, BenchArguments& arguments) {
  std::vector<std::pair<std::string, std::string>> names;
  for (const WorkloadKind& kind : workload_kinds()) {
    names.emplace_back(kind.name, kind.name);
  }
  names.emplace_back(views_workload, views_workload);
  WorkloadArguments& workload = arguments.workload;
  options.add("workload", workload.name, one_of(names), "The scene").required = true;
  options.add("--count", workload.count, positive<std::uint32_t>("N"),
              "Objects; or triangles, lamps, particles or views");
  options.add("--frames", arguments.frames, positive<std::uint32_t>("N"), "Frames to time, for at most 10 s (200)");
  options.add_switch("--moving", workload.moving, "Move all of the field, every frame");
  options.add_switch("--bulk", workload.bulk, "With --moving: move it through the parallel editor");
  options.add_switch("--interpolated", workload.interpolated, "Draw the field between two fixed steps");
  options.add_switch("--finished", workload.finished, "With MSAA, a moving sun's shadows, the studio, AO and bloom");
  options.add("--model", workload.model, path(), "The crowd's animated model, or the robot of each of the views");
  options.add_switch("--read-back", arguments.views.read_back, "Views: bring the pictures to the host's memory");
  options.add_switch("--depth", arguments.views.depth, "Views: depth too");
  options.add_switch("--fisheye", arguments.views.fisheye, "Views: through a fisheye lens of 180 degrees");
  options.add_switch("--one-world", arguments.views.one_world, "Views: all stand in the field of a million");
  options.add("--rays", arguments.rays, positive<std::uint32_t>("N"), "Also time this many rays on the CPU");
  options.add("--select", arguments.selected, positive<std::uint32_t>("N"), "Outline the N objects nearest the camera");
  options.add("--png", arguments.png, path(), "Save the last timed frame");
  options.add_switch("--json", arguments.json, "Print one line of JSON");
  add_draw_flags(options, arguments.draw);
  add_trace_flag(options, arguments.draw);
}

void describe(Options& options, DeviceOptions& arguments) {
  options.add("--backend", arguments.backend,
              one_of<Backend>({{"vulkan", Backend::vulkan},
                               {"opengl", Backend::opengl},
                               {"metal", Backend::metal},
                               {"dx12", Backend::dx12}}),
              "The graphics API");
  options.add("--adapter", arguments.adapter, text("INDEX|NAME"),
              "A GPU from `myriad devices`; part of a name will do");
}

}  // namespace myriad::cli
