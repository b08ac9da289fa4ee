#options FACES_CAMERA

// What an object adds to its mesh and material: custom data, a sprite's cell, and facing the camera.
@group(1) @binding(1) var<storage> appearances: array<Shape>;
@group(1) @binding(3) var<storage> extras: array<Extra>;

// A scene that never set any binds a few zeros.
fn custom_of(slot: u32) -> vec4f {
  return extras[min(slot, arrayLength(&extras) - 1u)].custom_change + vec4f(0.0, 1.0, 0.0, 0.0);
}

// The cut runs from a little above the mesh to a little below it, so that 1 leaves all and 0 nothing.
fn flash_and_dissolve(custom: vec4f, height: f32, shape: Shape) -> vec2f {
  let up_the_mesh = 0.5 + 0.5 * (height - shape.center.y) / max(shape.extent.y, 1e-20);
  let left = custom.y * 1.002 - 0.001;
  return vec2f(max(custom.x, 0.0), select(up_the_mesh - left, 0.5 - custom.y, custom.y >= 1.0 || custom.y <= 0.0));
}

fn in_current_cell(uv: vec2f, sprite: Extra) -> vec2f {
  let frames = sprite.cells.w & (SPRITE_FLAG_PLAYS_ONCE - 1u);
  let seconds = select(frame.sprite_clocks.y, frame.sprite_clocks.x, (sprite.cells.w & SPRITE_FLAG_ON_SCENE_CLOCK) != 0u);
  // A hair late, so that a time that is exactly a cell's start does not round into the cell before.
  let passed = i32(floor(sprite.timing.y + seconds * sprite.timing.x + 1e-4));
  let count = i32(frames);
  let looped = select(passed % count, count - 1 - (-1 - passed) % count, passed < 0);
  let cell = sprite.cells.z + u32(select(looped, clamp(passed, 0, count - 1), (sprite.cells.w & SPRITE_FLAG_PLAYS_ONCE) != 0u));
  let scroll = sprite.scrolled + sprite.timing.zw * seconds;
  let corner = vec2f(vec2u(cell % sprite.cells.x, cell / sprite.cells.x));
  // Whole pairs of repeats come off the scroll, which keeps the UVs small, and mirrored textures right.
  return (uv + corner) / vec2f(sprite.cells.xy) + 2.0 * fract(0.5 * scroll / vec2f(sprite.cells.xy));
}

fn as_drawn(stored: Object) -> Object {
#if FACES_CAMERA
  let back = -frame.forward;  // parallel to the picture, or it would be skewed away from the centre
  let right = unit(cross(frame.eye_from_clip[1].xyz, back));
  let basis = basis_of(stored);
  var scales = scales_of(basis);
  if determinant(basis) < 0.0 {  // as billboard_scale in rays.cpp
    scales *= select(vec3f(-1.0, 1.0, 1.0), vec3f(1.0, -1.0, 1.0), basis[1].y < -0.5 * scales.y);
  }
  let rows = transpose(mat3x3f(right * scales.x, cross(back, right) * scales.y, back * scales.z));
  var object = stored;
  object.row_x = vec4f(rows[0], stored.row_x.w);
  object.row_y = vec4f(rows[1], stored.row_y.w);
  object.row_z = vec4f(rows[2], stored.row_z.w);
  return object;
#else
  return stored;
#endif
}
