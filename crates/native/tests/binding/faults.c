#include <assert.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int calls, is_doomed, *nothing;
static void (*hook)(void);

static int deep(int depth) { return depth < 0 ? 0 : deep(depth + 1) + 1; }

static int inner(int what) {
    char *bytes = malloc(4);
    switch (what) {
    case 1: return *nothing;
    case 2: return bytes[what + 2];
    case 3: free(bytes); return bytes[0];
    case 4: abort();
    case 5: exit(3);
    case 6: _exit(0);
    case 7: for (;;) {}
    case 8: while (what) sleep(1);
    case 9: pause(); break;
    case 10: assert(what < 0); break;
    case 11: return deep(0);
    case 12: hook(); break;
    case 13: return what / (what - 13);
    case 14: raise(SIGTERM); break;
    case 15: raise(SIGKILL); break;
    case 16: printf("text\n"); fflush(stdout); fputs("more", stderr); assert(getchar() == EOF); break;
    case 17: is_doomed = 1; break;
    }
    return ++calls;
}

int run(int what) { return inner(what); }

void finish(void) { assert(!is_doomed); }
