// Convolves a cube with one lobe, into a sheet that holds its faces in two rows of three.

// Tap and Lobe in prefilter.cpp.
struct Tap {
  direction: vec3f,  // with the lobe along Z
  weight: f32,
  mip: f32,
}

struct Lobe {
  face_axes: array<mat3x3f, 6>,
  taps: array<Tap>,
}

@group(0) @binding(0) var<storage> lobe: Lobe;
@group(0) @binding(1) var sharp: texture_cube<f32>;
@group(0) @binding(2) var trilinear: sampler;
@group(0) @binding(3) var sheet: texture_storage_2d<rgba16float, write>;

// The sheet is a whole number of workgroups.
@compute @workgroup_size(8, 8)
fn convolve(@builtin(global_invocation_id) id: vec3u) {
  let side = textureDimensions(sheet).y / 2u;
  let face = id.x / side + 3u * (id.y / side);
  let point = (vec2f(id.xy % side) + 0.5) * (2.0 / f32(side)) - 1.0;
  let normal = normalize(lobe.face_axes[face] * vec3f(point, 1.0));
  let tangent = normalize(vec3f(normal.z, 0.0, -normal.x));  // no texel's centre lies on the Y axis
  let axes = mat3x3f(tangent, cross(normal, tangent), normal);

  var sum = vec3f(0.0);
  for (var index = 0u; index < arrayLength(&lobe.taps); index++) {
    let tap = lobe.taps[index];
    let direction = axes * tap.direction;
    // Texels shrink toward a face's corners.
    let facing = max(max(abs(direction.x), abs(direction.y)), abs(direction.z));
    sum += textureSampleLevel(sharp, trilinear, direction, tap.mip - 1.5 * log2(facing)).rgb * tap.weight;
  }
  textureStore(sheet, id.xy, vec4f(sum, 1.0));
}
