#include "render/snapshot.hpp"

namespace myriad::render {

Snapshot take_snapshot(RendererResources& shared, std::uint32_t scene_id, const Camera& camera, SnapshotRequest request,
                       std::vector<PooledTexture>& targets, std::function<void(const Snapshot&)> done) {
  request.settle(scene_id);
  const ViewSettings& settings = request.settings;
  Snapshot snapshot{.viewpoint = request.viewpoint_of(scene_id, camera, request.crop)};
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

  request.await_levels(scene_id, {&snapshot.viewpoint, 1});
  shared.context.advance();
  const auto work = [&](SceneMirror& mirror, Timeline&, gpu::Commands& commands) {
    if (request.repeatable) {
      mirror.tighten_casters();
    }
    const auto draw = [&](const Destination& destination) {
      ViewState view;
      return record_still({shared, mirror, settings, destination}, snapshot.viewpoint, view, outputs, held, commands);
    };
    if (color) {
      snapshot.report = draw(*color);
    }
    if (request.color) {
      snapshot.color = commands.read(color->color);
    }
    if (data) {
      draw(*data);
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
