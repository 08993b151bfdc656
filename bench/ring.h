#include <stdbool.h>

bool ring_put(int value);
int ring_take(void);
