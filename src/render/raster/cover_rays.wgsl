// Finds a triangle's samples under a curved lens, by walking the quadtree of the lens's rays.
#options MULTISAMPLED

const TILE_LEVEL = 5u;  // cells of RASTER_TILE pixels
const LANE_LEVEL = 3u;  // one for each of a team's threads
const SMALL_PIXELS = 6.0;

// The directions in which a triangle lies: inside three planes, and within a sphere.
struct Sector {
  planes: mat3x3f,
  sphere: vec4f,
}

fn sector_of(primitive: Primitive, shape: Triangle) -> Sector {
  let a = unit(primitive.a.clip.xyz);
  let b = unit(primitive.b.clip.xyz);
  let c = unit(primitive.c.clip.xyz);
  let middle = unit(a + b + c);
  let reach = max(distance(a, middle), max(distance(b, middle), distance(c, middle)));
  let planes = mat3x3f(unit(shape.planes[0]), unit(shape.planes[1]), unit(shape.planes[2])) * sign(shape.volume);
  return Sector(planes, vec4f(middle, select(2.0, reach + 1e-6, reach < 1.0)));  // a wider cap may not hold its edges
}

fn may_touch(sector: Sector, cell: vec4f) -> bool {
  return all(cell.xyz * sector.planes >= vec3f(-cell.w)) && distance(cell.xyz, sector.sphere.xyz) <= cell.w + sector.sphere.w;
}

fn cover_pixel(primitive: Primitive, shape: Triangle, number: u32, pixel: vec2u, is_small: bool) -> bool {
  if (any(pixel >= frame.viewport.zw) || centre_ray(pixel).w == 0.0) {
    return false;
  }
  var quad = Quad((pixel.y * frame.viewport.z + pixel.x) * SAMPLES, 1u, f32(pixel.x) + QUAD_X, f32(pixel.y) + QUAD_Y, vec4f(0.0), vec4(false));
  for (var index = 0u; index < SAMPLES; index++) {
#if MULTISAMPLED
    let ray = ray_at(vec2f(quad.x[index], quad.y[index]));
#else
    let ray = centre_ray(pixel).xyz;
#endif
    let nearness = dot(shape.normal, ray) / shape.volume;
    quad.depth[index] = frame.near_depth * nearness;
    quad.covered[index] = all(ray * shape.planes * sign(shape.volume) >= vec3f(0.0)) && nearness * frame.far_distance >= 1.0;
  }
  if (!any(quad.covered)) {
    return false;
  }
  return put(primitive, shape, number, quad, vec2f(0.0), is_small);
}

fn enqueue(number: u32, tile: u32) -> bool {
  var place = places.queue_size;
  if (atomicLoad(&scratch[SCRATCH_WORD_QUEUED]) < places.queue_size) {
    place = atomicAdd(&scratch[SCRATCH_WORD_QUEUED], 1u);
  }
  store_entry(place, number, tile);
  if (place >= places.queue_size) {
    note_overflow();
  }
  return place < places.queue_size;
}

fn draw(number: u32, in_team: bool, tile: u32, lane: u32) -> bool {
  let primitive = primitive_of(number);
  let shape = triangle_of(primitive.a.clip, primitive.b.clip, primitive.c.clip);
  if (!(abs(shape.volume) > 0.0) || (primitive.route & select(ROUTE_CULLS_ANTICLOCKWISE, ROUTE_CULLS_CLOCKWISE, shape.volume > 0.0)) != 0u) {
    return false;
  }
  let sector = sector_of(primitive, shape);
  let is_for_teams = !in_team && sector.sphere.w > SMALL_PIXELS * frame.pixel_size.x;
  if (is_for_teams && finds_winners()) {
    if (atomicLoad(&scratch[SCRATCH_WORD_OVERFLOWED]) == 0u) {
      return false;
    }
  }
  let root = select(top_ray_level(), LANE_LEVEL, in_team);
  var level = root;
  var cell = select(vec2u(0u), 4u * vec2u(tile & 0xffffu, tile >> 16u) + vec2u(lane % 4u, lane / 4u), in_team);
  var start = first_ray_cell(root);
  var won = false;
  loop {
    let cells = ray_cells_at(level);
    var descends = false;
    if (all(cell < cells)) {
      descends = may_touch(sector, rays[start + cell.y * cells.x + cell.x]);
    }
    if (descends && is_for_teams && level == TILE_LEVEL && !finds_winners()) {
      descends = !enqueue(number, (cell.y << 16u) | cell.x);
    }
    if (descends && level > 1u) {
      level--;
      start -= ray_cells_at(level).x * ray_cells_at(level).y;
      cell *= 2u;
      continue;
    }
    for (var corner = 0u; corner < 4u * u32(descends); corner++) {
      won |= cover_pixel(primitive, shape, number, 2u * cell + vec2u(corner % 2u, corner / 2u), !in_team);
    }
    for (; level < root && (cell.x & cell.y & 1u) != 0u; level++) {
      start += ray_cells_at(level).x * ray_cells_at(level).y;
      cell /= 2u;
    }
    if (level == root) {
      break;
    }
    cell = select(cell + vec2u(1u, 0u), vec2u(cell.x - 1u, cell.y + 1u), (cell.x & 1u) != 0u);
  }
  return won;
}
