pkg_check_modules(CAIRO REQUIRED IMPORTED_TARGET GLOBAL cairo)

add_library(duet_post STATIC axes.c canvas.c colour.c field_panel.c figure.c final_picture.c
                             geometry_picture.c raster.c ticks.c)
target_link_libraries(duet_post PUBLIC duet_store duet_base PkgConfig::CAIRO)
