// Finds each edge's ends and blends across it by where the pixel lies between them (Lottes, FXAA 3.11).
#include effect.wgsl

const LEAST_CONTRAST = 0.03;
const RELATIVE_CONTRAST = 0.125;
const SUBPIXEL_BLEND = 0.5;
const SEARCH_STEPS = 12;

// As if over grey, so that an edge in alpha alone is found too.
fn tone(rgba: vec4f) -> f32 {
  return max(luminance(rgba.rgb) + 0.25 * (1.0 - rgba.a), 0.0);
}

fn seen_at(at: vec2i) -> f32 {
  return sqrt(tone(load(color, at)));
}

// How many pixels along the edge ends, and how its tone differs there. Tones are linear, as the filter mixes them.
fn edge_end(start: vec2f, along: vec2f, edge_tone: f32, tolerance: f32) -> vec2f {
  var end = vec2f(0.0);
  for (var tap = 0; tap < SEARCH_STEPS && abs(end.y) < tolerance; tap++) {
    end.x += select(select(4.0, 2.0, tap < 9), 1.0, tap < 5);
    end.y = tone(sample_texels(color, start + along * end.x)) - edge_tone;
  }
  return end;
}

fn shade(pixel: Pixel) -> vec4f {
  let at = pixel.at;
  let own = load(color, at);
  let middle = sqrt(tone(own));
  let west = seen_at(at + vec2i(-1, 0));
  let east = seen_at(at + vec2i(1, 0));
  let north = seen_at(at + vec2i(0, -1));
  let south = seen_at(at + vec2i(0, 1));
  let highest = max(middle, max(max(west, east), max(north, south)));
  let contrast = highest - min(middle, min(min(west, east), min(north, south)));
  if (contrast < max(LEAST_CONTRAST, highest * RELATIVE_CONTRAST)) {
    return own;
  }

  let nw = seen_at(at + vec2i(-1, -1));
  let ne = seen_at(at + vec2i(1, -1));
  let sw = seen_at(at + vec2i(-1, 1));
  let se = seen_at(at + vec2i(1, 1));
  let is_level = abs(nw + sw - 2.0 * west) + 2.0 * abs(north + south - 2.0 * middle) + abs(ne + se - 2.0 * east) >=
                 abs(nw + ne - 2.0 * north) + 2.0 * abs(west + east - 2.0 * middle) + abs(sw + se - 2.0 * south);
  let sides = select(vec2f(west, east), vec2f(north, south), is_level);
  let is_before = abs(sides.x - middle) >= abs(sides.y - middle);
  let along = select(vec2f(0.0, 1.0), vec2f(1.0, 0.0), is_level);
  let across = along.yx * select(1.0, -1.0, is_before);
  let beyond = select(sides.y, sides.x, is_before);

  let centre = vec2f(at) + 0.5;
  let edge_tone = 0.5 * (middle * middle + beyond * beyond);
  let tolerance = 0.25 * abs(middle * middle - beyond * beyond) + 1e-6;
  let back = edge_end(centre + 0.5 * across, -along, edge_tone, tolerance);
  let ahead = edge_end(centre + 0.5 * across, along, edge_tone, tolerance);
  let nearer = select(ahead, back, back.x < ahead.x);
  let steps_toward_us = abs(nearer.y) >= tolerance && (nearer.y < 0.0) != (middle < beyond);
  let edge_blend = select(0.0, 0.5 - (nearer.x - 0.5) / (back.x + ahead.x - 1.0), steps_toward_us);

  // A third is what a straight edge gives, and that is left to the search.
  let around = (2.0 * (west + east + north + south) + nw + ne + sw + se) / 12.0;
  let speck = smoothstep(1.0 / 3.0, 1.0, abs(around - middle) / contrast);
  return sample_texels(color, centre + across * max(edge_blend, speck * speck * SUBPIXEL_BLEND));
}
