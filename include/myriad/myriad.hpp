#pragma once

// Everything but the window (myriad/app.hpp) and WebGPU's own types (myriad/webgpu.hpp).
#include <myriad/document.hpp>
#include <myriad/error.hpp>
#include <myriad/files.hpp>
#include <myriad/fixed_step.hpp>
#include <myriad/renderer.hpp>
#include <myriad/scene.hpp>
#include <myriad/shapes.hpp>
