// One particle, ready to draw, in eye space. One that is not to be seen is all zeros.
struct Sprite {
  center: vec3f,
  cell_and_cells: u32,  // 16 bits each
  right: vec3f,  // from the centre to the edge
  red_green: u32,
  upward: vec3f,
  blue_alpha: u32,
}
