#include "render/views/previous_step.hpp"

#include <glm/ext/matrix_transform.hpp>

#include "base/parallel.hpp"
#include "scene/curved_lens.hpp"

namespace myriad::render {
namespace {

PreviousStep::View view_of(const Camera& camera, const Viewpoint& viewpoint) {
  PreviousStep::View view{glm::inverse(viewpoint.eye_from_clip), viewpoint.origin};
  if (const std::optional<detail::CurvedLens> curve = detail::CurvedLens::of(camera.lens)) {
    for (int column = 0; column < 4; ++column) {
      view.clip_from_eye[column].w = view.clip_from_eye[column].z;
    }
    view.lens = {.focal_length = curve->focal_length,
                 .principal_point = curve->principal_point,
                 .model = lens_model::pinhole + static_cast<std::uint32_t>(curve->model)};
    std::ranges::transform(curve->coefficients, view.lens.coefficients.begin(),
                           [](double value) { return static_cast<float>(value); });
  }
  return view;
}

}  // namespace

PreviousStep& PreviousStep::of(FlowHistory& history, const SceneMirror& mirror) {
  if (!history.step_ || history.step_->mirror_serial != mirror.serial) {
    history.step_ = std::make_shared<PreviousStep>(PreviousStep{mirror.serial});
  }
  return *history.step_;
}

std::vector<GpuLens> PreviousStep::begin(std::span<const Camera> cameras, std::span<Viewpoint> viewpoints,
                                         const SceneMirror& mirror, gpu::Commands& commands) {
  objects.pages.resize(mirror.objects.pages().size());
  fit_previous_objects(objects, mirror, commands);
  const double earlier = std::exchange(time, mirror.globals.time).value_or(mirror.globals.time);
  const std::size_t known = views.size();
  views.resize(cameras.size());
  std::vector<GpuLens> lenses(cameras.size());
  parallel_for(*mirror.globals.jobs, cameras.size(), 256, [&](std::size_t first, std::size_t end) {
    for (std::size_t index = first; index < end; ++index) {
      const View now = view_of(cameras[index], viewpoints[index]);
      const View& before = index < known ? views[index] : now;
      FrameUniforms& uniforms = viewpoints[index].uniforms;
      uniforms.previous_clip_from_eye = Mat4{glm::translate(before.clip_from_eye, now.origin - before.origin)};
      uniforms.previous_time = static_cast<float>(earlier);
      uniforms.previous_clock = ShaderClock::at(earlier);
      lenses[index] = before.lens;
      views[index] = now;
    }
  });
  return lenses;
}

}  // namespace myriad::render
