// Backdrops and colours that several examples use.
#pragma once

#include <cmath>
#include <myriad/myriad.hpp>
#include <numbers>

/// A grey floor, soft light from all around, and a sun that casts shadows.
inline void add_stage(myriad::Scene& scene) {
  using namespace myriad;
  scene.set_environment(Environment{.intensity = 0.3F});
  scene.add().set_light(DirectionalLight{.toward_light = {-2, 3, 1}, .intensity = 2, .casts_shadows = true});
  scene.add({.mesh = scene.add_mesh(shapes::plane({.size = {200, 200}})),
             .material = scene.add_material({.base_color = Color::srgb(0x555c69), .roughness = 1})});
}

/// A colour of the rainbow, which comes round once from 0 to 1.
inline myriad::Color rainbow(double place) {
  const auto wave = [place](double phase) {
    return static_cast<float>(0.55 + (0.42 * std::cos(2 * std::numbers::pi * (place + phase))));
  };
  return myriad::Color::srgb(wave(0), wave(0.33), wave(0.62));
}
