#pragma once

#include "render/pass.hpp"

// Each is defined in the folder of its subject.
namespace myriad::render::passes {

extern const Pass begin_views;
extern const Pass plan_culling;
extern const Pass track_motion;
extern const Pass plan_shadows;
extern const Pass pose;
extern const Pass upload_views;
extern const Pass shadows;
extern const Pass computed_shadows;
extern const Pass lamps;
extern const Pass count_cut_solids;
extern const Pass sort;
extern const Pass sort_on_gpu;
extern const Pass plan_drawables;
extern const Pass plan_finish;
extern const Pass cull;
extern const Pass raster;
extern const Pass opaque;
extern const Pass pyramid;
extern const Pass cull_again;
extern const Pass raster_again;
extern const Pass winners;
extern const Pass shade;
extern const Pass resolve;
extern const Pass merge;
extern const Pass forward;
extern const Pass sky;
extern const Pass caps;
extern const Pass glass_copy;
extern const Pass glass;
extern const Pass compute_drawables;
extern const Pass list_fragments;
extern const Pass blend_fragments;
extern const Pass show_fragments;
extern const Pass weighted;
extern const Pass average;
extern const Pass blended;
extern const Pass readable_depth;
extern const Pass effects;
extern const Pass composite;
extern const Pass keep_poses;
extern const Pass occlusion_feedback;
extern const Pass report;

}  // namespace myriad::render::passes
