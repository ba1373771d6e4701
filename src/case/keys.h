/* The key table, and the types that its rows name. */
#ifndef DUET_CASE_KEYS_H
#define DUET_CASE_KEYS_H

#include "case/case.h"
#include "case/formula.h"
#include "case/tree.h"

typedef struct duet_key duet_key;

/* The keys of every case, joined with those of the models. */
typedef struct {
    const duet_key *first, *end;
    const struct duet_schema *schema;
} duet_key_table;

typedef struct {
    duet_key_table keys;
    const duet_case_source *source;
    duet_pool *pool;
    duet_case *spec;
    duet_node *root;
    duet_constants constants;
    duet_notes *notes;
} duet_reader;

typedef struct {
    const char *name;
    /* Stores the node's value and sets its meaning. A list left without one has an identity line an item. */
    duet_status (*read)(duet_reader *reader, const duet_key *key, duet_node *node, void *destination);
    size_t size;     /* of the destination, for the types that vectors are made of */
    bool is_heading; /* has a table of its own in the key reference */
} duet_type;

struct duet_key {
    const char *name;
    const duet_type *type;
    const char *fallback; /* the default, written as for --set */
    const char *range; /* an interval, or the words in the order of their enum; NULL is any finite number */
    const char *unit, *help;
    size_t offset;       /* in the duet_case, or in the draft of the item that holds the key */
    size_t length;       /* of a vector; 0 for a single value */
    const char *needs;   /* unless that key is given, this one can only be its default */
    const char *choice;  /* a group holds at most one key of each choice */
    bool required;       /* as long as `needs` is met */
    bool giving_matters; /* writing the default out is not the same as leaving the key out */
    bool by_species;     /* it may be a group with a value for each */
    bool incidental;     /* no part of the identity */
    void *settings; /* of a model's group in a joined table: where its keys go, unless that is the case */
};

/* The keys that no model owns. The models' groups are read between the two. */
extern const duet_key duet_leading_keys[], duet_trailing_keys[];
extern const size_t duet_leading_key_count, duet_trailing_key_count;

/* The key's last component if it lies directly in `scope`, such as "flow" or "side"; "" is the top. */
const char *duet_key_in(const duet_key *key, const char *scope);

/* Where the keys of list items and of file-backed values land before they are checked together. */
typedef struct {
    duet_segment segment;
    enum { DUET_TYPE_WALL, DUET_TYPE_SLIP, DUET_TYPE_OUTFLOW } type;
} duet_segment_draft;

typedef struct {
    duet_shape shape;
    double numbers[4];
} duet_shape_draft;

typedef struct {
    duet_value value;
    const duet_key *key;
} duet_value_draft;

/* group.c; an item is no key, but heads those of something that may appear in many places. */
extern const duet_type duet_type_group, duet_type_item;
/* simple.c */
extern const duet_type duet_type_number, duet_type_count, duet_type_word, duet_type_flag, duet_type_text,
    duet_type_constants;
/* field_names.c */
extern const duet_type duet_type_field_names,
    duet_type_drawn_field_names; /* the fields are added to their ranges */
/* files.c */
extern const duet_type duet_type_path, duet_type_file;
/* varying.c */
extern const duet_type duet_type_field, duet_type_signal, duet_type_expression, duet_type_zones;
/* sides.c */
extern const duet_type duet_type_boundaries, duet_type_side;
/* Also there: signals that each give a duet_condition its condition on what g carries. */
extern const duet_type duet_type_fixed_value, duet_type_inflow_value, duet_type_supply, duet_type_transfer,
    duet_type_reaction;
/* items.c */
extern const duet_type duet_type_shapes, duet_type_polygon, duet_type_probes, duet_type_wells, duet_type_name;
/* species.c */
extern const duet_type duet_type_species;
/* picture.c */
extern const duet_type duet_type_picture, duet_type_slice, duet_type_raw_size, duet_type_solid, duet_type_pad;

#endif
