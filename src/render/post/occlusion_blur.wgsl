// The mean of ambient_occlusion.wgsl's result over one period of its noise, among the pixels of one surface.
#include effect.wgsl

fn shade(pixel: Pixel) -> vec4f {
  let own = load(occlusion, pixel.at);
  if (all(own.xyz == vec3f(0.0))) {
    return own;
  }
  let here = point_at(vec2f(pixel.at), stored_depth(pixel.at));
  var sum = vec2f(own.w, 1.0);
  for (var y = -2; y <= 2; y++) {
    for (var x = -2; x <= 2; x++) {
      let next = pixel.at + vec2i(x, y);
      let other = load(occlusion, next);
      let agreement = 2.0 * dot(own.xyz, other.xyz) - 1.0;
      if (agreement > 0.0 && (x != 0 || y != 0) && is_in_picture(next)) {
        let rise = abs(dot(normalize(point_at(vec2f(next), stored_depth(next)) - here), own.xyz));
        let box = min(vec2f(1.0), 2.5 - abs(vec2f(vec2i(x, y))));
        sum += vec2f(other.w, 1.0) * (box.x * box.y * agreement * saturate(1.0 - 2.0 * rise));
      }
    }
  }
  return vec4f(own.xyz, sum.x / sum.y);
}
