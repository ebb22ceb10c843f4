/* What cffi's backend asks of libffi. In WebAssembly libffi works through JavaScript, which is slow and
 * needs `eval`. We make no closure, and call only through pointers of the types that our headers declare. */
#ifndef WEB_FFI_H
#define WEB_FFI_H

#include <stddef.h>

typedef enum ffi_status { FFI_OK, FFI_BAD_TYPEDEF } ffi_status;
typedef enum ffi_abi { FFI_DEFAULT_ABI } ffi_abi;
typedef unsigned long ffi_arg;

/* The first five are WebAssembly's own, numbered as tools/building/web.py numbers them. */
enum { FFI_TYPE_VOID = 1, FFI_TYPE_I32, FFI_TYPE_I64, FFI_TYPE_F32, FFI_TYPE_F64, FFI_TYPE_STRUCT };

typedef struct ffi_type {
    size_t size;
    unsigned short alignment, type;
    struct ffi_type **elements;
    _Bool is_signed;
} ffi_type;

typedef struct ffi_cif {
    unsigned long long signature; /* An octal digit for the result, then one for each argument. */
    unsigned count;
    ffi_type **arguments;
} ffi_cif;

typedef struct ffi_closure {
    void *user_data;
} ffi_closure;

extern ffi_type ffi_type_void, ffi_type_pointer, ffi_type_float, ffi_type_double, ffi_type_longdouble,
    ffi_type_sint8, ffi_type_sint16, ffi_type_sint32, ffi_type_sint64, ffi_type_uint8, ffi_type_uint16,
    ffi_type_uint32, ffi_type_uint64;

ffi_status ffi_prep_cif(ffi_cif *cif, ffi_abi abi, unsigned count, ffi_type *result, ffi_type **arguments);
void ffi_call(ffi_cif *cif, void (*function)(void), void *result, void **arguments);

/* With these, cffi raises an exception. */
#define ffi_prep_cif_var(...) FFI_BAD_TYPEDEF
#define ffi_prep_closure(...) FFI_BAD_TYPEDEF
#define ffi_prep_closure_loc(...) FFI_BAD_TYPEDEF
#define ffi_closure_alloc(...) NULL
#define ffi_closure_free(closure) (void)(closure)

#endif
