// The same arithmetic for each of a picture's pixels, in a fragment shader and in a kernel.
#include fullscreen.wgsl

@group(0) @binding(0) var image: texture_storage_2d<rgba16float, write>;

fn work_at(pixel: vec2f) -> vec4f {
  var value = fract(pixel.xyxy * vec4f(0.013, 0.017, 0.019, 0.023));
  for (var turn = 0; turn < 256; turn++) {
    value = value * value.yzwx - 0.7;
  }
  return value;
}

@fragment
fn fragment(in: Covered) -> @location(0) vec4f {
  return work_at(in.clip.xy);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
  textureStore(image, id.xy, work_at(vec2f(id.xy)));
}
