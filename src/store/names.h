/* The names in a result folder. */
#ifndef DUET_STORE_NAMES_H
#define DUET_STORE_NAMES_H

#define DUET_RESULT_NAME "result.h5"
#define DUET_XDMF_NAME "result.xdmf"
#define DUET_SERIES_NAME "series.csv"
#define DUET_SUMMARY_NAME "summary.json"
#define DUET_FINAL_PICTURE_NAME "final.png"
#define DUET_CURVES_NAME "curves.csv"
#define DUET_CURVES_PICTURE_NAME "curves.png"
#define DUET_CHECKPOINT_NAME "checkpoint.h5"
#define DUET_PREVIOUS_CHECKPOINT_NAME "checkpoint.previous.h5"
#define DUET_REPORT_NAME "report.html"
#define DUET_SWEEP_NAME "sweep.csv"
#define DUET_LOCK_NAME ".duet.lock"
#define DUET_FIELDS_FOLDER "fields"
#define DUET_IMAGES_FOLDER "images"

/* Near the start of a report that Duet wrote. */
#define DUET_REPORT_MARK "<meta name=\"generator\" content=\"Duet"

/* /solid has this value where a solid conducts, and the long name of a field with values there this ending.
 */
enum { DUET_CONDUCTING_SOLID = 2 };
#define DUET_IN_SOLIDS_TOO ", in solids too"

/* A result with this field has other solids in each frame: the cells where it is at least 1/2. */
#define DUET_SOLID_FRACTION "solid_fraction"

#endif
