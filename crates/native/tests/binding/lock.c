#include <stdint.h>
#include <string.h>

int sensor(int channel);
uint32_t tickrig_now_ms(void);

static int stage, presses, table[4];
static uint32_t armed_at;

int run(int key) {
    if (stage == 0 && key == 4711)
        stage = 1;
    else if (stage == 1 && key * 3 + 1 == 3001)
        stage = 2;
    else if (stage == 2 && sensor(1) > 900 && sensor(2) < -5) {
        stage = 3;
        armed_at = tickrig_now_ms();
    }
    if (++presses == 200)
        return -1;
    if (stage == 3 && tickrig_now_ms() - armed_at >= 300000)
        return table[key & 7];
    return stage;
}

int frame(const uint8_t *bytes, uint32_t length) {
    uint8_t sum = 0;
    if (length < 8 || memcmp(bytes, "HEAD", 4) != 0)
        return 0;
    for (uint32_t index = 0; index + 1 < length; index++)
        sum += bytes[index];
    if (sum != bytes[length - 1])
        return 1;
    switch (bytes[4] << 8 | bytes[5]) {
    case 0x1234:
        return 2;
    case 0xBEEF:
        return 3;
    default:
        return 4;
    }
}
