#pragma once

#include "formats/samples.hpp"
#include "target.hpp"

// What the .gltf and .glb targets share. models.cpp defines their `exercise`.
namespace myriad::fuzz {

std::vector<test::GltfFile> sample_models();

}  // namespace myriad::fuzz
