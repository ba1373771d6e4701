add_executable(duet bench.c check.c keys.c main.c messages.c options.c progress.c run.c validate.c)
target_link_libraries(duet PRIVATE duet_validate duet_post duet_run)
set_target_properties(duet PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS duet)
