/* Turns a matcher's tags into its database's bits. Python is asked only about a spelling that is new. */
#include "character/node.h"

static bool find_bits(gd_table table, const gd_collection *tags, uint64_t *bits) {
    const void *array = gd_contents(&tags->value);
    bool known = true;
    *bits = 0;
    for (int64_t i = gd_size(GDEXTENSION_VARIANT_TYPE_PACKED_STRING_ARRAY, array); i-- > 0;) {
        gd_name name = gd_name_from_string(gd.packed_string_array_operator_index_const(array, i));
        const gd_entry *entry = gd_look_up(table, name);
        gd_name_free(&name);
        *bits |= entry ? entry->value : 0;
        known &= entry != NULL;
    }
    return known;
}

static bool find_all_bits(matcher_node *node) {
    bool known = find_bits(node->binding.tags, &node->required_tags, &node->required);
    known &= find_bits(node->binding.tags, &node->excluded_tags, &node->excluded);
    return find_bits(node->binding.tags, &node->favoured_tags, &node->favoured) && known;
}

void tags_update(matcher_node *node, bool changed) {
    changed |= gd_collection_changed(&node->required_tags);
    changed |= gd_collection_changed(&node->excluded_tags);
    changed |= gd_collection_changed(&node->favoured_tags);
    if (!changed || !node->character)
        return;
    if (!find_all_bits(node)) {
        gd_wake(node->tick.instance, MATCHER_LEARN_TAGS);
        find_all_bits(node);
    }
    tags_pass(node);
}

void tags_pass(const matcher_node *node) {
    mm_filter *filter = &node->character->input.filter;
    filter->required = node->required;
    filter->excluded = node->excluded;
    filter->favoured = node->favoured;
}
