// The scene's time for users' shaders, as precise after a year as after a second. The includer defines `scene_clock`.

// ShaderClock in shader_clock.hpp: whole seconds, and the bits of the fraction.
alias Clock = vec2u;

// fract(time * rate). The whole seconds are multiplied in fixed point, where whole cycles overflow and are gone.
fn time_phase(rate: f32) -> f32 {
  let clock = scene_clock();
  let cycles = f32(clock.x * u32(fract(abs(rate)) * 4294967296.0)) / 4294967296.0;
  return fract(sign(rate) * cycles + rate * bitcast<f32>(clock.y));
}

// time - (seconds + fraction), for a whole number of `seconds`.
fn time_since(seconds: f32, fraction: f32) -> f32 {
  let clock = scene_clock();
  return f32(bitcast<i32>(clock.x) - i32(seconds)) + (bitcast<f32>(clock.y) - fraction);
}
