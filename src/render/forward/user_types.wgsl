// What a material's own shader sees. docs/shaders.md describes it.
struct Surface {
  base_color: vec4f,
  metallic: f32,
  roughness: f32,
  emissive: vec3f,
  normal: vec3f,
  occlusion: f32,
}

struct VertexInput {
  position: vec3f,
  normal: vec3f,
  uv0: vec2f,
  uv1: vec2f,
  color: vec4f,
  custom0: vec4f,
  custom1: vec4f,
  world_position: vec3f,
  parameters: array<vec4f, 4>,
  custom: vec4f,
  time: f32,
  id: u32,
  label: u32,
}

struct Displaced {
  offset: vec3f,
  normal: vec3f,
}

struct SurfaceInput {
  position: vec3f,
  uv0: vec2f,
  uv1: vec2f,
  color: vec4f,
  custom0: vec4f,
  custom1: vec4f,
  world_position: vec3f,
  toward_eye: vec3f,
  parameters: array<vec4f, 4>,
  custom: vec4f,
  time: f32,
  id: u32,
  label: u32,
}
