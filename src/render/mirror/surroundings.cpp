#include "render/mirror/surroundings.hpp"

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "render/mirror/material_rows.hpp"

namespace myriad::render {
namespace {

const HdrImage* key_of(const Environment& environment) { return environment.panorama.images().data(); }

void describe_sky(const Sky& sky, SurroundingsUniforms& uniforms) {
  const auto* gradient = std::get_if<GradientSky>(&sky);
  if (gradient == nullptr) {
    uniforms.blur = std::get<EnvironmentSky>(sky).blur;
    return;
  }
  uniforms.horizon = rgb(gradient->horizon);
  uniforms.zenith = rgb(gradient->zenith);
  if (gradient->sun_radius > 0) {
    uniforms.sun_color = rgb(gradient->sun);
    uniforms.sun_chord = 2 * std::sin(gradient->sun_radius / 2);
  }
}

void describe_fog(const Fog& fog, SurroundingsUniforms& uniforms) {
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
      black_{.backdrop = create_cube(cache.context(), 1, 1)} {
  black_.reflections = black_.backdrop;
}

void Surroundings::share(const detail::SceneState& scene, const Surroundings& other) {
  if (const auto found = other.held_.find(scene.environment ? key_of(*scene.environment) : nullptr);
      found != other.held_.end()) {
    held_.insert(*found);
  }
}

void Surroundings::keep_used(const detail::SceneState& scene) {
  std::map<const HdrImage*, Held> before = std::exchange(held_, {});
  const auto keep = [&](const std::optional<Environment>& environment) {
    if (environment) {
      held_.insert(before.extract(key_of(*environment)));
      held_.try_emplace(key_of(*environment), Held{environment->panorama});
    }
  };
  keep(scene.environment);
  scene.worlds.for_each([&](std::uint32_t index) { keep(scene.worlds[index].desc.environment); });
}

void Surroundings::filter(JobRunner& jobs, gpu::Commands& commands) {
  for (auto& [key, held] : held_) {
    if (!held.cubes.reflections.handle) {
      held.cubes = prefilter(held.panorama, cache_, jobs, commands);
    }
  }
}

const EnvironmentCubes& Surroundings::cubes_of(const Environment* environment) const {
  return environment != nullptr ? held_.at(key_of(*environment)).cubes : black_;
}

void Surroundings::describe(const Environment& environment, const EnvironmentCubes& cubes,
                            FrameUniforms& uniforms) const {
  const Vec3 x_axis{1, 0, 0};  // the same for either up axis
  const Vec3& up = written_.up;
  const Vec3 turned = x_axis * std::cos(environment.rotation) + glm::cross(up, x_axis) * std::sin(environment.rotation);
  uniforms.panorama_from_world = glm::mat3x4{glm::transpose(Mat3{turned, up, glm::cross(turned, up)})};
  uniforms.environment_intensity = environment.intensity * cubes.scale;
  uniforms.roughest_mip = static_cast<float>(cubes.reflections.desc.mips - 1);
}

std::uint64_t Surroundings::bytes() const {
  std::uint64_t total = 0;
  for (const auto& [key, held] : held_) {
    total += held.cubes.backdrop.desc.bytes() + held.cubes.reflections.desc.bytes();
  }
  return total;
}

void Surroundings::sync(const detail::SceneState& scene, const detail::Changes& changes, gpu::Commands& commands) {
  const HdrImage* now = scene.environment ? key_of(*scene.environment) : nullptr;
  if (std::exchange(of_scene_, now) != now || changes.worlds.any()) {
    keep_used(scene);
  }
  SurroundingsUniforms uniforms{.up = Vec3{scene.up()}};
  if (scene.sky) {
    describe_sky(*scene.sky, uniforms);
  }
  if (scene.fog) {
    describe_fog(*scene.fog, uniforms);
  }
  if (uniforms != written_) {
    commands.write(buffer_, uniforms);
    written_ = uniforms;
  }
}

}  // namespace myriad::render
