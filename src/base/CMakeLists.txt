add_library(duet_base STATIC clock.c error.c escape.c memory.c notes.c path.c text.c text_file.c)
target_link_libraries(duet_base PUBLIC m)
