#pragma once

// Scenes, shapes, files and the renderer. Windows, controls, staging, fetching, export and interop have their own
// headers.
#include <myriad/document.hpp>
#include <myriad/error.hpp>
#include <myriad/files.hpp>
#include <myriad/fixed_step.hpp>
#include <myriad/renderer.hpp>
#include <myriad/scene.hpp>
#include <myriad/shapes.hpp>
