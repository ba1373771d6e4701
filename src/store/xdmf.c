/* result.xdmf. ParaView puts a 2DCoRectMesh in the y-z plane, so the mesh is a 3D one, a node thick, whose
 * nodes are the cell centres. Its dimensions, origin and spacing are in z y x order. */
#include "store/index.h"

#include "base/text.h"
#include "store/atomic.h"
#include "store/names.h"

static void add_mesh(duet_text *text, const duet_result_layout *layout) {
    const duet_short_text centre = duet_exact_number(layout->dx / 2), dx = duet_exact_number(layout->dx);
    const char *triple = "DataItem Format=\"XML\" NumberType=\"Float\" Precision=\"8\" Dimensions=\"3\"";
    duet_text_add(text,
                  "    <Topology TopologyType=\"3DCoRectMesh\" Dimensions=\"1 %zu %zu\"/>\n"
                  "    <Geometry GeometryType=\"ORIGIN_DXDYDZ\">\n"
                  "     <%s>0 %s %s</DataItem>\n"
                  "     <%s>%s %s %s</DataItem>\n"
                  "    </Geometry>\n",
                  layout->grid.ny, layout->grid.nx, triple, centre.text, centre.text, triple, dx.text,
                  dx.text, dx.text);
}

static void add_array(duet_text *text, const duet_grid *grid, const char *name, const char *file,
                      const char *path) {
    duet_text_add(
        text,
        "    <Attribute Name=\"%s\" AttributeType=\"Scalar\" Center=\"Node\">\n"
        "     <DataItem Format=\"HDF\" NumberType=\"%s\" Precision=\"%zu\" Dimensions=\"1 %zu %zu\">"
        "%s:%s</DataItem>\n"
        "    </Attribute>\n",
        name, grid->value_size == 1 ? "UChar" : "Float", grid->value_size, grid->ny, grid->nx, file, path);
}

static void add_frame(duet_text *text, const duet_result_layout *layout, const duet_frame *frame,
                      const char *file) {
    duet_text_add(text, "   <Grid Name=\"frame\" GridType=\"Uniform\">\n    <Time Value=\"%s\"/>\n",
                  duet_exact_number(frame->time).text);
    add_mesh(text, layout);
    for (size_t i = 0; i < layout->field_count; i++) {
        const char *name = layout->fields[i].name;
        add_array(text, &layout->grid, name, file, duet_frame_path(frame->step, name).text);
    }
    add_array(text, &(duet_grid){layout->grid.nx, layout->grid.ny, 1}, "solid", file, "/solid");
    duet_text_add(text, "   </Grid>\n");
}

duet_status duet_write_xdmf(const duet_frame_store *store, const duet_catalog *catalog, duet_error *err) {
    duet_text text = {0};
    duet_text_add(&text, "<?xml version=\"1.0\"?>\n<Xdmf Version=\"2.0\">\n <Domain>\n"
                         "  <Grid Name=\"run\" GridType=\"Collection\" CollectionType=\"Temporal\">\n");
    const duet_frame *frame = catalog->frames;
    for (size_t i = 0; i < catalog->file_count; i++) {
        const duet_stored_name file = duet_frame_file_name(&catalog->files[i]);
        for (size_t j = 0; j < catalog->files[i].frame_count; j++)
            add_frame(&text, &store->layout, frame++, file.text);
    }
    duet_text_add(&text, "  </Grid>\n </Domain>\n</Xdmf>\n");

    return duet_write_text_and_free(store->folder, DUET_XDMF_NAME, duet_text_finish(&text, err), err);
}
