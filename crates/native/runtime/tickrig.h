/* What tickrig offers to test components in C and C++. */
#ifndef TICKRIG_H
#define TICKRIG_H

#include <stddef.h>
#include <stdint.h>

/* Marks a function as a relay operation, which generation may call. */
#ifndef TICKRIG_RELAY
#define TICKRIG_RELAY
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The virtual clock. */
uint32_t tickrig_now_ms(void);
uint64_t tickrig_now_us(void);

/* The rest is for the glue that tickrig writes. A scalar or an enum passes as its bytes. A string or a list passes as a
   uint32_t that counts its elements, and then those; a string has no terminator. */

/* The next bytes of a call's arguments, of a variable's new value, or of the answer that was last asked for. */
void tickrig_take(void *to, size_t size);
/* The next bytes of a result, of a variable's value, or of the arguments of the call being recorded. */
void tickrig_give(const void *from, size_t size);
/* Notes a call of a stub, whose recorded arguments are given next. */
void tickrig_record(unsigned stub);
/* Has `tickrig_take` give an answer's next value. */
void tickrig_answer(unsigned answer);
/* A call takes all its arguments before it runs, and then says one of these: its result is given next, or what it threw. */
void tickrig_returned(void);
void tickrig_threw(const char *type);

/* The glue defines these. The first makes the test context, and the second ends it. */
void tickrig_create(void);
void tickrig_destroy(void);
void tickrig_call(unsigned operation);
void tickrig_set(unsigned variable);
void tickrig_get(unsigned variable);

#ifdef __cplusplus
}
#endif

#endif
