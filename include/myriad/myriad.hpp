#pragma once

// Everything but the window (app.hpp), the browser's downloads (fetch.hpp), the helpers for tools (capture_queue.hpp,
// cost_report.hpp, dependencies.hpp, flatten.hpp, saving.hpp, text.hpp), and what needs another library (ecs.hpp,
// webgpu.hpp).
//
// Angles are in radians, times in seconds and lengths in scene units, unless a name or a comment says otherwise.
// Options, descriptions and results are plain values, for any thread; a handle in one follows its scene's rule.
#include <myriad/document.hpp>
#include <myriad/error.hpp>
#include <myriad/export.hpp>
#include <myriad/files.hpp>
#include <myriad/fixed_step.hpp>
#include <myriad/image_files.hpp>
#include <myriad/interrupt.hpp>
#include <myriad/renderer.hpp>
#include <myriad/scene.hpp>
#include <myriad/shapes.hpp>
#include <myriad/staging.hpp>
#include <myriad/strided.hpp>
