#include "render/render_job.hpp"

#include <fmt/format.h>

#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>

#include "claims.hpp"
#include "framing.hpp"
#include "lighting.hpp"
#include "shared.hpp"

namespace myriad::cli {
namespace {

constexpr double default_fps = 30;
/// Of a sequence's frames, to find the camera that sees all of them. Each costs a pass over the vertices.
constexpr std::uint32_t most_samples = 48;

}  // namespace

std::optional<std::uint32_t> stated_frames(const RenderArguments& arguments) {
  const SequenceArguments& sequence = arguments.sequence;
  if (!is_sequence(arguments)) {
    return 1;
  }
  return sequence.frames ? sequence.frames : sequence.turntable;
}

RenderJob::RenderJob(LoadedScene& loaded, const RenderArguments& arguments, const StageOptions& light)
    : loaded_{loaded}, arguments_{arguments}, clip_{chosen_clip(loaded.opened(), arguments.model)} {
  frames_ = count_frames();
  std::vector<std::filesystem::path> inputs = loaded.opened().files;
  inputs.push_back(panorama_file(arguments.draw));
  check_overwrites(files_of(arguments, frames_), inputs);
  loaded.reset(clip_, time_of(0));
  Bounds swept;
  if (moves()) {
    visit_samples([&](std::uint32_t /*frame*/) { swept.include(loaded.scene().bounds()); });
  } else if (is_sequence(arguments)) {
    swept = loaded.scene().bounds();
  }
  pivot_ = arguments.camera.target.value_or(swept.empty() ? DVec3{0} : swept.center());
  if (is_sequence(arguments) && frames_by_itself(arguments.camera, primary())) {
    fixed_camera_ = frame_sequence();
  } else if (!moves() || arguments.camera.eye || arguments.camera.tvec) {
    fixed_camera_ = camera_now(arguments.camera);
  }

  loaded.apply_options(arguments, light);
  const Opened& opened = loaded.opened();
  Stage& stage = loaded.stage();
  if (moves()) {
    stage.fit(swept);  // so that the ground and the shadows hold still
  }
  view_ = view_settings(arguments.draw, stage, opened.view);
  view_.statistics = arguments.stats || !arguments.draw.trace.empty();
  if (!arguments.selected.empty() && !view_.effects.outline) {
    view_.effects.outline.emplace();
  }
  if (!arguments.draw.tone_map_is_given && std::ranges::any_of(outputs_of(arguments, 0), &Output::is_linear_color)) {
    view_.tone_map = ToneMap::none;
  }
  if (arguments.output.others.contains(OutputChannel::objects)) {
    notes_ = std::make_shared<const NodeNotes>(notes_of(loaded.scene()));
  }
  warnings_ = opened.warnings;
  if (stage.bounds().empty() && opened.model) {  // a document says so itself
    warnings_.emplace_back("the scene has nothing to draw");
  }
  if (light.ground && !stage.ground() && !stage.bounds().empty()) {
    warnings_.emplace_back("--ground shows only shadows, and there is no light that casts any; add --sun");
  }
}

double RenderJob::time_of(std::uint32_t frame) const {
  return arguments_.model.seconds.value_or(0) + (moves() ? frame / arguments_.sequence.fps.value_or(default_fps) : 0);
}

double RenderJob::turn_of(std::uint32_t frame) const {
  const std::uint32_t period = arguments_.sequence.turntable.value_or(1);
  return 2 * std::numbers::pi * (frame % period) / period;
}

std::uint32_t RenderJob::count_frames() const {
  const SequenceArguments& sequence = arguments_.sequence;
  const Model model = loaded_.opened().model;
  if (model && !clip_ && (sequence.fps || (sequence.frames && !sequence.turntable))) {
    throw UsageError{"--frames, --fps: " + needs_a_clip(model)};
  }
  if (const std::optional<std::uint32_t> stated = stated_frames(arguments_)) {
    return *stated;
  }
  if (!clip_) {
    throw UsageError{"--fps: a scene document's motion has no end, so give --frames too"};
  }
  // The clip's end is left out, as in a loop it repeats the start. The 1e-3 allows for a float's rounding.
  const double count = std::ceil(((model.clips()[*clip_].duration - time_of(0)) * *sequence.fps) - 1e-3);
  if (count > most_frames) {
    throw UsageError{fmt::format("--fps {}: that makes more than {} frames", *sequence.fps, most_frames)};
  }
  return static_cast<std::uint32_t>(std::max(count, 1.0));
}

std::optional<Camera> RenderJob::primary() const { return loaded_.opened().camera_for(arguments_.draw.size); }

Camera RenderJob::camera_now(const CameraArguments& flags) const {
  CameraArguments chosen = flags;
  const bool is_open = !flags.target && !flags.azimuth_degrees && !flags.elevation_degrees;
  if (is_open && frames_by_itself(flags, primary()) && loaded_.scene().bounds().empty()) {
    const double distance = 5 / loaded_.scene().options().metres_per_unit;
    chosen.eye = distance * glm::cross(DVec3{1, 0, 0}, loaded_.scene().up());  // level, so that a sky shows
  }
  return choose_camera(loaded_.scene(), chosen, arguments_.draw.size, primary());
}

/// Poses the scene for frames that are spread over the sequence, and then for the first again.
template <class Visit>
void RenderJob::visit_samples(const Visit& visit) {
  const std::uint64_t samples = std::min(frames_, most_samples);
  for (std::uint64_t sample = 0; sample < samples; ++sample) {
    const auto frame = static_cast<std::uint32_t>(sample * (frames_ - 1) / std::max<std::uint64_t>(samples - 1, 1));
    loaded_.advance_to(time_of(frame));
    visit(frame);
  }
  loaded_.reset(clip_, time_of(0));
}

/// One distance and one target for all frames, or the picture would jump.
Camera RenderJob::frame_sequence() {
  CameraArguments flags = arguments_.camera;
  flags.target = pivot_;
  Camera camera = camera_now(flags);
  double distance = glm::distance(camera.position, pivot_);
  const DVec3 back = (camera.position - pivot_) / distance;
  visit_samples([&](std::uint32_t frame) {
    const Camera fitted = frame_scene(loaded_.scene(), arguments_.draw.size, framing_of(flags, turn_of(frame)));
    distance = std::max(distance, glm::distance(fitted.position, pivot_));
  });
  camera.position = pivot_ + (distance * back);
  return camera;
}

FrameRequest RenderJob::request_frame(std::uint32_t frame, std::optional<std::size_t> place) {
  Scene& scene = loaded_.scene();
  Stage& stage = loaded_.stage();
  loaded_.advance_to(time_of(frame));
  FrameRequest request{.camera = fixed_camera_ ? *fixed_camera_ : camera_now(arguments_.camera),
                       .size = arguments_.draw.size,
                       .view = view_,
                       .outputs = outputs_of(arguments_, frame),
                       .ground = stage.ground(),
                       .ray_depth = arguments_.output.ray_depth,
                       .flow = &flow_,
                       .notes = notes_};
  if (turn_of(frame) != 0) {
    request.camera = turned(request.camera, pivot_, scene.up(), turn_of(frame));
  }
  if (place) {
    stage.follow_in_world(scene, request.camera, request.view.shadows, *place);
  } else {
    stage.follow(scene, request.camera, request.view.shadows);
  }
  return request;
}

}  // namespace myriad::cli
