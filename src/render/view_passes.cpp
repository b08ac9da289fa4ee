// The passes that begin and end a frame's table of views.
#include "render/pass_list.hpp"

namespace myriad::render {
namespace {

struct LastViewpoint {
  static constexpr Lifetime lifetime = Lifetime::view;
  std::optional<Viewpoint> value;
  double time = 0;
};

void describe_camera(Views& views, LastViewpoint& last, const Viewpoint& viewpoint, const FramePlan& plan,
                     const SceneMirror& mirror, const ViewSettings& settings) {
  views.camera = viewpoint;
  views.previous = std::exchange(last.value, viewpoint);
  const OutputKey& output = plan.output;
  const Rect& area = plan.attachments.viewport();
  const Color& background = plan.attachments.background();
  FrameUniforms& uniforms = views.camera.uniforms;
  uniforms.viewport = {area.x, area.y, area.width, area.height};
  uniforms.background = {rgb(background), background.a};
  describe_lighting(uniforms, plan.world, mirror, settings, output);
  if (!output.more_data) {
    const double earlier = std::exchange(last.time, mirror.globals.time);
    uniforms.previous_time = static_cast<float>(earlier);
    uniforms.previous_clock = ShaderClock::at(earlier);
  }
}

void write_table(ViewTable& table, const Views& views, gpu::Commands& commands) {
  std::vector<FrameUniforms> rows{views.camera.uniforms};
  rows.insert(rows.end(), views.others.begin(), views.others.end());
  table.upload(rows, commands);
}

}  // namespace

const Pass passes::begin_views{.record = describe_camera};
const Pass passes::upload_views{.record = write_table};

}  // namespace myriad::render
