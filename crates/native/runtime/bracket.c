/* Is linked before the testee's objects as `first`, and after them as `last`. The linker keeps that order, so these
   enclose the testee's variables and its static constructors. */

#define JOINED(a, b) a##b
#define NAMED(a, b) JOINED(a, b)

char NAMED(tickrig_data_, END) = 1;
char NAMED(tickrig_bss_, END);

/* The first is the program: it never returns, and runs the constructors that follow it once for each case. */
void tickrig_serve(void);
__attribute__((section(".init_array"), used)) void (*NAMED(tickrig_constructors_, END))(void) = tickrig_serve;
