#include "tickrig.h"
#include <stdlib.h>

int press(int key);
int frame(const uint8_t *bytes, uint32_t length);

int sensor(void) {
    int value;
    tickrig_record(0);
    tickrig_answer(0);
    tickrig_take(&value, sizeof value);
    return value;
}

void tickrig_create(void) {}
void tickrig_destroy(void) {}
void tickrig_set(unsigned variable) { (void)variable; }
void tickrig_get(unsigned variable) { (void)variable; }

void tickrig_call(unsigned operation) {
    int number, result;
    tickrig_take(&number, sizeof number);
    if (operation == 0) {
        result = press(number);
    } else {
        uint8_t *bytes = malloc(number);
        tickrig_take(bytes, number);
        result = frame(bytes, number);
        free(bytes);
    }
    tickrig_returned();
    tickrig_give(&result, sizeof result);
}
