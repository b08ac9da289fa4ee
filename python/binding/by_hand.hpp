#pragma once

#include "records.hpp"

// What python/generate writes, and what it cannot.
namespace myriad::python {

void bind_types();
void bind_members();

void bind_node_array();
void bind_scene();
void bind_assets();
void bind_files();
void bind_drawing();
void bind_window();

/// With its scene's turn: raises an error unless all the nodes are alive, so that an edit of them cannot stop halfway.
void check_alive(std::span<const Node> nodes);

}  // namespace myriad::python
