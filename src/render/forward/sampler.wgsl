@group(0) @binding(5) var smooth_sampler: sampler;  // trilinear and clamped
