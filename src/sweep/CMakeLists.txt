add_library(duet_sweep STATIC combinations.c dealer.c member.c sweep.c table.c workers.c)
target_link_libraries(duet_sweep PUBLIC duet_post duet_run PRIVATE OpenMP::OpenMP_C)
