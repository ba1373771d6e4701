pkg_check_modules(EXIF REQUIRED IMPORTED_TARGET libexif)
find_package(JPEG REQUIRED)
find_package(PNG 1.6.32 REQUIRED) # the first that reads Exif data
find_package(TIFF 4.5 REQUIRED) # the first with error handlers for each file

# conda-forge's libnetpbm has no link without the version.
find_path(NETPBM_INCLUDE_DIR netpbm/pam.h REQUIRED)
find_library(NETPBM_LIBRARY NAMES netpbm libnetpbm.so.11 REQUIRED)

# These two are not linked: their decoders load them, by the name that outlasts an update.
pkg_check_modules(MAGICK REQUIRED GraphicsMagick)
pkg_check_modules(RSVG REQUIRED librsvg-2.0>=2.52)
file(REAL_PATH "${pkgcfg_lib_MAGICK_GraphicsMagick}" magick_file)
file(REAL_PATH "${pkgcfg_lib_RSVG_rsvg-2}" rsvg_file)
foreach(name magick_file rsvg_file)
  string(REGEX REPLACE "(\\.so\\.[0-9]+)\\..*$" "\\1" ${name} "${${name}}")
endforeach()

add_library(duet_geometry STATIC
  bmp_header.c contour.c contour_fit.c contour_segments.c crossing.c dataset.c dataset_axes.c decode_bmp.c
  decode_dataset.c decode_jpeg.c decode_matrix.c decode_npy.c decode_png.c decode_pnm.c decode_raw.c
  decode_svg.c decode_tiff.c field.c fill.c geometry.c image.c image_file.c layout.c level_set.c orientation.c outline.c
  owners.c
  pictures.c piece.c refine.c regions.c sample_edges.c segment.c shapes.c surface.c thin_plates.c tiff_pixels.c tiff_stack.c
  volume.c)
target_compile_definitions(duet_geometry PRIVATE DUET_MAGICK_LIBRARY="${magick_file}" DUET_RSVG_LIBRARY="${rsvg_file}")
target_include_directories(duet_geometry SYSTEM PRIVATE ${MAGICK_INCLUDE_DIRS} ${NETPBM_INCLUDE_DIR} ${RSVG_INCLUDE_DIRS})
target_link_libraries(duet_geometry PUBLIC duet_case PNG::PNG TIFF::TIFF HDF5::HDF5 OpenMP::OpenMP_C
  PRIVATE ${CMAKE_DL_LIBS} ${HDF5_C_HL_LIBRARIES} ${NETPBM_LIBRARY} JPEG::JPEG PkgConfig::EXIF PkgConfig::JSON_C)
