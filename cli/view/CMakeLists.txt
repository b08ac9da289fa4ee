# A program of its own, which `myriad view` starts, so that the other commands load no display libraries.
myriad_sources(view_sources .)
if(view_sources)
  add_executable(myriad_view ${view_sources})
  myriad_target(myriad_view)
  set_target_properties(myriad_view PROPERTIES OUTPUT_NAME myriad-view)
  target_link_libraries(myriad_view PRIVATE myriad_commands myriad::app fmt::fmt)
endif()
