#include "ring.h"

enum { SIZE = 16 };

static int values[SIZE];
static unsigned first, count;

bool ring_put(int value) {
    if (count == SIZE) return false;
    values[(first + count++) % SIZE] = value;
    return true;
}

int ring_take(void) {
    if (count == 0) return -1;
    count--;
    return values[first++ % SIZE];
}
