#include "render/snapshot.hpp"

namespace myriad::render {
namespace {

/// With fewer, the passes and their pipelines cost a single picture more than they save.
constexpr std::size_t nodes_that_repay_occlusion = 50'000;
/// The first frame draws too much, the second learns what is hidden, and the third leaves it out.
constexpr std::uint32_t frames_to_settle = 3;

}  // namespace

Snapshot take_snapshot(RendererResources& shared, std::uint32_t scene_id, const Camera& camera,
                       const SnapshotRequest& request, std::vector<PooledTexture>& targets,
                       std::function<void(const Snapshot&)> done) {
  const SceneGlobals scene = globals_of(scene_id);
  ViewSettings settings = request.settings;
  settings.level_hysteresis = 0;
  settings.freeze_culling = false;
  const bool repays = request.repeatable && scene.nodes >= nodes_that_repay_occlusion;
  settings.occlusion = settings.occlusion && (repays || settings.statistics || scene.has_occluders);
  Snapshot snapshot{.viewpoint = make_viewpoint(camera, settings, request.picture, request.crop)};
  FrameUniforms& uniforms = snapshot.viewpoint.uniforms;
  uniforms.options |= (request.detail == Detail::full ? option::full_detail : 0) |
                      (request.repeatable && request.detail != Detail::as_a_view ? option::captures : 0);
  uniforms.min_opacity = std::max(uniforms.min_opacity, request.min_opacity);
  const Size size{request.crop.width, request.crop.height};

  // Before the scene is touched, so that a picture that is too large costs no upload.
  std::vector<PooledTexture> held;
  const auto destination_of = [&](bool wanted, gpu::Format format) {
    return wanted ? std::optional{Destination{.color = shared.targets.take({size, format}, held),
                                              .area = {0, 0, size.width, size.height}}}
                  : std::nullopt;
  };
  const auto color = destination_of(request.color || settings.statistics, gpu::Format::rgba8_srgb);
  const auto data = destination_of(request.data, gpu::Format::rgba32_uint);
  const std::vector<PooledTexture> outputs = held;

  if (settings.levels && request.repeatable && request.detail == Detail::as_a_view) {
    LevelRequests::finish_all(scene_id);
  } else if (settings.levels && request.detail == Detail::coarse_specks) {
    LevelRequests::finish_for_specks(scene_id, snapshot.viewpoint);
  }
  shared.context.advance();
  const auto work = [&](SceneMirror& mirror, Timeline&, gpu::Commands& commands) {
    if (request.repeatable) {
      mirror.tighten_casters();
    }
    const auto draw = [&](const Destination& destination, std::uint32_t frames, bool reports) {
      ViewState view;
      ViewSettings own = settings;
      for (std::uint32_t frame = 1; frame <= frames; ++frame) {
        own.statistics = reports && frame == frames;
        Timeline timeline{own.statistics, commands};
        std::vector<PooledTexture> taken = outputs;
        if (auto report = record_frame({{shared, mirror, own, destination},
                                        snapshot.viewpoint,
                                        view,
                                        taken,
                                        timeline,
                                        commands,
                                        Repeat::no,
                                        true})) {
          snapshot.report = std::move(report);
        }
        held.insert(held.end(), taken.begin(), taken.end());
      }
    };
    if (color) {
      draw(*color, std::max(settings.statistics ? frames_to_settle : 1, needs_of(settings.effects).capture_frames),
           settings.statistics);
    }
    if (request.color) {
      snapshot.color = commands.read(color->color);
    }
    if (data) {
      draw(*data, 1, false);
      snapshot.data = commands.read(data->color);
    }
    if (done) {
      commands.when_done([&gpu = shared.context, snapshot, callback = std::move(done)]() mutable {
        gpu.defer([taken = std::move(snapshot), call = std::move(callback)] { call(taken); });
      });
    }
    snapshot.submission = commands.submit();
  };
  shared.record(scene_id, request.upload_budget, nullptr, false, work);
  targets = std::move(held);
  return snapshot;
}

}  // namespace myriad::render
