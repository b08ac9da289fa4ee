// Turns all emitters' particles into sprites, in the order of drawing. Blended ones are flown twice: once for the keys
// that sort.wgsl orders, and again in that order, so that the vertex shader has one fetch.
#include particle_flight.wgsl
#include workgroup.wgsl

// As large as Item in lists.wgsl.
struct SortItem {
  key: u32,
  rank: u32,
  unused: u32,
}

@group(1) @binding(3) var<storage, read_write> order: array<SortItem>;
@group(1) @binding(4) var<storage, read_write> sprites: array<Sprite>;

// The emitter leads the key, so each one's particles stay in its range.
@compute @workgroup_size(WORKGROUP)
fn write_keys(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= parameters.sorted_sprites) {
    return;
  }
  let index = find_emitter(thread.x);
  let rank = thread.x - emitter.first_sprite;
  let nearness = (emitter.far_depth - dot(particle_at(rank).position, frame.forward)) / max(emitter.depth_range, 1e-30);
  let last = (1u << parameters.depth_bits) - 1u;
  order[thread.x] = SortItem((index << parameters.depth_bits) | min(u32(saturate(nearness) * f32(last)), last), rank, 0u);
}

fn color_at(life: f32) -> vec4f {
  let fade_in = select(1.0, life / emitter.fade_in_end, life < emitter.fade_in_end);
  let fade_out = select(1.0, (1.0 - life) / (1.0 - emitter.fade_out_start), life > emitter.fade_out_start);
  let color = mix(emitter.color, emitter.end_color, life);
  return vec4f(min(color.rgb, vec3f(65504.0)), color.a * min(fade_in, fade_out));
}

// From its centre to its right and top edges.
fn half_axes(particle: Particle, size: f32) -> mat2x3f {
  var right = parameters.right;
  var upward = parameters.upward;
  var normal = unit(frame.toward_eye - frame.perspective * particle.position);
  if (has(EMITTER_FLAG_FLAT)) {
    right = turned(particle.node_rotation, vec3f(1.0, 0.0, 0.0));
    upward = turned(particle.node_rotation, parameters.ahead);
    normal = cross(right, upward);
  }
  let radius = 0.5 * size;
  if (emitter.stretch == 0.0) {
    let angle = TURN * (fract(particle.angle / TURN + 0.5) - 0.5);  // sin and cos are exact only near 0
    return mat2x3f(right, upward) * mat2x2f(cos(angle), sin(angle), -sin(angle), cos(angle)) * radius;
  }
  let streak = (particle.velocity - normal * dot(particle.velocity, normal)) * (0.5 * emitter.stretch);
  if (length(streak) <= 1e-4 * radius) {
    return mat2x3f(right, upward) * radius;
  }
  return mat2x3f(cross(unit(streak), normal) * radius, unit(streak) * radius + streak);
}

fn is_outside(center: vec3f, axes: mat2x3f) -> bool {
  var outside = false;
  for (var index = 0u; index < 6u; index++) {
    let plane = frame.planes[index];
    let reach = abs(plane.xyz * axes);
    outside = outside || dot(plane, vec4f(center, 1.0)) + reach.x + reach.y < 0.0;
  }
  return outside;
}

@compute @workgroup_size(WORKGROUP)
fn write_sprites(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= parameters.sprites) {
    return;
  }
  find_emitter(thread.x);
  var rank = thread.x - emitter.first_sprite;
  if (thread.x < parameters.sorted_sprites) {
    rank = order[thread.x].rank;
  }
  let particle = particle_at(rank);
  let life = min(particle.age / emitter.lifetime, 1.0);
  let color = color_at(life);
  let axes = half_axes(particle, mix(emitter.size, emitter.end_size, life));
  var sprite = Sprite();
  if (color.a > 0.0 && !(has(EMITTER_FLAG_CULLS) && is_outside(particle.position, axes))) {
    let cell = u32(particle.age * emitter.frame_rate) % emitter.frame_count;
    sprite = Sprite(particle.position, cell | (emitter.frame_count << 16u), axes[0], pack2x16float(color.rg), axes[1],
                    pack2x16float(color.ba));
  }
  sprites[thread.x] = sprite;
}
