/* Where a character meets its recorder. With none, each hook is one test of a pointer. */
#ifndef MM_RECORDING_H
#define MM_RECORDING_H

#include "mm/record/recorder.h"

/* True if the recorder has made this call itself, so that the caller has nothing left to do. The calls that
 * one call makes are not recorded. */
#define RECORDED(character, ...)                                                                             \
    ((character)->recorder && !(character)->recorder->in_call &&                                             \
     (recorder_call(character, &(mm_request){.kind = __VA_ARGS__}), true))

void recorder_call(mm_character *character, const mm_request *request);

/* Call it just before the matcher searches. */
void recorder_note_search(const mm_character *character, const mm_situation *situation, const float *query,
                          float seconds);

#endif
