#ifndef GD_METHODS_H
#define GD_METHODS_H

/* Carries out a gd_binding for a gd_instance, with arguments and result as in a ptrcall. */
void gd_call_with_pointers(void *binding, void *instance, const void *const *arguments, void *result);

#endif
