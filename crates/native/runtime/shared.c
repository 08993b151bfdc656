/* The memory that is shared with tickrig: words, the request, the reply, and the features seen.
   The runtime's files are compiled as one, after the constants of `wire.rs`. */

#define _GNU_SOURCE
#include "tickrig.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

typedef uint8_t u8;
typedef uint32_t u32;
typedef uint64_t u64;

static volatile u64 *words;
static u8 *request, *reply, *seen;
/* The end of the reply, and where its last item has its length. */
static u64 written, length_at;

/* The basic blocks that may still run. */
static int64_t fuel = INT64_MAX, fuel_before_call;

extern char __executable_start[];

static void fail(u32 kind, const char *message) __attribute__((noreturn));

__attribute__((noreturn)) static void leave(int status) {
    for (;;) syscall(SYS_exit_group, status);
}

/* The sanitizer would check the C library's `memcpy`, and refuse to copy the gaps between variables. */
static inline void copy(void *to, const void *from, size_t size) {
    typedef u64 __attribute__((may_alias, aligned(1))) word;
    size_t done = 0;
    for (; done + 8 <= size; done += 8) *(volatile word *)((u8 *)to + done) = *(const word *)((const u8 *)from + done);
    for (; done < size; done++) ((volatile u8 *)to)[done] = ((const u8 *)from)[done];
}

/* An item is a tag, a number, a length, and so many bytes. A fault may use the room that is kept for it. */
static void begin_item(u8 tag, u32 number) {
    if (tag != ITEM_FAULT && written > REPLY_SIZE - FAULT_ROOM) fail(FAULT_FLOOD, "");
    u32 length = 0;
    reply[written] = tag;
    copy(reply + written + 1, &number, 4);
    copy(reply + written + 5, &length, 4);
    length_at = written + 5;
    written += 9;
}

static void add_to_item(const void *from, size_t size) {
    if (size > REPLY_SIZE - FAULT_ROOM / 2 - written) fail(FAULT_FLOOD, "");
    copy(reply + written, from, size);
    written += size;
    u32 length = (u32)(written - length_at - 4);
    copy(reply + length_at, &length, 4);
}

/* Only what has been committed is read. */
static void commit(void) { words[WORD_WRITTEN] = written; }

static u64 read_number(const u8 **at, size_t size) {
    u64 number = 0;
    copy(&number, *at, size);
    *at += size;
    return number;
}
