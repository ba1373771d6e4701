pkg_check_modules(EXIF REQUIRED IMPORTED_TARGET libexif)
find_package(JPEG REQUIRED)
find_package(PNG 1.6 REQUIRED)
find_package(TIFF 4.5 REQUIRED) # the first with error handlers for each file

add_library(duet_geometry STATIC
  crossing.c decode_bmp.c decode_jpeg.c decode_matrix.c decode_png.c decode_pnm.c decode_raw.c decode_tiff.c
  face_area.c field.c fill.c geometry.c image.c image_file.c layout.c outline.c piece.c regions.c segment.c shapes.c)
target_link_libraries(duet_geometry PUBLIC duet_case PNG::PNG TIFF::TIFF HDF5::HDF5 PRIVATE JPEG::JPEG PkgConfig::EXIF)
