#include "ffi.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TYPE(c, kind, has_sign) {sizeof(c), _Alignof(c), FFI_TYPE_##kind, NULL, has_sign}

enum { MOST_ARGUMENTS = 20 };

ffi_type ffi_type_void = TYPE(char, VOID, 0), ffi_type_pointer = TYPE(void *, I32, 0);
ffi_type ffi_type_float = TYPE(float, F32, 0), ffi_type_double = TYPE(double, F64, 0);
ffi_type ffi_type_longdouble = TYPE(long double, STRUCT, 0);
ffi_type ffi_type_sint8 = TYPE(int8_t, I32, 1), ffi_type_uint8 = TYPE(uint8_t, I32, 0);
ffi_type ffi_type_sint16 = TYPE(int16_t, I32, 1), ffi_type_uint16 = TYPE(uint16_t, I32, 0);
ffi_type ffi_type_sint32 = TYPE(int32_t, I32, 1), ffi_type_uint32 = TYPE(uint32_t, I32, 0);
ffi_type ffi_type_sint64 = TYPE(int64_t, I64, 1), ffi_type_uint64 = TYPE(uint64_t, I64, 0);

typedef union value {
    int32_t i32;
    int64_t i64;
    float f32;
    double f64;
} value;

ffi_status ffi_prep_cif(ffi_cif *cif, ffi_abi abi, unsigned count, ffi_type *result, ffi_type **arguments) {
    *cif = (ffi_cif){result->type, count, arguments};
    for (unsigned i = 0; i < count; i++)
        cif->signature = 8 * cif->signature + arguments[i]->type;
    return count <= MOST_ARGUMENTS ? FFI_OK : FFI_BAD_TYPEDEF;
}

static value widened(const ffi_type *type, const void *argument) {
    value result = {.i64 = 0};
    if (type->is_signed && type->size < sizeof result.i32)
        result.i32 = type->size == 1 ? *(const int8_t *)argument : *(const int16_t *)argument;
    else if (type->type != FFI_TYPE_STRUCT)
        memcpy(&result, argument, type->size);
    return result;
}

/* A call in WebAssembly states the function's exact type, so the build writes one for each that we have. */
void ffi_call(ffi_cif *cif, void (*function)(void), void *result, void **arguments) {
    value given[MOST_ARGUMENTS];
    for (unsigned i = 0; i < cif->count; i++)
        given[i] = widened(cif->arguments[i], arguments[i]);
    switch (cif->signature) {
#include "calls.inc"
    default:
        fprintf(stderr, "Motion Match: no header declares a function pointer of type %llo.\n",
                cif->signature);
        abort();
    }
}
