myriad_tests(editor_tests LABEL cpu FOLDERS model LIBRARIES myriad_editor)

myriad_tests(viewer_tests LABEL window FOLDERS window LIBRARIES myriad::scene)
target_compile_definitions(viewer_tests PRIVATE MYRIAD_PROGRAM="$<TARGET_FILE:myriad_cli>")
add_dependencies(viewer_tests myriad_cli myriad_view)
