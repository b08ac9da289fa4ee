#include "render/mirror/surroundings.hpp"

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "render/mirror/material_rows.hpp"

namespace myriad::render {
namespace {

void describe(const Environment& environment, const EnvironmentCubes& cubes, SurroundingsUniforms& uniforms) {
  const Vec3 x_axis{1, 0, 0};  // the same for either up axis
  const Vec3 turned =
      x_axis * std::cos(environment.rotation) + glm::cross(uniforms.up, x_axis) * std::sin(environment.rotation);
  uniforms.panorama_from_world =
      glm::mat3x4{glm::transpose(Mat3{turned, uniforms.up, glm::cross(turned, uniforms.up)})};
  uniforms.intensity = environment.intensity * cubes.scale;
  uniforms.roughest_mip = static_cast<float>(cubes.reflections.desc.mips - 1);
}

void describe(const Sky& sky, Vec3 toward_sun, SurroundingsUniforms& uniforms) {
  const auto* gradient = std::get_if<GradientSky>(&sky);
  if (gradient == nullptr) {
    uniforms.blur = std::get<EnvironmentSky>(sky).blur;
    return;
  }
  uniforms.horizon = rgb(gradient->horizon);
  uniforms.zenith = rgb(gradient->zenith);
  if (gradient->sun_radius > 0 && toward_sun != Vec3{0}) {
    uniforms.sun_color = rgb(gradient->sun);
    uniforms.sun_chord = 2 * std::sin(gradient->sun_radius / 2);
    uniforms.toward_sun = toward_sun;
  }
}

void describe(const Fog& fog, SurroundingsUniforms& uniforms) {
  uniforms.fog_color = rgb(fog.color);
  if (fog.mode == FogMode::exponential) {
    uniforms.fog_exponent = -fog.density * std::numbers::log2e_v<float>;
  } else {
    uniforms.fog_start = fog.start;
    uniforms.fog_slope = 1 / std::max(fog.end - fog.start, 1e-20F);
  }
}

}  // namespace

Surroundings::Surroundings(PipelineCache& cache)
    : cache_{cache},
      buffer_{cache.context().create_buffer(sizeof(SurroundingsUniforms), gpu::use::uniform, "the surroundings")},
      black_{create_cube(cache.context(), 1, 1)} {}

void Surroundings::share(const detail::SceneState& scene, const Surroundings& other) {
  if (scene.environment && other.panorama_ == scene.environment->panorama) {
    panorama_ = other.panorama_;
    cubes_ = other.cubes_;
  }
}

void Surroundings::filter(const Panorama& panorama, JobRunner& jobs, gpu::Commands& commands) {
  if (panorama_ != panorama) {
    cubes_ = {};  // first, so that both are never held
    cubes_ = prefilter(panorama, cache_, jobs, commands);
    panorama_ = panorama;
  }
}

void Surroundings::sync(const detail::SceneState& scene, Vec3 toward_sun, gpu::Commands& commands) {
  SurroundingsUniforms uniforms{.up = Vec3{scene.up()}};
  if (scene.environment) {
    describe(*scene.environment, cubes_, uniforms);
  } else {
    panorama_.reset();
    cubes_ = {};
  }
  if (scene.sky) {
    describe(*scene.sky, toward_sun, uniforms);
  }
  if (scene.fog) {
    describe(*scene.fog, uniforms);
  }
  if (uniforms != written_) {
    commands.write(buffer_, uniforms);
    written_ = uniforms;
  }
}

}  // namespace myriad::render
